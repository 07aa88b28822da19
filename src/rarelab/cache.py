"""Results that trials share, within a bounded size."""

import math
import threading
from collections.abc import Callable, Hashable
from dataclasses import is_dataclass
from typing import Any, TypeVar

import numpy as np
from cachetools import LRUCache

T = TypeVar("T")


def array_bytes(value: Any) -> int:
    """The size of the arrays in `value`; everything else that we keep is small."""
    if isinstance(value, np.ndarray):
        return value.nbytes
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        value = list(value.values())
    return sum(map(array_bytes, value)) if isinstance(value, list | tuple) else 0


class Cache:
    """Drops the least recently used results to stay within `max_bytes`.

    Bulky results, which are copies of rows and quick to make again, have their own part of
    the room. Otherwise they would push out small and costly ones, such as pilot scores.
    """

    def __init__(self, max_bytes: float = math.inf) -> None:
        self._max_bytes = max_bytes
        self._small: LRUCache[Hashable, Any] = LRUCache(0.6 * max_bytes, array_bytes)
        self._bulky: LRUCache[Hashable, Any] = LRUCache(0.4 * max_bytes, array_bytes)
        self._lock = threading.Lock()  # a Dask worker may score trials on several threads

    def __reduce__(self) -> tuple[type, tuple[float]]:
        return Cache, (self._max_bytes,)  # every process fills its own

    @property
    def used_bytes(self) -> float:
        return self._small.currsize + self._bulky.currsize

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            for part in (self._small, self._bulky):
                if key in part:
                    return part[key]
        value = compute()
        size = array_bytes(value)
        part = self._bulky if size > self._max_bytes / 16 else self._small
        if size <= part.maxsize:
            with self._lock:
                part[key] = value
        return value
