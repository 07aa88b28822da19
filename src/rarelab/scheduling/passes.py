"""Making the passes over a long table on the workers, with progress and an eye on the budget."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Protocol, TypeVar

import pyarrow as pa

from rarelab.errors import InputError, Notice
from rarelab.scheduling.budget import TimeBudget
from rarelab.scheduling.costs import PassCosts
from rarelab.scheduling.executors import open_executor, usable_cores
from rarelab.scheduling.executors.base import Executor, WorkerLost
from rarelab.sources.limits import workers_that_fit
from rarelab.sources.passes import Accumulator, Passes, Purpose, accumulate
from rarelab.sources.source import Part, Source

_TITLES = {
    "survey": "Surveying",
    "groups": "Finding where groups begin",
    "reduce": "Reducing",
    "test": "Scoring the test rows",
    "score": "Scoring",
    "resample": "Resampling",
}
_PARTS_A_WORKER = 2  # so that none waits for its next part
_ROWS_TO_JUDGE_A_PACE = 1_000_000
_USUAL_TEST_SHARE = 0.25

T = TypeVar("T")


@dataclass
class _Seconds:
    """The time that went to reading rows, and to all other work on them."""

    reading: float = 0.0
    working: float = 0.0

    def add_reading(self, seconds: float) -> None:
        self.reading += seconds


_Answer = tuple[Accumulator, _Seconds]


class Display(Protocol):
    def row_progress(self, title: str, rows: int) -> AbstractContextManager[Callable[[int], None]]:
        """Show a progress bar. Yields a function that takes the number of rows done."""

    def warn(self, text: str) -> None: ...

    def alarm(self, notices: list[Notice]) -> None: ...


class ScheduledPasses(Passes):
    """`executor` is called when workers are first needed."""

    def __init__(
        self, executor: Callable[[], Executor], display: Display, budget: TimeBudget | None = None
    ) -> None:
        super().__init__()
        self.executor, self.total_seconds = executor, 0.0
        self._display, self._budget = display, budget or TimeBudget()
        self._costs = PassCosts(0.0, 0.0, 1)
        self._advised_budget = self._budget.seconds
        self._workers_lack_files, self._seconds = False, _Seconds()

    def expect_test(self, rows_to_read: int, rows_to_score: int) -> None:
        reading = self._costs.of_reading(rows_to_read)
        whole = reading + self._costs.of_usual_scoring(rows_to_score)
        self._check_budget(whole)
        self._budget.keep_for_test(reading, whole)

    @contextmanager
    def progress(self, title: str, rows: int) -> Iterator[Callable[[int], None]]:
        began = time.monotonic()
        with self._display.row_progress(title, rows) as show:
            yield show
        self.total_seconds += time.monotonic() - began

    def _accumulated(
        self,
        purpose: Purpose,
        source: Source,
        parts: Iterator[Part],
        accumulator: Accumulator,
        rows: range | None,
    ) -> Iterator[Accumulator]:
        total, done = len(rows) if rows else source.estimated_rows, 0
        self._seconds = _Seconds()
        with self.progress(_TITLES[purpose], total) as show:
            for part, later in self._results(parts, accumulator):
                yield later
                show(done := done + len(part.rows))
                # The first parts are slower than the rest, and tell little.
                if done >= min(_ROWS_TO_JUDGE_A_PACE, total // 2):
                    self._forecast(purpose, source, max(total, done), done)

    def _results(
        self, parts: Iterator[Part], accumulator: Accumulator
    ) -> Iterator[tuple[Part, Accumulator]]:
        """Accumulate the parts on the workers, a few ahead, and yield the results in order."""
        executor, waiting = self.executor(), deque[tuple[Part, Future[_Answer | None] | None]]()
        try:
            for part in _timed(parts, self._seconds.add_reading):
                # Rows that were read here stay here, if the workers are elsewhere.
                stays = executor.is_remote and (not part.files or self._workers_lack_files)
                future = (
                    None
                    if stays
                    else executor.submit(_on_worker, part, accumulator.for_next_part())
                )
                waiting.append((part, future))
                if len(waiting) >= _PARTS_A_WORKER * executor.slots:
                    yield self._result(*waiting.popleft(), accumulator)
            while waiting:
                yield self._result(*waiting.popleft(), accumulator)
        finally:
            for _, future in waiting:
                if future:
                    executor.abandon(future)

    def _result(
        self, part: Part, future: Future[_Answer | None] | None, accumulator: Accumulator
    ) -> tuple[Part, Accumulator]:
        try:
            answer = future.result() if future else None
        except WorkerLost as lost:
            raise InputError(
                f"Rows {part.rows[0]:,} to {part.rows[-1]:,} could not be read, because {lost}. "
                "Give the workers more memory. Fewer --n-jobs need less of it."
            ) from None
        if future and not answer and self.executor().is_remote and not self._workers_lack_files:
            self._workers_lack_files = True
            self._display.warn(
                f"A Dask worker does not have {part.files[0].path}, so this machine reads the "
                "table alone. To share that work, put the table under the same path for all."
            )
        later, seconds = answer or _timed_accumulation(part, accumulator.for_next_part())
        workers = self.executor().slots if answer else 1
        self._seconds.reading += seconds.reading / workers
        self._seconds.working += seconds.working / workers
        return part, later

    def _forecast(self, purpose: Purpose, source: Source, rows: int, done: int) -> None:
        """Estimate the time that the rest of this pass and the later ones will take."""
        if purpose == "test" or not self._budget.is_limited:
            return
        pace = (self._seconds.reading + self._seconds.working) / done
        if purpose == "survey":  # whose work is mostly on its first rows
            pace = self._seconds.reading / done
            self._costs = PassCosts.of(pace, source.head, self.executor().slots)
        seconds = pace * (rows - done) + self._costs.of_reading(rows)
        seconds += self._costs.of_usual_scoring(round(_USUAL_TEST_SHARE * rows))
        self._check_budget(seconds + (0 if purpose == "reduce" else self._costs.of_reducing(rows)))

    def _check_budget(self, seconds_to_go: float) -> None:
        """Warn if the passes do not fit the budget, or the one that was last advised."""
        if self._budget.least_for_passes(seconds_to_go) <= self._advised_budget:
            return
        passes = self._budget.elapsed + seconds_to_go
        self._advised_budget = 10 * math.ceil(self._budget.ample_for_passes(seconds_to_go) / 10)
        message = (
            f"The passes over this table need about {passes:,.0f} s, which leaves too little of "
            f"the time budget of {self._budget.seconds:g} s. The command goes on, but it will run "
            f"over, and try few models. Pass --time-budget {self._advised_budget} instead."
        )
        self.notices = [Notice("passes_over_budget", message)]
        self._display.alarm(self.notices)


@contextmanager
def open_passes(display: Display, n_jobs: int | None = None) -> Iterator[ScheduledPasses]:
    """Make passes without a budget, on local workers that start only if a table is long."""
    jobs = min(usable_cores(n_jobs), workers_that_fit(0))
    with ExitStack() as stack:
        workers = cache(lambda: stack.enter_context(open_executor(jobs, None, timed=False)))
        yield ScheduledPasses(workers, display)


def _on_worker(data: object, part: Part, accumulator: Accumulator) -> _Answer | None:
    """Accumulate a part, or return None if this machine lacks its files."""
    if not all(file.is_here for file in part.files):
        return None
    answer = _timed_accumulation(part, accumulator)
    pa.default_memory_pool().release_unused()  # or the worker keeps that room during the search
    return answer


def _timed_accumulation(part: Part, accumulator: Accumulator) -> _Answer:
    seconds, began = _Seconds(), time.monotonic()
    accumulate(_timed(part.batches(), seconds.add_reading), accumulator)
    seconds.working = time.monotonic() - began - seconds.reading
    return accumulator, seconds


def _timed(items: Iterable[T], record: Callable[[float], None]) -> Iterator[T]:
    """Yield the items, and record how long each took to come."""
    began = time.monotonic()
    for item in items:
        record(time.monotonic() - began)
        yield item
        began = time.monotonic()
