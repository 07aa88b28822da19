"""Keeping the libraries' thread pools within one worker's share of the cores."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from threadpoolctl import ThreadpoolController

# For a process of ours, before its libraries load. OpenMP threads that spin while they wait slow
# boosting by tens of times once the cores are taken.
ONE_THREAD = {"OMP_WAIT_POLICY": "PASSIVE", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_allowed = ContextVar("threads", default=1)
_controller = cache(ThreadpoolController)  # finding the loaded libraries is slow


def allowed_threads() -> int:
    return _allowed.get()


@contextmanager
def thread_limit(threads: int) -> Iterator[None]:
    token = _allowed.set(threads)
    try:
        with _controller().limit(limits=threads):
            yield
    finally:
        _allowed.reset(token)
