"""Sample weights for classifiers that cannot take an undersampler's as they are."""

from typing import Any

import numpy as np
from sklearn.utils.validation import _check_sample_weight


def draws_bootstraps(classifier: Any) -> bool:
    """Tell whether a scikit-learn classifier, or any part of it, is a forest or a bagging."""
    params = classifier.get_params() if hasattr(classifier, "get_params") else {}
    return any(name.rpartition("__")[2] == "bootstrap" and on for name, on in params.items())


def weights_for_bootstrap(codes: np.ndarray, weights: np.ndarray | None) -> np.ndarray | None:
    """Scale each class's weights down until its rows weigh no more than the rarest class's.

    scikit-learn's forests draw their bootstrap in proportion to the weights. After undersampling,
    a tree would then see hardly any positives. The ratios within a class stay, and the caller's
    prior correction undoes the rest.
    """
    if weights is None:
        return None
    totals = np.bincount(codes, weights)
    means = totals / np.bincount(codes)
    return weights * np.minimum(means[totals.argmin()] / means, 1)[codes]


def with_milder_imbalance(y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Scale each class's weights down to the square root of their mean, if that is above 1."""
    means = np.bincount(y, weights) / np.bincount(y)
    return weights / np.sqrt(means.clip(1))[y]


def checked_weights(sample_weight: Any, codes: np.ndarray) -> np.ndarray | None:
    """Read the `sample_weight` of a call to `fit`. `codes` numbers each row's class."""
    if sample_weight is None:
        return None
    weights = _check_sample_weight(sample_weight, codes, dtype=np.float64, ensure_non_negative=True)
    if not np.bincount(codes, weights).all():
        raise ValueError(
            "sample_weight is zero for all rows of one class. Give each class a weight."
        )
    return weights
