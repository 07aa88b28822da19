import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from imblearn.metrics import geometric_mean_score
from sklearn import metrics

from rarelab.model.curve import measure
from rarelab.model.threshold import choose_threshold
from rarelab.model.verdict import Difference
from rarelab.settings import ThresholdSettings


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.integers(0, 999), st.integers(1, 4), st.floats(0, 1))
def test_every_score_equals_scikit_learns(seed, digits, cut):
    rng = np.random.default_rng(seed)
    y = np.append(rng.random(200) < 0.1, [0, 1]).astype(int)
    probability = (0.7 * rng.random(202) + 0.3 * y).round(digits)
    flagged = probability >= cut
    assert measure(y, probability, cut) == pytest.approx(
        {
            "pr_auc": metrics.average_precision_score(y, probability),
            "roc_auc": metrics.roc_auc_score(y, probability),
            "f1": metrics.f1_score(y, flagged),
            "precision": metrics.precision_score(y, flagged),
            "recall": metrics.recall_score(y, flagged),
            "mcc": metrics.matthews_corrcoef(y, flagged),
            "g_mean": geometric_mean_score(y, flagged),
            "brier": metrics.brier_score_loss(y, probability),
        }
    )


Y = np.array([0, 1, 1, 1, 0, 0, 0, 0, 1, 0])
PROBABILITY = np.linspace(0.95, 0.05, 10)


@pytest.mark.parametrize(
    ("rule", "flagged", "is_met"),
    [
        ({}, 4, True),
        ({"beta": 3}, 9, True),
        ({"min_recall": 0.5}, 4, True),
        ({"min_recall": 0.9}, 9, True),
        ({"min_precision": 0.4}, 9, True),
        ({"min_precision": 0.7}, 4, True),
        ({"min_precision": 0.9}, 4, False),
        ({"cost_false_alarm": 1, "cost_miss": 3}, 4, True),
        ({"cost_false_alarm": 1, "cost_miss": 5}, 9, True),
        ({"cost_false_alarm": 9, "cost_miss": 1}, 0, False),
    ],
)
def test_operating_points(rule, flagged, is_met):
    point = choose_threshold(Y, PROBABILITY, ThresholdSettings.resolve(**rule))
    assert (point.threshold <= PROBABILITY).sum() == flagged
    assert (point.shortfall == "") == is_met


def test_the_interval_allows_for_overlapping_folds():
    gaps = [0.01, 0.02, 0.03, 0.04, 0.05]
    found = Difference.paired(gaps, [0] * 5, held_out_ratio=0.25)
    margin = 2.7764451052 * np.std(gaps, ddof=1) * np.sqrt(1 / 5 + 0.25)
    assert (found.low, found.high) == pytest.approx((0.03 - margin, 0.03 + margin))
    assert found.verdict == "helps"
    assert Difference.paired([0] * 5, gaps, 0.25).verdict == "hurts"
    assert Difference.paired(gaps, [0.01] * 5, 0.25).verdict == "no detectable difference"
