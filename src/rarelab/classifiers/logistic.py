"""Logistic regression, on the columns themselves or on a radial kernel of them."""

from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression

from rarelab.classifiers.base import (
    ClassifierKind,
    FitInput,
    FittedModel,
    pairs_choice,
    splines_choice,
)
from rarelab.classifiers.centres import ROWS_A_CENTRE, microaggregated
from rarelab.dimensions import Choice, Interval, Params, Shape, Space
from rarelab.runtime.fits import Network
from rarelab.runtime.scorers import network_log_odds, radial

_CENTRES = 300
# Kernel features have length 1, so the same C would penalise them far more.
_KERNEL_C_FACTOR = 100


def _fit(given: FitInput, params: Params) -> FittedModel:
    X, y, strength = given.train.X, given.train.y, params["C"]
    stored: Network = {"kind": "network", "layers": []}
    basis = None
    if params["kernel"] == "rbf":
        stored["centres"] = _centres(X, y, given.seed)
        stored["gamma"] = 0.5 / max(float(X.var(axis=0).sum()), 1e-6)
        # Nyström's map, which the final weights absorb, so that serving needs only the centres.
        # scikit-learn's floors the variances at 1e-12: served in float32, log-odds were 0.09 off.
        gram = radial(stored["centres"].astype(float), stored["centres"], stored["gamma"])
        variances, axes = np.linalg.eigh(gram)
        basis = (axes / np.sqrt(variances.clip(1e-4))).astype(np.float32)
        X = radial(X, stored["centres"], stored["gamma"]) @ basis
        strength *= _KERNEL_C_FACTOR
    # The loss is a mean over the weights, and so as small as the rate of positives among them.
    model = LogisticRegression(C=strength, max_iter=150, tol=1e-4 / given.mean_sampling_weight).fit(
        X, y, given.train.weights
    )
    weights = model.coef_.T if basis is None else basis.astype(float) @ model.coef_.T
    stored["layers"] = [(weights, model.intercept_)]
    return FittedModel(stored, partial(network_log_odds, stored))


def _centres(X: np.ndarray, y: np.ndarray, seed: int) -> np.ndarray:
    """As many from each class where it can: the boundary runs among the positives."""
    rng, chosen = np.random.default_rng(seed), list[np.ndarray]()
    for label in range(int(y.max()), -1, -1):
        count = (_CENTRES - sum(map(len, chosen))) // (label + 1)
        rows = rng.permutation(np.flatnonzero(y == label))[: 2 * ROWS_A_CENTRE * count]
        chosen.append(rng.permutation(microaggregated(X[rows])[0])[:count])
    return np.vstack(chosen)


def _space(shape: Shape) -> Space:
    return {
        "C": Interval(0.002, 30.0, 0.1),
        "kernel": Choice(("linear", "rbf")),
        "splines": splines_choice(shape),
        "pairs": pairs_choice(shape),
    }


def _seconds(shape: Shape, params: Params) -> float:
    width = shape.width * (5 if params.get("splines") else 1.5)
    return 0.02 + shape.rows * (width + (2 * _CENTRES if params["kernel"] == "rbf" else 20)) * 3e-8


LOGISTIC = ClassifierKind(_fit, _space, _seconds, cost_a_class=0.25)
