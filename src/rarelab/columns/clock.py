"""Times and spans of time as whole numbers, called ticks, so that a window's edge is exact."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rarelab.columns.times import parse_span, period_in_words, require_times, times_or_nan
from rarelab.errors import InputError
from rarelab.runtime.cells import parse_numbers
from rarelab.runtime.columns import Column
from rarelab.runtime.dates import parse_dates
from rarelab.runtime.spellings import NO_TIME
from rarelab.wording import counted

MINUTE = 60_000_000  # a date's ticks are microseconds
HOUR, DAY = 60 * MINUTE, 1_440 * MINUTE
_MOST_TICKS = 2**62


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
        return np.where(np.abs(ticks) < _MOST_TICKS, ticks, NO_TIME).astype(np.int64)

    def ticks(self, cells: pd.Series) -> np.ndarray:
        """Read the times, and refuse a cell that holds none."""
        ticks = self.ticks_or_none(cells)
        require_times(cells, self.column, ticks == NO_TIME)
        return ticks

    def span(self, text: str, what: str) -> int:
        ticks = parse_span(text, self.column, what) * self.unit
        if ticks >= _MOST_TICKS / 4:
            raise InputError(f"{what} cannot be {text!r}: that is too long. Give a shorter one.")
        return round(ticks)

    def span_in_words(self, ticks: int) -> str:
        """Write a span, such as "30 days" or "90 minutes". For plain numbers it is bare."""
        if not self.has_dates:
            number = np.format_float_positional(ticks / self.unit, trim="-")
            return f"{number} {self.period}{'s' * (number != '1')}" if self.period else number
        for size, noun in ((DAY, "day"), (HOUR, "hour"), (MINUTE, "minute")):
            if ticks % size == 0:
                return counted(ticks // size, noun)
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
