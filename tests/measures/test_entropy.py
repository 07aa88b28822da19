import numpy as np
import pandas as pd
import pytest

from rarelab.measures import histogram_entropy, knn_entropy

NORMAL = np.log(2 * np.pi * np.e) / 2


def test_the_articles_worked_example():
    values = np.repeat(np.arange(11), [4, 2, 3, 0, 2, 4, 0, 0, 2, 1, 1])
    assert histogram_entropy(values[:, None], bins=11) == pytest.approx(1.968382, abs=1e-6)


def test_levels_and_gaps_are_bins_and_columns_add_up():
    frame = pd.DataFrame({"level": ["a", "b", "c", None], "number": [0, 0, np.nan, np.nan]})
    assert histogram_entropy(frame, bins=2) == pytest.approx(np.log(4) + np.log(2))


@pytest.mark.parametrize(("columns", "tolerance"), [(1, 0.05), (3, 0.1), (8, 0.25), (29, 3.0)])
def test_knn_meets_the_entropy_of_a_normal(columns, tolerance):
    rows = np.random.default_rng(0).normal(scale=3, size=(3_000, columns))
    assert knn_entropy(rows) == pytest.approx(columns * (NORMAL + np.log(3)), abs=tolerance)


def test_knn_sees_a_correlation_that_the_additive_sum_misses():
    rng, rho = np.random.default_rng(0), 0.95
    tied = rng.multivariate_normal([0, 0], [[1, rho], [rho, 1]], 4_000)
    shuffled = np.column_stack([tied[:, 0], rng.permutation(tied[:, 1])])
    assert knn_entropy(tied) == pytest.approx(2 * NORMAL + np.log(1 - rho**2) / 2, abs=0.06)
    assert knn_entropy(shuffled) == pytest.approx(2 * NORMAL, abs=0.06)
    assert histogram_entropy(tied, 10) == pytest.approx(histogram_entropy(shuffled, 10))


def test_knn_is_steady_at_29_dimensions():
    estimates = [knn_entropy(np.random.default_rng(s).normal(size=(400, 29))) for s in range(6)]
    assert np.std(estimates) < 0.5


def test_copies_of_every_row_change_nothing():
    rows = np.random.default_rng(0).normal(size=(300, 5))
    assert knn_entropy(np.repeat(rows, 20, axis=0)) == pytest.approx(knn_entropy(rows))


def test_knn_adds_the_entropy_of_categories():
    rng = np.random.default_rng(0)
    wide = rng.random(4_000) < 0.5
    frame = pd.DataFrame(
        {"kind": np.where(wide, "w", "n"), "x": rng.normal(0, np.where(wide, 4, 1))}
    )
    assert knn_entropy(frame) == pytest.approx(np.log(2) + NORMAL + np.log(4) / 2, abs=0.06)


def test_knn_is_hardly_biased_by_a_strong_correlation():
    covariance = 0.95 + 0.05 * np.eye(6)
    rows = np.random.default_rng(0).multivariate_normal(np.zeros(6), covariance, 5_000)
    sampled = 6 * NORMAL + np.linalg.slogdet(np.cov(rows.T))[1] / 2
    assert knn_entropy(rows, 20) == pytest.approx(sampled, abs=0.1)


def test_knn_follows_a_linear_map_exactly():
    rng = np.random.default_rng(0)
    rows, matrix = rng.exponential(size=(500, 4)), rng.normal(size=(4, 4))
    expected = knn_entropy(rows) + np.linalg.slogdet(matrix)[1]
    assert knn_entropy(rows @ matrix) == pytest.approx(expected)


@pytest.mark.parametrize("dtype", [np.float32, float])
def test_knn_of_columns_that_depend_on_each_other_exactly_is_near_that_of_the_others(dtype):
    rows = np.random.default_rng(0).normal(size=(1_000, 3))
    tied = np.column_stack([rows, rows[:, 0], rows[:, 1] - rows[:, 2]]).astype(dtype)
    assert knn_entropy(tied) == pytest.approx(knn_entropy(rows), abs=1.5)
    assert np.isfinite(knn_entropy(tied[:3]))
