"""How much some rows tell, if they have unequal weights or belong to groups or entities."""

import numpy as np
from scipy import sparse, stats

from rarelab.columns.rows import Rows

_FEW_CLUSTERS = 10
_TAIL = 0.005  # of each side of an alarm
_NORMAL_REACH = stats.norm.isf(_TAIL)


def effective_rows(bins: np.ndarray, rows: Rows) -> float:
    """Return how many independent rows would tell the bins' shares as precisely as these do.

    Unequal weights lower that number, and so do groups or entities whose rows share their bins.
    """
    weights = np.ones(len(bins)) if rows.weights is None else rows.weights
    weights = weights / weights.sum()
    ties = [] if rows.groups is None else [rows.groups]
    ties += [] if rows.entities is None else list(rows.entities.T)
    count = 1 / (weights @ weights)
    if rows.inclusion:  # its weights are unequal by design, and the variance tells their cost
        count, ties = rows.table_rows, ties or [np.arange(len(bins))]
    return float(
        min((_of_clusters(bins.astype(int), weights, t, count) for t in ties), default=count)
    )


def _of_clusters(bins: np.ndarray, weights: np.ndarray, clusters: np.ndarray, most: float) -> float:
    """Divide the `most` rows that these could be worth by the clusters' design effect."""
    table = sparse.csr_array((weights, (clusters - clusters.min(), bins)))
    sizes, shares = table.sum(axis=1), table.sum(axis=0)
    # The sum of squares of each cluster's shares less the whole's, without making a dense table.
    squares = (table**2).sum(axis=1) - 2 * sizes * (table @ shares) + sizes**2 * (shares @ shares)
    count, variance = 1 / (sizes @ sizes), squares.sum()
    if variance <= 1e-12:  # a few clusters may well agree by chance
        return most if count >= _FEW_CLUSTERS else min(count, most)
    design_effect = most * variance / ((1 - 1 / count) * (1 - shares @ shares))
    if design_effect <= 1:
        return most
    # A variance that rests on a few clusters is uncertain itself (Korn and Graubard, 1998).
    widening = (stats.t.isf(_TAIL, variance**2 / (squares @ squares)) / _NORMAL_REACH) ** 2
    return max(most / (1 + (design_effect - 1) * widening), min(count, most))
