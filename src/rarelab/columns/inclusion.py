"""How the kept rows of a long table were drawn, and how many rows each stands for."""

from dataclasses import dataclass

import numpy as np

from rarelab.samplers.allocation import capped_shares

# Chosen by their importance, more rows of the common class than these add next to nothing.
_MAJORITY_PER_MINORITY_ROW, _LEAST_MAJORITY_ROWS = 10, 100_000
_RARE_SHARE = 0.25  # of the kept rows, if the rare classes must be sampled too


@dataclass(frozen=True)
class Inclusion:
    """A row was kept because its uniform number in `draws` lay below its entry in `chances`.

    A chance may exceed 1. It then tells how far the sample can shrink before the row is at risk.
    """

    chances: np.ndarray
    draws: np.ndarray
    sampling_weights: np.ndarray

    @classmethod
    def of(
        cls, chances: np.ndarray, draws: np.ndarray, strata: np.ndarray, totals: np.ndarray
    ) -> "Inclusion":
        """Weigh each row by its inverse chance, scaled so that each stratum has its exact total.

        A row that was certain to be kept stands for itself alone, if any other can take the rest.
        """
        weights, count = 1 / np.minimum(chances, 1), len(totals)
        is_scaled = chances < 1
        is_scaled |= np.bincount(strata, is_scaled, count)[strata] == 0
        rest = totals - np.bincount(strata, ~is_scaled, count)
        scaled_totals = np.bincount(strata, weights * is_scaled, count)
        weights[is_scaled] *= rest[strata[is_scaled]] / scaled_totals[strata[is_scaled]]
        return cls(chances, draws, weights)

    def __getitem__(self, rows: np.ndarray) -> "Inclusion":
        return Inclusion(self.chances[rows], self.draws[rows], self.sampling_weights[rows])

    def is_uniform(self, among: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Mark the rows that even the least chance `among` some rows would have kept.

        Those are a uniform sample of all that these rows stand for.
        """
        return self.draws < self.chances[among].min()

    def thinned(self, y: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, "Inclusion"]:
        """Lower each class's chances alike, until it has its size. Returns the places that stay.

        This is priority sampling (Duffield, Lund and Thorup, 2007), so the weights stay unbiased.
        """
        priorities, factors = self.chances / self.draws, np.ones(len(sizes))
        for label, size in enumerate(sizes):
            if len(of_class := priorities[y == label]) > size:
                factors[label] = np.partition(of_class, -size - 1)[-size - 1]
        places = np.flatnonzero(priorities > factors[y])
        totals = np.bincount(y, self.sampling_weights, len(sizes))
        chances = self.chances[places] / factors[y[places]]
        return places, Inclusion.of(chances, self.draws[places], y[places], totals)


def table_counts(y: np.ndarray, inclusion: Inclusion | None, classes: int = 2) -> np.ndarray:
    """Count each class in the table that rows with these labels were kept from."""
    weights = inclusion.sampling_weights if inclusion else None
    return np.bincount(y, weights, classes).round().astype(int)


def class_sizes(counts: np.ndarray, most: int) -> np.ndarray:
    """Decide how many rows of each class to keep, of at most `most` in all."""
    *rare, common = np.argsort(counts, kind="stable")
    sizes = np.zeros(len(counts), dtype=int)
    sizes[rare] = even_sizes(counts[rare], max(most * _RARE_SHARE, most - counts[common]))
    enough = max(_MAJORITY_PER_MINORITY_ROW * sizes.sum(), _LEAST_MAJORITY_ROWS)
    sizes[common] = min(counts[common], enough, most - sizes.sum())
    return sizes


def even_sizes(counts: np.ndarray, most: float) -> np.ndarray:
    """Share at most so many rows evenly among the classes. A small class is kept whole."""
    return capped_shares(most, np.ones(len(counts)), counts).astype(int)
