"""Telling copies of a row from rows that are merely alike."""

import numpy as np
import pandas as pd

# How many equal rows chance would give, if the columns were independent.
_UNLIKELY, _ALL_BUT_IMPOSSIBLE = 0.05, 1e-6


def find_copies(features: pd.DataFrame, y: np.ndarray) -> np.ndarray | None:
    """A code for each row that only its copies share; None if there are no copies.

    With a few categorical columns, equal rows are different people. So equal rows count as
    copies only where chance explains them badly and, short of certainty, their labels agree.
    """
    rows, pattern = np.arange(len(y)), np.zeros(len(y), dtype=np.int64)
    for _, column in features.items():
        codes, distinct = pd.factorize(column.take(rows), use_na_sentinel=False)
        pattern = pd.factorize(pattern * len(distinct) + codes)[0]
        is_repeated = np.bincount(pattern)[pattern] > 1
        rows, pattern = rows[is_repeated], pattern[is_repeated]
        if len(rows) == 0:
            return None
    sizes, log_expected = np.bincount(pattern)[pattern], np.full(len(rows), np.log(len(y)))
    twins_by_chance = float(len(y) ** 2)
    for _, column in features.items():
        counts = np.bincount(codes := pd.factorize(column, use_na_sentinel=False)[0])
        log_expected += np.log((counts[codes[rows]] - sizes + 0.02) / len(y))
        twins_by_chance *= _chance_of_equal_cells(counts)
    unlikely = log_expected < np.log(_UNLIKELY)
    is_unanimous = pd.Series(y[rows]).groupby(pattern).transform("nunique").to_numpy() == 1
    agreement = is_unanimous[unlikely & (y[rows] > 0)]
    labels_agree = len(agreement) > 0 and agreement.mean() >= 0.5
    are_many = (sizes - 1).sum() > 1.5 * twins_by_chance + 10
    is_copy = unlikely if labels_agree and are_many else log_expected < np.log(_ALL_BUT_IMPOSSIBLE)
    if not is_copy.any():
        return None
    ties = np.arange(len(y))
    ties[rows[is_copy]] = len(y) + pattern[is_copy]
    return pd.factorize(ties)[0]


def chance_of_equal_rows(features: pd.DataFrame) -> float:
    """Return the chance that two rows are equal, if the columns are independent."""
    chance = 1.0
    for _, column in features.items():
        counts = np.bincount(pd.factorize(column, use_na_sentinel=False)[0])
        chance *= _chance_of_equal_cells(counts)
        if not chance:
            break
    return chance


def _chance_of_equal_cells(counts: np.ndarray) -> float:
    return float(counts @ (counts - 1.0)) / int(counts.sum()) ** 2
