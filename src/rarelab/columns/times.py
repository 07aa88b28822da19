"""The time column: dates, or numbers that stand for dates, for months or for themselves."""

import re
from collections.abc import Sequence
from typing import cast

import numpy as np
import pandas as pd

from rarelab.columns.dates import describe_dates, learn_zones
from rarelab.columns.names import has_column
from rarelab.errors import InputError, require_cells
from rarelab.runtime.cells import parse_numbers
from rarelab.runtime.clock import MOST_TICKS, YEARS, Clock, count_periods
from rarelab.runtime.columns import Column, Reading
from rarelab.runtime.dates import check_zones, epoch_unit, parse_dates
from rarelab.runtime.spellings import EPOCH, NO_TIME
from rarelab.samplers.view import evenly_spaced
from rarelab.sources.refusals import DATE_FORMAT_ADVICE, explained_ambiguity

_SPAN = re.compile(r"(\d+(?:\.\d+)?) ?(min|h|d|w|)(?:utes?|ours?|ays?|eeks?)?")
_DAYS_IN = {"min": 1 / 1_440, "h": 1 / 24, "d": 1, "w": 7, "week": 7, "month": 31}
_EPOCH_YEARS = (1990, 2100)  # a smaller number is more likely counted from the log's own start
_PATTERNS = {8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}  # by digits
_SAMPLE_CELLS, _MOST_ODD = 1_000, 0.02


def describe_time(cells: pd.Series, date_format: str | None, known: Sequence[Column]) -> Column:
    """Describe the time column as a model's columns are, so that other rows are read alike."""
    name = str(cells.name)
    # One day's dates can often be read in two ways, and a model may know which is meant.
    for column in known:
        is_same = column["kind"] == "date" and has_column(column["name"], [name])
        if is_same and not parse_dates(cells, column)[1].any():
            return column | {"name": name}
    sample = cells.iloc[evenly_spaced(np.arange(len(cells)), _SAMPLE_CELLS)]
    numbers, odd = parse_numbers(sample)
    may_be_written = cells.dtype.kind == "M" or date_format or odd.any()
    if may_be_written and (dates := describe_dates(cells, date_format)):
        return cast(Column, {"name": name, "kind": "date", **dates, **learn_zones(cells)})
    if odd.mean() > 0.5:
        raise _unread(sample, odd)
    reading = _describe_numbers(sample, numbers[np.isfinite(numbers)], date_format == EPOCH)
    return cast(Column, {"name": name, **reading})


def _describe_numbers(cells: pd.Series, numbers: np.ndarray, is_epoch: bool) -> Reading:
    """Recognise 202401, 20240131 and times since 1970."""
    if not len(numbers):
        return {"kind": "number"}
    for period in ("month", "week"):
        if not np.isnan(count_periods(numbers, period)).any():
            return {"kind": "number", "period": period}
    middle = np.quantile(numbers, 0.5, method="lower")
    if pattern := _PATTERNS.get(len(f"{middle:.0f}")):
        dates, odd = parse_dates(cells, {"format": pattern}, lenient=False)
        if odd.mean() <= _MOST_ODD and YEARS[0] <= dates.dt.year.median() <= YEARS[1]:
            return {"kind": "date", "format": pattern, "units_a_day": 1.0}
    units_a_day = float(86_400e6 / epoch_unit(middle))
    if is_epoch or _EPOCH_YEARS[0] <= 1970 + middle / units_a_day / 365.25 <= _EPOCH_YEARS[1]:
        return {"kind": "date", "format": EPOCH, "units_a_day": units_a_day}
    return {"kind": "number"}


def require_times(cells: pd.Series, reading: Reading, is_unread: np.ndarray) -> None:
    """Refuse cells that hold no time, or one that cannot be set beside the training times."""
    are_dates = reading["kind"] == "date"
    if are_dates and 2 * (is_odd := is_unread & cells.notna().to_numpy()).sum() > len(cells):
        raise _unread(cells, is_odd)
    expected = "date" if are_dates else reading.get("period", "number")
    require_cells(cells, is_unread, f"holds the times, but has no {expected}")
    if are_dates:
        with explained_ambiguity():
            check_zones(cells, reading)


def _unread(cells: pd.Series, is_odd: np.ndarray) -> InputError:
    place = is_odd.argmax()
    return InputError(
        f"Column {cells.name!r} holds the times, but the spelling of cells such as "
        f"{str(cells.iloc[place])!r} (row {cells.index[place]}) is not known. {DATE_FORMAT_ADVICE}"
    )


def parse_span(text: str, time: Reading, what: str) -> float:
    """Read a span, in the unit of `times_or_nan`. A plain number is in the column's own unit.

    pandas' own spans will not do, because 3m would be three minutes.
    """
    match, are_dates = _SPAN.fullmatch(text.lower()), time["kind"] == "date"
    if match and not match[2] and (not are_dates or "units_a_day" in time):
        return float(match[1]) / time.get("units_a_day", 1)
    if match and match[2] and (are_dates or "period" in time):
        days = float(match[1]) * _DAYS_IN[match[2]]
        return days if are_dates else float(np.ceil(days / _DAYS_IN[time["period"]]))
    form = f"{time.get('period', 'number')}s, so give a plain number in their unit"
    form = "dates, so give a span such as 30d, 12h or 4w" if are_dates else form
    raise InputError(f"{what} cannot be {text!r}: the time column holds {form}.")


def required_ticks(clock: Clock, cells: pd.Series) -> np.ndarray:
    """Read the times, and refuse a cell that holds none."""
    ticks = clock.ticks_or_none(cells)
    require_times(cells, clock.column, ticks == NO_TIME)
    return ticks


def span_in_ticks(clock: Clock, text: str, what: str) -> int:
    ticks = parse_span(text, clock.column, what) * clock.unit
    if ticks >= MOST_TICKS / 4:
        raise InputError(f"{what} cannot be {text!r}: that is too long. Give a shorter one.")
    return round(ticks)
