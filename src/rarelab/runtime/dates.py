"""Reading a column of raw cells as dates or as durations."""

import numpy as np
import pandas as pd

from .cells import CellError, as_text, is_missing

_DAY = np.timedelta64(1, "D")
_SPREADSHEET_EPOCH = pd.Timestamp("1899-12-30", tz="UTC").as_unit("us")


def parse_dates(
    column: pd.Series, date_format: str, first_year: int | None = None
) -> tuple[pd.Series, np.ndarray]:
    """The cells as UTC times, and which of them were neither a date nor missing.

    Years of two digits are put in the century that begins with `first_year`.
    """
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    if column.dtype.kind == "M":
        return _utc(column), np.zeros(len(column), dtype=bool)
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    text = as_text(pd.Series(distinct))
    takes_digits = date_format.replace("%", "").isalpha()
    # ISO 8601 would take a bare number of four digits for a year.
    bare = text.str.fullmatch(r"\d{1,7}(\.\d+)?") & (not takes_digits)
    dates = _utc(text.mask(bare), date_format)
    if first_year is not None:
        for centuries in (-1, 1):
            outside = (dates.dt.year - first_year) // 100 == -centuries
            dates = dates.mask(outside, dates + pd.DateOffset(years=100 * centuries))
    if dates.isna().any():  # whatever the file had, JSON sends ISO text, and a sheet serial days
        dates = dates.fillna(_utc(text.where(text.str.match(r"\d{4}-\d\d-\d\d")), "ISO8601"))
        serial = pd.to_numeric(text.where(text.str.fullmatch(r"(\d{5}|2958465)(\.\d+)?")))
        seconds = (serial * 86_400).round().to_numpy(dtype=float, na_value=np.nan)
        dates = dates.fillna(_SPREADSHEET_EPOCH + pd.Series(seconds.astype("timedelta64[s]")))
    odd = dates.isna().to_numpy() & ~is_missing(text)
    return dates.take(codes).set_axis(column.index), odd[codes]


def _utc(cells: pd.Series, date_format: str | None = None) -> pd.Series:
    """In microseconds, which unlike nanoseconds reach the year 9999."""
    dates = pd.to_datetime(cells, format=date_format, errors="coerce", utc=True)
    return dates.astype("datetime64[us, UTC]")


def to_dates(column: pd.Series, date_format: str, first_year: int | None = None) -> pd.Series:
    dates, odd = parse_dates(column, date_format, first_year)
    if odd.any():
        raise CellError(column, odd, f"dates ({date_format})")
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
