"""Testing the final models on all test rows of a long table, in one pass."""

from dataclasses import dataclass, replace

import numpy as np

from rarelab.errors import TableChangedError
from rarelab.evaluation import promises
from rarelab.evaluation.members import MemberFits, bare_model
from rarelab.plan.dataset import Dataset
from rarelab.runtime.predictor import Predictor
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
        return logit(np.array([model.probability(values) for model in self.models]))


def score_in_full(
    data: Dataset, chosen: dict[str, Members], refits: Refits, scheduler: Scheduler
) -> tuple[Dataset, Refits]:
    """Replace the sample of the test rows, and the tested models' probabilities for it.

    The best single model scores every test row, and so do the others as far as there is time.
    The pass keeps the positives, the highest-scoring negatives and a weighted sample of the rest,
    and every model is measured on those.
    """
    if not (data.long_test and data.test):
        return data, refits
    scheduler.begin("test")
    trials = without_repeats(
        [trial for role in (*REGISTERED_ROLES, "baseline") for trial, _ in chosen.get(role, [])]
    )
    models = {
        trial: Predictor(bare_model(data, [MemberFits(trial.policy, 1, fit)], [[1, 0]]), threads=1)
        for trial in trials
        if (fit := refits.tested.get(trial.number))
    }
    policies, rows = [trial.policy for trial in models], data.long_test.rows
    if not (count := scheduler.testable(policies, rows)):
        seconds = scheduler.test_seconds(policies[:1], rows)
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
            probability = by_number[number].probability(test.values)
        fit = refits.tested[number]
        seconds = fit.scoring_seconds * len(test) / len(data.test)
        tested[number] = replace(fit, probability=probability, scoring_seconds=seconds)
    return replace(data, test=test, test_units=units), replace(refits, tested=tested)
