"""Reading a column of raw cells as dates."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .cells import AmbiguousCellsError, CellError, as_text, is_missing, parse_numbers
from .spellings import (
    DAY_FIRST,
    EPOCH,
    ISO,
    MONTH_FIRST,
    NO_TIME,
    UNAMBIGUOUS,
    DateReading,
    as_times,
    from_any_spelling,
)
from .zones import NO_ZONE, OFFSET, UTC, zone_fault, zone_of, zones_of

_DAY, _SPREADSHEET_EPOCH = np.timedelta64(1, "D"), np.datetime64("1899-12-30", "us")
_ENDS, _LAST_TIME = ("0001-01-01", "9999-12-31"), "9999-12-31T23:59:59.999999"
_CALENDAR = np.array([_ENDS[0], _LAST_TIME], "datetime64[us]").view(np.int64).tolist()
# As PostgreSQL writes its open ends, and MySQL a missing date.
_SPECIAL_DATES = {"-infinity": _ENDS[0], "infinity": _ENDS[1]}
_SPECIAL_DATES |= {"0000-00-00": "", "0000-00-00 00:00:00": ""}


def to_dates(column: pd.Series, reading: DateReading) -> pd.Series:
    """Return the cells as times in UTC. Refuses any that are no dates, or are in another zone."""
    if (plain := plain_dates(column, reading)) is not None:
        return pd.Series(plain, column.index)
    dates, odd = parse_dates(column, reading)
    if odd.any():
        is_plain = reading["format"] == UNAMBIGUOUS
        raise CellError(column, odd, "dates" if is_plain else f"dates ({reading['format']})")
    check_zones(column, reading)
    return dates


def plain_dates(column: pd.Series, reading: DateReading) -> np.ndarray | None:
    """Read typed or ISO times as `to_dates` would, in one step. None leaves them to that."""
    is_iso = "%" not in reading["format"] or reading["format"].startswith("%Y-%m-%d")
    if not len(column) or not (column.dtype.kind == "M" or (is_iso and column.dtype == "str")):
        return None
    if isinstance(column.dtype, np.dtype):
        zone, dates = NO_ZONE, column.values.astype("datetime64[us]")
    else:
        cells = pa.array(column.array)
        if column.dtype.kind == "M":
            name = getattr(cells.type, "tz", None)
            zone = NO_ZONE if name is None else UTC if name == "UTC" else OFFSET
        elif (zone := zone_of(str(column.array[0]))) == UTC and zone_fault(OFFSET, reading):
            zone = (
                UTC if pc.all(pc.match_substring_regex(cells, r"(Z|\+00:?0*)$")).as_py() else OFFSET
            )
        try:  # either all cells have an offset, or none
            dates = np.array(cells.cast(pa.timestamp("us", "UTC" if zone else None)))
        except pa.ArrowInvalid:
            return None
    ticks = dates.view(np.int64)
    is_within = _CALENDAR[0] <= ticks.min() and ticks.max() <= _CALENDAR[1]
    # With only some zones allowed, each cell's own counts.
    return dates if is_within and "zones" not in reading and not zone_fault(zone, reading) else None


def check_zones(column: pd.Series, reading: DateReading) -> None:
    if reading["format"] == EPOCH:
        return
    for place, zone in zones_of(column.reset_index(drop=True)).drop_duplicates().items():
        if fault := zone_fault(zone, reading):
            raise AmbiguousCellsError(
                f"Column {column.name!r} has the time {str(column.iloc[place])!r} in row "
                f"{column.index[place]}, but {fault}"
            )


def parse_dates(
    column: pd.Series, reading: DateReading, lenient: bool = True
) -> tuple[pd.Series, np.ndarray]:
    """Return the cells as times in UTC, and which of them were neither a date nor missing.

    If `lenient`, a cell may be spelt in any way, as long as its day and month are in the order of
    the format.
    """
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    none_odd = np.zeros(len(column), dtype=bool)
    if column.dtype.kind == "M":
        return pd.Series(_by_format(within_calendar(column)), column.index), none_odd
    if reading["format"] == EPOCH and not (parsed := parse_numbers(column))[1].any():
        return pd.Series(_from_epoch(parsed[0]), column.index), none_odd
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    text = date_text(pd.Series(distinct))
    dates, filled = _by_pattern(text, reading), ~is_missing(text)
    # Whatever the file had, JSON sends ISO text, and a sheet serial days.
    readers: list[Callable[[pd.Series], np.ndarray]] = [_from_iso, _from_serial_days]
    if lenient:
        readers.append(lambda rest: from_any_spelling(rest, reading))
    for read in readers:
        if (unread := np.isnat(dates) & filled).any():
            dates[unread] = read(text[unread])
    return pd.Series(dates[codes], column.index), (np.isnat(dates) & filled)[codes]


def date_text(column: pd.Series) -> pd.Series:
    """Return the cells as text, with a database's special dates as ordinary or empty ones."""
    text = as_text(column)
    is_special = text.isin(_SPECIAL_DATES)
    return text.mask(is_special, text.map(_SPECIAL_DATES)) if is_special.any() else text


def epoch_unit(numbers: np.ndarray) -> np.ndarray:
    """Return the microseconds in the unit of each number: seconds, or down to nanoseconds."""
    return np.array([1e6, 1e3, 1, 1e-3])[np.searchsorted([1e11, 1e14, 1e17], np.abs(numbers))]


def days_since_1970(dates: pd.Series | np.ndarray) -> np.ndarray:
    return (np.asarray(dates, "datetime64[us]") - np.datetime64(0, "us")) / _DAY


def within_calendar(column: pd.Series) -> pd.Series:
    """Move typed dates beyond the years 1 to 9999, such as a database's infinity, to those ends."""
    cells = pa.array(column, from_pandas=True)
    is_days = pa.types.is_date32(cells.type)
    unit: Any = "D" if is_days else getattr(cells.type, "unit", "ms")
    if unit == "ns" or not pa.types.is_temporal(cells.type):
        return column
    ticks = cells.cast(pa.int32() if is_days else pa.int64())
    first, last = (pa.scalar(np.datetime64(end, unit).astype(int), ticks.type) for end in _ENDS)
    after = pc.max_element_wise(ticks, first, skip_nulls=False)
    last_second = pa.scalar(np.datetime64(_LAST_TIME, unit).astype(int), ticks.type)
    inside = pc.if_else(pc.greater(after, last_second), last, after)
    if inside.equals(ticks):
        return column
    moved = pd.arrays.ArrowExtensionArray(inside.cast(cells.type))
    return pd.Series(moved, column.index, name=column.name).astype(column.dtype)


def _by_format(cells: pd.Series, date_format: str | None = None) -> np.ndarray:
    """Convert to UTC in microseconds, which unlike nanoseconds reach the year 9999."""
    dates = pd.to_datetime(cells, format=date_format, errors="coerce", utc=True)
    return dates.astype("datetime64[us, UTC]").dt.tz_localize(None).to_numpy(copy=True)


def _from_epoch(numbers: np.ndarray) -> np.ndarray:
    ticks = (numbers * epoch_unit(numbers)).round()
    return as_times(np.where(np.abs(ticks) < 2**62, ticks, NO_TIME))


def _from_iso(text: pd.Series) -> np.ndarray:
    return _by_format(text.where(text.str.match(r"\d{4}-\d\d-\d\d")), ISO)


def _from_serial_days(text: pd.Series) -> np.ndarray:
    serial = pd.to_numeric(text.where(text.str.fullmatch(r"(\d{5}|2958465)(\.\d+)?")))
    seconds = (serial * 86_400).round().to_numpy(dtype=float, na_value=np.nan)
    return _SPREADSHEET_EPOCH + seconds.astype("timedelta64[s]")


def _by_pattern(text: pd.Series, reading: DateReading) -> np.ndarray:
    date_format, first_year = reading["format"], reading.get("first_year")
    if date_format == EPOCH:
        return _from_epoch(parse_numbers(text)[0])
    if date_format in (DAY_FIRST, MONTH_FIRST, UNAMBIGUOUS):
        return as_times(np.full(len(text), NO_TIME))
    takes_digits = date_format.replace("%", "").isalpha()
    # ISO 8601 would take a bare number of four digits for a year.
    bare = text.str.fullmatch(r"\d{1,7}(\.\d+)?") & (not takes_digits)
    dates = pd.Series(_by_format(text.mask(bare), date_format))
    if first_year is not None and "%y" in date_format:
        for centuries in (-1, 1):
            outside = (dates.dt.year - first_year) // 100 == -centuries
            dates = dates.mask(outside, dates + pd.DateOffset(years=100 * centuries))
    return dates.to_numpy(copy=True)
