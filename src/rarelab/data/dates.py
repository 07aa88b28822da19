"""Recognising a column of dates, and how they are written."""

import re
import warnings
from datetime import date

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from rarelab.errors import InputError
from rarelab.runtime.cells import as_text, is_missing
from rarelab.runtime.columns import State
from rarelab.runtime.dates import parse_dates

_DATE_SHAPE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}"
    r"|\d{1,2}[- ][A-Za-z]{3,9}[- ,]+\d{2,4}"
    r"|[A-Za-z]{3,9} \d{1,2},? \d{4}"
)
_SHORT_YEAR = re.compile(
    r"(\d{1,2}([-/])\d{1,2}\2|\d\d\.\d\d\.|\d{1,2}([- ])[A-Za-z]{3,9}\3)\d\d(?= |$)"
)
_ISO = "ISO8601"
_YEARS_AHEAD = 20


def describe_dates(column: pd.Series, given: str | None) -> State | None:
    """How to read the column, or None if it does not hold dates."""
    if not (date_format := _find_format(column, given)):
        return None
    if "%y" not in date_format:
        return {"format": date_format}
    return {"format": date_format, "first_year": _first_year(column, date_format)}


def _find_format(column: pd.Series, given: str | None) -> str | None:
    if column.dtype.kind == "M" or isinstance(column.dtype, pd.PeriodDtype):
        return _ISO
    text = as_text(column.drop_duplicates())
    text = text[~is_missing(text)]
    serial = text.str.fullmatch(r"\d{5}(\.\d+)?")
    formats = [given] if given else []
    shaped = [cell for cell in text[~serial].head(20) if _DATE_SHAPE.match(cell)]
    for cell in shaped[:5]:
        formats += _guesses(cell)
    readings = {}
    for date_format in dict.fromkeys(formats):
        try:
            dates, odd = parse_dates(text, date_format)
        except ValueError as error:
            raise InputError(f"--date-format {date_format!r} cannot be used: {error}") from None
        # Serial days are dates only among written ones: alone they could be anything.
        if (~odd & ~serial).any() and odd.mean() <= 0.2:
            readings[date_format] = (odd.sum(), dates)
    if given in readings or not readings:
        return given if readings else None
    best, *others = sorted(readings, key=lambda name: readings[name][0])
    for other in others:
        if readings[other][0] == readings[best][0]:
            differs = readings[other][1].ne(readings[best][1]) & readings[best][1].notna()
            if differs.any():
                row = differs.idxmax()
                raise InputError(
                    f"Column {column.name!r} has dates such as {text[row]!r} (row {row}), which "
                    f"can be read two ways. Pass --date-format '{best}' or '{other}'."
                )
    return best


def _guesses(cell: str) -> list[str]:
    if re.match(r"\d{4}-\d\d-\d\d", cell):
        return [_ISO]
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


def _first_year(column: pd.Series, date_format: str) -> int:
    """Centre the century on the years in use, cut where the longest run of years is unused."""
    dates = parse_dates(column.drop_duplicates(), date_format)[0]
    years, now = np.unique(dates.dt.year.dropna().astype(int) % 100), date.today().year
    unused = np.diff(years, append=years[0] + 100)
    if unused.max() <= 2:
        return now - 99
    last = now + _YEARS_AHEAD - (now + _YEARS_AHEAD - years[unused.argmax()]) % 100
    return int(last + unused.max() // 2 - 99)


def with_date_format(columns: list[State], date_format: str | None) -> list[State]:
    """A model's columns, for a file whose dates are written in another way."""
    if not date_format:
        return columns
    try:
        parse_dates(pd.Series(["x"]), date_format)
    except ValueError as error:
        raise InputError(f"--date-format {date_format!r} cannot be used: {error}") from None
    changed = {"format": date_format} | ({} if "%y" in date_format else {"first_year": None})
    return [column | changed if column["kind"] == "date" else column for column in columns]
