"""What the search needs to know of a sampler, and what a sampler gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from rarelab.dimensions import Choice, Interval, Params, Shape, Space
from rarelab.samplers.base import Candidates, RowSampler
from rarelab.samplers.population import Population

# One core compares about this many columns a second, plus a fixed cost for each pair of rows.
_COLUMNS_A_SECOND = 1.5e10
_PAIR_COST = 30


@dataclass(frozen=True)
class Resample:
    """One class after resampling: positions within it, and any new rows.

    The other class is whole, unless a sampler of the user's has changed it into `other`.
    """

    label: int
    kept: np.ndarray
    weights: np.ndarray | None = None
    synthetic: np.ndarray | None = None
    candidates: Candidates | None = None
    facts: dict[str, Any] = field(default_factory=dict)
    other: "Resample | None" = None

    def rows(self, population: Population) -> np.ndarray:
        return np.concatenate(
            [population.rows(1 - self.label), population.rows(self.label)[self.kept]]
        )

    def size(self, population: Population) -> int:
        """Count the rows of both classes, with their copies and the new ones."""
        other = self.other._count if self.other else len(population.rows(1 - self.label))
        return self._count + other

    @property
    def _count(self) -> int:
        return len(self.kept) + (0 if self.synthetic is None else len(self.synthetic))

    def training_set(
        self, population: Population, row_weights: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
        """Values, labels and weights: the sampler's, times the rows' own."""
        if self.other:
            return self._with_other(self.other, population, row_weights)
        values, y, weights = population.columns.values, population.y, None
        rows, class_rows = self.rows(population), population.rows(self.label)
        if self.weights is not None or row_weights is not None:
            weights = np.ones(len(rows)) if row_weights is None else row_weights[rows]
            weights[len(rows) - len(self.kept) :] *= 1 if self.weights is None else self.weights
        if not np.array_equal(self.kept, np.arange(len(class_rows))):
            values, y = values[rows], y[rows]
        elif weights is not None:  # every row once: spare the copy, and reorder the weights
            weights = weights[np.argsort(rows)]
        if self.synthetic is not None:
            values = np.vstack([values, self.synthetic])
            y = np.concatenate([y, np.full(len(self.synthetic), self.label, dtype=y.dtype)])
            if weights is not None and row_weights is not None:
                weights = np.concatenate([weights, row_weights[class_rows[self.facts["nearest"]]]])
        return values, y, weights

    def weighted_rows(
        self, population: Population, row_weights: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray] | None:
        """The training set as distinct rows in order, with their weights. None if any is new."""
        everyone = np.arange(len(population.rows(1 - self.label)))
        sides = (self, self.other or Resample(1 - self.label, everyone))
        if any(side.synthetic is not None for side in sides):
            return None
        drawn = np.hstack([population.rows(side.label)[side.kept] for side in sides])
        own = [np.ones(len(side.kept)) if side.weights is None else side.weights for side in sides]
        totals = np.bincount(drawn, np.hstack(own))
        rows = np.flatnonzero(totals > 0)
        return rows, totals[rows] * (1 if row_weights is None else row_weights[rows])

    def _with_other(
        self, other: "Resample", population: Population, row_weights: np.ndarray | None
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
        parts = []
        for side in (replace(self, other=None), other):
            values, y, weights = side.training_set(population, row_weights)
            weights = np.ones(len(y)) if weights is None else weights
            parts.append([part[y == side.label] for part in (values, y, weights)])
        values, y, weights = map(np.concatenate, zip(*parts, strict=True))
        return values, y, weights if (weights != 1).any() else None


Rng = np.random.Generator


# Not lambdas, because the kind of a user's class is sent to the workers.
def _no_settings(shape: Shape) -> Space:
    return {}


def _no_distances(shape: Shape) -> float:
    return 0


@dataclass(frozen=True)
class SamplerKind:
    """`distances` counts the pairs of rows that it compares, where that can be too many.

    With `follow_up`, each draw after the first sees the majority's scores under the models so
    far, and the share of the draws that is done. `candidates` names the measure that it goes by.
    One that `takes_weighted_rows` gets all of a reduced table, and any other its uniform sample.
    A user's class has `parameters`, which join its space only where the user gives them values.
    """

    resample: Callable[[Population, Params, Rng], Resample]
    space: Callable[[Shape], Space] = _no_settings
    by_default: bool = False
    distances: Callable[[Shape], float] = _no_distances
    follow_up: Callable[[Population, Params, Rng, np.ndarray, float], Resample] | None = None
    candidates: str | None = None
    takes_weighted_rows: bool = False
    parameters: tuple[str, ...] = ()

    def shape_seen(self, shape: Shape) -> Shape:
        """Return the shape of the rows that it draws from."""
        if self.takes_weighted_rows or not shape.uniform_majority or "ratio" in self.space(shape):
            return shape
        return Shape(shape.minority, max(shape.uniform_majority, shape.minority), shape.width)

    def seconds(self, shape: Shape) -> float:
        """A rough cost of its neighbour search on one fold and one core."""
        return self.distances(shape) * (shape.width + _PAIR_COST) / _COLUMNS_A_SECOND


def selected(sampler: RowSampler, population: Population, params: Params, rng: Rng) -> Resample:
    """One of the public samplers, as a search uses it."""
    minority, majority = classes(population)
    if "ratio" in params:
        label, size = minority, oversampled_size(population, params)
    else:
        label, size = majority, undersampled_size(population, params)
    chosen = sampler.select(population, label, size, rng)
    weights = chosen.weights if params.get("weighted") else None
    return Resample(label, chosen.rows, weights, candidates=chosen.candidates, facts=chosen.facts)


def classes(population: Population) -> tuple[int, int]:
    """The minority's label and the majority's."""
    minority, majority = population.labels_by_size()
    return int(minority), int(majority)


def untouched(population: Population) -> Resample:
    majority = classes(population)[1]
    return Resample(majority, np.arange(len(population.rows(majority))))


def undersampled_size(population: Population, params: Params) -> int:
    return int(min(params["sample_size"], len(population.rows(classes(population)[1]))))


def oversampled_size(population: Population, params: Params) -> int:
    minority, majority = (len(population.rows(label)) for label in classes(population))
    return max(round(params["ratio"] * majority), minority)


def sample_size(shape: Shape, default: float) -> Interval:
    # A subset of nearly all rows would be "no resampling" under another name.
    high = min(shape.rows // 2, max(30 * shape.minority, min(shape.majority // 8, 50_000)))
    return Interval(shape.minority, high, int(np.clip(default, shape.minority, high)), least=1)


def undersampling_space(shape: Shape, default_size: float, weighted: bool = False) -> Space:
    return {
        "sample_size": sample_size(shape, default_size),
        "weighted": Choice((weighted, not weighted)),
        "draws": Interval(1, 1, 1, least=1, most=50),
    }


def oversampling_space(shape: Shape) -> Space:
    """`ratio` is minority rows over majority rows, afterwards."""
    return {"ratio": Interval(min(1.5 * shape.minority / shape.majority, 1.0), 1.0, 1.0, most=1)}


def seed_from(rng: np.random.Generator) -> int:
    return int(rng.integers(2**31))
