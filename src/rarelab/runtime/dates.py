"""Reading a column of raw cells as dates or as durations."""

import re
from datetime import datetime
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser

from .cells import CellError, as_text, is_missing

# A column's format is a pattern such as %Y%m%d, or one of these. The last two have no ambiguous
# dates such as 03/04/2020, and so refuse them later.
DAY_FIRST, MONTH_FIRST, ISO, UNAMBIGUOUS = "day first", "month first", "ISO8601", "unambiguous"
_DAY = np.timedelta64(1, "D")
_SPREADSHEET_EPOCH = pd.Timestamp("1899-12-30", tz="UTC").as_unit("us")
_CLOCK = (
    r"(?:^|[T\s:_])(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-6]\d(?:[.,]\d+)?))?\s*(?:(?P<half>[AaPp])\.?[Mm]\b\.?)?"
)
_DOTTED_CLOCK = r"(\d) (\d\d?)\.(\d\d)\.(\d\d)"
DAY_AND_MONTH = r"^(?:\D*|\d\d?:[\d:]+\D+)(?P<first>\d\d?)[-/.] ?(?P<second>\d\d?)[-/.] ?\d\d"
# A zone's name beside an offset says no more, and dateutil would take GMT+0100 to lie in the west.
_BESIDE_OFFSET = re.compile(r"(GMT|UTC)(?=[+-]\d)|(?<=[+-]\d{4}) [A-Z]{3,5}$|[(\[].*[)\]]$")
_OFFSET = r":\d\d[\d.,\sAPM]*(?:GMT|UTC)?[+-]\d"
_NO_OFFSET = r"[+-]00:?(?:00)?(?:$|\D)|\dZ$|\b(?:GMT|UTC)(?:$|\s)"
_ENDS, _LAST_TIME = ("0001-01-01", "9999-12-31"), "9999-12-31T23:59:59.999999"
_NO_YEAR = datetime(4, 1, 1)


def parse_dates(
    column: pd.Series, date_format: str, first_year: int | None = None, lenient: bool = True
) -> tuple[pd.Series, np.ndarray]:
    """Return the cells as UTC times, and which of them were neither a date nor missing.

    Years of two digits are put in the century that begins with `first_year`. If `lenient`, a cell
    may be spelt in any way, as long as its day and month are in the order of `date_format`.
    """
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    if column.dtype.kind == "M":
        return _utc(column), np.zeros(len(column), dtype=bool)
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    text = as_text(pd.Series(distinct))
    dates, filled = _by_pattern(text, date_format, first_year), ~is_missing(text)
    if dates.isna().any():  # whatever the file had, JSON sends ISO text, and a sheet serial days
        dates = dates.fillna(_utc(text.where(text.str.match(r"\d{4}-\d\d-\d\d")), ISO))
        serial = pd.to_numeric(text.where(text.str.fullmatch(r"(\d{5}|2958465)(\.\d+)?")))
        seconds = (serial * 86_400).round().to_numpy(dtype=float, na_value=np.nan)
        dates = dates.fillna(_SPREADSHEET_EPOCH + pd.Series(seconds.astype("timedelta64[s]")))
    if lenient and len(rest := text[dates.isna() & filled]):
        dates = dates.fillna(_in_any_spelling(rest, day_comes_first(date_format), first_year))
    odd = dates.isna().to_numpy() & filled
    return dates.take(codes).set_axis(column.index), odd[codes]


def day_comes_first(date_format: str) -> bool | None:
    """Tell how a format reads 03/04/2020, or return None if it does not say."""
    if re.match(r"\W*%d.*%m|\W*%m.*%d", date_format):
        return date_format.index("%d") < date_format.index("%m")
    return {DAY_FIRST: True, MONTH_FIRST: False}.get(date_format)


def _by_pattern(text: pd.Series, date_format: str, first_year: int | None) -> pd.Series:
    if date_format in (DAY_FIRST, MONTH_FIRST, UNAMBIGUOUS):
        return pd.Series(pd.NaT, text.index, "datetime64[us, UTC]")
    takes_digits = date_format.replace("%", "").isalpha()
    # ISO 8601 would take a bare number of four digits for a year.
    bare = text.str.fullmatch(r"\d{1,7}(\.\d+)?") & (not takes_digits)
    dates = _utc(text.mask(bare), date_format)
    if first_year is not None and "%y" in date_format:
        for centuries in (-1, 1):
            outside = (dates.dt.year - first_year) // 100 == -centuries
            dates = dates.mask(outside, dates + pd.DateOffset(years=100 * centuries))
    return dates


def _in_any_spelling(text: pd.Series, day_first: bool | None, first_year: int | None) -> pd.Series:
    """Let dateutil read the cells. It is slow, so it gets each day once, without the clock."""
    cells = pa.array(text.tolist(), pa.string())
    cells = pc.replace_substring_regex(cells, _DOTTED_CLOCK, r"\1 \2:\3:\4")
    codes, days = pd.factorize(
        pc.replace_substring_regex(cells, _CLOCK, " 00:00 ", max_replacements=1).to_pandas()
    )
    midnights = _utc(
        pd.Series([_midnight(day, day_first, first_year) for day in days], dtype=object)
    )
    hour, minute, second, half = (
        part.to_pandas().fillna("") for part in pc.extract_regex(cells, _CLOCK).flatten()
    )
    hours, minutes, seconds = (
        part.str.replace(",", ".").replace("", "0").astype(float) for part in (hour, minute, second)
    )
    hours = hours.mask(half != "", hours % 12 + 12 * (half.str.lower() == "p"))
    clock = (1e6 * (3_600 * hours + 60 * minutes + seconds)).round().to_numpy("timedelta64[us]")
    return midnights.take(codes).set_axis(text.index) + clock


@lru_cache(maxsize=2**16)
def _midnight(day: str, day_first: bool | None, first_year: int | None) -> datetime | None:
    """Read one date. A zone's name without an offset, such as EST, leaves the time as it is."""
    if re.fullmatch(r"[\d\s]*[.,]?\d*", day):
        return None  # a bare number
    try:
        date = parser.parse(
            _BESIDE_OFFSET.sub("", day),
            default=_NO_YEAR,
            dayfirst=bool(day_first) and not re.match(r"\D*\d{4}", day),
            tzinfos=lambda name, offset: offset,
        )
        if first_year is not None and date.year != _NO_YEAR.year and str(date.year) not in day:
            date = date.replace(year=first_year + (date.year - first_year) % 100)
        date.utcoffset()  # raises for an offset of a day or more
    except (ValueError, OverflowError):
        return None
    # Where a date does not fit the order that it was given, dateutil silently takes the other.
    if numbers := re.match(DAY_AND_MONTH, day):
        written = int(numbers[1]), int(numbers[2])
        is_as_given = written == ((date.day, date.month) if day_first else (date.month, date.day))
        if not is_as_given or (day_first is None and date.day != date.month):
            return None
    return None if date.year == _NO_YEAR.year else date


def count_zones(column: pd.Series) -> dict[str, int]:
    """Count the times that have an "offset" from UTC, that are in "utc", and that have "none"."""
    if column.dtype.kind == "M":
        times = column.dropna()
        if times.empty or getattr(times.iloc[0], "tzinfo", None) is None:
            return {"offset": 0, "utc": 0, "none": len(times)}
        offset = int((times.dt.tz_localize(None) != _utc(times).dt.tz_localize(None)).sum())
        return {"offset": offset, "utc": len(times) - offset, "none": 0}
    text = as_text(column)
    text = text[~is_missing(text)]
    is_utc = text.str.contains(_NO_OFFSET)
    offset, utc = int((text.str.contains(_OFFSET) & ~is_utc).sum()), int(is_utc.sum())
    return {"offset": offset, "utc": utc, "none": len(text) - offset - utc}


def _utc(cells: pd.Series, date_format: str | None = None) -> pd.Series:
    """Convert to UTC in microseconds, which unlike nanoseconds reach the year 9999."""
    dates = pd.to_datetime(cells, format=date_format, errors="coerce", utc=True)
    return dates.astype("datetime64[us, UTC]")


def to_dates(column: pd.Series, date_format: str, first_year: int | None = None) -> pd.Series:
    dates, odd = parse_dates(column, date_format, first_year)
    if odd.any():
        raise CellError(
            column, odd, "dates" if date_format == UNAMBIGUOUS else f"dates ({date_format})"
        )
    return dates


def days_since_1970(dates: pd.Series) -> np.ndarray:
    return (dates.dt.tz_localize(None).to_numpy() - np.datetime64(0, "us")) / _DAY


def parse_durations(column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Durations, and times of day, in seconds; and which cells were neither one nor missing."""
    odd = np.zeros(len(column), dtype=bool)
    if column.dtype.kind != "m":
        text = as_text(column)
        clock = text.str.replace(r"^(\d+:\d\d)$", r"\1:00", regex=True)
        # pandas would take a bare number for nanoseconds.
        column = pd.to_timedelta(clock.where(clock.str.contains(r":|^-?P|day")), errors="coerce")
        odd = column.isna().to_numpy() & ~is_missing(text)
    return column.dt.total_seconds().to_numpy(dtype=float, na_value=np.nan), odd


def to_seconds(column: pd.Series) -> np.ndarray:
    seconds, odd = parse_durations(column)
    if odd.any():
        raise CellError(column, odd, "times or durations, such as 07:30:00")
    return seconds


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
