"""Keeping the libraries' thread pools within one worker's share of the cores."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from threadpoolctl import ThreadpoolController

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
