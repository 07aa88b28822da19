import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from imblearn.metrics import geometric_mean_score
from sklearn import metrics

from rarelab.evaluation.verdict import Difference
from rarelab.measures.curve import measure


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.integers(0, 999), st.integers(1, 4), st.floats(0, 1))
def test_every_score_equals_scikit_learns(seed, digits, cut):
    rng = np.random.default_rng(seed)
    y = np.append(rng.random(200) < 0.1, [0, 1]).astype(int)
    probability = (0.7 * rng.random(202) + 0.3 * y).round(digits)
    flagged = probability >= cut
    w = rng.uniform(0.5, 3, 202) if seed % 2 else None
    assert measure(y, probability, cut, w) == pytest.approx(
        {
            "pr_auc": metrics.average_precision_score(y, probability, sample_weight=w),
            "roc_auc": metrics.roc_auc_score(y, probability, sample_weight=w),
            "f1": metrics.f1_score(y, flagged, sample_weight=w),
            "precision": metrics.precision_score(y, flagged, sample_weight=w),
            "recall": metrics.recall_score(y, flagged, sample_weight=w),
            "mcc": metrics.matthews_corrcoef(y, flagged, sample_weight=w),
            "g_mean": geometric_mean_score(y, flagged, sample_weight=w),
            "brier": metrics.brier_score_loss(y, probability, sample_weight=w),
        }
    )


def test_the_interval_allows_for_overlapping_folds():
    gaps = [0.01, 0.02, 0.03, 0.04, 0.05]
    found = Difference.paired(gaps, [0] * 5, held_out_ratio=0.25)
    margin = 2.7764451052 * np.std(gaps, ddof=1) * np.sqrt(1 / 5 + 0.25)
    assert (found.low, found.high) == pytest.approx((0.03 - margin, 0.03 + margin))
    assert found.verdict == "helps"
    assert Difference.paired([0] * 5, gaps, 0.25).verdict == "hurts"
    assert Difference.paired(gaps, [0.01] * 5, 0.25).verdict == "no detectable difference"
