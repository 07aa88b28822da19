"""Reading dates one by one: by their stored format, or in any spelling."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser

from .cells import LONGEST_VALUE
from .zones import Zones, is_abbreviation, is_name, named_zone, zone_fault, zone_of

# A column's format is a pattern such as %Y%m%d, or one of these. The last two have no ambiguous
# dates such as 03/04/2020, and so refuse them later.
DAY_FIRST, MONTH_FIRST, ISO, UNAMBIGUOUS = "day first", "month first", "ISO8601", "unambiguous"
EPOCH = "epoch"  # a number since 1970, whose size tells its unit
DAY_AND_MONTH = r"^(?:\D*|\d\d?:[\d:]+\D+)(?P<first>\d\d?)[-/.] ?(?P<second>\d\d?)[-/.] ?\d\d"
NO_TIME = np.iinfo(np.int64).min
_HOUR_TO_SECOND = (
    r"(?:^|[T\s:_])(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-6]\d(?:[.,]\d{1,6})?)\d*)?"
)
_CLOCK = re.compile(_HOUR_TO_SECOND + r"\s*(?:(?P<half>[AaPp])\.?[Mm]\b\.?)?")
_DOTTED_CLOCK = re.compile(r"(\d)[ -](\d\d?)\.(\d\d)\.(\d\d)")
_WITH_COLONS = r"\1 \2:\3:\4"
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d($|[T ]\d\d:\d\d)")
# A zone's name beside an offset says no more, and dateutil would take GMT+0100 to lie in the west.
_BESIDE_OFFSET = re.compile(r"(GMT|UTC)(?=[+-]\d)|(?<=[+-]\d{4}) [A-Z]{3,5}$|[(\[].*[)\]]$")
_NO_YEAR = datetime(4, 1, 1)

_1970, _MICROSECOND = datetime(1970, 1, 1), timedelta(microseconds=1)


class DateReading(Zones, total=False):
    format: str
    first_year: int  # the earliest year that two digits can mean


def few_dates(cells: list[Any], reading: DateReading) -> np.ndarray | None:
    """Read a few cells as `to_dates` would, but without pandas. None leaves them to that."""
    ticks = []
    for cell in cells:
        if cell is None or cell is pd.NaT or (isinstance(cell, float) and cell != cell):
            ticks.append(NO_TIME)
            continue
        text = str(cell).strip()
        time = _by_stored_format(text, reading)
        ticks.append(_in_any_spelling(text, reading) if time is None else _ticks(time))
        if ticks[-1] == NO_TIME or zone_fault(zone_of(text), reading):
            return None
    return as_times(ticks)


def from_any_spelling(text: pd.Series, reading: DateReading) -> np.ndarray:
    """Read each whole hour once, and add the minutes and seconds."""
    cells = pc.replace_substring_regex(pa.array(text), _DOTTED_CLOCK.pattern, _WITH_COLONS)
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
    return as_times([_in_any_spelling(hour, reading) for hour in hours.tolist()])[codes] + rest


def day_comes_first(date_format: str) -> bool | None:
    """Tell how a format reads 03/04/2020, or return None if it does not say."""
    if re.match(r"\W*%d.*%m|\W*%m.*%d", date_format):
        return date_format.index("%d") < date_format.index("%m")
    return {DAY_FIRST: True, MONTH_FIRST: False}.get(date_format)


def as_times(ticks: Any) -> np.ndarray:
    return np.array(ticks, np.int64).view("datetime64[us]")


def _by_stored_format(text: str, reading: DateReading) -> datetime | None:
    pattern = reading["format"]
    if "%" in pattern and "%Z" not in pattern:  # strptime knows only this machine's zones
        with suppress(ValueError):
            time = datetime.strptime(text, pattern)
            return _in_century(time, reading.get("first_year")) if "%y" in pattern else time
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
        return NO_TIME
    text, hour, microseconds = _DOTTED_CLOCK.sub(_WITH_COLONS, text), 0, 0
    if clock := _CLOCK.search(text):
        text, hour = f"{text[: clock.start()]} 00:00 {text[clock.end() :]}", int(clock["hour"])
        if clock["half"]:
            hour = hour % 12 + 12 * (clock["half"] in "Pp")
        seconds = 60 * int(clock["minute"]) + float((clock["second"] or "0").replace(",", "."))
        microseconds = round(1e6 * seconds)
    day = _day(text, reading["format"], reading.get("first_year"), "ignores_zone_names" in reading)
    return NO_TIME if day is None else _ticks(day + timedelta(hours=hour)) + microseconds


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
