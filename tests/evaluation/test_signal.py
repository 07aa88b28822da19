"""When a model counts as better than chance."""

import numpy as np
import pytest
from scipy.stats import norm

from rarelab.columns.rows import Rows
from rarelab.evaluation.intervals import Bootstrap, Tested
from rarelab.evaluation.promises import lead_over_chance, signal_notices
from rarelab.training.ensemble import HeldOut


def test_on_noise_the_lead_is_standard_normal_also_where_groups_share_their_luck():
    groups, leads = np.arange(2_400) // 8, []
    for seed in range(200):
        rng = np.random.default_rng(seed)
        y, scores = (rng.random(300) < 0.1)[groups].astype(int), rng.random(300)[groups]
        rows = Rows(scores[:, None], y, groups=groups)
        leads.append(lead_over_chance(HeldOut.of(rows, [np.arange(len(y))]), scores))
    assert abs(np.mean(leads)) < 0.25 and 0.85 < np.std(leads) < 1.25


@pytest.mark.parametrize(
    ("shift", "lead", "has_signal"),
    [(0.3, None, False), (0.3, 3, False), (0.3, 5, True), (0, 9, False)]
    + [(0.8, None, True), (0.8, 2, True), (0.8, 1, False)],
)
def test_the_folds_decide_where_a_small_test_may_be_lucky_or_unlucky(shift, lead, has_signal):
    y = (np.arange(400) % 20 == 0).astype(int)
    scores = np.empty(400)
    for label, count in enumerate(np.bincount(y)):
        scores[y == label] = norm.ppf((np.arange(count) + 0.5) / count) + shift * label
    rows, probability = Rows(scores[:, None], y), norm.cdf(scores)
    tested = Tested.of(Bootstrap(rows, []), probability, probability > 0.9)
    assert (signal_notices(rows, tested, lead) == []) == has_signal
