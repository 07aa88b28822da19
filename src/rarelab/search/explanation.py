"""Work that explains a result. Whatever is late is left out: it must not hold up the model."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from rarelab.evaluation.candidates import MOST_CANDIDATES, Candidate
from rarelab.evaluation.diagnostics import Portrait
from rarelab.runtime.predictor import Predictor
from rarelab.samplers.view import evenly_spaced
from rarelab.scheduling import tasks
from rarelab.scheduling.budget import GRACE_SECONDS, TimeBudget
from rarelab.scheduling.scheduler import Failure, Job
from rarelab.search.costs import fold_seconds
from rarelab.search.models import base_state
from rarelab.search.problem import Problem
from rarelab.search.trial import Trial, ranked
from rarelab.training.fit import FoldFit

_IMPORTANCE_ROWS = ((0, 400), (1, 150))


@dataclass
class Diagnostics:
    """`candidates` holds, by trial number and fold, those that its own classifier scored."""

    portrait: Portrait | None = None
    importance: dict[str, float] = field(default_factory=dict)
    candidates: dict[tuple[int, int], list[Candidate]] = field(default_factory=dict)


def best_drawing(trials: list[Trial], metric: str) -> list[Trial]:
    """The best CSSMC trial and the best entropy trial."""
    drawing = [trial for trial in ranked(trials, metric) if trial.outcome.candidates]
    return list({trial.policy.sampler == "cssmc": trial for trial in reversed(drawing)}.values())


def candidate_seconds(trials: list[Trial], budget: TimeBudget, slots: int) -> float:
    return min(MOST_CANDIDATES * sum(map(fold_seconds, trials)) / slots, budget.share("candidates"))


def explaining_jobs(
    found: Diagnostics,
    problem: Problem,
    budget: TimeBudget,
    winner: Trial,
    portrayed: Trial | None,
    candidates_of: list[tuple[Trial, int]],
    fit: FoldFit,
) -> list[Job]:
    def keep(store: dict[Any, Any], key: Any, result: Any) -> None:
        if not isinstance(result, Failure):
            store[key] = result

    def brief() -> float:
        return max(budget.share("importance"), GRACE_SECONDS)

    def for_candidates() -> float:
        return max(min(budget.left("final"), budget.share("candidates")), GRACE_SECONDS)

    train = problem.data.train
    rows = np.hstack([evenly_spaced(np.flatnonzero(train.y == c), n) for c, n in _IMPORTANCE_ROWS])
    model = Predictor(base_state(problem, [(winner, 1.0)], [fit], [[1.0, 0.0]]), threads=1)
    weighed = partial(keep, vars(found), "importance")
    jobs = [Job(tasks.weigh_columns, (model, train.values[rows]), weighed, brief, essential=True)]
    if portrayed:
        jobs.append(
            Job(tasks.portray, (portrayed.policy,), partial(keep, vars(found), "portrait"), brief)
        )
    for trial, index in candidates_of:
        scored = partial(keep, found.candidates, (trial.number, index))
        jobs.append(Job(tasks.score_own_candidates, (trial.policy, index), scored, for_candidates))
    return jobs
