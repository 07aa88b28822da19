"""What the scheduler asks of an executor, and the simplest kind: this process."""

import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from rarelab.threads import thread_limit

T = TypeVar("T")
L = TypeVar("L")


class WorkerLost(Exception):
    """The process that ran a task died, or was stopped. Other tasks are not affected."""


class Executor(ABC):
    slots: int
    is_remote = False  # whether its workers may be on other machines

    @abstractmethod
    def load(self, data: Any, most: int) -> None:
        """Give every worker the data, in place of None. Memory has room for `most` local ones."""

    @abstractmethod
    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        """Run `function(data, *args)`."""

    @abstractmethod
    def abandon(self, future: Future[Any]) -> None:
        """Stop a task whose result is no longer wanted."""

    @abstractmethod
    def close(self) -> None: ...

    def wait(self, futures: Collection[Future[Any]], seconds: float) -> None:
        """Until one of them is done, or for that long."""
        wait(futures, max(seconds, 0) if math.isfinite(seconds) else None, FIRST_COMPLETED)


def in_order(
    executor: Executor, function: Callable[..., T], jobs: Iterable[tuple[L, tuple[Any, ...]]]
) -> Iterator[tuple[L, T]]:
    """Run a function on each job's arguments, and yield each job's label with its result.

    Only as many jobs are taken ahead as keep the workers busy.
    """
    waiting = deque[tuple[L, Future[T]]]()
    try:
        for label, arguments in jobs:
            waiting.append((label, executor.submit(function, *arguments)))
            while waiting and (len(waiting) > executor.slots or waiting[0][1].done()):
                yield waiting[0][0], waiting.popleft()[1].result()
        while waiting:
            yield waiting[0][0], waiting.popleft()[1].result()
    finally:
        for _, future in waiting:
            executor.abandon(future)


class InProcess(Executor):
    """Several jobs are threads, so that the user's own estimators need no pickling."""

    def __init__(self, jobs: int) -> None:
        self.slots, self._threads = jobs, ThreadPoolExecutor(jobs)
        self._data: Any = None

    def load(self, data: Any, most: int) -> None:
        self._data = data

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        if self.slots > 1:
            return self._threads.submit(self._call, function, *args)
        future: Future[T] = Future()
        future.set_result(self._call(function, *args))
        return future

    def _call(self, function: Callable[..., T], *args: Any) -> T:
        with thread_limit(1):
            return function(self._data, *args)

    def abandon(self, future: Future[Any]) -> None:
        future.cancel()

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        self._data = None
