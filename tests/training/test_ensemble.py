import numpy as np
from scipy.special import expit

from rarelab.data.rows import Rows
from rarelab.evaluation.metrics import Metric
from rarelab.training.ensemble import HeldOut, choose_blend

RNG = np.random.default_rng(0)
RISK = 2 * RNG.normal(size=4_000) - 4
Y = (RNG.random(4_000) < expit(RISK)).astype(int)
HELD_OUT = HeldOut.of(Rows(RISK[:, None], Y), np.array_split(np.arange(4_000), 5))


def blend_of(noises):
    rng = np.random.default_rng(1)
    scores = [HELD_OUT.calibrated(expit(RISK + rng.normal(0, noise, 4_000)))[1] for noise in noises]
    by_fold = [[Metric("pr_auc")(HELD_OUT.rows, each)] for each in scores]
    return choose_blend(HELD_OUT, np.array(scores), np.array(by_fold))


def test_models_that_err_apart_are_averaged_and_a_poor_one_is_left_out():
    weights = blend_of([1, 1, 1, 1, 30])
    assert weights[:4].min() > 0 and weights[4] == 0 and np.isclose(weights.sum(), 1)
