"""KL divergence between Gaussians fitted to a population and to a subset of it."""

from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np
from numpy.typing import ArrayLike

# A subset that is flat in some direction has an infinite KL. It counts as having this share
# of the population's variance there: about 50,000 nats a direction, so such subsets still rank.
# Above it the formula is exact. Small draws from heavy-tailed data do come down to 1e-4.
VARIANCE_FLOOR = 1e-5
_RANK_TOLERANCE = 1e-10
_CHUNK_ROWS = 4_096


def gaussian_kl(population: ArrayLike, subset: ArrayLike) -> float:
    """KL(P‖Q), where P is fitted to the rows of `population` and Q to those of `subset`.

    Directions in which the population does not vary (constant, collinear or one-hot
    columns) are left out.

    Parameters
    ----------
    population, subset : array-like of shape (rows, columns)
        Finite numbers, in the same columns.

    Examples
    --------
    >>> round(gaussian_kl([[0.0], [2.0]], [[1.0], [3.0]]), 6)
    0.25
    """
    population, subset = _finite_rows(population, "population"), _finite_rows(subset, "subset")
    if population.shape[1] != subset.shape[1]:
        raise ValueError(
            f"population has {population.shape[1]} columns but subset has {subset.shape[1]}."
        )
    return Gaussian.fit(population).kl_to(subset)


@dataclass(frozen=True)
class Gaussian:
    """A population, held as the map that gives it mean 0 and the identity as covariance."""

    mean: np.ndarray
    whitener: np.ndarray

    @classmethod
    def fit(cls, rows: np.ndarray, weights: np.ndarray | None = None) -> "Gaussian":
        if weights is None:
            return cls.of_moments(*moments(rows))
        origin = rows[0].astype(float)  # measured from a real row, a constant column is exactly 0
        return MomentSums.of(rows, origin, weights).gaussian(origin)

    @classmethod
    def of_moments(cls, mean: np.ndarray, covariance: np.ndarray) -> "Gaussian":
        spread = np.sqrt(np.diag(covariance))
        scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-13 * abs(mean))
        variances, axes = np.linalg.eigh(covariance * np.outer(scale, scale))
        kept = variances > _RANK_TOLERANCE
        return cls(mean, scale[:, None] * axes[:, kept] / np.sqrt(variances[kept]))

    def whiten(self, rows: np.ndarray) -> np.ndarray:
        return (rows - self.mean) @ self.whitener

    def kl_to(self, subset: np.ndarray) -> float:
        mean, covariance = moments(subset)
        return whitened_kl(self.whiten(mean), self.whitener.T @ covariance @ self.whitener)


@dataclass(frozen=True)
class MomentSums:
    """What a Gaussian needs of some rows, measured from an origin near them. Batches add up."""

    count: float
    sums: np.ndarray
    products: np.ndarray

    @classmethod
    def of(
        cls, rows: np.ndarray, origin: np.ndarray, weights: np.ndarray | None = None
    ) -> "MomentSums":
        centred = rows - origin
        weighted = centred if weights is None else centred * weights[:, None]
        count = len(rows) if weights is None else weights.sum()
        return cls(count, np.ones(len(rows)) @ weighted, weighted.T @ centred)

    def __add__(self, other: "MomentSums") -> "MomentSums":
        sums, products = self.sums + other.sums, self.products + other.products
        return MomentSums(self.count + other.count, sums, products)

    def gaussian(self, origin: np.ndarray) -> Gaussian:
        return Gaussian.of_moments(*self.moments(origin))

    def moments(self, origin: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        shift = self.sums / self.count
        scatter = self.products - self.count * np.outer(shift, shift)
        np.fill_diagonal(scatter, scatter.diagonal().clip(0))  # rounding may leave it below 0
        return origin + shift, scatter / max(self.count - 1, 1)


def whitened_kl(mean: np.ndarray, covariance: np.ndarray) -> float:
    """KL from the standard normal to N(mean, covariance)."""
    variances, axes = floored_axes(covariance)
    terms = np.log(variances) - 1 + (1 + (mean @ axes) ** 2) / variances
    return max(round(float(terms.sum()) / 2, 12), 0.0)  # so that P itself gets exactly 0


def floored_axes(covariance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    variances, axes = np.linalg.eigh(covariance)
    return np.maximum(variances, VARIANCE_FLOOR), axes


def moments(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and the sample covariance, without a float64 copy of all rows."""
    origin = rows[0].astype(float)  # measured from a real row, a constant column is exactly 0
    starts = range(0, len(rows), _CHUNK_ROWS)
    parts = (MomentSums.of(rows[start : start + _CHUNK_ROWS], origin) for start in starts)
    return reduce(add, parts).moments(origin)


def _finite_rows(table: ArrayLike, name: str) -> np.ndarray:
    rows = np.asarray(table, dtype=float)
    if rows.size == 0 or not np.isfinite(rows).all():
        raise ValueError(
            f"{name} must have rows and only finite numbers. Impute its missing cells first."
        )
    return rows.reshape(len(rows), -1)
