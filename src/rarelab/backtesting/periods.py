"""Dividing a log into periods, whose rows wait on disk until their turn."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rarelab.columns.times import required_ticks, span_in_ticks
from rarelab.errors import InputError, Notice
from rarelab.history.strays import Timeline
from rarelab.plan.roles import Roles
from rarelab.runtime.clock import DAY, Clock
from rarelab.runtime.spellings import NO_TIME
from rarelab.sources.passes import Progress
from rarelab.sources.source import Source
from rarelab.spill import FrameSpill
from rarelab.wording import counted

MAX_PERIODS = 200
_ROWS_A_FRAME = 120_000


@dataclass(frozen=True)
class Periods:
    """Periods of one `length`, numbered from 0, that cover the ticks of a log's `span`."""

    clock: Clock
    span: range
    length: int
    label_delay: int

    @classmethod
    def of(cls, roles: Roles, clock: Clock, span: range, every: str) -> "Periods":
        """Refuse periods that are too many. They begin at midnight, unless they are short."""
        if not (length := span_in_ticks(clock, every, "--every")):
            raise InputError("--every cannot be 0. Give the length of a period, such as 30d.")
        start = span.start - (span.start % min(length, DAY) if clock.has_dates else 0)
        delay = span_in_ticks(clock, roles.label_delay, "The time gap") if roles.label_delay else 0
        periods = cls(clock, range(start, span.stop), length, delay)
        if periods.count > MAX_PERIODS:
            raise InputError(
                f"--every {every} divides {periods.covered} into {periods.count:,} periods; the "
                f"limit is {MAX_PERIODS}. Give a longer --every, or a shorter log."
            )
        return periods

    @property
    def count(self) -> int:
        return -(-len(self.span) // self.length)

    @property
    def covered(self) -> str:
        return self.clock.range_in_words(self.span.start, self.span[-1])

    def ticks(self, number: int) -> range:
        start = self.span.start + number * self.length
        return range(start, start + self.length)

    def containing(self, ticks: np.ndarray) -> np.ndarray:
        return (ticks - self.span.start) // self.length

    def first_knowing(self, ticks: np.ndarray) -> np.ndarray:
        """Return the first period at whose start each row's label is known."""
        return self.containing(ticks + max(self.label_delay - 1, 0)) + 1


def span_of(times: Iterable[pd.Series], clock: Clock) -> range:
    """Return the ticks from a log's first time to its last, without strays such as 1970."""
    timeline = Timeline()
    for cells in times:
        ticks = clock.ticks_or_none(cells)
        timeline.add(ticks[ticks != NO_TIME])
    return timeline.period()


@dataclass(frozen=True)
class _Piece:
    """Some rows of one `period`, whose labels are all `known_in` the same later one."""

    number: int
    period: int
    known_in: int
    rows: int
    first: int
    last: int


class PeriodLog:
    """A log's rows by their period, and by the period in which their labels become known."""

    def __init__(self, source: Source, roles: Roles, periods: Periods, progress: Progress) -> None:
        self.periods, self._frames = periods, FrameSpill()
        self._pieces: list[_Piece] = []
        self._strays, span = 0, periods.span
        with progress("Sorting into periods", source.estimated_rows) as show:
            for batch in source.batches():
                read = Clock.ticks_or_none if roles.chosen else required_ticks
                ticks = read(periods.clock, roles.time_cells(batch))
                is_inside = (ticks >= span.start) & (ticks < span.stop)
                self._strays += int((~is_inside).sum())
                self._add(batch[is_inside], ticks[is_inside])
                show(batch.index[-1])

    def _add(self, batch: pd.DataFrame, ticks: np.ndarray) -> None:
        keys = [self.periods.containing(ticks), self.periods.first_knowing(ticks)]
        for (period, known_in), times in pd.Series(ticks).groupby(keys):
            number = self._frames.add(batch.take(times.index))
            ends = int(times.min()), int(times.max())
            self._pieces.append(_Piece(number, int(period), int(known_in), len(times), *ends))

    def rows_in(self, period: int) -> Iterator[pd.DataFrame]:
        return self._read([piece for piece in self._pieces if piece.period == period])

    def newly_known_in(self, period: int) -> Iterator[pd.DataFrame]:
        """Yield the rows whose labels have arrived since the period before began."""
        return self._read([piece for piece in self._pieces if piece.known_in == period])

    def first_time(self, period: int) -> int:
        """Return the time of a period's first row, or NO_TIME if it has none."""
        return min((p.first for p in self._pieces if p.period == period), default=NO_TIME)

    def last_known_time(self, period: int) -> int:
        """Return the time of the newest row whose label is known when a period begins."""
        return max((p.last for p in self._pieces if p.known_in <= period), default=NO_TIME)

    @property
    def notices(self) -> list[Notice]:
        message = (
            f"The backtest leaves out {counted(self._strays, 'row')} without a time, or with one "
            f"far outside {self.periods.covered}."
        )
        return [Notice("rows_left_out", message)] if self._strays else []

    def _read(self, pieces: list[_Piece]) -> Iterator[pd.DataFrame]:
        """Join the pieces into frames of about one size, each in the table's order."""
        sizes = np.array([piece.rows for piece in pieces], dtype=int)
        numbers = pd.Series([piece.number for piece in pieces])
        for _, run in numbers.groupby((np.cumsum(sizes) - sizes) // _ROWS_A_FRAME):
            yield pd.concat(map(self._frames.read, run)).sort_index()
