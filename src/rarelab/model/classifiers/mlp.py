"""A small neural network, whose weights are averaged over its last epochs."""

from functools import partial

import numpy as np
from sklearn.neural_network import MLPClassifier

from rarelab.model.classifiers.base import ClassifierKind, Learnt, Lesson, Rows, Stopper
from rarelab.model.dimensions import Interval, Params
from rarelab.runtime.features import State
from rarelab.runtime.scorers import network_log_odds

_MAX_EPOCHS = 100
_PATIENCE = 4
# An epoch is at most this many rows, so that large tables stop early too.
_EPOCH_ROWS = 16_384
_MIN_EPOCH_ROWS = 1_024
_NEWEST_SHARE = 0.3


def _fit(lesson: Lesson, params: Params) -> Learnt:
    train, rng = lesson.train, np.random.default_rng(lesson.seed)
    network = MLPClassifier(
        [max(params["width"] >> layer, 1) for layer in range(params["layers"])],
        alpha=params["alpha"],
        learning_rate_init=params["learning_rate"],
        batch_size=256 if len(train.y) > 8_000 else 128,
        shuffle=False,
        random_state=lesson.seed,
    )
    stopper = Stopper(lesson, _MAX_EPOCHS, _PATIENCE)
    size = int(np.clip(len(train.y), _MIN_EPOCH_ROWS, _EPOCH_ROWS))
    average: list[np.ndarray] = []
    for epoch in range(stopper.limit):
        rows = np.resize(rng.permutation(len(train.y)), size)
        weights = None if train.weights is None else train.weights[rows]
        network.partial_fit(train.X[rows], train.y[rows], weights, classes=[0, 1])
        newest = network.coefs_ + network.intercepts_
        if epoch < 2:
            average = [part.copy() for part in newest]
        else:
            average = [a + _NEWEST_SHARE * (b - a) for a, b in zip(average, newest, strict=True)]
        depth = len(network.coefs_)
        state = {
            "kind": "network",
            "layers": list(zip(average[:depth], average[depth:], strict=True)),
        }
        done = stopper.stop(_loss(state, lesson.watch) if lesson.watch else None)
        if stopper.improved:
            best = state
        if done:
            break
    return Learnt(best, partial(network_log_odds, best), stopper.best_round)


def _loss(state: State, rows: Rows) -> float:
    log_odds = network_log_odds(state, rows.X)
    return float(np.average(np.logaddexp(0, log_odds) - rows.y * log_odds, weights=rows.weights))


MLP = ClassifierKind(
    _fit,
    lambda shape: {
        "width": Interval(32, 256, 128, least=1, most=4_096),
        "layers": Interval(1, 2, 2, log=False, least=1, most=5),
        "alpha": Interval(1e-3, 3.0, 0.03, least=0),
        "learning_rate": Interval(1e-3, 1e-2, 3e-3, most=1),
    },
)
