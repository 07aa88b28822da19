import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rarelab.measures import gaussian_kl

seeds = st.integers(0, 10_000)


@pytest.mark.parametrize("spread", [1.4, [1, 1, 1, 0.01]])
def test_equals_the_published_formula(spread):
    rng = np.random.default_rng(0)
    p, q = rng.normal(size=(500, 4)), rng.normal(0.3, spread, size=(80, 4))
    cov_p, cov_q, gap = np.cov(p.T), np.cov(q.T), p.mean(axis=0) - q.mean(axis=0)
    inverse = np.linalg.inv(cov_q)
    logs = np.log(np.linalg.det(cov_q) / np.linalg.det(cov_p))
    expected = (logs - 4 + np.trace(inverse @ cov_p) + gap @ inverse @ gap) / 2
    assert gaussian_kl(p, q) == pytest.approx(expected)


@given(seeds, st.integers(1, 6), st.integers(1, 60))
def test_is_finite_not_negative_and_zero_for_the_population(seed, columns, size):
    rows = np.random.default_rng(seed).lognormal(size=(100, columns))
    assert 0 <= gaussian_kl(rows, rows[:size]) < np.inf
    assert gaussian_kl(rows, rows) == 0


@given(seeds)
def test_is_unchanged_by_affine_maps(seed):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(200, 4))
    mapped = rows @ (rng.normal(size=(4, 4)) + 4 * np.eye(4)) * [1e-4, 1, 50, 1e5] + 7
    assert gaussian_kl(mapped, mapped[:30]) == pytest.approx(gaussian_kl(rows, rows[:30]), rel=1e-5)


def test_constant_collinear_and_redundant_one_hot_columns_add_nothing():
    rng = np.random.default_rng(1)
    numbers, one_hot = rng.normal(size=(300, 2)), np.eye(3)[rng.integers(3, size=300)]
    plain = np.hstack([numbers, one_hot[:, :2]])
    padded = np.column_stack([numbers, one_hot, np.full(300, 0.1), numbers @ [2, -1]])
    assert gaussian_kl(padded, padded[:50]) == pytest.approx(gaussian_kl(plain, plain[:50]))


def test_subsets_with_fewer_rows_than_columns_still_rank():
    rows = np.random.default_rng(2).normal(size=(400, 20))
    assert np.inf > gaussian_kl(rows, rows[:5]) > gaussian_kl(rows, rows[:15])


@pytest.mark.parametrize("subset", [[[np.nan, 1]], [], [[1.0]]])
def test_refuses_gaps_no_rows_and_other_widths(subset):
    with pytest.raises(ValueError, match="subset"):
        gaussian_kl([[0, 1], [1, 0]], subset)
