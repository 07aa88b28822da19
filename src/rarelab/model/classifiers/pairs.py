"""Ratios, products and differences of related columns, which trees cannot form themselves."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from rarelab.model.classifiers.base import ClassifierKind, Learnt, Lesson
from rarelab.model.dimensions import Choice, Params, Shape, Space
from rarelab.runtime.features import with_pairs
from rarelab.runtime.scorers import paired_log_odds
from rarelab.samplers.view import evenly_spaced

_PARTNERS = 2
_LEAST_CORRELATION = 0.3
_LEAST_DISTINCT = 11
_SAMPLE_ROWS = 3_000
_MOST_PAIRS = 96
_MOST_PAIR_CELLS = 1_000_000
_WIDEST = 300


def offering_pairs(kind: ClassifierKind) -> ClassifierKind:
    """The same classifier, with the setting `pairs`."""

    def space(shape: Shape) -> Space:
        options = (False, True) if shape.width <= _WIDEST else (False,)
        return kind.space(shape) | {"pairs": Choice(options)}

    def fit(lesson: Lesson, params: Params) -> Learnt:
        own = {name: value for name, value in params.items() if name != "pairs"}
        if not params.get("pairs"):
            return kind.fit(lesson, own)
        pairs = related_pairs(lesson.train.X, lesson.categorical)
        learnt = kind.fit(_widened(lesson, pairs), own)
        log_odds = partial(paired_log_odds, learnt.log_odds, pairs)
        return replace(learnt, state=learnt.state | {"pairs": pairs}, log_odds=log_odds)

    return replace(kind, fit=fit, space=space)


def related_pairs(X: np.ndarray, categorical: np.ndarray) -> np.ndarray:
    """Each number with its closest partners by rank correlation, the closest pairs first."""
    sample = pd.DataFrame(evenly_spaced(X, _SAMPLE_ROWS))
    numbers = np.flatnonzero(~categorical & (sample.nunique() >= _LEAST_DISTINCT))
    if len(numbers) < 2:
        return np.zeros((0, 2), dtype=int)
    ranks = sample[numbers].rank(pct=True).fillna(0.5)
    # Rounded, so that ties fall the same way with any number of threads.
    closeness = np.abs(np.corrcoef(ranks, rowvar=False)).round(6)
    np.fill_diagonal(closeness, 0)
    partners = np.argsort(-closeness, axis=1, kind="stable")[:, :_PARTNERS]
    found = np.unique([sorted((own, p)) for own, row in enumerate(partners) for p in row], axis=0)
    strength = closeness[found[:, 0], found[:, 1]]
    count = min((strength > _LEAST_CORRELATION).sum(), _MOST_PAIRS, _MOST_PAIR_CELLS // len(X))
    return numbers[found[np.argsort(-strength, kind="stable")[:count]]]


def _widened(lesson: Lesson, pairs: np.ndarray) -> Lesson:
    train = replace(lesson.train, X=with_pairs(lesson.train.X, pairs))
    watch = lesson.watch and replace(lesson.watch, X=with_pairs(lesson.watch.X, pairs))
    categorical = np.pad(lesson.categorical, (0, train.X.shape[1] - len(lesson.categorical)))
    return replace(lesson, train=train, watch=watch, categorical=categorical)
