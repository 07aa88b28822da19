"""Testing the final models on all test rows of a long table, in one pass."""

from dataclasses import dataclass, replace

import numpy as np

from rarelab.errors import TableChangedError
from rarelab.evaluation import promises
from rarelab.evaluation.members import MemberFits, uncalibrated_model
from rarelab.plan.dataset import Dataset
from rarelab.runtime.predictor import Predictor, any_rare
from rarelab.runtime.scorers import logit
from rarelab.scheduling import tasks
from rarelab.scheduling.scheduler import Job, Scheduler
from rarelab.scheduling.tasks import Failure
from rarelab.scoring.bulk_scoring import for_bulk_scoring
from rarelab.search.final_fit import Refits
from rarelab.search.finished import REGISTERED_ROLES, Members, without_repeats


@dataclass(frozen=True)
class _LogOdds:
    models: list[Predictor]

    def __call__(self, values: np.ndarray) -> np.ndarray:
        scores = [model.member_scores(values)[0] for model in self.models]
        return logit(np.array([any_rare(s) if s.ndim == 2 else s for s in scores]))


def score_in_full(
    data: Dataset, chosen: dict[str, Members], refits: Refits, scheduler: Scheduler
) -> tuple[Dataset, Refits]:
    """Replace the sample of the test rows, and the tested models' probabilities for it.

    The best single model scores every test row, and so do the others as far as there is time.
    The pass keeps the positives, the highest-scoring negatives and a weighted sample of the rest,
    and every model is measured on those. A stack is tested so only if all its members have time.
    """
    if not (data.long_test and data.test):
        return data, refits
    scheduler.begin("test")
    trials = without_repeats(
        [trial for role in (*REGISTERED_ROLES, "baseline") for trial, _ in chosen.get(role, [])]
    )
    models = {
        trial: Predictor(uncalibrated_model(data, [MemberFits(trial.policy, 1, fit)]), threads=1)
        for trial in trials
        if (fit := refits.tested.get(trial.number))
    }
    policies, rows = [trial.policy for trial in models], data.long_test.rows
    needed = 1 if data.plan.labels.positive else len(policies)
    if (count := scheduler.testable(policies, needed, rows)) < needed:
        seconds = scheduler.test_seconds(policies[:needed], rows)
        notice = promises.sampled_test(len(data.test), rows, seconds)
        return data, replace(refits, notices=[notice])
    in_full = [for_bulk_scoring(model.model) for model in [*models.values()][:count]]
    try:
        test, units = data.long_test.scored_by(_LogOdds(in_full), data.test)
    except TableChangedError:
        notice = promises.test_of_changed_table(len(data.test), rows)
        return data, replace(refits, notices=[notice])
    jobs = [
        Job(trial.number, tasks.score_rows, trial.policy, (model, test.values), True)
        for trial, model in models.items()
    ]
    tested, by_number = {}, {trial.number: model for trial, model in models.items()}
    for number, probability in scheduler.run([jobs]).items():
        if isinstance(probability, Failure):  # a worker that died must not cost a search its test
            probability = by_number[number].member_scores(test.values)[0]
        fit = refits.tested[number]
        seconds = fit.scoring_seconds * len(test) / len(data.test)
        tested[number] = replace(fit, probability=probability, scoring_seconds=seconds)
    return replace(data, test=test, test_units=units), replace(refits, tested=tested)
