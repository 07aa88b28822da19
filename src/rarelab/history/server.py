"""Having a database choose the rows of a history by their times, so that it sends no others."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeGuard

import numpy as np
import pandas as pd

from rarelab.history.strays import FAR
from rarelab.runtime.clock import DAY, Clock
from rarelab.runtime.spellings import NO_TIME
from rarelab.sources.databases.source import Bound, DatabaseSource
from rarelab.sources.source import Source

_CALENDAR = np.array(["0001-01-05", "9999-12-25"], "datetime64[us]").astype(np.int64)
_EPOCH_UNITS_A_SECOND = (1, 10**3, 10**6, 10**9)

# Writes a time, in ticks, as the column would hold it. Later times give greater cells.
Spelling = Callable[[int], Bound]


def can_choose_rows(history: Source) -> TypeGuard[DatabaseSource]:
    return isinstance(history, DatabaseSource)


def rows_for(history: Source, name: str, clock: Clock, needed: range) -> Source:
    """Return the rows of the `needed` times and a few more, or all if the server cannot tell."""
    if not (needed and can_choose_rows(history) and (spell := _spelling(history, name, clock))):
        return history
    return history.between(name, *_bounds(spell, clock, needed.start, needed.stop))


def earliest_time(history: Source, name: str, clock: Clock, period: range) -> int | None:
    """Follow a history back from a `period`, up to a pause that dwarfs all that comes after it."""
    if not (can_choose_rows(history) and (spell := _spelling(history, name, clock))):
        return None
    start = period.start
    while True:
        since = start - FAR * (period.stop - start)
        times = clock.ticks_or_none(history.extremes(name, _bounds(spell, clock, since, start)[0]))
        if (earliest := int(times[times != NO_TIME].min(initial=start))) == start:
            return start
        start = earliest


def _bounds(spell: Spelling, clock: Clock, first: int, last: int) -> tuple[Bound, Bound]:
    """Leave room for any time zone. A bound is a whole day, period or number."""
    return spell(first - clock.unit), spell(last + 2 * clock.unit)


def _spelling(history: DatabaseSource, name: str, clock: Clock) -> Spelling | None:
    """Find out how the column writes times, if its cells are in the order of those."""
    ends = history.extremes(name).dropna()
    if ends.dtype.kind == "M" and clock.has_dates:
        return partial(_in_words, clock)
    times, is_text = clock.ticks_or_none(ends), ends.dtype == "str"
    if ends.empty or NO_TIME in times or not (is_text or pd.api.types.is_numeric_dtype(ends)):
        return None

    def fits(spell: Spelling, cell: Bound, time: int) -> bool:
        low, high = _bounds(spell, clock, time, time)
        return bool(low <= cell < high)  # type: ignore[operator]

    for spell in _text_spellings(clock) if is_text else _number_spellings(clock):
        if all(map(partial(fits, spell), ends.tolist(), times.tolist())):
            return spell
    return None


def _text_spellings(clock: Clock) -> Iterator[Spelling]:
    if clock.has_dates or clock.period:
        yield partial(_in_words, clock)


def _number_spellings(clock: Clock) -> Iterator[Spelling]:
    if clock.has_dates or clock.period:  # such as 20240131 or 202401
        yield lambda ticks: int(_in_words(clock, ticks).replace("-", ""))
    if not clock.has_dates:
        yield lambda ticks: ticks // clock.unit
        return
    for units in _EPOCH_UNITS_A_SECOND:
        yield partial(_since_1970, units)


def _in_words(clock: Clock, ticks: int) -> str:
    if clock.has_dates:
        ticks = int(np.clip(ticks, *_CALENDAR)) // DAY * DAY
    return clock.time_in_words(ticks)


def _since_1970(units_a_second: int, ticks: int) -> int:
    return ticks * units_a_second // 10**6
