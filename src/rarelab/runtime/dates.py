"""Reading a column of raw cells as dates."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser

from .cells import LONGEST_VALUE, AmbiguousCellsError, CellError, as_text, is_missing, parse_numbers
from .zones import Zones, is_abbreviation, is_name, named_zone, zone_fault, zone_of, zones_of

# A column's format is a pattern such as %Y%m%d, or one of these. The last two have no ambiguous
# dates such as 03/04/2020, and so refuse them later.
DAY_FIRST, MONTH_FIRST, ISO, UNAMBIGUOUS = "day first", "month first", "ISO8601", "unambiguous"
EPOCH = "epoch"  # a number since 1970, whose size tells its unit
DAY_AND_MONTH = r"^(?:\D*|\d\d?:[\d:]+\D+)(?P<first>\d\d?)[-/.] ?(?P<second>\d\d?)[-/.] ?\d\d"
_NO_TIME = np.iinfo(np.int64).min
_DAY, _MICROSECOND = np.timedelta64(1, "D"), timedelta(microseconds=1)
_1970, _SPREADSHEET_EPOCH = datetime(1970, 1, 1), np.datetime64("1899-12-30", "us")
_ENDS, _LAST_TIME = ("0001-01-01", "9999-12-31"), "9999-12-31T23:59:59.999999"
# As PostgreSQL writes its open ends, and MySQL a missing date.
_SPECIAL_DATES = {"-infinity": _ENDS[0], "infinity": _ENDS[1]}
_SPECIAL_DATES |= {"0000-00-00": "", "0000-00-00 00:00:00": ""}
_HOUR_TO_SECOND = (
    r"(?:^|[T\s:_])(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-6]\d(?:[.,]\d{1,6})?)\d*)?"
)
_CLOCK = re.compile(_HOUR_TO_SECOND + r"\s*(?:(?P<half>[AaPp])\.?[Mm]\b\.?)?")
_DOTTED_CLOCK = re.compile(r"(\d)[ -](\d\d?)\.(\d\d)\.(\d\d)")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d($|[T ]\d\d:\d\d)")
# A zone's name beside an offset says no more, and dateutil would take GMT+0100 to lie in the west.
_BESIDE_OFFSET = re.compile(r"(GMT|UTC)(?=[+-]\d)|(?<=[+-]\d{4}) [A-Z]{3,5}$|[(\[].*[)\]]$")
_NO_YEAR = datetime(4, 1, 1)


class DateReading(Zones, total=False):
    format: str
    first_year: int  # the earliest year that two digits can mean


def to_dates(column: pd.Series, reading: DateReading) -> pd.Series:
    """Return the cells as times in UTC. Refuses any that are no dates, or are in another zone."""
    dates, odd = parse_dates(column, reading)
    if odd.any():
        is_plain = reading["format"] == UNAMBIGUOUS
        raise CellError(column, odd, "dates" if is_plain else f"dates ({reading['format']})")
    check_zones(column, reading)
    return dates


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
        readers.append(lambda rest: _from_any_spelling(rest, reading))
    for read in readers:
        if (unread := np.isnat(dates) & filled).any():
            dates[unread] = read(text[unread])
    return pd.Series(dates[codes], column.index), (np.isnat(dates) & filled)[codes]


def few_dates(cells: list[Any], reading: DateReading) -> np.ndarray | None:
    """Read a few cells as `to_dates` would, but without pandas. None leaves them to that."""
    ticks = []
    for cell in cells:
        if cell is None or cell is pd.NaT or (isinstance(cell, float) and cell != cell):
            ticks.append(_NO_TIME)
            continue
        text = str(cell).strip()
        time = _by_stored_format(text, reading)
        ticks.append(_in_any_spelling(text, reading) if time is None else _ticks(time))
        if ticks[-1] == _NO_TIME or zone_fault(zone_of(text), reading):
            return None
    return _as_times(ticks)


def date_text(column: pd.Series) -> pd.Series:
    """Return the cells as text, with a database's special dates as ordinary or empty ones."""
    text = as_text(column)
    return text.mask(text.isin(_SPECIAL_DATES), text.map(_SPECIAL_DATES)) if len(text) else text


def epoch_unit(numbers: np.ndarray) -> np.ndarray:
    """Return the microseconds in the unit of each number: seconds, or down to nanoseconds."""
    return np.array([1e6, 1e3, 1, 1e-3])[np.searchsorted([1e11, 1e14, 1e17], np.abs(numbers))]


def days_since_1970(dates: pd.Series | np.ndarray) -> np.ndarray:
    return (np.asarray(dates, "datetime64[us]") - np.datetime64(0, "us")) / _DAY


def day_comes_first(date_format: str) -> bool | None:
    """Tell how a format reads 03/04/2020, or return None if it does not say."""
    if re.match(r"\W*%d.*%m|\W*%m.*%d", date_format):
        return date_format.index("%d") < date_format.index("%m")
    return {DAY_FIRST: True, MONTH_FIRST: False}.get(date_format)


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


def _as_times(ticks: Any) -> np.ndarray:
    return np.array(ticks, np.int64).view("datetime64[us]")


def _by_format(cells: pd.Series, date_format: str | None = None) -> np.ndarray:
    """Convert to UTC in microseconds, which unlike nanoseconds reach the year 9999."""
    dates = pd.to_datetime(cells, format=date_format, errors="coerce", utc=True)
    return dates.astype("datetime64[us, UTC]").dt.tz_localize(None).to_numpy(copy=True)


def _from_epoch(numbers: np.ndarray) -> np.ndarray:
    ticks = (numbers * epoch_unit(numbers)).round()
    return _as_times(np.where(np.abs(ticks) < 2**62, ticks, _NO_TIME))


def _from_iso(text: pd.Series) -> np.ndarray:
    return _by_format(text.where(text.str.match(r"\d{4}-\d\d-\d\d")), ISO)


def _from_serial_days(text: pd.Series) -> np.ndarray:
    serial = pd.to_numeric(text.where(text.str.fullmatch(r"(\d{5}|2958465)(\.\d+)?")))
    seconds = (serial * 86_400).round().to_numpy(dtype=float, na_value=np.nan)
    return _SPREADSHEET_EPOCH + seconds.astype("timedelta64[s]")


def _from_any_spelling(text: pd.Series, reading: DateReading) -> np.ndarray:
    """Read each whole hour once, and add the minutes and seconds."""
    cells = pc.replace_substring_regex(pa.array(text), _DOTTED_CLOCK.pattern, r"\1 \2:\3:\4")
    whole_hours = pc.replace_substring_regex(cells, _HOUR_TO_SECOND, r" \1:00", max_replacements=1)
    codes, hours = pd.factorize(whole_hours.to_pandas())
    minutes, seconds = (
        part.to_pandas()
        .fillna("")
        .str.replace(",", ".")
        .replace("", "0")
        .astype("float64[pyarrow]")
        for part in pc.extract_regex(cells, _HOUR_TO_SECOND).flatten()[1:]
    )
    rest = (1e6 * (60 * minutes + seconds)).round().to_numpy(float).astype("timedelta64[us]")
    return _as_times([_in_any_spelling(hour, reading) for hour in hours.tolist()])[codes] + rest


def _by_pattern(text: pd.Series, reading: DateReading) -> np.ndarray:
    date_format, first_year = reading["format"], reading.get("first_year")
    if date_format == EPOCH:
        return _from_epoch(parse_numbers(text)[0])
    if date_format in (DAY_FIRST, MONTH_FIRST, UNAMBIGUOUS):
        return _as_times(np.full(len(text), _NO_TIME))
    takes_digits = date_format.replace("%", "").isalpha()
    # ISO 8601 would take a bare number of four digits for a year.
    bare = text.str.fullmatch(r"\d{1,7}(\.\d+)?") & (not takes_digits)
    dates = pd.Series(_by_format(text.mask(bare), date_format))
    if first_year is not None and "%y" in date_format:
        for centuries in (-1, 1):
            outside = (dates.dt.year - first_year) // 100 == -centuries
            dates = dates.mask(outside, dates + pd.DateOffset(years=100 * centuries))
    return dates.to_numpy(copy=True)


def _by_stored_format(text: str, reading: DateReading) -> datetime | None:
    with suppress(ValueError):
        if "%" in reading["format"]:
            time = datetime.strptime(text, reading["format"])
            return (
                _in_century(time, reading.get("first_year")) if "%y" in reading["format"] else time
            )
    with suppress(ValueError):
        return datetime.fromisoformat(text) if _ISO_DATE.match(text) else None
    return None


def _in_century(time: datetime, first_year: int | None) -> datetime:
    if first_year is None:
        return time
    return time.replace(year=first_year + (time.year - first_year) % 100)


def _ticks(time: datetime) -> int:
    """Count the microseconds since 1970 in UTC, also where that leaves the year 9999."""
    return (time.replace(tzinfo=None) - _1970 - (time.utcoffset() or timedelta())) // _MICROSECOND


def _in_any_spelling(text: str, reading: DateReading) -> int:
    """Let dateutil read a cell. It is slow, so it gets each day once, without the clock."""
    if len(text) > LONGEST_VALUE:
        return _NO_TIME
    text, hour, microseconds = (
        _DOTTED_CLOCK.sub(r"\1 \2:\3:\4", text) if "." in text else text,
        0,
        0,
    )
    if clock := _CLOCK.search(text):
        text, hour = f"{text[: clock.start()]} 00:00 {text[clock.end() :]}", int(clock["hour"])
        if clock["half"]:
            hour = hour % 12 + 12 * (clock["half"] in "Pp")
        seconds = 60 * int(clock["minute"]) + float((clock["second"] or "0").replace(",", "."))
        microseconds = round(1e6 * seconds)
    day = _day(text, reading["format"], reading.get("first_year"), "ignores_zone_names" in reading)
    return _NO_TIME if day is None else _ticks(day + timedelta(hours=hour)) + microseconds


@lru_cache(maxsize=2**16)
def _day(
    text: str, date_format: str, first_year: int | None, ignores_names: bool
) -> datetime | None:
    """Read one date, with its zone."""
    if re.fullmatch(r"[\d\s]*[.,]?\d*", text):
        return None  # a bare number

    def offset_only(name: str | None, offset: int | None) -> int | None:
        if name and offset is None and not ignores_names:
            raise ValueError(f"{name} is no zone.")
        return offset

    day_first, zone = day_comes_first(date_format), zone_of(text)
    unnamed = re.sub(rf"\b{re.escape(zone)}\b", "", text) if is_name(zone) else text
    try:
        date = parser.parse(
            _BESIDE_OFFSET.sub("", unnamed),
            default=_NO_YEAR,
            dayfirst=bool(day_first) and not re.match(r"\D*\d{4}", text),
            tzinfos=offset_only,
        )
        if date.year != _NO_YEAR.year and str(date.year) not in text:
            date = _in_century(date, first_year)
        date.utcoffset()  # raises for an offset of a day or more
    except (ValueError, OverflowError):
        return None
    # Where a date does not fit the order that it was given, dateutil silently takes the other.
    if numbers := re.match(DAY_AND_MONTH, text):
        written = int(numbers[1]), int(numbers[2])
        is_as_given = written == ((date.day, date.month) if day_first else (date.month, date.day))
        if not is_as_given or (day_first is None and date.day != date.month):
            return None
    if is_name(zone) and not (ignores_names and is_abbreviation(zone)):
        date = date.replace(tzinfo=named_zone(zone))
    return None if date.year == _NO_YEAR.year else date
