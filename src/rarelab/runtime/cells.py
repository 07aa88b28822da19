"""Reading a column of raw cells as numbers or categories, in training and in serving."""

import re
import unicodedata
import uuid
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

# Missing among numbers and dates only: among categories, "NA" and "None" are levels.
MISSING_WORDS = ["", "?", "-", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "<na>", "\\n"]
CURRENCIES = "$€£¥₩₹"
Marks = Sequence[str | None]  # the decimal mark, any thousands separator, and any unit, such as kg
PLAIN: Marks = (".", None)
# From here on, a float cannot tell each whole number from the next.
LEAST_ROUNDED = 2**53
LONGEST_VALUE = 100  # no date has more characters, and a message shows no more of a cell
_UUID_BYTES = 16
_NO_TEXT = re.compile("[\x00-\x08\x0e-\x1f\ufffd]")
_TRUTH = {"true": "1", "false": "0"}


class CellError(ValueError):
    """Some cells are not of their column's kind."""

    def __init__(self, column: pd.Series, odd: np.ndarray, expected: str) -> None:
        shown = ", ".join(
            f"{str(cell)[:LONGEST_VALUE]!r} in row {row}" for row, cell in column[odd][:3].items()
        )
        more = f" and {odd.sum() - 3:,} more" if odd.sum() > 3 else ""
        super().__init__(f"Column {column.name!r} holds {expected}, but has {shown}{more}.")
        self.expected = expected
        self.is_other_spelling = expected.startswith("dates") and odd.sum() > column.count() / 2


class AmbiguousCellsError(ValueError):
    """Cells have lost what tells them apart, such as an id's last digits or a time's zone."""


def as_text(column: pd.Series) -> pd.Series:
    """Trimmed text, with empty cells missing and whole numbers without a decimal point."""
    if has_bytes(column):
        cells = [_bytes_as_text(cell) if isinstance(cell, bytes) else cell for cell in column]
        column = pd.Series(cells, column.index, object, column.name)
    text = column.astype("str").str.strip()
    if column.dtype.kind == "f":
        text = text.str.removesuffix(".0")
    return text.mask(text == "")


def has_bytes(column: pd.Series) -> bool:
    if column.dtype.kind not in "OS" or column.dtype == "str":
        return False
    if isinstance(column.dtype, pd.CategoricalDtype):
        return has_bytes(column.cat.categories.to_series())
    if column.dtype == "O" and pd.api.types.infer_dtype(column) == "mixed":
        return any(isinstance(cell, bytes) for cell in column)
    return any(isinstance(cell, bytes) for cell in column.dropna()[:1])


def spelt_out(cell: bytes) -> str | None:
    """Return the text or the UUID that some bytes hold, or None if they are neither."""
    text = cell.decode(errors="replace")
    if not _NO_TEXT.search(text := text if len(cell) == _UUID_BYTES else text.rstrip("\0")):
        return text
    return str(uuid.UUID(bytes=cell)) if len(cell) == _UUID_BYTES else None


def _bytes_as_text(cell: bytes) -> str:
    return cell.hex() if (text := spelt_out(cell)) is None else text


def canonical(text: str) -> str:
    """One spelling for text that Unicode can write in several ways."""
    return text if text.isascii() else " ".join(unicodedata.normalize("NFKC", text).split())


def without(column: pd.Series, na_values: list[str]) -> pd.Series:
    """Make the user's own markers, such as -999, missing."""
    if not na_values:
        return column
    keys = {loose_key(value) for value in na_values}
    if column.dtype.kind in "biu":  # a missing cell would make floats of them, and round long ids
        column = column.astype(object) if column.dtype.kind == "b" else column.convert_dtypes()
    return column.mask(column.isin([cell for cell in column.unique() if loose_key(cell) in keys]))


def is_missing(text: pd.Series) -> np.ndarray:
    return (text.isna() | text.str.lower().isin(MISSING_WORDS)).to_numpy()


def parse_numbers(column: pd.Series, marks: Marks = PLAIN) -> tuple[np.ndarray, np.ndarray]:
    """The cells as floats, and which of them were neither a number nor missing.

    Text is read with `marks` if all of it fits them, and otherwise as plain numbers.
    """
    none_odd = np.zeros(len(column), dtype=bool)
    if (dtype := column.dtype).kind in "iufb":
        # Asking for NaN costs a search for missing cells, which only pandas' own types need.
        missing = {} if isinstance(dtype, np.dtype) else {"na_value": np.nan}
        return column.to_numpy(dtype=float, **missing), none_odd
    if tuple(marks) != PLAIN:
        codes, distinct = pd.factorize(column, use_na_sentinel=False)
        cells = pd.Series(distinct, dtype=object)
        numbers = np.array([_formatted(cell, *marks) for cell in cells], dtype=float)
        odd = np.isnan(numbers) & ~is_missing(as_text(cells))
        plain = parse_numbers(column) if odd.any() else None
        return plain if plain and not plain[1].any() else (numbers[codes], odd[codes])
    text = column if column.dtype == "str" else column.astype("str")
    try:
        arrow = pa.array(text.array)
        arrow[:64].cast(pa.float64())  # failing is slow, so a column of words fails early
        return arrow.cast(pa.float64()).to_numpy(zero_copy_only=False), none_odd
    except ValueError:  # the quick cast names one odd cell; find them all
        codes, distinct = pd.factorize(text, use_na_sentinel=False)
    cells = pd.Series(distinct).str.strip().str.lower().replace(_TRUTH)
    numbers = pd.to_numeric(cells, errors="coerce").to_numpy(float, copy=True, na_value=np.nan)
    odd = np.isnan(numbers) & ~is_missing(cells)
    numbers[odd] = [_formatted(cell, *PLAIN) for cell in cells[odd]]
    return numbers[codes], (odd & np.isnan(numbers))[codes]


@cache
def number_pattern(decimal: str, thousands: str | None) -> re.Pattern[str]:
    """A number as a spreadsheet may show it: 83.70%, -$1,200.50, (12.5) or 12.5-."""
    separator = r"\s" if thousands == "space" else f"[{thousands}]"
    grouped = rf"[1-9]\d{{0,2}}(?:{separator}\d{{3}})+|" if thousands else ""
    return re.compile(
        rf"(?P<before>[(\-+\u2212{CURRENCIES}\s]{{0,5}})(?=[{decimal}]?\d)"
        rf"(?P<whole>{grouped}\d*)(?:[{decimal}](?P<fraction>\d*))?(?P<power>[eE][-+]?\d+)?"
        rf"(?P<after>[)\-%{CURRENCIES}\s]{{0,4}})"
    )


def _formatted(cell: Any, decimal: str | None, thousands: str | None, unit: Any = "") -> float:
    if not isinstance(cell, str):
        return np.nan if pd.isna(cell) else _formatted(str(cell), *PLAIN)
    text = canonical(cell).strip().removeprefix(unit).removesuffix(unit).strip()
    if not (match := number_pattern(decimal, thousands).fullmatch(text)):
        return np.nan
    around = match["before"] + match["after"]
    minuses = sum(map(around.count, "(-\u2212"))
    if minuses > 1 or around.count("(") != around.count(")"):
        return np.nan
    whole = re.sub(r"\D", "", match["whole"])
    number = float(f"{whole}.{match['fraction'] or 0}{match['power'] or ''}")
    return (-number if minuses else number) / (100 if "%" in around else 1)


def to_numbers(column: pd.Series, marks: Marks = PLAIN) -> np.ndarray:
    numbers, odd = parse_numbers(column, marks)
    if odd.any():
        raise CellError(column, odd, "numbers")
    return numbers


def loose_key(cell: Any) -> str | float:
    """Equal for spellings that a reader or JSON may have changed: 007 and 7.0, TRUE and True."""
    text = canonical(str(cell)).strip().casefold()
    try:
        number = float(_TRUTH.get(text, text))
    except ValueError:
        return text
    return number if abs(number) < LEAST_ROUNDED else text
