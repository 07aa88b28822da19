"""The sets of a log's columns that a policy may learn from, by its setting `features`.

History features and ids can each mislead a model that has few positives, so the folds choose.
"""

import numpy as np

from rarelab.runtime.columns import Column

ALL_FEATURES = "all"


def hidden_columns(columns: list[Column], feature_set: str) -> np.ndarray:
    """Mark the columns that a set leaves out. "own" is what a search without history would get."""
    flag = {ALL_FEATURES: "", "own": "is_history", "no_ids": "is_id"}[feature_set]
    return np.array([bool(column.get(flag)) for column in columns])


def feature_sets(columns: list[Column]) -> tuple[str, ...]:
    """List the sets that differ for these columns. An ordinary table has only one."""
    masks = {name: hidden_columns(columns, name) for name in ("own", "no_ids")}
    return ALL_FEATURES, *(name for name, mask in masks.items() if mask.any() and not mask.all())
