"""The time budget of a whole command."""

import atexit
import gc
import math
import time
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Clock:
    budget: float = math.inf
    started: float = field(default_factory=time.monotonic)

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    @property
    def left(self) -> float:
        return self.budget - self.elapsed


def collect_garbage_less_often() -> None:
    """For our own processes. At Python's defaults, it costs seconds at start and at exit."""
    gc.set_threshold(20_000, 20, 20)
    atexit.register(gc.freeze)
