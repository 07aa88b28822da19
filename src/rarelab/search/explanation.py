"""Jobs that explain a result. Whatever is late is left out: it must not hold up the model."""

from functools import partial
from itertools import product
from typing import Any

import numpy as np

from rarelab.evaluation.candidates import MOST_CANDIDATES
from rarelab.evaluation.diagnostics import Diagnostics
from rarelab.evaluation.final_model import Member, base_state
from rarelab.runtime.predictor import Predictor
from rarelab.samplers.view import evenly_spaced
from rarelab.scheduling import tasks
from rarelab.scheduling.scheduler import Job
from rarelab.scheduling.tasks import Failure
from rarelab.search.problem import Problem
from rarelab.search.trial import Trial, ranked
from rarelab.training.fit import FoldFit

_IMPORTANCE_ROWS = {0: 400, 1: 150}


def diagnostics_of(results: dict[Any, Any]) -> Diagnostics:
    """Pick the results of this module's jobs out of a stage's."""
    found = {label: each for label, each in results.items() if not isinstance(each, Failure)}
    candidates = {label[1:]: each for label, each in found.items() if label[0] == "candidates"}
    return Diagnostics(found.get("portrait"), found.get("importance", {}), candidates)


def best_with_candidates(trials: list[Trial], metric: str) -> list[Trial]:
    """Return the best CSSMC and entropy trials, preferring those with several candidates."""
    best: dict[bool, Trial] = {}
    for trial in sorted(ranked(trials, metric), key=lambda t: len(t.outcome.candidates) < 2):
        if trial.outcome.candidates:
            best.setdefault(trial.policy.sampler == "cssmc", trial)
    return list(best.values())


def importance_job(problem: Problem, winner: Trial, fit: FoldFit) -> Job:
    train = problem.data.train
    rows = [evenly_spaced(np.flatnonzero(train.y == c), n) for c, n in _IMPORTANCE_ROWS.items()]
    model = Predictor(
        base_state(problem.data, [Member(winner.policy, 1, fit)], [[1, 0]]), threads=1
    )
    args = (model, train.values[np.hstack(rows)])
    return Job("importance", tasks.importance, winner.policy, args, True, share="explanation")


def portrait_job(trial: Trial) -> Job:
    return Job("portrait", tasks.portray, trial.policy, share="explanation")


def candidate_jobs(trials: list[Trial], folds: range) -> list[Job]:
    """List the jobs that score each trial's candidate subsets with its own classifier."""
    job = partial(Job, task=tasks.score_own_candidates, fits=MOST_CANDIDATES, share="candidates")
    return [
        job(("candidates", trial.number, fold), policy=trial.policy, args=(fold,))
        for fold, trial in product(folds, trials)
    ]
