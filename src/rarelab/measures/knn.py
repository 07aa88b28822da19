"""The weighted nearest-neighbour entropy of Berrett, Samworth and Yuan (arXiv 1606.00304)."""

from functools import cache
from typing import Any

import numpy as np
from scipy.special import digamma, entr, gammaln
from sklearn.neighbors import NearestNeighbors

from rarelab.measures.columns import Columns, as_columns

DEFAULT_NEIGHBOURS = 10
# The noise of the estimate grows with the norm of the weights, which explodes with dimension.
MAX_WEIGHT_NORM = 2.0
# With fewer rows, most of their correlation is chance, and whitening would make the estimate low.
_LEAST_ROWS_A_COLUMN = 2
_LEAST_VARIANCE = 1e-10  # of standardised columns; rounding to float32 leaves less


def knn_entropy(X: Any, k: int = DEFAULT_NEIGHBOURS) -> float:
    """The joint entropy of the rows of `X`, from the distances to their `k` nearest neighbours.

    With categories, it is H(categories) + H(numbers | categories), and missing is a category.
    Copies of a row count as its weight, not as neighbours at distance zero.

    Parameters
    ----------
    X : DataFrame or array-like of shape (rows, columns)
    k : int, default=10

    Examples
    --------
    >>> round(knn_entropy(np.random.default_rng(0).normal(size=(2_000, 1))), 1)
    1.4
    """
    if k < 1:
        raise ValueError(f"k must be at least 1, got {k}.")
    numbers, groups = split_mixed(as_columns(X))
    return mixed_entropy(numbers, groups, np.ones(len(numbers)), k)


def split_mixed(columns: Columns) -> tuple[np.ndarray, np.ndarray]:
    """The numeric columns, and one code for each combination of categories and missing cells."""
    numbers = columns.values[:, ~columns.categorical].astype(float)
    missing = np.isnan(numbers)
    levels = np.nan_to_num(columns.values[:, columns.categorical], nan=-1)
    # A missing cell is filled with a constant, which then drops out of its own group's estimate.
    means = np.nansum(numbers, axis=0) / np.maximum((~missing).sum(axis=0), 1)
    keys = np.hstack([levels, missing[:, missing.any(axis=0)]])
    return np.where(missing, means, numbers), _row_codes(keys)[1]


def mixed_entropy(numbers: np.ndarray, groups: np.ndarray, weights: np.ndarray, k: int) -> float:
    shares = np.bincount(groups, weights) / weights.sum()
    total, pooled_share = float(entr(shares).sum()), 1.0
    for group in np.flatnonzero(np.bincount(groups) > 2 * k):
        rows = groups == group
        total += shares[group] * _continuous_entropy(numbers[rows], weights[rows], k)
        pooled_share -= shares[group]
    if pooled_share > 1e-9:  # groups too small to measure take the entropy of all rows
        total += pooled_share * _continuous_entropy(numbers, weights, k)
    return float(total)


def _continuous_entropy(numbers: np.ndarray, weights: np.ndarray, k: int) -> float:
    numbers = numbers[:, np.ptp(numbers, axis=0) > 0]
    first, codes = _row_codes(numbers)
    points, mass = numbers[first], np.bincount(codes, weights) / weights.sum()
    if (n := len(points)) < 2:
        return 0.0
    points, log_scale = _whitened(points)
    k, d = min(k, n - 1), points.shape[1]
    search = NearestNeighbors(n_neighbors=k).fit(points)
    distances, neighbours = search.kneighbors()
    ranks = np.arange(1, k + 1)
    log_volumes = d / 2 * np.log(np.pi) - gammaln(d / 2 + 1) + d * np.log(distances.clip(1e-8))
    relative_mass = n * np.cumsum(mass[neighbours], axis=1) / ranks
    terms = np.log(n - 1) + log_volumes - digamma(ranks) - np.log(relative_mass)
    return float(mass @ terms @ neighbour_weights(k, d) + log_scale)


def _whitened(points: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the points with the identity as covariance, and the entropy that this takes away.

    Neighbours mean little across units, and lie closer together along a correlation than the
    estimator assumes. A direction in which the points do not vary has no density, and is left out.
    """
    spread = points.std(axis=0)
    scaled = (points - points.mean(axis=0)) / spread
    if len(points) < _LEAST_ROWS_A_COLUMN * len(spread):
        return scaled, float(np.log(spread).sum())
    variances, axes = np.linalg.eigh(scaled.T @ scaled / len(points))
    kept = variances > _LEAST_VARIANCE
    log_scale = np.log(spread).sum() + np.log(variances[kept]).sum() / 2
    return scaled @ (axes[:, kept] / np.sqrt(variances[kept])), float(log_scale)


@cache
def neighbour_weights(k: int, d: int) -> np.ndarray:
    """The weights of least norm that cancel as many bias terms as stay stable."""
    if d < 4:
        return np.eye(k)[-1]
    ranks = np.arange(1, k + 1)
    weights = np.full(k, 1 / k)
    for order in range(1, min(d // 4, k - 1) + 1):
        powers = 2 * np.arange(order + 1)[:, None] / d
        constraints = np.exp(gammaln(ranks + powers) - gammaln(ranks))
        solution = np.linalg.lstsq(constraints, np.eye(order + 1)[0])[0]
        if np.linalg.norm(solution) > MAX_WEIGHT_NORM:
            break
        weights = solution
    return weights


def _row_codes(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first place of each distinct row, and each row's index among the distinct ones."""
    if rows.shape[1] == 0:
        return np.zeros(1, dtype=int), np.zeros(len(rows), dtype=int)
    whole = np.ascontiguousarray(rows + 0.0).view(f"V{rows.shape[1] * rows.itemsize}").ravel()
    return np.unique(whole, return_index=True, return_inverse=True)[1:]
