"""Encoded rows, with all that goes with each of them."""

from dataclasses import dataclass, fields, replace

import numpy as np

from rarelab.dimensions import Shape


@dataclass(frozen=True)
class Rows:
    """`weights` is how many real rows each stands for, and counts in every score.

    `fit_weights` is the part of that which training uses too. The rest is one factor a class,
    which the prior correction undoes. `costs` has a row's cost as a false alarm and as a miss.
    Rows with the same code in `groups` are of one group, or copies of each other.
    """

    values: np.ndarray
    y: np.ndarray
    weights: np.ndarray | None = None
    fit_weights: np.ndarray | None = None
    costs: np.ndarray | None = None
    groups: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: np.ndarray) -> "Rows":
        parts = (getattr(self, field.name) for field in fields(self))
        return Rows(*(None if part is None else part[rows] for part in parts))  # type: ignore[arg-type]

    def without_values(self) -> "Rows":
        return replace(self, values=self.values[:, :0].copy())

    def shape(self, among: np.ndarray | None = None) -> Shape:
        """Count the classes of all rows, or of those `among` them."""
        y = self.y if among is None else self.y[among]
        positives = int(np.count_nonzero(y))
        minority, majority = sorted([positives, len(y) - positives])
        return Shape(minority, majority, self.values.shape[1])

    def class_totals(self) -> np.ndarray:
        return np.bincount(self.y, self.weights, 2)

    def thinned(self, among: np.ndarray, most: int, seed: int) -> tuple["Rows", np.ndarray]:
        """At most `most` of the rows `among`, and their places. Negatives go first."""
        if len(among) <= most:
            return (self if len(among) == len(self) else self.take(among)), among
        rng, y = np.random.default_rng(seed), self.y[among]
        counts = np.bincount(y, minlength=2)
        sizes = np.minimum(counts, np.maximum(most - counts[::-1], most // 2))
        chosen = [rng.choice(among[y == label], sizes[label], replace=False) for label in (0, 1)]
        kept = self.take(places := np.sort(np.concatenate(chosen)))
        weights = (counts / sizes)[kept.y] * (1 if kept.weights is None else kept.weights)
        return replace(kept, weights=weights), places
