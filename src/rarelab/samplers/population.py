"""The rows to be sampled, and the work on them that samplers share."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from rarelab.cache import Cache
from rarelab.measures.columns import Columns
from rarelab.measures.histogram import Binning, entropy_of_counts
from rarelab.measures.kl import Gaussian
from rarelab.samplers.view import View

T = TypeVar("T")


@dataclass(frozen=True)
class Population:
    """A search makes one a fold, with a common cache, so that its trials share the results.

    `max_width` and `max_cluster_rows` trade exactness for speed; samplers used alone set neither.
    """

    columns: Columns
    y: np.ndarray
    seed: int = 0
    max_width: int | None = None
    max_cluster_rows: int | None = None
    cache: Cache = field(default_factory=Cache)
    cache_key: Hashable = None

    def shared(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self.cache.get((self.cache_key, key), compute)

    def rows(self, label: Any) -> np.ndarray:
        return self.shared(("rows", label), lambda: np.flatnonzero(self.y == label))

    def labels_by_size(self) -> list[Any]:
        labels, counts = self.shared("labels", lambda: np.unique(self.y, return_counts=True))
        return list(labels[np.argsort(counts, kind="stable")])

    def view(self) -> View:
        return self.shared("view", lambda: View.fit(self.columns, self.max_width))

    def points(self, label: Any) -> np.ndarray:
        """One class's rows in the view."""
        return self.shared(
            ("points", label), lambda: self.view().apply(self.columns.values[self.rows(label)])
        )

    def gaussian(self, label: Any) -> Gaussian:
        return self.shared(("gaussian", label), lambda: Gaussian.fit(self.points(label)))

    def binning(self, bins: int) -> Binning:
        """Edges that all classes share."""
        return self.shared(("binning", bins), lambda: Binning.fit(self.columns, bins))

    def codes(self, label: Any, bins: int) -> np.ndarray:
        return self.shared(
            ("codes", label, bins),
            lambda: self.binning(bins).codes(self.columns.values[self.rows(label)]),
        )

    def entropy(self, label: Any, bins: int) -> float:
        def compute() -> float:
            codes = self.codes(label, bins)
            return entropy_of_counts(self.binning(bins).count(codes), len(codes))

        return self.shared(("entropy", label, bins), compute)
