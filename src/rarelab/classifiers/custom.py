"""The user's own classifier. It has no stored form, and so cannot be registered."""

from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from rarelab.classifiers.base import ClassifierKind, FitInput, FittedModel
from rarelab.classifiers.weights import draws_bootstraps
from rarelab.dimensions import Params
from rarelab.runtime.fits import InMemory
from rarelab.runtime.scorers import load_scorer


def from_classifier(classifier: Any) -> ClassifierKind:
    def fit(given: FitInput, params: Params) -> FittedModel:
        estimator, train = clone(classifier), given.train
        unseeded = [
            k for k, v in estimator.get_params().items() if k.endswith("random_state") and v is None
        ]
        estimator.set_params(**dict.fromkeys(unseeded, given.seed))
        stored: InMemory = {
            "kind": "estimator",
            "estimator": fit_weighted(estimator, train.X, train.y, train.weights),
        }
        return FittedModel(stored, load_scorer(stored))

    return ClassifierKind(
        fit,
        lambda shape: {},
        lambda shape, params: shape.cells * 1e-6,
        bootstraps=draws_bootstraps(classifier),
    )


def takes_weights(classifier: Any) -> bool:
    last = classifier.steps[-1][1] if hasattr(classifier, "steps") else classifier
    return bool(has_fit_parameter(last, "sample_weight"))


def fit_weighted(
    classifier: Any, X: Any, y: Any, weights: np.ndarray | None, advice: str = ""
) -> Any:
    if weights is None:
        return classifier.fit(X, y)
    step, last = classifier.steps[-1] if hasattr(classifier, "steps") else ("", classifier)
    if not takes_weights(last):
        raise ValueError(f"{type(last).__name__} takes no sample weights. {advice}".strip())
    with config_context(enable_metadata_routing=False):  # under which a step takes no such name
        return classifier.fit(X, y, **{f"{step}__sample_weight".lstrip("_"): weights})
