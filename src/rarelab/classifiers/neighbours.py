"""Nearest neighbours. Small groups of rows vote from their centres, so that no row is stored."""

from functools import partial

import numpy as np

from rarelab.classifiers.base import ClassifierKind, FitInput, FittedModel
from rarelab.classifiers.centres import ROWS_A_CENTRE, microaggregated
from rarelab.dimensions import Interval, Params
from rarelab.runtime.fits import Neighbours
from rarelab.runtime.scorers import neighbours_log_odds

_ROWS_A_CLASS = 4_000


def _fit(given: FitInput, params: Params) -> FittedModel:
    X, y, rng = given.train.X, given.train.y, np.random.default_rng(given.seed)
    weights = np.ones(len(y)) if given.train.weights is None else given.train.weights
    kept = [rng.permutation(np.flatnonzero(y == label))[:_ROWS_A_CLASS] for label in (0, 1)]
    totals = np.bincount(y, weights)
    # Columns count by how far they set the classes apart, or the idle ones would drown them.
    apart = np.abs(X[kept[1]].mean(axis=0) - X[kept[0]].mean(axis=0))
    relevance = np.sqrt(apart / (apart.mean() + 1e-9) + 0.1).astype(np.float32)
    points, votes = [], []
    for label, rows in enumerate(kept):
        centres, group = microaggregated(X[rows] * relevance)
        shares = np.bincount(group, weights[rows]) / weights[rows].sum()
        points.append(centres)
        votes.append(np.outer(shares * totals[label] / weights.mean(), np.eye(2)[label]))
    neighbours = max(round(params["k"] / ROWS_A_CENTRE), 2)
    stored: Neighbours = {
        "kind": "neighbours",
        "points": np.vstack(points),
        "votes": np.vstack(votes),
        "relevance": relevance,
        "neighbours": min(neighbours, sum(map(len, points)) - 1),
        "prior": float(totals[1] / totals.sum()),
    }
    return FittedModel(stored, partial(neighbours_log_odds, stored))


KNN = ClassifierKind(
    _fit,
    lambda shape: {"k": Interval(5, 200, 40, least=1)},
    lambda shape, params: shape.rows * min(shape.rows, _ROWS_A_CLASS) * (shape.width + 300) * 3e-11,
    by_default=False,
)
