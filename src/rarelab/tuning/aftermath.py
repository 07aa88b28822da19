"""Work that explains a result. Workers do it while the driver registers the models."""

import math
from dataclasses import dataclass, replace

from rarelab.data.dataset import Dataset
from rarelab.model.ensemble import Member, predictor
from rarelab.model.folds import FoldSet
from rarelab.model.insight import Portrait, importance, portrait
from rarelab.model.policy import Candidate, Policy, Trial, ranked
from rarelab.runtime.features import sources
from rarelab.tuning.clock import Clock
from rarelab.tuning.scoring import score_candidates
from rarelab.tuning.workers.base import Workers, results_within

MOST_CANDIDATES = 10
_LEAST_SECONDS = 2.5
_FITTING_SHARE = 0.8
_IMPORTANCE_SECONDS = 3.0
_GRACE_SECONDS = 1.5


@dataclass(frozen=True)
class Explanations:
    """`candidates` holds, by trial number, a list of candidates for each fold that was scored."""

    portrait: Portrait | None
    importance: dict[str, float]
    candidates: dict[int, list[list[Candidate]]]


def plan(trials: list[Trial], metric: str, budget: float) -> tuple[list[Trial], float]:
    """The best CSSMC trial and the best entropy trial, and the seconds for their candidates.

    A trial so slow that only two of its candidates could be scored gives way to the next best.
    """
    most = max(0.1 * budget - 3, _LEAST_SECONDS)  # a short search has little to spare

    def seconds(trial: Trial, count: int) -> float:
        return count * trial.outcome.folds[0]["fit_seconds"] / _FITTING_SHARE

    drawing = [trial for trial in ranked(trials, metric) if trial.outcome.candidates]
    best: dict[str, Trial] = {}
    for trial in sorted(drawing, key=lambda trial: seconds(trial, 3) > most):
        best.setdefault(next(iter(trial.outcome.candidates[0].values)), trial)
    needed = sum(seconds(trial, MOST_CANDIDATES) for trial in best.values())
    return list(best.values()), most if math.isinf(most) else min(needed + _LEAST_SECONDS, most)


class Aftermath:
    def __init__(
        self,
        workers: Workers,
        folds: FoldSet,
        data: Dataset,
        winner: Member,
        portrayed: Policy | None,
        candidates_of: list[Trial],
        seconds: float,
        candidate_folds: int = 1,
    ) -> None:
        self._workers, self._clock = workers, Clock(seconds)
        names = [column["name"] for column in sources(data.schema.columns)]
        first_fold = predictor(data, [(replace(winner, fits=[winner.first_fit]), 1.0)], 0.5)
        self._importance = workers.submit(
            importance, first_fold, names, min(seconds / 4, _IMPORTANCE_SECONDS)
        )
        self._portrait = [workers.submit(portrait, portrayed)] if portrayed else []
        places = [(t, index) for t in candidates_of for index in folds.shared[:candidate_folds]]
        each = _FITTING_SHARE * seconds / max(math.ceil(len(places) / workers.slots), 1)
        self._numbers = [trial.number for trial, _ in places]
        self._candidates = [
            workers.submit(score_candidates, trial.policy, MOST_CANDIDATES, each, index)
            for trial, index in places
        ]

    def wait(self) -> Explanations:
        """Whatever is late is left out: it must not hold up the result."""
        futures = [self._importance, *self._portrait, *self._candidates]
        falls, *rest = results_within(self._workers, futures, self._clock.left + _GRACE_SECONDS)  # type: ignore[arg-type]
        shown = rest.pop(0) if self._portrait else None
        candidates: dict[int, list[list[Candidate]]] = {}
        for number, scored in zip(self._numbers, rest, strict=True):
            candidates.setdefault(number, []).append(scored or [])
        return Explanations(shown, falls or {}, candidates)
