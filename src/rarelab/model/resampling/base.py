"""What the search needs to know of a sampler, and what a sampler gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rarelab.model.dimensions import Choice, Interval, Params, Shape, Space
from rarelab.samplers.base import Candidates
from rarelab.samplers.population import Population


@dataclass(frozen=True)
class Resample:
    """One class after resampling: positions within it, and any new rows. The other is whole."""

    label: int
    kept: np.ndarray
    weights: np.ndarray | None = None
    synthetic: np.ndarray | None = None
    candidates: Candidates | None = None
    facts: dict[str, Any] = field(default_factory=dict)

    def rows(self, population: Population) -> np.ndarray:
        return np.concatenate(
            [population.rows(1 - self.label), population.rows(self.label)[self.kept]]
        )

    def training_set(
        self, population: Population
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
        """Values, labels and weights."""
        values, y, weights = population.columns.values, population.y, None
        rows = self.rows(population)
        if self.weights is not None:
            weights = np.concatenate([np.ones(len(rows) - len(self.kept)), self.weights])
        if not np.array_equal(self.kept, np.arange(len(population.rows(self.label)))):
            values, y = values[rows], y[rows]
        elif weights is not None:  # every row once: spare the copy, and reorder the weights
            weights = weights[np.argsort(rows)]
        if self.synthetic is not None:
            values = np.vstack([values, self.synthetic])
            y = np.concatenate([y, np.full(len(self.synthetic), self.label, dtype=y.dtype)])
        return values, y, weights


@dataclass(frozen=True)
class SamplerKind:
    """`distances` counts the pairs of rows that it compares, where that can be too many."""

    resample: Callable[[Population, Params, np.random.Generator], Resample]
    space: Callable[[Shape], Space] = lambda shape: {}
    by_default: bool = False
    distances: Callable[[Shape], float] = lambda shape: 0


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
    high = min(shape.majority, max(30 * shape.minority, min(shape.majority // 8, 50_000)))
    return Interval(shape.minority, high, int(np.clip(default, shape.minority, high)), least=1)


def undersampling_space(shape: Shape, default_size: float, weighted: bool = False) -> Space:
    return {
        "sample_size": sample_size(shape, default_size),
        "weighted": Choice((weighted, not weighted)),
        "draws": Interval(1, 3 if shape.cells < 1e6 else 1, 1, least=1, most=50),
    }


def oversampling_space(shape: Shape) -> Space:
    """`ratio` is minority rows over majority rows, afterwards."""
    return {"ratio": Interval(min(1.5 * shape.minority / shape.majority, 1.0), 1.0, 1.0, most=1)}


def seed_from(rng: np.random.Generator) -> int:
    return int(rng.integers(2**31))
