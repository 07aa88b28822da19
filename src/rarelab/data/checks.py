"""Warnings about a table that would make its scores look better than they are."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from rarelab.runtime.features import State, sources
from rarelab.samplers.view import evenly_spaced

_GIVEAWAY_AUC = 0.98
_ROWS_A_CLASS = 2_000


def leak_warnings(values: np.ndarray, y: np.ndarray, columns: list[State]) -> list[str]:
    rows = np.concatenate([evenly_spaced(np.flatnonzero(y == c), _ROWS_A_CLASS) for c in (0, 1)])
    sample, positive = values[rows], y[rows] == 1
    found = {}
    for index, column in enumerate(sources(columns)):
        cells = np.nan_to_num(sample[:, index], nan=-np.inf)
        codes, distinct = pd.factorize(cells)
        if column["kind"] == "category" or len(distinct) <= 10:
            cells = _rates_in_other_half(codes, positive)
            if count := _rows_of_pure_value(values[:, index], y, distinct, codes, positive):
                found[column["name"]] = (
                    f"one of its values marks {count:,} rows, nearly all positive"
                )
        ranks = rankdata(cells)
        auc = (ranks[positive].mean() - (positive.sum() + 1) / 2) / (~positive).sum()
        if max(auc, 1 - auc) >= _GIVEAWAY_AUC and positive.sum() >= 10:
            found[column["name"]] = f"alone it has a ROC AUC of {max(auc, 1 - auc):.3f}"
    return [
        f"Column {name!r} nearly gives the label away: {reason}. "
        "If it is not known at prediction time, give it to --drop."
        for name, reason in found.items()
    ]


def duplicate_warnings(train: np.ndarray, test: np.ndarray) -> list[str]:
    hashes = [
        pd.util.hash_pandas_object(pd.DataFrame(x, copy=False), index=False) for x in (train, test)
    ]
    shared = int(hashes[1].isin(hashes[0]).sum())
    if not shared:
        return []
    return [
        f"{shared:,} of {len(test):,} test rows have a duplicate among the training rows, which "
        "can flatter the scores. If they are the same cases, remove them or set --group-column."
    ]


def _rates_in_other_half(codes: np.ndarray, positive: np.ndarray) -> np.ndarray:
    """Each row's level's rate of positives, learnt without that row."""
    rates, even = np.empty(len(codes)), np.arange(len(codes)) % 2 == 0
    for half in (even, ~even):
        hits = np.bincount(codes[~half], positive[~half], codes.max() + 1)
        seen = np.bincount(codes[~half], minlength=codes.max() + 1)
        rates[half] = ((hits + positive.mean()) / (seen + 1))[codes[half]]
    return rates


def _rows_of_pure_value(
    cells: np.ndarray, y: np.ndarray, distinct: np.ndarray, codes: np.ndarray, positive: np.ndarray
) -> int:
    """How many rows have a value that is nearly always positive, and covers many positives."""
    hits = np.bincount(codes, positive)
    suspects = (hits >= max(10, 0.1 * positive.sum())) & (hits >= 0.98 * np.bincount(codes))
    for value in distinct[suspects]:
        marked = y[np.nan_to_num(cells, nan=-np.inf) == value]
        if marked.mean() >= 0.98:
            return len(marked)
    return 0
