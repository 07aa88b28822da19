"""What the search asks of its workers, and the simplest kind: none but itself."""

import math
from collections.abc import Callable, Collection
from concurrent.futures import Future, wait
from typing import Any, Protocol, TypeVar

from rarelab.threads import thread_limit

T = TypeVar("T")


class WorkerLost(Exception):
    """The process that ran a task died, or was stopped. Other tasks are not affected."""


class Workers(Protocol):
    slots: int

    def load(self, data: Any, most: int) -> None:
        """Give every worker the data, once. Memory has room for `most` local workers."""

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        """Run `function(data, *args)`."""

    def abandon(self, future: Future[Any]) -> None:
        """Stop a task whose result is no longer wanted."""

    def close(self) -> None: ...


class InProcess:
    slots = 1

    def __init__(self, threads: int) -> None:
        self._threads = threads

    def load(self, data: Any, most: int) -> None:
        self._data = data

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        future: Future[T] = Future()
        with thread_limit(self._threads):
            future.set_result(function(self._data, *args))
        return future

    def abandon(self, future: Future[Any]) -> None:
        pass

    def close(self) -> None:
        self._data = None


def results_within(
    workers: Workers, futures: Collection[Future[T]], seconds: float
) -> list[T | None]:
    """Each task's result, or None for one that was late or whose worker was lost."""
    late = wait(futures, max(seconds, 0) if math.isfinite(seconds) else None).not_done
    for future in reversed([future for future in futures if future in late]):  # queued ones first
        workers.abandon(future)
    return [
        None if future in late or isinstance(future.exception(), WorkerLost) else future.result()
        for future in futures
    ]
