"""The time budget of a whole command."""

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
