"""The rows to be sampled, and the work on them that samplers share."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeVar

import numpy as np

from rarelab.cache import Cache
from rarelab.measures.columns import Columns
from rarelab.measures.histogram import Binning, entropy_of_counts, extremes_of
from rarelab.measures.kl import Gaussian
from rarelab.samplers.view import View

T = TypeVar("T")


@dataclass(frozen=True)
class Population:
    """A search makes one a fold, with a common cache, so that its trials share the results.

    `max_width` and `max_cluster_rows` trade exactness for speed; samplers used alone set neither.
    That of a quick trial `is_quick`: it has rougher clusters, and LightGBM bins its rows only once.
    If the rows were kept from a long table, they have `sampling_weights`, and a class's
    Gaussian and entropy are those of the whole class.
    """

    columns: Columns
    y: np.ndarray
    seed: int = 0
    max_width: int | None = None
    max_cluster_rows: int | None = None
    cache: Cache = field(default_factory=Cache)
    cache_key: Hashable = None
    sampling_weights: np.ndarray | None = None
    is_quick: bool = False
    is_whole: ClassVar[bool] = True  # whether its measures are of its own rows

    def shared(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self.cache.get((self.cache_key, key), compute)

    def rows(self, label: Any) -> np.ndarray:
        return self.shared(("rows", label), lambda: np.flatnonzero(self.y == label))

    def weights(self, label: Any) -> np.ndarray | None:
        return None if self.sampling_weights is None else self.sampling_weights[self.rows(label)]

    def count(self, label: Any) -> float:
        """The size of one class in the whole table."""
        weights = self.weights(label)
        return len(self.rows(label)) if weights is None else float(weights.sum())

    def labels_by_size(self) -> list[Any]:
        labels, counts = self.shared("labels", lambda: np.unique(self.y, return_counts=True))
        return list(labels[np.argsort(counts, kind="stable")])

    def view(self) -> View:
        return self.shared("view", lambda: View.fit(self.columns, self.max_width))

    def unprojected_view(self) -> View:
        """A view whose numbers can be turned back into cells."""
        return self.shared("unprojected view", lambda: View.fit(self.columns))

    def points(self, label: Any) -> np.ndarray:
        """One class's rows in the view."""
        return self.shared(
            ("points", label), lambda: self.view().apply(self.columns.values[self.rows(label)])
        )

    def gaussian(self, label: Any) -> Gaussian:
        return self.shared(
            ("gaussian", label), lambda: Gaussian.fit(self.points(label), self.weights(label))
        )

    def binning(self, bins: int) -> Binning:
        """Edges that all classes share."""
        return Binning.fit(self.shared("extremes", lambda: extremes_of(self.columns)), bins)

    def codes(self, label: Any, bins: int) -> np.ndarray:
        return self.shared(
            ("codes", label, bins),
            lambda: self.binning(bins).codes(self.columns.values.take(self.rows(label), axis=0)),
        )

    def entropy(self, label: Any, bins: int) -> float:
        def compute() -> float:
            counts = self.binning(bins).count(self.codes(label, bins), self.weights(label))
            return entropy_of_counts(counts, self.count(label))

        return self.shared(("entropy", label, bins), compute)


@dataclass(frozen=True, kw_only=True)
class PartOfPopulation(Population):
    """Some rows of a `whole` population, whose subsets are measured against the whole."""

    whole: Population
    is_whole: ClassVar[bool] = False

    def labels_by_size(self) -> list[Any]:
        return self.whole.labels_by_size()

    def view(self) -> View:
        return self.whole.view()

    def gaussian(self, label: Any) -> Gaussian:
        return self.whole.gaussian(label)

    def binning(self, bins: int) -> Binning:
        return self.whole.binning(bins)

    def entropy(self, label: Any, bins: int) -> float:
        return self.whole.entropy(label, bins)


@dataclass(frozen=True, kw_only=True)
class Pool(Population):
    """A long table's minority and some of its majority, with what a pass measured of all rows.

    `strata` has the stratum of each majority row, and `extremes` each column's least and greatest.
    """

    majority: int
    strata: np.ndarray
    table_view: View
    majority_gaussian: Gaussian
    extremes: np.ndarray
    is_whole: ClassVar[bool] = False

    def labels_by_size(self) -> list[Any]:
        return [1 - self.majority, self.majority]

    def view(self) -> View:
        return self.table_view

    def gaussian(self, label: Any) -> Gaussian:
        return self.majority_gaussian if label == self.majority else super().gaussian(label)

    def binning(self, bins: int) -> Binning:
        return Binning.fit(Columns(self.extremes, self.columns.categorical), bins)
