"""Learning, from training rows, the encodings that `runtime.features` applies."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from rarelab.columns.rows import Rows
from rarelab.measures.columns import Columns
from rarelab.runtime.columns import Column, places, sources
from rarelab.runtime.features import text_features
from rarelab.runtime.fits import Encodings, WordWeights
from rarelab.samplers.view import evenly_spaced

# With more levels than this, a category becomes one number: its level's rate of positives.
MAX_ONE_HOT_LEVELS = 16
_PRIOR_POSITIVES = 5
_CROSS_FIT_PARTS = 5
_LEAST_PERIODS = 3
_FIT_ROWS = 20_000


class _Labels(NamedTuple):
    """Each row's label, its weight, and its part in the cross-fitting."""

    y: np.ndarray
    weights: np.ndarray
    parts: np.ndarray


def learn_encodings(rows: Rows, columns: list[Column], seed: int) -> tuple[Columns, Encodings]:
    """Return the encoded rows, and the encodings.

    A row's own value is learnt without the row and its group, or it would give their labels away.
    Of several classes, all rare ones count as positive.
    """
    values, levels = rows.values, np.array([len(c.get("levels", ())) for c in sources(columns)])
    many = np.flatnonzero(levels > MAX_ONE_HOT_LEVELS)
    texts = [(c, place) for c, place in zip(columns, places(columns), strict=True) if "words" in c]
    encodings: Encodings = {"level_rates": [], "word_weights": []}
    if len(many) or texts:
        values = values.copy()
        weights = rows.training_weights()
        labels = _Labels(
            np.sign(rows.y), np.ones(len(rows)) if weights is None else weights, _parts(rows, seed)
        )
    for index in many:
        values[:, index], rates = _level_rates(values[:, index], labels, levels[index] + 2)
        encodings["level_rates"].append({"column": int(index), "rates": rates})
    for column, place in texts:
        values[:, place], words = _word_weights(values, place, labels, len(column["words"]))
        encodings["word_weights"].append(words)
    return Columns(values, (levels > 0) & (levels <= MAX_ONE_HOT_LEVELS)), encodings


def _parts(rows: Rows, seed: int) -> np.ndarray:
    """Deal the rows into the parts of the cross-fitting: by time if they can be, or else at random.

    In a log, positives come in episodes. With random parts, the rest of its episode would give a
    row's label away, as it never can for a future row.
    """
    if rows.times is not None:
        shares = np.linspace(0, 1, _CROSS_FIT_PARTS + 1)[1:-1]
        parts = np.searchsorted(np.quantile(rows.times, shares), rows.times)
        if np.count_nonzero(np.bincount(parts)) >= _LEAST_PERIODS:
            return parts
    groups = np.arange(len(rows)) if rows.groups is None else rows.groups
    return np.random.default_rng(seed).integers(_CROSS_FIT_PARTS, size=groups.max() + 1)[groups]


def _level_rates(codes: np.ndarray, labels: _Labels, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's cross-fitted rate of positives, and each level's rate in all rows.

    scikit-learn's `TargetEncoder` does this too, but takes 18 times as long.
    """
    y, weights, parts = labels
    levels, prior = codes.astype(int), np.average(y, weights=weights)
    hits, rows = (
        np.bincount(parts * count + levels, amounts, _CROSS_FIT_PARTS * count).reshape(-1, count)
        for amounts in (y * weights, weights)
    )
    # The prior weighs as much as a few positives do, however heavy those are.
    strength = _PRIOR_POSITIVES * weights[y == 1].mean()

    def rates(hits: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return ((hits + strength) / (rows + strength / prior)).astype(np.float32)

    crossed = rates(hits.sum(0) - hits, rows.sum(0) - rows)[parts, levels]
    return crossed, rates(hits.sum(0), rows.sum(0))


def _word_weights(
    values: np.ndarray, place: slice, labels: _Labels, words: int
) -> tuple[np.ndarray, WordWeights]:
    y, parts = labels.y, labels.parts
    ids = values[:, place].astype(np.int32)
    rows, slots = np.nonzero(ids)
    length = np.sqrt(np.bincount(rows, minlength=len(y)).clip(1))
    bags = sparse.csr_array((1 / length[rows], (rows, ids[rows, slots])), (len(y), words + 1))

    def weights(among: np.ndarray) -> np.ndarray:
        among = evenly_spaced(among, 2 * _FIT_ROWS)
        if len(np.unique(y[among])) < 2:
            return np.zeros(words + 1, dtype=np.float32)
        model = LogisticRegression(C=3, tol=1e-3, max_iter=60)
        model.fit(bags[among], y[among], labels.weights[among])
        return model.coef_[0].astype(np.float32)

    whole = weights(np.arange(len(y)))
    worth = np.abs(whole) * np.sqrt(np.bincount(ids[rows, slots], minlength=words + 1))
    flagged = 1 + np.argsort(-worth[1:], kind="stable")[: ids.shape[1] - 2]
    encoding = WordWeights(columns=[place.start, place.stop], weights=whole, flagged=flagged)
    features = text_features(ids, encoding)
    for part in range(_CROSS_FIT_PARTS):
        in_part = np.flatnonzero(parts == part)
        features[in_part, 0] = bags[in_part] @ weights(np.flatnonzero(parts != part))
    return features, encoding
