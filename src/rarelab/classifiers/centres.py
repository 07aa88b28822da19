"""Standing in for training rows with the means of a few, so that a stored model holds no row."""

import numpy as np
import pandas as pd

ROWS_A_CENTRE = 5


def microaggregated(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the centres of groups of near rows, and each row's group.

    The rows are halved along their widest spread, until a group has five to nine distinct ones.
    An oversampler's copies count once, or a centre could be a single row.
    """
    copy_of = pd.factorize(pd.Series([row.tobytes() for row in X]))[0]
    distinct = X[np.unique(copy_of, return_index=True)[1]]
    waiting, group_of = [np.arange(len(distinct))], np.zeros(len(distinct), dtype=int)
    centres: list[np.ndarray] = []
    while waiting:
        rows = distinct[group := waiting.pop()]
        centre = rows.mean(axis=0)
        if len(group) < 2 * ROWS_A_CENTRE:
            group_of[group] = len(centres)
            centres.append(centre)
            continue
        rows -= centre
        farthest = rows[(rows**2).sum(axis=1).argmax()]
        axis = (rows @ farthest) @ rows  # one step towards the first principal axis
        ordered = group[np.argsort(rows @ axis, kind="stable")]
        half = len(group) // (2 * ROWS_A_CENTRE) * ROWS_A_CENTRE
        waiting += [ordered[:half], ordered[half:]]
    return np.array(centres), group_of[copy_of]
