"""Times and spans of time as whole numbers, called ticks, so that a window's edge is exact."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rarelab.errors import InputError, require_cells
from rarelab.runtime.cells import PLAIN, parse_numbers
from rarelab.runtime.columns import Column
from rarelab.runtime.dates import parse_dates
from rarelab.wording import counted

MINUTE = 60_000_000  # a date's ticks are microseconds
HOUR, DAY = 60 * MINUTE, 1_440 * MINUTE
NO_TIME = np.iinfo(np.int64).min
_MOST_TICKS = 2**62
_SPAN = re.compile(r"(\d+(?:\.\d+)?) ?(min|h|d|w|)(?:utes?|ours?|ays?|eeks?)?")


def parse_span(text: str, are_dates: bool, what: str) -> float:
    """Read a span, in days or else in the time column's own unit.

    pandas' own spans will not do, because 3m would be three minutes.
    """
    match = _SPAN.fullmatch(text.lower())
    if not match or bool(match[2]) != are_dates:
        form = "dates, so give a span such as 30d, 12h or 4w"
        form = form if are_dates else "numbers, so give a plain number in their unit"
        raise InputError(f"{what} cannot be {text!r}: the time column holds {form}.")
    return float(match[1]) * {"min": 1 / 1_440, "h": 1 / 24, "w": 7}.get(match[2], 1)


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

    def ticks_or_none(self, cells: pd.Series) -> np.ndarray:
        """Read the times, with NO_TIME for a cell that holds none."""
        if self.has_dates:
            dates = parse_dates(cells, self.column["format"], self.column.get("first_year"))[0]
            return dates.dt.tz_localize(None).to_numpy().view(np.int64)
        ticks = (parse_numbers(cells, self.column.get("marks", PLAIN))[0] * self.unit).round()
        return np.where(np.abs(ticks) < _MOST_TICKS, ticks, NO_TIME).astype(np.int64)

    def ticks(self, cells: pd.Series) -> np.ndarray:
        """Read the times, and refuse a cell that holds none."""
        ticks, kind = self.ticks_or_none(cells), "date" if self.has_dates else "number"
        require_cells(cells, ticks == NO_TIME, f"holds the times, but has no {kind}")
        return ticks

    def span(self, text: str, what: str) -> int:
        ticks = parse_span(text, self.has_dates, what) * self.unit
        if ticks >= _MOST_TICKS / 4:
            raise InputError(f"{what} cannot be {text!r}: that is too long. Give a shorter one.")
        return round(ticks)

    def span_in_words(self, ticks: int) -> str:
        """Write a span, such as "30 days" or "90 minutes". In a column of numbers it is bare."""
        if not self.has_dates:
            return np.format_float_positional(ticks / self.unit, trim="-")
        for size, noun in ((DAY, "day"), (HOUR, "hour"), (MINUTE, "minute")):
            if ticks % size == 0:
                return counted(ticks // size, noun)
        return f"{ticks / 1e6:,} seconds"

    def time_in_words(self, ticks: int) -> str:
        if not self.has_dates:
            return self.span_in_words(ticks)
        return pd.Timestamp(ticks, unit="us").strftime("%Y-%m-%d %H:%M").removesuffix(" 00:00")
