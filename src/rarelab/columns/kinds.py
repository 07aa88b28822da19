"""Deciding what a column holds, once, from all of its cells."""

import re

import numpy as np
import pandas as pd

from rarelab.columns.amounts import check_one_currency, evident_marks, marks_with_unit
from rarelab.columns.dates import describe_dates, unread_date_notices
from rarelab.columns.names import ID_NAME, is_named_like_an_id, names_a_date, names_an_amount
from rarelab.errors import InputError, Notice
from rarelab.runtime.cells import (
    CURRENCIES,
    LEAST_ROUNDED,
    MISSING_WORDS,
    AmbiguousCellsError,
    CellError,
    as_text,
    is_missing,
    number_pattern,
    parse_numbers,
)
from rarelab.runtime.columns import Reading
from rarelab.runtime.durations import parse_durations
from rarelab.runtime.ids import refuse_shortened_ids
from rarelab.runtime.spellings import ISO
from rarelab.runtime.words import UNSPACED
from rarelab.sources.refusals import DATE_FORMAT_ADVICE

MAX_LEVELS = 1_000
FEW_DISTINCT = 20
_ZERO_PADDED = re.compile(r"\s*0\d+\s*")
_LETTERED_CODE = r"[A-Za-z]{1,3}-?\d+(\.\d+)?[A-Za-z]?"
_CLOCK = r"(-?\d+ days?,? \+?)?\d{1,3}:\d\d(:\d\d(\.\d+)?)?|-?\d+ days"
_SERIAL_DAYS = (10_000, 60_000)  # 1927 to 2064
_LEAST_WORDS = 2.5
_MERGED_BY_CHANCE = 0.01  # the share of long measurements, such as nanoseconds, that floats merge

Kind = Reading | str  # how to read a column, or the reason to leave it out


def cell_error(error: CellError) -> InputError:
    if error.is_other_spelling:
        return InputError(f"{error} {DATE_FORMAT_ADVICE}")
    return InputError(
        f"{error} Fix those cells. Or name them as missing with --na-values, or give the column "
        "to --categorical or --drop."
    )


def find_kind(cells: pd.Series, date_format: str | None, notices: list[Notice]) -> Kind:
    if is_named_like_an_id(str(cells.name)):
        _check_not_shortened(cells)
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return levels_or_text(cells)
    if cells.dtype.kind in "iufb":
        numbers = parse_numbers(cells)[0]
        if are_codes(cells, numbers):
            return levels_or_text(cells)
        return _number_or_serial_days(cells, numbers, notices)
    if not (filled := pd.notna(cells.array)).any():
        return "empty"
    if isinstance(first := cells.array[filled.argmax()], bytes):
        notices.append(
            Notice(
                "binary_column",
                f"Column {cells.name!r} is binary, and is left out.",
                str(cells.name),
            )
        )
        return "binary"
    if isinstance(first, list | dict | np.ndarray):
        raise TypeError("The argument must be a string or a number.")
    if cells.dtype.kind == "m":
        return _varying(cells, {"kind": "duration"})
    may_be_date = cells.dtype.kind == "M" or isinstance(cells.dtype, pd.PeriodDtype) or date_format
    if may_be_date and (reading := describe_dates(cells, date_format)):
        return _varying(cells, {"kind": "date", **reading})
    if cells.dtype == "str" and _are_a_few_words(cells):
        return levels_or_text(cells)
    numbers, odd = parse_numbers(cells)
    if not odd.any():
        if are_codes(cells, numbers):
            return levels_or_text(cells)
        check_one_currency(cells)
        return _number_or_serial_days(cells, numbers, notices)
    if not may_be_date and (reading := describe_dates(cells, None)):
        return _varying(cells, {"kind": "date", **reading})
    others = as_text(cells[odd].drop_duplicates())
    if others.head(50).str.fullmatch(_CLOCK).all() and not parse_durations(cells)[1].any():
        return _varying(cells, {"kind": "duration"})
    if marks := evident_marks(cells, others) or marks_with_unit(cells, others):
        kind = _number(cells, parse_numbers(cells, marks)[0])
        return kind if isinstance(kind, str) else {**kind, "marks": marks}
    _check_not_numbers(cells, numbers, odd, others, notices)
    notices += unread_date_notices(cells)
    return levels_or_text(cells)


def for_whole_table(kind: Kind, cells: pd.Series, share: float) -> Kind:
    """Judge again whether a column is an id, now that `cells` are a `share` of a long table.

    In a sample, a row counter has gaps, and values that repeat in the table seldom do.
    """
    if kind not in ("id-like", {"kind": "number"}):
        return kind
    numbers, odd = parse_numbers(cells)
    if not (odd.any() or are_codes(cells, numbers)):
        return _number(cells, numbers, share)
    repeats = (cells.count() - cells.nunique()) / share
    return kind if repeats <= 0.1 * cells.count() else {"kind": "category"}


def are_codes(cells: pd.Series, numbers: np.ndarray) -> bool:
    """Tell whether whole numbers are names, whose size means nothing.

    Leading zeros mark a code, such as a postcode. So do more digits than a float holds, in a
    column that is named like an id or in which those last digits matter.
    """
    if cells.dtype.kind in "fb" or not np.array_equal(numbers, np.floor(numbers), equal_nan=True):
        return False
    if (is_long := np.abs(numbers) >= LEAST_ROUNDED).any():
        ids = as_text(cells[is_long].drop_duplicates())
        are_merged = len(pd.unique(numbers[is_long])) < (1 - _MERGED_BY_CHANCE) * len(ids)
        if (are_merged or is_named_like_an_id(str(cells.name))) and ids.str.fullmatch(
            r"-?\d+"
        ).all():
            return True
    may_be_padded = cells.dtype.kind not in "iu" and not names_an_amount(str(cells.name))
    return may_be_padded and any(_ZERO_PADDED.fullmatch(str(cell)) for cell in cells.unique())


def _are_a_few_words(cells: pd.Series) -> bool:
    """Most categories, which need not be tried as numbers and dates."""
    if not str(cells.array[0])[:1].isalpha() or len(distinct := cells.unique()) > FEW_DISTINCT:
        return False
    words = {str(cell).strip().lower() for cell in distinct}
    is_other = words <= {*MISSING_WORDS, "true", "false", "inf", "infinity"}
    return not is_other and not re.search(r"\d", " ".join(words))


def levels_or_text(cells: pd.Series) -> Kind:
    filled, distinct = cells.count(), cells.dropna().drop_duplicates()
    if len(distinct) > max(min(0.2 * filled, MAX_LEVELS), 2 * FEW_DISTINCT):
        lengths = as_text(distinct.head(2_000)).dropna().map(_word_count)
        if lengths.mean() >= _LEAST_WORDS:
            return {"kind": "text"}
    if filled > FEW_DISTINCT and len(distinct) >= 0.9 * filled:
        return "id-like"
    return {"kind": "category"}


def _word_count(text: str) -> float:
    """Count a text's words. In a script without spaces, a word has about three characters."""
    unspaced = 0 if text.isascii() else sum(map(len, UNSPACED.findall(text)))
    return max(len(text.split()), unspaced / 3)


def _varying(cells: pd.Series, kind: Reading) -> Kind:
    return kind if cells.nunique(dropna=False) > 1 else "constant"


def _number_or_serial_days(cells: pd.Series, numbers: np.ndarray, notices: list[Notice]) -> Kind:
    if not names_a_date(str(cells.name)):
        return _number(cells, numbers)
    filled, (earliest, latest) = numbers[np.isfinite(numbers)], _SERIAL_DAYS
    if len(filled) == 0 or not earliest <= filled.min() < filled.max() <= latest:
        return _number(cells, numbers)
    message = (
        f"Column {cells.name!r} is read as a spreadsheet's serial days, in which 43831 is "
        "1 January 2020. If it holds plain numbers, give it a name that is not a date's."
    )
    notices.append(Notice("serial_days", message, str(cells.name)))
    return {"kind": "date", "format": ISO}


def _number(cells: pd.Series, numbers: np.ndarray, share: float = 1.0) -> Kind:
    filled = numbers[np.isfinite(numbers)]
    if np.isnan(numbers).all():
        return "empty"
    if numbers.min() == numbers.max():  # a missing cell makes both NaN
        return "constant"
    if np.isinf(numbers).any():
        return {"kind": "number"}
    # Whole and never repeated: a row counter if it is dense, or else an id by its name.
    span = float(filled.max()) - float(filled.min()) + 1
    is_id = (
        span >= 0.99 * len(filled) > FEW_DISTINCT
        and not (names_an_amount(str(cells.name)) or set(str(cells.iloc[0])) & set(CURRENCIES))
        and (span <= 3 * len(filled) / share or ID_NAME.search(str(cells.name)))
        and np.array_equal(filled, np.floor(filled))
        and len(pd.unique(filled)) >= (1 - 0.01 * share) * len(filled)
    )
    return "id-like" if is_id else {"kind": "number"}


def _check_not_shortened(cells: pd.Series) -> None:
    """Refuse ids that a spreadsheet has rounded. Long floats may still serve as numbers."""
    try:
        refuse_shortened_ids(cells)
    except AmbiguousCellsError as error:
        raise InputError(f"{error} Or give the column to --drop.") from None


def _check_not_numbers(
    cells: pd.Series, numbers: np.ndarray, odd: np.ndarray, others: pd.Series, notices: list[Notice]
) -> None:
    """Refuse to make categories of what is, by the look of it, a column of numbers."""
    sample = others[~is_missing(others)].head(500)
    advice = {
        (",", None): "--decimal ','",
        (".", ","): "--thousands ','",
        (",", "."): "--decimal ',' --thousands '.'",
        (".", "space"): "--thousands space",
        (",", "space"): "--decimal ',' --thousands space",
    }
    fitting = [
        flags
        for marks, flags in advice.items()
        if np.mean([bool(number_pattern(*marks).fullmatch(cell)) for cell in sample]) > 0.8
    ]
    if fitting:
        raise InputError(
            f"Column {cells.name!r} has {others.iloc[0]!r} in row {others.index[0]}. If that is a "
            f"number, name its marks: {' or '.join(fitting[:2])}. "
            "If not, give the column to --categorical."
        )
    numeric = ~np.isnan(numbers)
    share, distinct = odd.sum() / (odd | numeric).sum(), len(pd.unique(numbers[numeric]))
    if share > 0.5:
        return
    error = CellError(cells, odd, "mostly numbers")
    are_lettered = odd.sum() > 3 and sample.str.fullmatch(_LETTERED_CODE).all()
    few = share <= 0.01 or odd.sum() <= 3
    if not are_lettered and (
        few or distinct > MAX_LEVELS or (distinct > FEW_DISTINCT and len(others) <= 5)
    ):
        raise cell_error(error)
    notices.append(
        Notice("read_as_categories", f"{error} It is read as categories.", str(cells.name))
    )


def feature_names(kinds: dict[str, Kind]) -> list[str]:
    return [name for name, kind in kinds.items() if isinstance(kind, dict)]
