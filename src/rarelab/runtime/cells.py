"""Reading a column of raw cells as numbers, categories or dates, in training and in serving."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

# Gaps among numbers and dates only: among categories, "NA" and "None" are levels.
GAP_WORDS = ["", "?", "-", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "<na>", "\\n"]
_FLOAT32_MAX = float(np.finfo(np.float32).max)
_TRUTH = {"true": "1", "false": "0"}


class CellError(ValueError):
    """Some cells are not of their column's kind."""

    def __init__(self, column: pd.Series, odd: np.ndarray, expected: str) -> None:
        shown = ", ".join(f"{str(cell)!r} in row {row}" for row, cell in column[odd][:3].items())
        more = f" and {odd.sum() - 3:,} more" if odd.sum() > 3 else ""
        super().__init__(f"Column {column.name!r} holds {expected}, but has {shown}{more}.")


def as_text(column: pd.Series) -> pd.Series:
    """Trimmed text, with empty cells as gaps and whole numbers without a decimal point."""
    text = column.astype("str").str.strip()
    if column.dtype.kind == "f":
        text = text.str.removesuffix(".0")
    return text.mask(text == "")


def without(column: pd.Series, gap_values: list[str]) -> pd.Series:
    """Turn the user's own markers for a gap, such as -999, into gaps."""
    if not gap_values:
        return column
    keys = {loose_key(value) for value in gap_values}
    column = column.astype(object) if column.dtype.kind == "b" else column
    return column.mask(column.isin([cell for cell in column.unique() if loose_key(cell) in keys]))


def parse_numbers(column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """The cells as floats, and which of them were neither a number nor a gap."""
    none_odd = np.zeros(len(column), dtype=bool)
    if column.dtype.kind in "iufb":
        return column.to_numpy(dtype=float, na_value=np.nan), none_odd
    text = column if column.dtype == "str" else column.astype("str")
    try:
        cells = pa.array(text.array)
        cells[:64].cast(pa.float64())  # failing is slow, so a column of words fails early
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False), none_odd
    except ValueError:  # the quick cast names one odd cell; find them all
        codes, distinct = pd.factorize(text, use_na_sentinel=False)
    cells = pd.Series(distinct).str.strip().str.lower().replace(_TRUTH)
    numbers = pd.to_numeric(cells, errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    odd = np.isnan(numbers) & ~is_gap(cells)
    return numbers[codes], odd[codes]


def is_gap(text: pd.Series) -> np.ndarray:
    return (text.isna() | text.str.lower().isin(GAP_WORDS)).to_numpy()


def to_numbers(column: pd.Series) -> np.ndarray:
    numbers, odd = parse_numbers(column)
    if odd.any():
        raise CellError(column, odd, "numbers")
    return np.where(np.abs(numbers) <= _FLOAT32_MAX, numbers, np.nan)


def to_codes(column: pd.Series, levels: list[str]) -> np.ndarray:
    """Each cell's place in `levels`. Next come one code for all others, and one for gaps."""
    codes, distinct = pd.factorize(column)
    exact = {level: code for code, level in enumerate(levels)}
    loose = {loose_key(level): code for level, code in reversed(exact.items())}
    other, gap = len(levels), len(levels) + 1
    known = [
        gap if pd.isna(text) else exact.get(text, loose.get(loose_key(text), other))
        for text in as_text(pd.Series(distinct))
    ]
    return np.array([*known, gap])[codes]


def loose_key(cell: Any) -> str | float:
    """Equal for spellings that a reader or JSON may have changed: 007 and 7.0, TRUE and True."""
    text = str(cell).strip().casefold()
    try:
        number = float(_TRUTH.get(text, text))
    except ValueError:
        return text
    return number if abs(number) < 2**53 else text


def parse_dates(column: pd.Series, date_format: str) -> tuple[pd.Series, np.ndarray]:
    """The cells as UTC times, and which of them were neither a date nor a gap."""
    if column.dtype.kind == "M":
        return pd.to_datetime(column, utc=True), np.zeros(len(column), dtype=bool)
    text = as_text(column)
    dates = pd.to_datetime(text, format=date_format, errors="coerce", utc=True)
    if dates.isna().any():  # JSON carries dates as ISO text, whatever the file had
        iso = text.where(dates.isna() & text.str.match(r"\d{4}-\d\d-\d\d"))
        dates = dates.fillna(pd.to_datetime(iso, format="ISO8601", errors="coerce", utc=True))
    return dates, dates.isna().to_numpy() & ~is_gap(text)


def to_dates(column: pd.Series, date_format: str) -> pd.Series:
    dates, odd = parse_dates(column, date_format)
    if odd.any():
        raise CellError(column, odd, f"dates ({date_format})")
    return dates


def days_since_1970(dates: pd.Series) -> np.ndarray:
    return ((dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)).to_numpy(dtype=float)
