"""Where the time goes. Every share and limit of a search is here, and nowhere else.

    | start-up | explore | select | final fit | report |

The later phases are planned from measured costs, again after every trial, and exploring gets
what they leave. Shares are of `usable`: what remains after start-up, less the report's time.
"""

import math
import time
from collections.abc import Callable
from typing import Literal

Phase = Literal["explore", "select", "final"]

DEFAULT_SECONDS = 110.0
# However small the budget, the first trial gets this long, so that there is a model.
LEAST_SECONDS = 3.0
# A task that is this late is stopped from outside.
GRACE_SECONDS = 1.0
SHARES = {
    "candidates": 0.12,  # of all workers' time: scoring the candidate subsets
    "sampler turns": 0.3,  # of exploring, while the portfolio has policies left to try
    "costly trial": 0.12,  # beyond this, a trial must keep up with the leader to go on
    "longest trial": 0.35,  # one that is expected to take longer is not started
    "slow sampler": 0.25,  # a sampler whose neighbour search takes longer is skipped
    "select": 0.1,
    "select with few positives": 0.25,
    "final": 0.28,
    "final on a sampled table": 0.5,
    "threshold": 0.1,
    "promised threshold": 0.3,
    "importance": 0.03,
    "late": 0.04,  # how far a fit that is under way may run past its phase
}
_LONGEST_UNTIMED_SECONDS = 600.0
_REPORT_SECONDS = (2.5, 10.0)


class TimeBudget:
    def __init__(
        self,
        seconds: float | None = None,
        clock: Callable[[], float] = time.monotonic,
        started: float | None = None,
    ) -> None:
        self.seconds, self.clock = seconds or math.inf, clock
        self.started = clock() if started is None else started
        self._planned = {"select": 0.0, "final": 0.0, "report": 0.0}
        self.begin()

    def begin(self) -> None:
        """Start-up is over."""
        self._begun = self.clock()
        self.usable = max(self.seconds - self.elapsed - self._planned["report"], LEAST_SECONDS)

    def keep_for_report(self, import_seconds: float) -> None:
        """Registering and drawing take about two thirds as long as the imports did."""
        least, most = _REPORT_SECONDS
        self._planned["report"] = min(max(import_seconds * 2 / 3, least), most, self.seconds / 4)

    @property
    def is_limited(self) -> bool:
        return math.isfinite(self.seconds)

    @property
    def elapsed(self) -> float:
        return self.clock() - self.started

    def share(self, purpose: str) -> float:
        return SHARES[purpose] * self.usable

    def slow_sampler_seconds(self) -> float:
        return min(SHARES["slow sampler"] * self.seconds, _LONGEST_UNTIMED_SECONDS)

    def fold_seconds(self, folds: int) -> float:
        """The most for one fold: its trial, and refits worth some four folds, must fit."""
        return self.usable / (folds + 4)

    def plan(self, select: float, final: float) -> None:
        self._planned |= {"select": select, "final": final}

    def left(self, phase: Phase) -> float:
        """Seconds until the phase's deadline; negative once it has passed."""
        phases = ["explore", *self._planned]
        later = sum(self._planned[name] for name in phases[phases.index(phase) + 1 :])
        left = self.seconds - self.elapsed - later
        return max(left, self._begun + LEAST_SECONDS - self.clock()) if phase == "explore" else left
