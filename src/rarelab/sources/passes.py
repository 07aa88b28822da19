"""One pass over a table: each part fills an accumulator, and those are merged in order."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import Literal, Self

import pandas as pd
import pyarrow as pa

from rarelab.errors import InputError, Notice
from rarelab.sources.source import Part, Source

Purpose = Literal["survey", "groups", "reduce", "test", "score", "resample"]
# Given a title and a number of rows, it yields a function that takes the number of rows done.
Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]


class Accumulator(ABC):
    """What a pass gathers. Its size must not grow with the rows, and workers get it pickled."""

    @abstractmethod
    def for_next_part(self) -> Self:
        """Return an empty accumulator with the same task."""

    @abstractmethod
    def add(self, batch: pd.DataFrame) -> None: ...

    @abstractmethod
    def merge(self, later: Self) -> None: ...


def accumulate(batches: Iterable[pd.DataFrame], accumulator: Accumulator) -> Accumulator:
    for batch in batches:
        try:
            accumulator.add(batch)
        except InputError as error:
            # A message counts the faults of one batch, and must not pass for the whole table's.
            raise InputError(
                f"{error} The table is long, so only rows {batch.index[0]:,} to "
                f"{batch.index[-1]:,} were counted. Later rows may have the same fault."
            ) from None
    return accumulator


class Passes:
    """Makes passes in this process, silently. `scheduling/passes.py` adds workers and progress."""

    def __init__(self) -> None:
        self.notices: list[Notice] = []  # what they have warned of already

    def run(
        self, purpose: Purpose, source: Source, accumulator: Accumulator, rows: range | None = None
    ) -> None:
        """Add all of a table's rows to the accumulator, or at least the given `rows`."""
        parts = (part for part in source.parts() if not rows or _overlap(part.rows, rows))
        with source.reading():
            for later in self._accumulated(purpose, source, parts, accumulator, rows):
                accumulator.merge(later)
        pa.default_memory_pool().release_unused()

    def progress(self, title: str, rows: int) -> AbstractContextManager[Callable[[int], None]]:
        """Show other work on all rows. Yields a function that takes the number done."""
        return silent(title, rows)

    def expect_test(self, rows_to_read: int, rows_to_score: int) -> None:
        """Take note that a last pass will follow the search."""

    def _accumulated(
        self,
        purpose: Purpose,
        source: Source,
        parts: Iterator[Part],
        accumulator: Accumulator,
        rows: range | None,
    ) -> Iterator[Accumulator]:
        return (accumulate(part.batches(), accumulator.for_next_part()) for part in parts)


def _overlap(first: range, second: range) -> bool:
    return first.start < second.stop and second.start < first.stop


def silent(title: str, rows: int) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda done: None)
