"""Reading a log with the history columns of a known recipe, and as little history as it needs."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rarelab.columns.times import required_ticks
from rarelab.errors import ColdStartError, InputError, Notice, listing
from rarelab.history import server
from rarelab.history.columns import EventLog
from rarelab.history.coverage import Coverage
from rarelab.history.matching import entity_fault, label_fault
from rarelab.history.strays import Timeline
from rarelab.runtime.columns import column_positions
from rarelab.runtime.events import cells_of, is_among_columns
from rarelab.runtime.recipe import Recipe
from rarelab.runtime.spellings import NO_TIME
from rarelab.sources import limits
from rarelab.sources.passes import Progress, silent
from rarelab.sources.refusals import explained_refusals
from rarelab.sources.source import ExtendedSource, Source
from rarelab.sources.tidy import is_blank_row

NoteTimes = Callable[[np.ndarray], None]


def _ignore(times: np.ndarray) -> None:
    pass


@dataclass(frozen=True)
class WithHistory:
    """A source whose batches have a recipe's columns. `start` is the first time of any row."""

    source: ExtendedSource
    notices: list[Notice]
    start: int | None = None


def with_history(
    source: Source,
    recipe: Recipe,
    histories: list[Source],
    cold_start: bool = False,
    progress: Progress = silent,
    for_training: bool = False,
) -> WithHistory:
    """Add a recipe's columns to a source.

    A history that lacks what the recipe looks back on is refused, or with `cold_start` warned of.
    """
    check_columns(source, recipe)
    for history in histories:
        with _in_history():
            check_columns(history, recipe)
    if any(map(server.can_choose_rows, histories)):
        histories = _chosen_by_servers(histories, source, recipe)
    sources = [source, *histories]
    ids = [name for name in recipe.ids if all(is_among_columns(s.columns, name) for s in sources)]
    count = sum(source.estimated_rows for source in sources)
    log = EventLog(recipe, recipe.averaged, count, ids if histories else None)
    covered, notices = Coverage(recipe), []
    read_events(source, log, recipe, progress, covered.add_rows)
    if covered.period:
        for number, history in enumerate(histories, 1):
            with _in_history():
                for rows, times in _needed_rows(
                    history, recipe, covered.needed, covered.add_history
                ):
                    with explained_refusals(history.name, rows):
                        log.add(rows, times, number)
        if fault := _fault(source, histories, log, covered, for_training):
            if not cold_start:
                raise ColdStartError(fault)
            notices.append(Notice("cold_start", fault))
    start = covered.earliest if covered.period else None
    return WithHistory(with_columns(source, log, recipe, progress), notices, start)


def _chosen_by_servers(histories: list[Source], source: Source, recipe: Recipe) -> list[Source]:
    """Have each database send only the history that the rows need."""
    covered, name = Coverage(recipe), _time_name(source, recipe)
    for batch in source.batches():
        times = recipe.clock.ticks_or_none(batch[name])
        covered.add_rows(times[times != NO_TIME])
    with _in_history():
        return [
            server.rows_for(history, _time_name(history, recipe), recipe.clock, covered.needed)
            for history in histories
        ]


def _fault(
    source: Source, histories: list[Source], log: EventLog, covered: Coverage, for_training: bool
) -> str | None:
    recipe, first = covered.recipe, covered.period.start

    def needed_history() -> Iterator[pd.DataFrame]:
        for history in histories:
            yield from (rows for rows, _ in _needed_rows(history, recipe, covered.needed))

    if (fault := covered.fault(bool(histories), for_training)) or not histories:
        return fault
    return label_fault(log, recipe, first) or entity_fault(
        log, recipe, first, source.batches, needed_history
    )


def read_events(
    source: Source, log: EventLog, recipe: Recipe, progress: Progress, note: NoteTimes
) -> None:
    """Add the log's own rows, and `note` their times."""
    with _if_long(progress, "Reading the log", source) as show:
        for batch in source.batches():
            if len(batch := batch[~is_blank_row(batch)]):
                with explained_refusals(source.name, batch):
                    times = required_ticks(
                        recipe.clock, cells_of(batch, recipe.clock.column["name"])
                    )
                    log.add(batch, times)
                note(times)
                show(batch.index[-1])


def with_columns(
    source: Source, log: EventLog, recipe: Recipe, progress: Progress
) -> ExtendedSource:
    with _if_long(progress, "Computing the history", source) as show:
        return ExtendedSource(source, log.columns(recipe, show))


def _if_long(
    progress: Progress, title: str, source: Source
) -> AbstractContextManager[Callable[[int], None]]:
    rows = source.estimated_rows
    return (progress if rows > limits.LONG_ROWS else silent)(title, rows)


def check_columns(source: Source, recipe: Recipe) -> None:
    if absent := [
        name for name in recipe.needed_columns if not is_among_columns(source.columns, name)
    ]:
        raise InputError(
            f"{source.name} lacks {listing(absent)} of the columns of the training "
            f"log. It has {listing(source.columns)}. Give rows with all its columns."
        )


def earliest_time(history: Source, recipe: Recipe, period: range) -> int:
    """Find the time at which a history begins, if that is before the log's `period`."""
    timeline, clock = Timeline(), recipe.clock

    def may_hide_a_pause(cells: pd.Series) -> bool:
        times = clock.ticks_or_none(cells)
        timeline.add(times := times[times != NO_TIME])
        return len(times) == 2 and int(np.ptp(times)) > period.stop - period.start

    with _in_history():
        check_columns(history, recipe)
        name = _time_name(history, recipe)
        if (start := server.earliest_time(history, name, clock, period)) is not None:
            return start
        for batch in history.batches_where(name, may_hide_a_pause, not clock.has_dates):
            timeline.add(required_ticks(clock, batch[name]))
    return timeline.period(around=period).start


def _time_name(history: Source, recipe: Recipe) -> str:
    return history.columns[column_positions(history.columns, [recipe.clock.column["name"]])[0]]


def _needed_rows(
    history: Source, recipe: Recipe, needed: range, note: NoteTimes = _ignore
) -> Iterator[tuple[pd.DataFrame, np.ndarray]]:
    """Yield a history's rows of the `needed` times, with those. `note` is told of the others."""
    clock, name = recipe.clock, _time_name(history, recipe)

    def is_wanted(cells: pd.Series) -> bool:
        note(times := clock.ticks_or_none(cells))
        is_unread = NO_TIME in times  # those rows are then read, and refused by their numbers
        return is_unread or bool(times.min() < needed.stop and times.max() >= needed.start)

    for batch in history.batches_where(name, is_wanted, not clock.has_dates):
        note(times := required_ticks(clock, batch[name]))
        if (is_needed := (times >= needed.start) & (times < needed.stop)).any():
            yield batch[is_needed], times[is_needed]


@contextmanager
def _in_history() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"In the history: {error}") from None
