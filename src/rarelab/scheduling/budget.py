"""The time budget, and each stage's deadline. Every share of the time is set here.

    | start-up | samplers | models | selection | final fit | threshold | test | report |

Time is reserved for the later stages from measured costs, and the trials get what those leave.
Shares are of `usable`: what remains after start-up, less the time of the report and of the pass
that scores a long table's test rows.
"""

import math
import time
from collections.abc import Callable, Collection
from typing import Literal

# `compare` has the one stage "comparison" in place of "samplers" and "models". Only quick trials
# are followed by "confirmation".
Stage = Literal[
    "samplers",
    "confirmation",
    "models",
    "comparison",
    "selection",
    "final fit",
    "threshold",
    "test",
]
Trait = Literal["few positives", "sampled", "in time order", "several classes", "strict threshold"]

DEFAULT_SECONDS = 110.0
# However small the budget, the first trials get this long, so that there is a model.
LEAST_SECONDS = 3.0
# A job that is this late is stopped from outside.
GRACE_SECONDS = 1.0
_SHARES = {
    "samplers": 0.25,
    "confirmation": 0.07,
    "verdicts": 0.33,  # for both of those, until each of several classes has its first two trials
    "selection": 0.1,
    "final fit": 0.28,
    "threshold": 0.1,
    "one trial of samplers": 0.12,  # a trial that is expected to take longer is not started
    "one trial of confirmation": 0.14,
    "one trial of models": 0.35,
    "earlier trials": 0.3,  # scoring the best trials of a resumed study again
    "test of a slow winner": 0.4,  # what it may add to the pass over a long table's test rows
    "test of a slow rival": 0.15,  # the same for a finalist that may yet win
    "candidates": 0.12,  # scoring a trial's candidate subsets with its own classifier
    "explanation": 0.03,
    "overrun": 0.04,  # how far a fit that is under way may run past its stage
}
_SHARES_BY_TRAIT = {
    "few positives": ("selection", 0.2),  # the leading trial is mostly the luckiest
    "sampled": ("final fit", 0.5),  # it learns from more rows than any trial did
    "in time order": ("threshold", 0.18),  # each member of a blend needs two more fits
    "several classes": ("threshold", 0.25),  # new folds set the stack's many weights better
    "strict threshold": ("threshold", 0.3),  # it has a promise to keep
}
_MULTICLASS_SHARE, _MULTICLASS_SHARE_A_CLASS = 0.4, 0.02
_RESCORING_SHARE, _SECONDS_A_CLASS = 0.05, 0.1
_LONG_SECONDS = 60
_LEAST_SEARCH_SHARE = 0.25  # of the budget, beside the passes over a long table
_TEST_OVERRUN_SHARE = 0.05
_SLOW_SAMPLER_SHARE, _SLOW_SAMPLER_SECONDS = 0.25, 600.0
_REPORT_SECONDS = (2.5, 10.0)


def shares_of_classes(rare_classes: int, has_multiclass: bool) -> list[float]:
    """Share the models' time among each rare class, and then any classifiers of all classes.

    The more classes there are, the more it saves to fit one classifier for them all.
    """
    together = _MULTICLASS_SHARE + _MULTICLASS_SHARE_A_CLASS * rare_classes if has_multiclass else 0
    return [(1 - together) / rare_classes] * rare_classes + [together] * has_multiclass


class TimeBudget:
    def __init__(
        self,
        seconds: float | None = None,
        clock: Callable[[], float] = time.monotonic,
        started: float | None = None,
    ) -> None:
        self.seconds, self.clock = seconds or math.inf, clock
        self.started = clock() if started is None else started
        self._reserved = {
            "selection": 0.0,
            "final fit": 0.0,
            "threshold": 0.0,
            "test": 0.0,
            "stack": 0.0,
            "report": 0.0,
        }
        self.test_reading_seconds = self._usual_test_seconds = 0.0
        self.begin()

    def begin(self, traits: Collection[Trait] = ()) -> None:
        """End the start-up, and share out the rest of the time to suit the problem's traits."""
        self._begun = self.clock()
        later = self._usual_test_seconds + self._reserved["report"]
        self.usable = max(self.seconds - self.elapsed - later, LEAST_SECONDS)
        self._shares = _SHARES | dict(_SHARES_BY_TRAIT[trait] for trait in traits)
        if self.usable > _LONG_SECONDS:  # the portfolio's models then have time to spare
            self._shares |= {"samplers": 0.35, "verdicts": 0.4}
        if self.is_limited:  # until there are measured costs to go by
            self.reserve("final fit", self.share("final fit"))

    def part_of_rest(self, parts: int) -> "TimeBudget":
        """Start a budget for the first of so many equal parts of the time that is left."""
        left = self.seconds - self.elapsed - self._reserved["report"]
        return TimeBudget(max(left / parts, 2 * LEAST_SECONDS), self.clock)

    def keep_for_report(self) -> None:
        """Reserve time to register and report, going by how long the libraries took to load."""
        least, most = _REPORT_SECONDS
        self._reserved["report"] = min(max(self.elapsed * 2 / 3, least), most, self.seconds / 4)

    def least_for_passes(self, seconds_to_go: float) -> float:
        """Return the least budget that leaves a search its share, beside passes of this length."""
        return (self.elapsed + seconds_to_go + self._reserved["report"]) / (1 - _LEAST_SEARCH_SHARE)

    def ample_for_passes(self, seconds_to_go: float) -> float:
        """Return a budget to advise, with room for an error in the passes' estimate."""
        return 1.2 * self.least_for_passes(seconds_to_go) + DEFAULT_SECONDS / 3

    def keep_for_test(self, reading: float, usual: float) -> None:
        """Reserve the `usual` time of a pass over the test rows, of which `reading` is a part.

        If that leaves the search less than its share, the budget is extended.
        """
        self.test_reading_seconds = reading
        self._reserved["test"] = self._usual_test_seconds = usual
        passes = self.elapsed + usual + self._reserved["report"]
        self.seconds = max(self.seconds, passes + _LEAST_SEARCH_SHARE * self.seconds)

    @property
    def test_overrun(self) -> float:
        """How late the winner's full test may make the command."""
        return _TEST_OVERRUN_SHARE * self.seconds + GRACE_SECONDS

    def most_for_test(self, whose: Literal["winner", "rival"]) -> float:
        """Return the most time that is kept for one model to score all test rows."""
        return self._usual_test_seconds + self.share(f"test of a slow {whose}")

    @property
    def is_limited(self) -> bool:
        return math.isfinite(self.seconds)

    @property
    def elapsed(self) -> float:
        return self.clock() - self.started

    @property
    def slow_sampler_limit(self) -> float:
        """The seconds beyond which a sampler's neighbour search rules that sampler out."""
        return min(_SLOW_SAMPLER_SHARE * self.seconds, _SLOW_SAMPLER_SECONDS)

    def share(self, purpose: str) -> float:
        return self._shares[purpose] * self.usable

    def reserve(self, stage: Stage, seconds: float) -> None:
        self._reserved[stage] = seconds

    def reserve_for_classes(self, classes: int) -> None:
        """Keep time for each class's verdict, and to stack, test and store a model of so many."""
        self.reserve("selection", _RESCORING_SHARE * self.usable)
        self._reserved["stack"] = min(_SECONDS_A_CLASS * classes, self.share("threshold"))

    def left(self, stage: Stage) -> float:
        """Return the seconds until a stage's deadline, which are negative once it has passed."""
        left, later = self.seconds - self.elapsed, list(self._reserved)
        if stage in later:
            return left - sum(self._reserved[name] for name in later[later.index(stage) + 1 :])
        return max(left - sum(self._reserved.values()), self._begun + LEAST_SECONDS - self.clock())
