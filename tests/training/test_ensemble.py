import numpy as np
from scipy.special import expit

from rarelab.data.rows import Rows
from rarelab.evaluation.metrics import Metric
from rarelab.training.ensemble import HeldOut, choose_blend

RNG = np.random.default_rng(0)
RISK = 2 * RNG.normal(size=4_000) - 4
Y = (RNG.random(4_000) < expit(RISK)).astype(int)
HELD_OUT = HeldOut.of(Rows(RISK[:, None], Y), np.array_split(np.arange(4_000), 5))


def blend_of(noises, affordable=lambda members: True):
    rng = np.random.default_rng(1)
    scores = [HELD_OUT.calibrated(expit(RISK + rng.normal(0, noise, 4_000)))[1] for noise in noises]
    return choose_blend(HELD_OUT, np.array(scores), Metric("pr_auc"), affordable)


def test_models_that_err_apart_are_averaged_and_a_poor_one_is_left_out():
    weights = blend_of([1, 1, 1, 1, 30])
    assert weights[:4].min() > 0 and weights[4] == 0 and np.isclose(weights.sum(), 1)


def test_the_champion_stays_alone_where_other_rows_do_not_bear_the_blend_out():
    assert list(blend_of([0, 20, 20])) == [1, 0, 0]


def test_a_blend_keeps_to_what_it_can_afford():
    assert list(blend_of([1, 1, 1, 1], lambda members: not members[2]) > 0) == [
        True,
        True,
        False,
        True,
    ]
