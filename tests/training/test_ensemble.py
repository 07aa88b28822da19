import numpy as np
import pytest
from scipy.special import expit
from support import prepared

from rarelab.columns.rows import Rows
from rarelab.scheduling.executors.base import InProcess
from rarelab.search.run import fit_policies
from rarelab.training.ensemble import HeldOut, choose_blend


def blend_of(noises, rows=4_000, metric="pr_auc"):
    rng = np.random.default_rng(0)
    risk = 2 * rng.normal(size=rows) - 4
    table = Rows(risk[:, None], (rng.random(rows) < expit(risk)).astype(int))
    held_out = HeldOut.of(table, np.array_split(np.arange(rows), 5))
    scores = [held_out.calibrated(expit(risk + rng.normal(0, noise, rows)))[1] for noise in noises]
    return choose_blend(held_out, np.array(scores), metric)


@pytest.mark.parametrize("metric", ["pr_auc", "roc_auc", "f1"])
def test_models_that_err_apart_are_averaged_and_a_poor_one_is_left_out(metric):
    weights = blend_of([1, 1, 1, 1, 30], metric=metric)
    assert weights[:4].min() > 0 == weights[4] and np.isclose(weights.sum(), 1)


def test_a_blend_is_never_one_model_and_the_leader_weighs_less_on_few_positives():
    few, many = (blend_of([0, 3, 3], rows) for rows in (300, 40_000))
    assert few.min() > 0.25 and 0.75 < many[0] < 0.85


def test_a_blend_has_at_most_eight_members_and_can_have_one():
    assert np.count_nonzero(blend_of([2] * 20)) == 8 and list(blend_of([1])) == [1]


def test_a_blend_has_importances_of_its_own():
    """Its heaviest member is a stump, which reads one column. The other member reads all."""
    problem = prepared(samplers="none", classifiers="decision_tree,logistic")
    stump = problem.space.policy("none", "decision_tree", {}, {"max_depth": 1})
    linear = problem.space.policy("none", "logistic")

    def columns_used(*weighted):
        model = fit_policies(problem, list(weighted), InProcess(1)).models["winner"]
        return sum(model.predictor.model.profile.importances > 0)

    assert columns_used((stump, 1.0)) < 4 == columns_used((stump, 0.6), (linear, 0.4))
