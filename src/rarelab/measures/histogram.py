"""The additive entropy: the sum of each column's histogram entropy."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import entr

from rarelab.measures.columns import Columns, as_columns

_CHUNK_CELLS = 2**16  # so that the steps of a chunk stay in the processor's cache


def histogram_entropy(X: Any, bins: int = 10) -> float:
    """The sum over columns of −Σ f ln f, over `bins` bins of equal width.

    A categorical column's bins are its levels, and missing is a bin.

    Parameters
    ----------
    X : DataFrame or array-like of shape (rows, columns)
    bins : int, default=10

    Examples
    --------
    >>> round(histogram_entropy([[0], [0], [1], [1]], bins=2), 4)
    0.6931
    """
    columns = as_columns(X)
    binning = Binning.fit(extremes_of(columns), bins)
    return entropy_of_counts(binning.count(binning.codes(columns.values)), len(columns.values))


def extremes_of(columns: Columns) -> Columns:
    """Return two rows, which hold each column's least value and its greatest."""
    ends = [end.reduce(columns.values, axis=0) for end in (np.fmin, np.fmax)]
    return Columns(np.array(ends), columns.categorical)


@dataclass(frozen=True)
class Binning:
    """Bins numbered across all columns, so that one bincount gives every histogram.

    Each column has its number of `bins` over a span from its low end, and one more for missing.
    """

    lows: np.ndarray
    spans: np.ndarray
    bins: np.ndarray
    starts: np.ndarray

    @classmethod
    def fit(cls, extremes: Columns, bins: int) -> "Binning":
        if bins < 1:
            raise ValueError(f"bins must be at least 1, got {bins}.")
        lows, highs = np.nan_to_num(extremes.values).astype(float)
        is_category = extremes.categorical
        counts = np.where(is_category, highs + 1, bins)
        spans = np.where(is_category, counts, np.where(highs > lows, highs - lows, 1))
        starts = np.cumsum(np.append(0, counts + 1)).astype(int)
        return cls(np.where(is_category, -0.5, lows), spans, counts, starts)

    def codes(self, values: np.ndarray) -> np.ndarray:
        codes = np.empty(values.shape, dtype=np.min_scalar_type(self.starts[-1]))
        for rows in _chunks(values):
            places = values[rows] - self.lows
            places *= self.bins  # before dividing, so that a whole number on an edge stays there
            places /= self.spans
            np.clip(places, 0, self.bins - 1, out=places)
            codes[rows] = np.fmin(places, self.bins, out=places)  # which turns NaN into `bins`
        codes += self.starts[:-1].astype(codes.dtype)
        return codes

    def count(self, codes: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        if weights is not None:
            return np.bincount(codes.ravel(), np.repeat(weights, codes.shape[1]), self.starts[-1])
        counts = np.zeros(self.starts[-1], dtype=int)
        for rows in _chunks(codes):
            counts += np.bincount(codes[rows].ravel(), minlength=len(counts))
        return counts


def _chunks(matrix: np.ndarray) -> list[slice]:
    step = max(_CHUNK_CELLS // matrix.shape[1], 64)
    return [slice(start, start + step) for start in range(0, len(matrix), step)]


def entropy_of_counts(counts: np.ndarray, rows: float) -> float:
    return float(entr(counts / rows).sum())
