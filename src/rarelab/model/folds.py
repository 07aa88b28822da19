"""The training rows and their folds: all that a worker needs to score any policy."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from rarelab.cache import Cache
from rarelab.data.dataset import Dataset
from rarelab.data.splits import Split
from rarelab.measures.columns import Columns
from rarelab.model.dimensions import Shape
from rarelab.model.encoding import code_counts, fit_scaling, rate_many_levels
from rarelab.runtime.features import State, with_level_rates
from rarelab.samplers.population import Population

CACHE_BYTES = 768 * 2**20
VIEW_WIDTH = 64
_CLUSTER_ROWS = 10_000


@dataclass(frozen=True)
class FoldSet:
    """`splits` holds the shared folds, then fresh ones for finalists, then one of all rows."""

    values: np.ndarray
    y: np.ndarray
    codes: np.ndarray
    splits: list[Split]
    n_shared: int
    seed: int
    in_time_order: bool = False
    cache: Cache = field(default_factory=lambda: Cache(CACHE_BYTES))

    @classmethod
    def of(
        cls, data: Dataset, count: int | None, repeats: int, fresh_repeats: int, seed: int
    ) -> "FoldSet":
        shared = data.splitter.folds(count, range(repeats), seed)
        fresh = data.splitter.folds(count, range(repeats, repeats + fresh_repeats), seed)
        everything = Split(np.arange(len(data.train.y), dtype="i4"), np.arange(0))
        return cls(
            data.train.values,
            data.train.y,
            code_counts(data.schema.columns),
            [*shared, *fresh, everything],
            len(shared),
            seed,
            in_time_order=data.splitter.times is not None,
        )

    @property
    def shared(self) -> range:
        return range(self.n_shared)

    @property
    def fresh(self) -> range:
        return range(self.n_shared, len(self.splits) - 1)

    @property
    def whole(self) -> range:
        return range(len(self.splits) - 1, len(self.splits))

    @cached_property
    def shape(self) -> Shape:
        counts = np.mean([np.bincount(self.y[self.splits[i].train]) for i in self.shared], axis=0)
        return Shape(round(counts.min()), round(counts.max()), self.values.shape[1])

    @property
    def held_out_ratio(self) -> float:
        shared = self.splits[: self.n_shared]
        return sum(len(split.held_out) for split in shared) / sum(len(s.train) for s in shared)

    def digest(self) -> str:
        digest = hashlib.sha256()
        for split in self.splits[: self.n_shared]:
            digest.update(split.train.tobytes() + b"|" + split.held_out.tobytes())
        return digest.hexdigest()[:16]

    def held_out_labels(self, index: int) -> np.ndarray:
        return self.y[self.splits[index].held_out]

    @property
    def shared_labels(self) -> list[np.ndarray]:
        return [self.held_out_labels(index) for index in self.shared]

    def fold(self, index: int) -> "Fold":
        split = self.splits[index]
        y = self.y[split.train]
        columns, level_rates = self.cache.get(
            (index, "train"),
            lambda: rate_many_levels(self.values[split.train], y, self.codes, self.seed),
        )
        population = Population(columns, y, self.seed, VIEW_WIDTH, _CLUSTER_ROWS, self.cache, index)
        valid = with_level_rates(self.values[split.held_out], level_rates)
        return Fold(index, population, level_rates, valid, self.held_out_labels(index))


@dataclass(frozen=True)
class Fold:
    """Samplers get `population`, which holds the fold's training rows and nothing else."""

    index: int
    population: Population
    level_rates: list[State]
    valid: np.ndarray
    valid_y: np.ndarray

    @property
    def train(self) -> Columns:
        return self.population.columns

    def scaling(self) -> State:
        return self.population.shared("scaling", lambda: fit_scaling(self.train))
