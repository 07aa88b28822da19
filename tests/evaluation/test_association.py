import numpy as np
import pytest
from scipy.stats import spearmanr

from rarelab.evaluation.candidates import Candidate, associations
from rarelab.evaluation.verdict import Association


@pytest.mark.parametrize(
    "scores, p_value",
    [([1, 2, 3, 4], 2 / 24), ([5, 4, 3, 2, 1], 2 / 120), ([0, 0, 0, 1], 1 / 2)],
)
def test_few_points_get_their_exact_p_value(scores, p_value):
    assert Association.of(list(range(len(scores))), scores).p_value == pytest.approx(p_value)


def test_more_points_get_a_p_value_that_repeats_and_is_near_the_approximate_one():
    measures, scores = np.random.default_rng(0).normal(size=(2, 18)).tolist()
    found = Association.of(measures, scores)
    assert found == Association.of(measures, scores)
    assert found.p_value == pytest.approx(spearmanr(measures, scores).pvalue, abs=0.02)


@pytest.mark.slow
def test_six_correlations_of_noise_seldom_give_a_finding_between_them():
    def has_finding(rng):
        names = ["kl", "entropy_gap_own_bins", "f1", "roc_auc", "pr_auc"]
        groups = [
            (
                sampler,
                [Candidate(dict(zip(names, rng.random(5), strict=True)), False) for _ in range(10)],
            )
            for sampler in ["cssmc", "entropy_under"] * 3
        ]
        found = [each for own in associations(groups).values() for each in own.values()]
        assert len(found) == 6
        return any(each.high < 0 or each.low > 0 for each in found)

    rng = np.random.default_rng(0)
    assert np.mean([has_finding(rng) for _ in range(200)]) < 0.08  # uncorrected, it is 0.26
