"""Turning a stored classifier back into a function from a matrix to log-odds.

A classifier of several classes gives each row a logit for each class instead.
"""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from .fits import Classifier, Fit, Forest, Neighbours, Network, ObliviousTrees

Scorer = Callable[[np.ndarray], np.ndarray]
_FOREST_CELLS = 2**17
_CHUNK_CELLS = 2**21
# Below this, waking a pool of threads costs more than it saves, most of all on a busy machine.
_THREADED_ROWS = 2_000


def check_libraries(fits: list[Fit]) -> None:
    """Refuse an XGBoost before 3.1, which silently reads a later version's intercept as 0.5."""
    if any(fit["classifier"]["kind"] == "xgboost" for fit in fits):
        import xgboost

        if tuple(map(int, xgboost.__version__.split(".")[:2])) < (3, 1):
            raise ValueError(
                f"XGBoost {xgboost.__version__} would give it wrong scores. "
                "Upgrade XGBoost to 3.1 or later."
            )


def load_scorer(model: Classifier, threads: int = 0) -> Scorer:
    """With no `threads`, large batches use every core."""

    def threads_for(rows: np.ndarray) -> int:
        """Threads go on spinning after their work, which would double a request's CPU time."""
        return 1 if len(rows) < _THREADED_ROWS else threads

    if model["kind"] == "lightgbm":
        import lightgbm

        trees = lightgbm.Booster(model_str=model["text"])
        return lambda rows: np.asarray(
            trees.predict(rows, raw_score=True, num_threads=threads_for(rows))
        )
    if model["kind"] == "xgboost":
        import xgboost

        @cache  # one for each number of threads, as requests may be scored side by side
        def booster(count: int) -> xgboost.Booster:
            return xgboost.Booster({"nthread": count}, model_file=bytearray(model["bytes"]))

        return lambda rows: booster(threads_for(rows)).inplace_predict(rows, predict_type="margin")
    if model["kind"] == "estimator":
        estimator = model["estimator"]
        return lambda rows: logit(estimator.predict_proba(rows)[:, 1])
    plain: dict[str, Callable[..., np.ndarray]] = {
        "forest": forest_log_odds,
        "neighbours": neighbours_log_odds,
        "network": network_log_odds,
        "oblivious": oblivious_log_odds,
    }
    return partial(plain[model["kind"]], model)


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -np.asarray(log_odds, dtype=float)))


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def as_probability(log_odds: np.ndarray) -> np.ndarray:
    """Turn what a scorer gives into a probability for each row, or for each row and class."""
    return sigmoid(log_odds) if log_odds.ndim == 1 else softmax(log_odds)


def logit(probability: np.ndarray, margin: float = 1e-12) -> np.ndarray:
    """`margin` keeps 0 and 1 finite without changing the order of any scores."""
    return np.log((probability + margin) / (1 - probability + margin))


def network_log_odds(model: Network, rows: np.ndarray) -> np.ndarray:
    if "centres" in model:
        rows = radial(rows, model["centres"], model["gamma"])
    for weights, bias in model["layers"][:-1]:
        rows = np.maximum(rows @ weights + bias, 0)
    weights, bias = model["layers"][-1]
    outputs = rows @ weights.astype(float) + bias
    return outputs.ravel() if len(bias) == 1 else outputs


def radial(rows: np.ndarray, centres: np.ndarray, gamma: float) -> np.ndarray:
    return np.exp(-gamma * _squared_distances(rows, centres))


def _squared_distances(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    return ((rows**2).sum(axis=1)[:, None] - 2 * rows @ others.T + (others**2).sum(axis=1)).clip(0)


def _chunks(rows: np.ndarray, cells_a_row: int) -> list[np.ndarray]:
    return np.array_split(rows, len(rows) * cells_a_row // _CHUNK_CELLS + 1)


def neighbours_log_odds(model: Neighbours, rows: np.ndarray) -> np.ndarray:
    """A vote of the nearest stored rows, which fades to nothing at the k-th so that ties agree."""
    shares, k = [], model["neighbours"]
    for chunk in _chunks(rows * model["relevance"], len(model["points"])):
        squared = _squared_distances(chunk.astype(float), model["points"].astype(float))
        reach = np.partition(squared, k, axis=1)[:, k : k + 1]
        votes = (1 - squared / (reach + 1e-6)).clip(0) @ model["votes"]
        shares.append((votes[:, 1] + model["prior"]) / (votes.sum(axis=1) + 1))
    return logit(np.concatenate(shares))


def oblivious_log_odds(model: ObliviousTrees, rows: np.ndarray) -> np.ndarray:
    leaves, totals = model["leaves"], []
    starts = np.arange(len(leaves), dtype=np.int32)[:, None] * leaves.shape[1]
    for chunk in _chunks(rows, len(leaves)):
        answers = (chunk.T[model["feature"]] > model["border"][:, None]).view(np.uint8)
        leaf = np.zeros((len(leaves), len(chunk)), dtype=np.uint8)
        for questions in model["questions"].T[::-1]:
            leaf += leaf
            leaf += answers[questions]
        totals.append(leaves.take(starts + leaf).sum(axis=0, dtype=float))
    return np.concatenate(totals) + model["bias"]


def forest_log_odds(model: Forest, rows: np.ndarray) -> np.ndarray:
    """Walk all trees at once."""
    roots, feature, children = model["roots"], model["feature"], model["children"].ravel()
    shares = model.get("shares")
    means = np.empty((len(rows), *(() if shares is None else shares.shape[1:])))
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
        leaves = model["value"].take(nodes).reshape(len(chunk), -1)
        leaves = leaves if shares is None else shares.take(leaves.astype(int), axis=0).astype("f4")
        means[start : start + step] = leaves.mean(axis=1)
    return log_odds_of_shares(means, model["margin"])


def log_odds_of_shares(shares: np.ndarray, margin: float) -> np.ndarray:
    return logit(shares, margin) if shares.ndim == 1 else np.log(shares + margin)
