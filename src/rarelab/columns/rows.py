"""Encoded rows, with all that goes with each of them."""

from dataclasses import dataclass, fields, replace

import numpy as np
import pandas as pd

from rarelab.columns.inclusion import Inclusion, class_sizes, even_sizes, table_counts
from rarelab.dimensions import Shape


@dataclass(frozen=True)
class Rows:
    """`y` has the codes of the classes, which are 0 and 1 wherever a classifier is concerned.

    `weights` is how many real rows each stands for, and counts in every score.
    `fit_weights` is the part of that which training uses too. The rest is one factor a class,
    which the prior correction undoes. `costs` has a row's cost as a false alarm and as a miss.
    Rows with the same code in `groups` are of one group, or copies of each other.
    The kept rows of a long table have an `inclusion`, which is a factor of both kinds of weight.
    `queues` has each row's day and entity, for the precision among a day's highest scores. Kept
    rows have a third column, which says whether that entity had a positive row on that day.
    Rows in time order that have no groups have `times`, and test rows may have `segments`.
    A log's rows have `event_keys`, which are hashes of their time and entities, and a column of
    codes in `entities` for each kind of entity.
    """

    values: np.ndarray
    y: np.ndarray
    weights: np.ndarray | None = None
    fit_weights: np.ndarray | None = None
    costs: np.ndarray | None = None
    groups: np.ndarray | None = None
    inclusion: Inclusion | None = None
    queues: np.ndarray | None = None
    times: np.ndarray | None = None
    segments: pd.Categorical | None = None
    event_keys: np.ndarray | None = None
    entities: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: np.ndarray) -> "Rows":
        parts = (getattr(self, field.name) for field in fields(self))
        return Rows(*(None if part is None else part[rows] for part in parts))  # type: ignore[arg-type]

    def without_values(self) -> "Rows":
        return replace(self, values=self.values[:, :0].copy())

    def with_positives(self, is_positive: np.ndarray) -> "Rows":
        """Make the label binary. A side may now mix classes, so training needs all the weights."""
        return replace(self, y=is_positive.astype(np.int8), fit_weights=self.weights)

    def one_vs_rest(self, code: int) -> "Rows":
        return self.with_positives(self.y == code)

    def shape(self, among: np.ndarray | None = None) -> Shape:
        """Count the classes of all rows, or of those `among` them."""
        y = self.y if among is None else self.y[among]
        positives = int(np.count_nonzero(y))
        minority, majority = sorted([positives, len(y) - positives])
        return Shape(minority, majority, self.values.shape[1])

    def class_totals(self, classes: int = 2) -> np.ndarray:
        return np.bincount(self.y, self.weights, classes)

    def table_counts(self, classes: int = 2) -> np.ndarray:
        """Count each class in the table that these rows were kept from."""
        return table_counts(self.y, self.inclusion, classes)

    @property
    def table_rows(self) -> int:
        return int(self.table_counts().sum()) if self.inclusion else len(self)

    def training_weights(self) -> np.ndarray | None:
        """Scale `fit_weights` so that an average row of the rare class weighs about 1.

        A classifier's penalties are then as strong as they would be on the whole table.
        """
        if self.fit_weights is None:
            return None
        if not self.inclusion:
            return self.fit_weights / self.fit_weights.mean()
        sampling_weights, is_rare = (
            self.inclusion.sampling_weights,
            self.y == self.table_counts().argmin(),
        )
        users_mean = self.fit_weights.sum() / sampling_weights.sum()
        return self.fit_weights / (users_mean * sampling_weights[is_rare].mean())

    def with_inclusion(self, inclusion: Inclusion | None) -> "Rows":
        """Put another inclusion's weights in the place of the present one's."""
        if not (inclusion or self.inclusion):
            return self
        factors = inclusion.sampling_weights if inclusion else np.ones(len(self))
        if self.inclusion:
            factors = factors / self.inclusion.sampling_weights
        weights, fit_weights = (
            factors if before is None else before * factors
            for before in (self.weights, self.fit_weights)
        )
        return replace(self, weights=weights, fit_weights=fit_weights, inclusion=inclusion)

    def uniform(self) -> "Rows":
        """Return those rows that are a uniform sample of the table. Of a short one, that is all."""
        if not self.inclusion:
            return self
        return self.take(np.flatnonzero(self.inclusion.is_uniform())).with_inclusion(None)

    def uniform_places(self, label: int) -> np.ndarray:
        """Find those rows of one class that are a uniform sample of it."""
        is_own = self.y == label
        return np.flatnonzero(
            is_own & self.inclusion.is_uniform(is_own) if self.inclusion else is_own
        )

    def thinned(self, among: np.ndarray, most: int, seed: int) -> tuple["Rows", np.ndarray]:
        """At most `most` of the rows `among`, and their places. Negatives go first."""
        if len(among) <= most:
            return (self if len(among) == len(self) else self.take(among)), among
        if self.inclusion:
            sizes = class_sizes(np.bincount(self.y[among], minlength=2), most)
            places, inclusion = self.inclusion[among].thinned(self.y[among], sizes)
            return self.take(among[places]).with_inclusion(inclusion), among[places]
        rng, y = np.random.default_rng(seed), self.y[among]
        counts = np.bincount(y, minlength=2)
        sizes = even_sizes(counts, most)
        chosen = [rng.choice(among[y == code], n, replace=False) for code, n in enumerate(sizes)]
        kept = self.take(places := np.sort(np.concatenate(chosen)))
        weights = (counts / sizes.clip(1))[kept.y] * (1 if kept.weights is None else kept.weights)
        return replace(kept, weights=weights), places
