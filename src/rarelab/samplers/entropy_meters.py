"""Measuring the entropy of many draws from one class.

A draw is given as distinct positions within the class, and how often each was drawn
(None: once).
"""

from typing import Any, Protocol

import numpy as np
from sklearn.neighbors import NearestNeighbors

from rarelab.measures.columns import Columns
from rarelab.measures.histogram import entropy_of_counts
from rarelab.measures.knn import DEFAULT_NEIGHBOURS, mixed_entropy, split_mixed
from rarelab.samplers.population import Population
from rarelab.samplers.view import evenly_spaced

# Neighbour search is quadratic in many dimensions, so larger draws are measured on a part.
_KNN_ROWS = 1_500


class Meter(Protocol):
    def entropy(self, rows: np.ndarray, copies: np.ndarray | None) -> float: ...

    def surprise(self, rows: np.ndarray, copies: np.ndarray | None, of: np.ndarray) -> np.ndarray:
        """How unusual the rows `of` are for the draw. Unusual rows raise its entropy."""

    def ceiling(self, rows: np.ndarray, copies: np.ndarray | None) -> float:
        """An entropy that no draw of this size can exceed."""


class HistogramMeter:
    def __init__(self, population: Population, label: Any, bins: int) -> None:
        self._binning, self._codes = population.binning(bins), population.codes(label, bins)
        self._last_rows = self._last_counts = np.arange(0)

    def entropy(self, rows: np.ndarray, copies: np.ndarray | None) -> float:
        return entropy_of_counts(*self._counts(rows, copies))

    def surprise(self, rows: np.ndarray, copies: np.ndarray | None, of: np.ndarray) -> np.ndarray:
        counts, size = self._counts(rows, copies)
        widths = np.diff(self._binning.starts)
        frequencies = (counts + 0.5) / (size + 0.5 * np.repeat(widths, widths))
        return -np.log(frequencies, dtype=np.float32).take(self._codes.take(of, axis=0)).sum(axis=1)

    def ceiling(self, rows: np.ndarray, copies: np.ndarray | None) -> float:
        # Gibbs' inequality: a draw's entropy is at most its mean surprise under any
        # frequencies, and so at most that of the most surprising rows.
        surprise = np.sort(self.surprise(rows, copies, np.arange(len(self._codes))))
        by_surprise = surprise[-len(rows) :].mean() if copies is None else surprise[-1]
        occupied = np.add.reduceat(
            self._binning.count(self._codes) > 0, self._binning.starts[:-1], dtype=int
        )
        return float(min(by_surprise, np.log(np.minimum(occupied, len(rows))).sum()))

    def _counts(self, rows: np.ndarray, copies: np.ndarray | None) -> tuple[np.ndarray, float]:
        if copies is not None:
            return self._count(rows, copies), copies.sum()
        last = self._last_rows
        if len(last) == len(rows) and 2 * (swapped := rows != last).sum() < len(rows):
            counts = self._last_counts + self._count(rows[swapped]) - self._count(last[swapped])
        else:
            counts = self._count(rows)
        self._last_rows, self._last_counts = rows, counts  # the next draw may differ by few rows
        return counts, len(rows)

    def _count(self, rows: np.ndarray, copies: np.ndarray | None = None) -> np.ndarray:
        return self._binning.count(self._codes.take(rows, axis=0), copies)


class KnnMeter:
    def __init__(self, population: Population, label: Any) -> None:
        self._numbers, self._groups = population.shared(
            ("mixed", label), lambda: split_mixed(_with_flags_as_categories(population, label))
        )
        self._points = population.points(label)

    def entropy(self, rows: np.ndarray, copies: np.ndarray | None) -> float:
        part = evenly_spaced(np.argsort(rows), _KNN_ROWS)
        weights = np.ones(len(part)) if copies is None else copies[part].astype(float)
        rows = rows[part]
        return mixed_entropy(self._numbers[rows], self._groups[rows], weights, DEFAULT_NEIGHBOURS)

    def surprise(self, rows: np.ndarray, copies: np.ndarray | None, of: np.ndarray) -> np.ndarray:
        drawn = self._points[evenly_spaced(rows, _KNN_ROWS)]
        search = NearestNeighbors(n_neighbors=min(DEFAULT_NEIGHBOURS, len(drawn))).fit(drawn)
        return search.kneighbors(self._points[of])[0][:, -1]

    def ceiling(self, rows: np.ndarray, copies: np.ndarray | None) -> float:
        return np.inf


def _with_flags_as_categories(population: Population, label: Any) -> Columns:
    """A 0/1 column has no density, so distances along it would mislead the estimator."""
    values = population.columns.values
    flags = population.shared(
        "flags", lambda: ((values == 0) | (values == 1) | np.isnan(values)).all(axis=0)
    )
    return Columns(values[population.rows(label)], population.columns.categorical | flags)
