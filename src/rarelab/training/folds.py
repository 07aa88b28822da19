"""The training rows and their folds: all that a worker needs to score any policy."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

import numpy as np

from rarelab.cache import Cache
from rarelab.classifiers import CLASSIFIERS
from rarelab.classifiers.base import ClassifierKind
from rarelab.columns.encoding import learn_encodings
from rarelab.columns.inclusion import Inclusion
from rarelab.columns.rows import Rows
from rarelab.dimensions import Shape
from rarelab.measures.columns import Columns
from rarelab.plan.dataset import Dataset
from rarelab.plan.splitting.splitter import Split
from rarelab.runtime.columns import Column, sources
from rarelab.runtime.features import with_encodings
from rarelab.runtime.fits import Encodings
from rarelab.samplers.kind import SamplerKind
from rarelab.samplers.population import Population
from rarelab.samplers.table import SAMPLERS
from rarelab.training.ensemble import HeldOut
from rarelab.training.missing import missing_codes

CACHE_BYTES = 768 * 2**20
_CACHED_COPIES = 24
VIEW_WIDTH = 64
_CLUSTER_ROWS = 10_000
_OTHER_SEEDS = 2**31
_REFIT_INDEX = 1_000  # in place of a fold's number, which seeds the draws


@dataclass(frozen=True)
class Kinds:
    """What a policy's names mean. The fields hold only the user's own estimators."""

    own_samplers: dict[str, SamplerKind] = field(default_factory=dict)
    own_classifiers: dict[str, ClassifierKind] = field(default_factory=dict)

    @property
    def samplers(self) -> dict[str, SamplerKind]:
        return SAMPLERS | self.own_samplers

    @property
    def classifiers(self) -> dict[str, ClassifierKind]:
        return CLASSIFIERS | self.own_classifiers


@dataclass(frozen=True)
class Fold:
    """Samplers get `population`, which holds the fold's training rows and nothing else.

    `valid` has had the `encodings` applied, as the population has. `table_rows` counts the
    training rows, and `inclusion` says how they were kept from a long table. `sources` has the
    table's column behind each encoded one.
    """

    index: int
    population: Population
    fit_weights: np.ndarray | None
    class_totals: np.ndarray
    encodings: Encodings
    missing_codes: np.ndarray
    valid: Rows
    kinds: Kinds
    table_rows: int
    inclusion: Inclusion | None
    sources: list[Column]

    @cached_property
    def directions(self) -> np.ndarray:
        """Each encoded column's monotone constraint, or 0."""
        return np.array([column.get("direction", 0) for column in self.sources])


@dataclass(frozen=True)
class FoldSet:
    """`splits` holds the folds that all trials share, and then fresh ones for the finalists.

    A label of several `classes` gives each a binary set of the same folds, with its `code`.
    """

    rows: Rows
    columns: list[Column]
    splits: list[Split]
    n_shared: int
    seed: int
    kinds: Kinds = field(default_factory=Kinds)
    cache: Cache = field(default_factory=lambda: Cache(CACHE_BYTES))
    classes: Sequence[str] = ()
    code: int | None = None

    @classmethod
    def of(cls, data: Dataset, fresh_repeats: int, kinds: Kinds) -> "FoldSet":
        """Take the plan's folds, with at most so many repeats of its fresh ones."""
        folds, seed = data.plan.folds, data.plan.seed
        shared = folds.shared
        fresh = [split for split in folds.fresh if split.repeat < folds.repeats + fresh_repeats]
        room = CACHE_BYTES
        if data.train.inclusion:  # so that a long table's search fits a laptop
            room = min(_CACHED_COPIES * data.train.values.nbytes, room)
        splits = shared + fresh
        return cls(
            rows=data.train,
            columns=data.schema.columns,
            splits=splits,
            n_shared=len(shared),
            seed=seed,
            kinds=kinds,
            cache=Cache(room),
            classes=data.splitter.names,
        )

    def of_class(self, name: str | None) -> "FoldSet":
        """Return the folds of one class against the rest. Any other name gives these themselves."""
        return self._by_class.get(name, self)

    @cached_property
    def _by_class(self) -> dict[str | None, "FoldSet"]:
        return {
            name: replace(self, rows=self.rows.one_vs_rest(code), classes=(), code=code)
            for code, name in enumerate(self.classes)
        }

    @property
    def shared(self) -> range:
        return range(self.n_shared)

    @property
    def fresh_repeats(self) -> list[list[int]]:
        """The numbers of the fresh folds, repeat by repeat."""
        fresh = range(self.n_shared, len(self.splits))
        return [
            list(indices) for _, indices in groupby(fresh, lambda index: self.splits[index].repeat)
        ]

    @cached_property
    def shape(self) -> Shape:
        counts = [np.bincount(self.rows.y[self.splits[i].train] > 0) for i in self.shared]
        minority, majority = sorted(np.mean(counts, axis=0))
        shape = Shape(round(minority), round(majority), self.rows.values.shape[1])
        if not self.rows.inclusion:
            return shape
        label = int(np.bincount(self.rows.y).argmax())
        share = len(self.rows.uniform_places(label)) / np.count_nonzero(self.rows.y == label)
        return replace(shape, uniform_majority=round(share * majority))

    @cached_property
    def held_out(self) -> list[Rows]:
        """Each fold's labels, weights and costs."""
        labels = self.rows.without_values()
        return [labels.take(split.held_out) for split in self.splits]

    @property
    def held_out_ratio(self) -> float:
        shared = self.splits[: self.n_shared]
        return sum(len(split.held_out) for split in shared) / sum(len(s.train) for s in shared)

    def end_to_end(self, count: int) -> HeldOut:
        """Join the held-out rows of the first `count` folds."""
        places = [split.held_out for split in self.splits[:count]]
        return self.cache.get(
            ("end to end", self.code, count), lambda: HeldOut.of(self.rows, places)
        )

    def fold(self, index: int) -> Fold:
        """One of the `splits`. Its rows are copied and encoded once, and not for each trial."""
        split, get, key = self.splits[index], self.cache.get, (self.code, index)
        encoded = get(
            (key, "encoded"),
            lambda: learn_encodings(self.rows.take(split.train), self.columns, self.seed),
        )
        labels = get((key, "train"), lambda: self.rows.without_values().take(split.train))
        valid = get((key, "valid"), lambda: _encoded(self.rows.take(split.held_out), encoded[1]))
        return self._fold(labels, *encoded, valid, index, self.cache, key)

    def fold_of(self, train: Rows, valid: Rows, key: Hashable) -> Fold:
        """A fold of any rows. Fits with the same `key` share their work; None shares nothing."""
        cache, key = Cache() if key is None else self.cache, (self.code, key)
        if self.code is not None:
            train = train.one_vs_rest(self.code)
        # A final fit has a table's rows in their order. If a generated table drew its levels with
        # the search's own seed, that seed would put each level into one part of the cross-fitting.
        seed = self.seed + _OTHER_SEEDS
        encoded = cache.get((key, "encoded"), lambda: learn_encodings(train, self.columns, seed))
        return self._fold(train, *encoded, _encoded(valid, encoded[1]), _REFIT_INDEX, cache, key)

    def _fold(
        self,
        train: Rows,
        columns: Columns,
        encodings: Encodings,
        valid: Rows,
        index: int,
        cache: Cache,
        key: Hashable,
    ) -> Fold:
        sampling_weights = train.inclusion.sampling_weights if train.inclusion else None
        population = Population(
            columns, train.y, self.seed, VIEW_WIDTH, _CLUSTER_ROWS, cache, key, sampling_weights
        )
        return Fold(
            index,
            population,
            train.training_weights(),
            train.class_totals(),
            encodings,
            missing_codes(self.columns, columns),
            valid,
            self.kinds,
            len(train),
            train.inclusion,
            sources(self.columns),
        )


def _encoded(rows: Rows, encodings: Encodings) -> Rows:
    return Rows(with_encodings(rows.values, encodings), rows.y, rows.weights)
