"""The one loop that keeps the workers busy. A job is one fit: one policy on one fold."""

import math
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from rarelab.scheduling.budget import GRACE_SECONDS, TimeBudget
from rarelab.scheduling.executors.base import Executor, WorkerLost

OUT_OF_TIME = "the time budget ran out"
_TICK_SECONDS = 0.25


@dataclass(frozen=True)
class Failure:
    """What a job gives instead of its result."""

    reason: str


@dataclass(frozen=True)
class Job:
    """A worker runs `function(folds, *args, seconds())`, and `on_done` gets what came of it.

    The function is to cut its work short after those seconds. Unless it is `essential`, a job is
    stopped if it does not, and is not even started without any.
    """

    function: Callable[..., Any]
    args: tuple[Any, ...]
    on_done: Callable[[Any], None]
    seconds: Callable[[], float]
    essential: bool = False


class Scheduler:
    """`in_order` hands results back in the order of their start, so that no race decides."""

    def __init__(
        self,
        executor: Executor,
        budget: TimeBudget,
        in_order: bool = False,
        on_tick: Callable[[], None] = lambda: None,
    ) -> None:
        self.executor, self.budget = executor, budget
        self._in_order, self._on_tick = in_order, on_tick

    @property
    def slots(self) -> int:
        return self.executor.slots

    def run(self, next_job: Callable[[], Job | None]) -> None:
        """Until nothing runs and `next_job` has nothing more."""
        running: dict[Future[Any], tuple[Job, float]] = {}
        while True:
            while len(running) < self.slots and (job := next_job()):
                if (seconds := job.seconds()) <= 0 and not job.essential:
                    job.on_done(Failure(OUT_OF_TIME))
                    continue
                limit = math.inf if job.essential else self.budget.clock() + seconds + GRACE_SECONDS
                running[self.executor.submit(job.function, *job.args, seconds)] = job, limit
            if not running:
                return
            awaited = list(running)[: 1 if self._in_order else None]
            self.executor.wait(awaited, _TICK_SECONDS)
            for future in awaited:
                if future.done() or self.budget.clock() > running[future][1]:
                    running.pop(future)[0].on_done(self._result(future))
            self._on_tick()

    def run_queue(self, jobs: deque[Job]) -> None:
        """An `on_done` may add to the queue."""
        self.run(lambda: jobs.popleft() if jobs else None)

    def _result(self, future: Future[Any]) -> Any:
        if not future.done():
            self.executor.abandon(future)
            return Failure(OUT_OF_TIME)
        if isinstance(lost := future.exception(), WorkerLost):
            return Failure(str(lost))
        return future.result()
