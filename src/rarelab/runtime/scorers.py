"""Turning a stored classifier back into a function from a matrix to log-odds."""

from collections.abc import Callable
from functools import partial

import numpy as np

from .features import State, with_pairs

Scorer = Callable[[np.ndarray], np.ndarray]
_FOREST_CELLS = 2**17
_PAIRED_ROWS = 20_000


def load_scorer(model: State) -> Scorer:
    scorer = _load_classifier(model)
    return partial(paired_log_odds, scorer, model["pairs"]) if "pairs" in model else scorer


def paired_log_odds(scorer: Scorer, pairs: np.ndarray, rows: np.ndarray) -> np.ndarray:
    chunks = np.array_split(rows, len(rows) // _PAIRED_ROWS + 1)
    return np.concatenate([scorer(with_pairs(chunk, pairs)) for chunk in chunks])


def _load_classifier(model: State) -> Scorer:
    if model["kind"] == "lightgbm":
        import lightgbm

        trees = lightgbm.Booster(model_str=model["text"])
        return lambda rows: np.asarray(trees.predict(rows, raw_score=True))
    if model["kind"] == "xgboost":
        import xgboost

        booster = xgboost.Booster(model_file=bytearray(model["bytes"]))
        return partial(booster.inplace_predict, predict_type="margin")
    return partial({"forest": forest_log_odds, "network": network_log_odds}[model["kind"]], model)


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -np.asarray(log_odds, dtype=float)))


def logit(probability: np.ndarray, margin: float = 1e-12) -> np.ndarray:
    """`margin` keeps 0 and 1 finite without changing the order of any scores."""
    return np.log((probability + margin) / (1 - probability + margin))


def network_log_odds(model: State, rows: np.ndarray) -> np.ndarray:
    """A linear model, after an optional radial layer and any number of ReLU layers."""
    if "centres" in model:
        rows = radial(rows, model["centres"], model["gamma"])
    for weights, bias in model["layers"][:-1]:
        rows = np.maximum(rows @ weights + bias, 0)
    weights, bias = model["layers"][-1]
    return (rows @ weights.astype(float) + bias).ravel()


def radial(rows: np.ndarray, centres: np.ndarray, gamma: float) -> np.ndarray:
    squared = (rows**2).sum(axis=1)[:, None] - 2 * rows @ centres.T + (centres**2).sum(axis=1)
    return np.exp(-gamma * squared.clip(0))


def forest_log_odds(model: State, rows: np.ndarray) -> np.ndarray:
    """Walk all trees at once. Plain arrays, unlike scikit-learn's trees, outlive its versions."""
    roots, feature, children = model["roots"], model["feature"], model["children"].ravel()
    means = np.empty(len(rows))
    step = max(_FOREST_CELLS // len(roots), 1)
    for start in range(0, len(rows), step):
        chunk = rows[start : start + step]
        cells, nodes = chunk.ravel(), np.tile(roots, len(chunk))
        offsets = np.repeat(np.arange(len(chunk)) * chunk.shape[1], len(roots))
        walking = np.flatnonzero(feature.take(nodes) >= 0)
        while len(walking):
            at = nodes.take(walking)
            right = cells.take(offsets.take(walking) + feature.take(at)) > model["value"].take(at)
            nodes[walking] = at = children.take(2 * at + right)
            walking = walking[feature.take(at) >= 0]
        means[start : start + step] = model["value"].take(nodes).reshape(len(chunk), -1).mean(1)
    return logit(means, model["margin"])
