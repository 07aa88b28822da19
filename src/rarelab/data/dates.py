"""Recognising a column of dates, and how they are written."""

import re
import warnings

import pandas as pd
from pandas.tseries.api import guess_datetime_format

from rarelab.errors import InputError
from rarelab.runtime.cells import as_text, is_gap, parse_dates

_DATE_SHAPE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}"
    r"|\d{1,2}[- ][A-Za-z]{3,9}[- ,]+\d{2,4}"
    r"|[A-Za-z]{3,9} \d{1,2},? \d{4}"
)
_ISO = "ISO8601"


def find_date_format(column: pd.Series, given: str | None) -> str | None:
    """The format that reads most of the column, or None if it does not hold dates."""
    if column.dtype.kind == "M":
        return _ISO
    text = as_text(column.drop_duplicates())
    text = text[~is_gap(text)]
    formats = [given] if given else []
    shaped = [cell for cell in text.head(20) if _DATE_SHAPE.match(cell)]
    if shaped:
        formats += _guesses(shaped[0])
    readings = {}
    for date_format in dict.fromkeys(formats):
        try:
            dates, odd = parse_dates(text, date_format)
        except ValueError as error:
            raise InputError(f"--date-format {date_format!r} cannot be used: {error}") from None
        if len(odd) and odd.mean() <= 0.2:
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
    if short := re.fullmatch(r"\d{1,2}([-/])\d{1,2}\1\d\d|\d\d(\.)\d\d\.\d\d", cell):
        mark = short[1] or short[2]  # pandas guesses no two-digit years
        return [f"%d{mark}%m{mark}%y", f"%m{mark}%d{mark}%y"]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # that the day cannot come first
        guesses = [guess_datetime_format(cell, dayfirst=first) for first in (False, True)]
    found = [guess for guess in guesses if guess]
    return found[:1] if re.match(r"\d{4}", cell) else found
