"""Lowering a subset's KL by swapping rows within clusters.

A round models the KL around the current subset to second order, makes the best swaps under
that model, and keeps them only if the true KL fell.
"""

from dataclasses import dataclass

import numpy as np

from rarelab.measures.kl import Gaussian, floored_axes, whitened_kl

_ROUNDS = 100
_PATIENCE = 6
_POOL_ROWS = 1_500
_SHORTLIST_ROWS = 160
_MAX_SWAPS_A_ROUND = 48
_HEAVY_SHARE = 0.25


@dataclass(frozen=True)
class _Subset:
    """Sums over whitened rows, from which a swap's effect follows without the other rows."""

    size: int
    total: np.ndarray
    products: np.ndarray

    def swapped(self, added: np.ndarray, removed: np.ndarray) -> "_Subset":
        return _Subset(
            self.size,
            self.total + added.sum(axis=0) - removed.sum(axis=0),
            self.products + added.T @ added - removed.T @ removed,
        )

    def moments(self) -> tuple[np.ndarray, np.ndarray]:
        mean = self.total / self.size
        return mean, (self.products - np.outer(self.total, mean)) / (self.size - 1)


def lower_kl(
    points: np.ndarray,
    gaussian: Gaussian,
    clusters: np.ndarray,
    rows: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """A subset with as many rows of each cluster as `rows`, and no greater KL."""
    white = (points - gaussian.mean.astype(points.dtype)) @ gaussian.whitener.astype(points.dtype)
    lengths = np.einsum("ij,ij->i", white, white)
    by_length = np.argsort(-lengths)
    kl, rows = _descend(white, clusters, rows, by_length, rng)
    # One row with much of a direction's variance is a trap: only several others can replace it.
    is_heavy = lengths > _HEAVY_SHARE * len(rows)
    if 0 < is_heavy[rows].sum() < len(rows) / 100:
        light = by_length[~is_heavy[by_length]]
        start = _replaced(rows, is_heavy, clusters, light)
        light_kl, light_rows = _descend(white, clusters, start, light, rng)
        return light_rows if light_kl < kl else rows
    return rows


def _replaced(
    rows: np.ndarray, is_unwanted: np.ndarray, clusters: np.ndarray, wanted: np.ndarray
) -> np.ndarray:
    """Each unwanted row gives way to the first wanted one of its cluster, if any is left."""
    rows, spare = rows.copy(), wanted[~np.isin(wanted, rows)]
    for cluster in np.unique(clusters[rows[is_unwanted[rows]]]):
        places = np.flatnonzero(is_unwanted[rows] & (clusters[rows] == cluster))
        substitutes = spare[clusters[spare] == cluster][: len(places)]
        rows[places[: len(substitutes)]] = substitutes
    return rows


def _descend(
    white: np.ndarray,
    clusters: np.ndarray,
    rows: np.ndarray,
    by_length: np.ndarray,
    rng: np.random.Generator,
) -> tuple[float, np.ndarray]:
    """Swap among the rows of `by_length`, longest first, until the KL stops falling."""
    inside = np.zeros(len(white), dtype=bool)
    inside[rows] = True
    start = white[rows].astype(float)
    subset = _Subset(len(rows), start.sum(axis=0), start.T @ start)
    kl = whitened_kl(*subset.moments())
    swaps, failures = _MAX_SWAPS_A_ROUND, 0
    # A small subset is settled by few swaps.
    for _ in range(min(_ROUNDS, 10 + len(rows) // 100)):
        is_in = inside[by_length]
        if is_in.all():
            break
        pools = _pool(by_length[~is_in], rng), _pool(by_length[is_in], rng)
        added, removed = _best_swaps(white, clusters, *pools, subset, swaps)
        trial = subset.swapped(white[added].astype(float), white[removed].astype(float))
        trial_kl = whitened_kl(*trial.moments())
        failures = 0 if trial_kl < 0.999 * kl else failures + 1
        if trial_kl < kl:
            inside[added], inside[removed] = True, False
            subset, kl, swaps = trial, trial_kl, min(2 * swaps, _MAX_SWAPS_A_ROUND)
        else:
            swaps = max(swaps // 4, 1)
        if failures == _PATIENCE:
            break
    return kl, np.flatnonzero(inside)


def _pool(longest_first: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The longest rows, which carry the covariance, and as many others at random."""
    longest, rest = longest_first[:_POOL_ROWS], longest_first[_POOL_ROWS:]
    return np.concatenate([longest, rng.choice(rest, min(_POOL_ROWS, len(rest)), replace=False)])


def _best_swaps(
    white: np.ndarray,
    clusters: np.ndarray,
    outside: np.ndarray,
    inside: np.ndarray,
    subset: _Subset,
    most: int,
) -> tuple[list[int], list[int]]:
    mean, covariance = subset.moments()
    variances, axes = floored_axes(covariance)
    to_local = axes / np.sqrt(variances)  # coordinates in which the subset is standard
    offset = -mean @ to_local
    misfit = np.diag(1 - 1 / variances) - np.outer(offset, offset)

    def shortlist(pool: np.ndarray, sign: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        local = (white[pool] - mean) @ to_local
        slope = sign * (np.einsum("ij,ij->i", local @ misfit, local) / 2 - local @ offset)
        cost = slope + _curvature(np.einsum("ij,ij->i", local, local)) / (2 * subset.size)
        best = _cheapest_of_each_cluster(cost, clusters[pool])
        return pool[best], local[best], cost[best]

    def coupling(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return _curvature(left @ right.T) / subset.size

    entering, new, add_cost = shortlist(outside, +1)
    leaving, old, remove_cost = shortlist(inside, -1)
    among_new, among_old, across = coupling(new, new), coupling(old, old), coupling(new, old)
    pair_cost = np.where(clusters[entering, None] == clusters[leaving], -across, np.inf)
    added, removed = [], []
    for _ in range(most):
        change = pair_cost + add_cost[:, None] + remove_cost
        i, j = divmod(int(change.argmin()), len(leaving))
        if not change[i, j] < 0:
            break
        added.append(entering[i])
        removed.append(leaving[j])
        add_cost += among_new[i] - across[:, j]
        remove_cost += among_old[j] - across[i]
        add_cost[i] = remove_cost[j] = np.inf
    return added, removed


def _curvature(dot: np.ndarray) -> np.ndarray:
    """The KL's second derivative in the weights of two rows, from their dot product."""
    return dot + dot * dot / 2


def _cheapest_of_each_cluster(cost: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    order = np.lexsort((cost, clusters))
    rank = np.arange(len(order)) - np.searchsorted(clusters[order], clusters[order])
    return order[np.argsort(rank, kind="stable")[:_SHORTLIST_ROWS]]
