import numpy as np
import pytest
from scipy.stats import spearmanr

from rarelab.evaluation.associations import associations, gain_of_lowest, rivals
from rarelab.evaluation.candidates import Candidate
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


@pytest.mark.parametrize("slope", [0, -0.02])
def test_the_size_of_a_subset_is_not_taken_for_an_effect_of_its_kl(slope):
    rng, groups = np.random.default_rng(0), []
    for size in np.geomspace(100, 50_000, 30):  # larger subsets have a lower KL, and score better
        luck = rng.normal(size=10)
        scores = 0.05 * np.log(size) + slope * luck + rng.normal(0, 0.01, 10)
        pairs = zip(np.exp(0.2 * luck) / size, scores, strict=True)
        groups.append(("cssmc", [Candidate({"kl": kl, "f1": f1}, False) for kl, f1 in pairs]))
    pooled = [(c.values["kl"], c.values["f1"]) for _, group in groups for c in group]
    assert spearmanr(pooled).statistic < -0.9
    correlation, gain = associations(groups)["kl"]["f1"], gain_of_lowest(rivals(groups, "kl", "f1"))
    assert (correlation.high < 0) == (slope < 0) and correlation.low < 0
    assert gain.low < -1.71 * slope < gain.high  # the least of ten lies so far below the others


def test_a_difference_between_folds_is_not_taken_for_an_association():
    def group(level):
        return "cssmc", [Candidate({"kl": level + n, "f1": level - n}, False) for n in range(5)]

    assert associations([group(0), group(100)])["kl"]["f1"].rho == pytest.approx(-1)
