"""Recognising a column of dates, and how they are written."""

import re
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rarelab.columns.names import names_a_birth
from rarelab.errors import InputError, Notice
from rarelab.runtime.cells import as_text, is_missing
from rarelab.runtime.columns import Column, Reading
from rarelab.runtime.dates import date_text, parse_dates
from rarelab.runtime.spellings import (
    DAY_AND_MONTH,
    DAY_FIRST,
    EPOCH,
    ISO,
    MONTH_FIRST,
    UNAMBIGUOUS,
    day_comes_first,
)
from rarelab.runtime.zones import Zones, describe_zones, is_uncertain, zones_of
from rarelab.samplers.view import evenly_spaced

# dateutil makes a date of nearly anything, such as the version 1.2.10. A cell must at least have
# a year beside letters, three numbers, or a year and a month.
_MAY_BE_A_DATE = (
    r"[A-Za-z].*\d{4}|\d.*[A-Za-z]{3}.*\d\d|[A-Za-z]{3}\D+\d+\D+\d\d"
    r"|\d[-/]\d+[-/]\d|\d{4}\. ?\d+\. ?\d|\d\. ?\d+\. ?\d{4}|\d\d\.\d\d\.\d\d"
    r"|^\d{4}[-/]\d\d$|^\d\d?/\d{4}$"
)
# What a person takes for a date, in any language.
_LOOKS_LIKE_A_DATE = re.compile(
    r"(19|20)\d\d\D ?\d\d?\D ?\d\d?(?!\d)|\d\d?\W{1,2}(\d\d?|[^\W\d]{3,9})\W{1,2}(19|20)\d\d(?!\d)"
)
_SERIAL = r"\d{5}(\.\d+)?"
_SAMPLE_CELLS = 50
_MOST_ODD = 0.2
_USUAL_YEARS = (1850, 2200)
_YEARS_AHEAD, _YEARS_BEFORE_BIRTHS = 20, 5


def describe_dates(column: pd.Series, given: str | None) -> Reading | None:
    """Say how to read a column, or return None if it does not hold dates.

    `given` is the user's --date-format. A column that it does not fit takes only its order of day
    and month, so that one format serves for a whole table.
    """
    if column.dtype.kind == "M" or isinstance(column.dtype, pd.PeriodDtype):
        return {"format": ISO}
    text = date_text(column.drop_duplicates())
    text = text[~is_missing(text)]
    # Serial days are dates only among written ones: alone they could be anything.
    written = text[~text.str.fullmatch(_SERIAL)]
    if written.empty:
        return None
    sample = written.iloc[evenly_spaced(np.arange(len(written)), _SAMPLE_CELLS)]
    if given:
        check_date_format(given)
    if (
        given
        and given != EPOCH
        and parse_dates(sample, {"format": given}, lenient=False)[1].mean() <= _MOST_ODD
    ):
        # ISO dates are read under any format, but are not written in it.
        is_iso = sample.str.match(r"\d{4}-\d\d-\d\d").all()
        date_format = ISO if is_iso and not given.startswith("%Y") else given
    elif _holds_dates(sample):
        date_format = _order(written, given)
    else:
        return None
    dates, odd = parse_dates(sample, {"format": date_format})
    if odd.mean() > _MOST_ODD:
        return None
    pairs = zip(sample[~odd], dates[~odd], strict=True)
    if all(re.search(rf"{day.year - 1}|{day.year}|{day.year + 1}", cell) for cell, day in pairs):
        return {"format": date_format}
    return {"format": date_format, "first_year": first_year(text, date_format)}


def _holds_dates(sample: pd.Series) -> bool:
    if sample.str.contains(_MAY_BE_A_DATE).mean() < 1 - _MOST_ODD:
        return False
    readings = [parse_dates(sample, {"format": order})[0] for order in (DAY_FIRST, MONTH_FIRST)]
    years = readings[0].fillna(readings[1]).dt.year.dropna()
    if sample.str.contains("[A-Za-z]{3}").any() and years.between(*_USUAL_YEARS).mean() < 0.3:
        return False  # codes such as SEP-0042
    return len(years) >= (1 - _MOST_ODD) * len(sample)


def _order(text: pd.Series, given: str | None) -> str:
    """Decide whether the day comes first, by the column's own dates or else the given format."""
    numbers = pc.extract_regex(pa.array(text.tolist(), pa.string()), DAY_AND_MONTH).flatten()
    first, second = (part.cast(pa.float64()).to_numpy(zero_copy_only=False) for part in numbers)
    if (day_first := (first > 12).sum()) != (month_first := (second > 12).sum()):
        return DAY_FIRST if day_first > month_first else MONTH_FIRST
    if not (differ := np.abs(first - second) > 0).any():
        return UNAMBIGUOUS if parse_dates(text, {"format": ISO}, lenient=False)[1].any() else ISO
    if given and (is_day_first := day_comes_first(given)) is not None:
        return DAY_FIRST if is_day_first else MONTH_FIRST
    row = text.index[differ.argmax()]
    raise InputError(
        f"Column {text.name!r} has dates such as {text[row]!r} (row {row}), which can be read two "
        "ways. Pass --date-format '%d/%m/%Y' if the day comes first, or else '%m/%d/%Y'."
    )


def unread_date_notices(column: pd.Series) -> list[Notice]:
    """Warn of a column that is not read as dates, though a person would take it for them."""
    cells = as_text(column.head(1_000)).dropna().head(_SAMPLE_CELLS).tolist()
    if not cells or np.mean([bool(_LOOKS_LIKE_A_DATE.match(cell)) for cell in cells]) < 0.5:
        return []
    message = (
        f"Column {column.name!r} has cells such as {cells[0]!r}, which could not all be read as "
        "dates. If they are dates, write them like 2024-03-31. Or give their pattern to "
        "--date-format."
    )
    return [Notice("unread_dates", message, str(column.name))]


def check_date_format(date_format: str) -> None:
    if date_format == EPOCH:
        return
    try:
        pd.to_datetime(pd.Series(["x"]), format=date_format, errors="coerce")
    except (ValueError, re.error) as error:
        raise InputError(f"--date-format {date_format!r} cannot be used: {error}") from None


def first_year(column: pd.Series, date_format: str) -> int:
    """Centre the century on the years in use, cut where the longest run of years is unused.

    Births lie in the past, and their century reaches as near to the present as it can.
    """
    dates = parse_dates(column.drop_duplicates(), {"format": date_format})[0]
    years, now = np.unique(dates.dt.year.dropna().astype(int) % 100), date.today().year
    unused = np.diff(years, append=years[0] + 100)
    if unused.max() <= 2:
        return now - 99
    is_birth = names_a_birth(str(column.name))
    latest = now if is_birth else now + _YEARS_AHEAD
    last = latest - (latest - years[unused.argmax()]) % 100
    centred, earliest = last + unused.max() // 2 - 99, last + unused.max() - 100
    return int(
        max(centred, min(now - 99, earliest - _YEARS_BEFORE_BIRTHS)) if is_birth else centred
    )


def learn_zones(cells: pd.Series) -> Zones:
    """Note the zones of a column's times, and refuse zones that cannot be set side by side."""
    seen = zones_of(cells).drop_duplicates()
    if (zones := describe_zones(seen)) is None:
        row = next(row for row, zone in seen.items() if is_uncertain(zone))
        raise InputError(
            f"Column {cells.name!r} has times of several zones, and {seen[row]} in row {row} has "
            "no single meaning. Write each time with its offset from UTC, such as -06:00."
        )
    return zones


def with_date_format(columns: list[Column], date_format: str | None) -> list[Column]:
    """Return a model's columns for a file whose dates are written in another way."""
    if not date_format:
        return columns
    check_date_format(date_format)
    return [c | {"format": date_format} if c["kind"] == "date" else c for c in columns]
