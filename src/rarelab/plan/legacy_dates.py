"""Recognising dates as formats 1 to 3 did: by one pattern that fits a whole column."""

import re
import warnings

import pandas as pd
from pandas.tseries.api import guess_datetime_format

from rarelab.columns.dates import first_year
from rarelab.runtime.cells import as_text, is_missing
from rarelab.runtime.columns import Reading
from rarelab.runtime.dates import ISO, parse_dates

_DATE_SHAPE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}"
    r"|\d{1,2}[- ][A-Za-z]{3,9}[- ,]+\d{2,4}"
    r"|[A-Za-z]{3,9} \d{1,2},? \d{4}"
)
_SHORT_YEAR = re.compile(
    r"(\d{1,2}([-/])\d{1,2}\2|\d\d\.\d\d\.|\d{1,2}([- ])[A-Za-z]{3,9}\3)\d\d(?= |$)"
)


def describe_dates_by_pattern(column: pd.Series, given: str | None) -> Reading | None:
    """Say how the column was read, or return None if it was not taken for dates."""
    if not (date_format := _find_format(column, given)):
        return None
    if "%y" not in date_format:
        return {"format": date_format}
    return {"format": date_format, "first_year": first_year(column, date_format)}


def _find_format(column: pd.Series, given: str | None) -> str | None:
    if column.dtype.kind == "M" or isinstance(column.dtype, pd.PeriodDtype):
        return ISO
    text = as_text(column.drop_duplicates())
    text = text[~is_missing(text)]
    serial = text.str.fullmatch(r"\d{5}(\.\d+)?")
    formats = [given] if given else []
    shaped = [cell for cell in text[~serial].head(20) if _DATE_SHAPE.match(cell)]
    for cell in shaped[:5]:
        formats += _guesses(cell)
    readings = {}
    for date_format in dict.fromkeys(formats):
        odd = parse_dates(text, date_format, lenient=False)[1]
        # Serial days are dates only among written ones: alone they could be anything.
        if (~odd & ~serial).any() and odd.mean() <= 0.2:
            readings[date_format] = odd.sum()
    if given in readings or not readings:
        return given if readings else None
    return min(readings, key=readings.__getitem__)


def _guesses(cell: str) -> list[str]:
    if re.match(r"\d{4}-\d\d-\d\d", cell):
        return [ISO]
    if short := _SHORT_YEAR.match(cell):  # pandas guesses no two-digit years, so lend it four
        longer = f"{short[1]}1996{cell[short.end() :]}"
        return [guess.replace("%Y", "%y") for guess in _guesses(longer)]
    # Nor does it guess a clock of twelve hours every time.
    if clock := re.search(r" \d{1,2}:\d\d(:\d\d)?( ?)[AaPp][Mm]$", cell):
        time = f" %I:%M{':%S' if clock[1] else ''}{clock[2]}%p"
        return [guess + time for guess in _guesses(cell[: clock.start()])]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # that the day cannot come first
        guesses = [guess_datetime_format(cell, dayfirst=first) for first in (False, True)]
    found = [guess for guess in guesses if guess]
    return found[:1] if re.match(r"\d{4}", cell) else found
