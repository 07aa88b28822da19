"""Small neural networks, whose weights are averaged over their last rounds."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.linalg import block_diag
from scipy.special import log_softmax
from sklearn.neural_network import MLPClassifier

from rarelab.classifiers.base import (
    ClassifierKind,
    EarlyStopping,
    FitInput,
    FittedModel,
    Matrix,
    pairs_choice,
    splines_choice,
)
from rarelab.dimensions import Interval, Params, Shape, Space
from rarelab.runtime.fits import Network
from rarelab.runtime.scorers import network_log_odds

_MAX_ROUNDS = 200
_PATIENCE = 5
# A round is this many rows, whatever the table's size, so that rounds carry over to a refit.
_ROUND_ROWS = 4_096
_NEWEST_SHARE = 0.3

Layers = list[tuple[np.ndarray, np.ndarray]]


def _fit(given: FitInput, params: Params) -> FittedModel:
    seeds = range(params.get("networks", 1))
    networks = [_training(given.train, params, (given.seed + 7919 * n) % 2**31) for n in seeds]
    stopping = EarlyStopping(
        given, _MAX_ROUNDS, _PATIENCE + len(given.train.y) // (4 * _ROUND_ROWS)
    )
    for _ in range(stopping.limit):
        current = [next(network) for network in networks]
        done = stopping.stop(_loss(current, given.eval_set, given) if given.eval_set else None)
        if stopping.improved:
            best = current
        if done:
            break
    state = _joined(best)
    return FittedModel(
        state, partial(network_log_odds, state), stopping.best_round, cut_short=stopping.cut_short
    )


def _training(train: Matrix, params: Params, seed: int) -> Iterator[Layers]:
    """One network's averaged weights, after each round."""
    rng, count, classes = np.random.default_rng(seed), len(train.y), np.unique(train.y)
    network = MLPClassifier(
        [max(params["width"] >> layer, 1) for layer in range(params["layers"])],
        alpha=params["alpha"],
        learning_rate_init=params["learning_rate"],
        batch_size=256,
        shuffle=False,
        random_state=seed,
    )
    size = min(_ROUND_ROWS, 256 * (count // 128 + 1))
    waiting, average = np.arange(0), list[np.ndarray]()
    for step in range(2**31):
        while len(waiting) < size:
            waiting = np.concatenate([waiting, rng.permutation(count)])
        rows, waiting = waiting[:size], waiting[size:]
        weights = None if train.weights is None else train.weights[rows]
        network.partial_fit(train.X[rows], train.y[rows], weights, classes=classes)
        newest = network.coefs_ + network.intercepts_
        if step < 2:
            average = [part.copy() for part in newest]
        else:
            average = [a + _NEWEST_SHARE * (b - a) for a, b in zip(average, newest, strict=True)]
        depth = len(network.coefs_)
        yield list(zip(average[:depth], average[depth:], strict=True))


def _joined(networks: list[Layers]) -> Network:
    """One wider network, whose log-odds are the mean of theirs."""
    first, *middle, last = ([*zip(*layers, strict=True)] for layers in zip(*networks, strict=True))
    layers = [(np.hstack(first[0]), np.hstack(first[1]))]
    layers += [(block_diag(*weights), np.hstack(biases)) for weights, biases in middle]
    layers += [(np.vstack(last[0]) / len(networks), np.mean(last[1], axis=0))]
    return {"kind": "network", "layers": layers}


def _loss(networks: list[Layers], rows: Matrix, given: FitInput) -> float:
    log_odds = np.mean(
        [network_log_odds({"kind": "network", "layers": layers}, rows.X) for layers in networks],
        axis=0,
    )
    if given.eval_loss:
        return given.eval_loss(log_odds)
    if log_odds.ndim == 1:
        losses = np.logaddexp(0, log_odds) - rows.y * log_odds
    else:
        losses = -log_softmax(log_odds, axis=1)[np.arange(len(rows.y)), rows.y]
    return float(np.average(losses, weights=rows.weights))


def _space(shape: Shape) -> Space:
    return {
        "width": Interval(32, 256, 128, least=1, most=4_096),
        "layers": Interval(1, 2, 2, log=False, least=1, most=5),
        "alpha": Interval(1e-3, 3.0, 0.03, least=0),
        "learning_rate": Interval(1e-3, 1e-2, 3e-3, most=1),
        "networks": Interval(1, 3, 1, log=False, least=1, most=20),
        "splines": splines_choice(shape),
        "pairs": pairs_choice(shape),
    }


def _seconds(shape: Shape, params: Params) -> float:
    inputs = shape.width * (5 if params.get("splines") else 1.5)
    rounds = 24 + shape.rows / 2_000
    return rounds * params.get("networks", 1) * (0.01 + (inputs + 60) * params["width"] * 6e-7)


MLP = ClassifierKind(
    _fit, _space, _seconds, stops_early=True, needs_mild_imbalance=True, cost_a_class=0.06
)
