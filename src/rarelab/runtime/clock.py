"""Times and spans of time as whole numbers, called ticks, so that a window's edge is exact."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .cells import PLAIN, parse_numbers
from .columns import WEEKDAY_OF_1970, Column, Reading
from .dates import days_since_1970, parse_dates
from .spellings import NO_TIME

MINUTE = 60_000_000  # a date's ticks are microseconds
HOUR, DAY = 60 * MINUTE, 1_440 * MINUTE
MOST_TICKS = 2**62
YEARS = (1900, 2199)  # in which a number such as 202401 can be a time
_PERIODS_A_YEAR = {"month": 12, "week": 53}


@dataclass(frozen=True)
class Clock:
    """How a time column is read. `unit` is the ticks of a day, or of 1 in a column of numbers."""

    column: Column
    unit: int

    @classmethod
    def of(cls, column: Column, cells: pd.Series) -> "Clock":
        """Choose a unit that keeps six decimals of a number, unless the numbers are too large."""
        if column["kind"] == "date":
            return cls(column, DAY)
        return cls(column, 1 if (np.abs(parse_numbers(cells)[0]) > 1e11).any() else 10**6)

    @property
    def has_dates(self) -> bool:
        return self.column["kind"] == "date"

    @property
    def period(self) -> str | None:
        return self.column.get("period")

    def ticks_or_none(self, cells: pd.Series) -> np.ndarray:
        """Read the times, with NO_TIME for a cell that holds none."""
        if self.has_dates:
            return parse_dates(cells, self.column)[0].to_numpy().view(np.int64)
        ticks = (times_or_nan(cells, self.column) * self.unit).round()
        return np.where(np.abs(ticks) < MOST_TICKS, ticks, NO_TIME).astype(np.int64)

    def span_in_words(self, ticks: int) -> str:
        """Write a span, such as "30 days" or "90 minutes". For plain numbers it is bare."""
        if not self.has_dates:
            number = np.format_float_positional(ticks / self.unit, trim="-")
            return f"{number} {self.period}{'s' * (number != '1')}" if self.period else number
        for size, noun in ((DAY, "day"), (HOUR, "hour"), (MINUTE, "minute")):
            if ticks % size == 0:
                return f"{ticks // size:,} {noun}{'s' * (ticks != size)}"
        return f"{ticks / 1e6:,} seconds"

    def time_in_words(self, ticks: int) -> str:
        if self.period:
            return period_in_words(ticks // self.unit, self.period)
        if not self.has_dates:
            return self.span_in_words(ticks)
        text = str(np.datetime64(int(ticks), "us").astype("datetime64[m]"))
        return text.replace("T", " ").removesuffix(" 00:00")

    def range_in_words(self, first: int, last: int) -> str:
        if not self.has_dates:
            ends = dict.fromkeys(map(self.time_in_words, (first, last)))
            return f"{self.column['name']!r} {' to '.join(ends)}"
        start, end = (self.time_in_words(ticks // DAY * DAY) for ticks in (first, last))
        if last - first < 3 * DAY and (first % DAY or last % DAY):
            return f"the time from {self.time_in_words(first)} to {self.time_in_words(last)}"
        days = last // DAY - first // DAY + 1
        return f"the {days:,} days from {start} to {end}" if days > 1 else f"the day {start}"


def times_or_nan(cells: pd.Series, reading: Reading | None) -> np.ndarray:
    """Return the times: in days if they are dates, and else in their own unit."""
    reading = reading or {}
    if "format" in reading:
        return days_since_1970(parse_dates(cells, reading)[0])
    times = parse_numbers(cells, reading.get("marks", PLAIN))[0]
    times = np.where(np.isinf(times), np.nan, times)
    return count_periods(times, reading["period"]) if "period" in reading else times


def count_periods(numbers: np.ndarray, period: str) -> np.ndarray:
    """Count the months, or the weeks of ISO 8601, from 1970 to numbers such as 202401."""
    year, place = np.divmod(numbers, 100)
    is_valid = (year >= YEARS[0]) & (year <= YEARS[1]) & (place % 1 == 0)
    is_valid &= (place >= 1) & (place <= _PERIODS_A_YEAR[period])
    years = np.where(is_valid, year - 1970, 0).astype(int)
    # The first week is the one with 4 January.
    fourth = years.astype("datetime64[Y]").astype("datetime64[D]").astype(int) + 3
    first = 12 * years if period == "month" else (fourth + WEEKDAY_OF_1970) // 7
    return np.where(is_valid, first + place - 1, np.nan)


def period_in_words(count: int, period: str) -> str:
    """Write a count of months or weeks since 1970 as the table does."""
    if period == "month":
        return f"{1970 + count // 12}{count % 12 + 1:02d}"
    return pd.Timestamp(7 * count, unit="D").strftime("%G%V")
