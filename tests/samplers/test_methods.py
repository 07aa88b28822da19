import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning

from rarelab import CSSMC, EntropyOverSampler, EntropyUnderSampler, HardNegativeSampler
from rarelab.measures import gaussian_kl
from rarelab.measures.kl import Gaussian
from rarelab.samplers.kl_swaps import lower_kl


def three_blobs():
    """Majority clusters of 20, 300 and 700 rows; the middle one is five times as wide."""
    rng = np.random.default_rng(0)
    parts = [(20, [300, 0], 1), (300, [0, 300], 5), (700, [0, 0], 1), (30, [150, 150], 1)]
    X = np.vstack([rng.normal(centre, spread, (size, 2)) for size, centre, spread in parts])
    return X, np.repeat([0, 1], [1_020, 30])


def two_spreads(minority_spread, rare=60):
    rng = np.random.default_rng(0)
    X = np.vstack([rng.normal(size=(3_000, 3)), rng.normal(0, minority_spread, (rare, 3))])
    return X, np.repeat([0, 1], [3_000, rare])


@pytest.mark.parametrize(
    ("allocation", "quotas"),
    [("equal", [20, 91, 93]), ("proportional", [4, 60, 140]), ("neyman", [2, 138, 64])],
)
def test_cssmc_quotas(allocation, quotas):
    X, y = three_blobs()
    sampler = CSSMC(3, 204, allocation=allocation, random_state=0).fit(X, y)
    kept = np.histogram(sampler.sample_indices_, [0, 20, 320, 1_019.5])[0]
    assert kept.sum() == 204
    np.testing.assert_allclose(kept, quotas, atol=4 if allocation == "neyman" else 1)
    assert sampler.sample_weight_.sum() == pytest.approx(len(y))


def test_cssmc_keeps_the_candidate_of_least_kl():
    X, y = three_blobs()
    sampler = CSSMC(3, 100, n_candidates=7, random_state=0)
    rows, labels = sampler.fit_resample(X, y)
    assert len(set(sampler.candidate_kl_)) == 7
    assert gaussian_kl(X[y == 0], rows[labels == 0]) == pytest.approx(
        min(sampler.candidate_kl_), rel=1e-3
    )


def test_refinement_cuts_the_kl_twentyfold_and_keeps_the_quotas():
    X = np.random.default_rng(0).standard_t(4, size=(10_100, 8))
    y = np.repeat([0, 1], [10_000, 100])
    sampler = CSSMC(5, 1_000, allocation="proportional", refine=True, random_state=0).fit(X, y)
    kept = sampler.sample_indices_[:-100]
    assert gaussian_kl(X[y == 0], X[kept]) < min(sampler.candidate_kl_) / 20
    np.testing.assert_array_equal(np.bincount(sampler.cluster_labels_[kept]), sampler.quotas_)


def test_refinement_gives_up_a_row_that_only_several_can_replace():
    """Row 0 overshoots the first column's variance. No single swap for it is better."""
    X = np.random.default_rng(0).normal(0, [0.1, 1], size=(10_000, 2))
    X[:101, 0] = [30, *[7, -7] * 50]
    start, one_cluster = np.r_[0, 1_001:2_000], np.zeros(len(X), dtype=int)
    kept = lower_kl(X, Gaussian.fit(X), one_cluster, start, np.random.default_rng(0))
    assert len(set(kept)) == 1_000 and 0 not in kept
    assert gaussian_kl(X, X[kept]) < gaussian_kl(X, X[start]) / 20


def test_a_sample_size_above_the_class_keeps_it_whole():
    X, y = three_blobs()
    for sampler in (CSSMC(sample_size=5_000), HardNegativeSampler(5_000)):
        np.testing.assert_array_equal(sampler.fit_resample(X, y)[0], X)


def test_entropy_draws_stop_at_the_first_under_epsilon():
    sampler = EntropyUnderSampler(epsilon=0.02, random_state=0).fit(*two_spreads(1))
    assert sampler.converged_ and sampler.entropy_gap_ == sampler.candidate_gaps_[-1] < 0.02
    assert (sampler.candidate_gaps_[:-1] >= 0.02).all()


@pytest.mark.parametrize(
    ("method", "spread", "estimator"),
    [
        (EntropyUnderSampler, 0.5, "histogram"),
        (EntropyUnderSampler, 1.5, "histogram"),
        (EntropyUnderSampler, 0.6, "knn"),
        (EntropyOverSampler, 1.3, "histogram"),
    ],
)
def test_swaps_close_a_gap_that_blind_draws_cannot(method, spread, estimator):
    X, y = two_spreads(spread)
    blind = method(epsilon=0.05, max_iter=20, estimator=estimator, random_state=0)
    with pytest.warns(ConvergenceWarning, match="refine=True"):
        blind.fit(X, y)
    assert blind.entropy_gap_ == min(blind.candidate_gaps_) > 0.05
    assert blind.set_params(refine=True).fit(X, y).entropy_gap_ < 0.05


def test_the_reported_gap_is_that_of_the_returned_rows():
    X, y = two_spreads(0.5)
    sampler = EntropyUnderSampler(refine=True, random_state=0)
    rows, labels = sampler.fit_resample(X, y)

    def entropy(part):
        counts = [np.histogram(part[:, c], 10, (X[:, c].min(), X[:, c].max()))[0] for c in range(3)]
        shares = np.concatenate(counts) / len(part)
        return -np.sum(shares[shares > 0] * np.log(shares[shares > 0]))

    gap = abs(entropy(rows[labels == 0]) - entropy(rows[labels == 1]))
    assert sampler.entropy_gap_ == pytest.approx(gap)


def test_says_where_no_draw_can_get_there():
    sampler = EntropyOverSampler(refine=True, max_iter=3, random_state=0)
    with pytest.warns(ConvergenceWarning, match="No draw"):
        sampler.fit(*two_spreads(0.05))
    assert not sampler.converged_ and not sampler.reachable_


@pytest.mark.parametrize(
    ("method", "sizes"), [(EntropyUnderSampler, [240, 60]), (EntropyOverSampler, [3_000, 750])]
)
def test_other_ratios(method, sizes):
    labels = method(epsilon=9, sampling_strategy=0.25).fit_resample(*two_spreads(1))[1]
    assert list(np.bincount(labels)) == sizes


def test_hard_negatives_lie_near_the_positives_and_their_weights_undo_that():
    rng = np.random.default_rng(0)
    X = np.vstack([rng.normal(size=(20_000, 2)), rng.normal([3, 0], 1, (200, 2))])
    sampler = HardNegativeSampler(2_000, random_state=0)
    rows, labels = sampler.fit_resample(X, np.repeat([0, 1], [20_000, 200]))
    kept, weights = rows[labels == 0, 0], sampler.sample_weight_[labels == 0]
    assert kept.mean() > 0.8
    assert np.average(kept, weights=weights) == pytest.approx(0, abs=0.1)
    assert weights.sum() == pytest.approx(20_000, rel=0.08)
    assert sampler.inclusion_probabilities_.sum() == pytest.approx(2_000)
