"""The user's own classifier. It has no stored form, and so cannot be registered."""

from inspect import signature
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
    """Tell whether `fit` takes weights, itself or for the classifiers that it passes them on to."""
    if hasattr(classifier, "steps"):
        return takes_weights(classifier.steps[-1][1])
    if has_fit_parameter(classifier, "sample_weight"):
        return True
    parameters = signature(classifier.fit).parameters.values()
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        return False
    inner = [member[1] for member in getattr(classifier, "estimators", [])]
    inner += [getattr(classifier, name, None) for name in ("estimator", "final_estimator")]
    inner = [member for member in inner if hasattr(member, "fit")]
    # A pipeline within another classifier gets no weights under their plain name.
    return bool(inner) and all(not hasattr(m, "steps") and takes_weights(m) for m in inner)


def fit_weighted(
    classifier: Any, X: Any, y: Any, weights: np.ndarray | None, advice: str = ""
) -> Any:
    if weights is None:
        return classifier.fit(X, y)
    last, name = classifier, ""
    while hasattr(last, "steps"):
        step, last = last.steps[-1]
        name += f"{step}__"
    if not takes_weights(last):
        raise ValueError(f"{type(last).__name__} takes no sample weights. {advice}".strip())
    with config_context(enable_metadata_routing=False):  # under which a step takes no such name
        return classifier.fit(X, y, **{f"{name}sample_weight": weights})
