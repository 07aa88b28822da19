"""What the boosters share. All have an L2 penalty: without one they diverge on rare labels."""

from dataclasses import replace

import numpy as np

from rarelab.classifiers.base import WIDE, EarlyStopping, FitInput, Matrix, pairs_choice
from rarelab.dimensions import Interval, Params, Shape, Space

_ROUNDS = (150, 3_000)
# The least learning rate to search, and the first to try. On a large table rounds are dear.
_RATES_FROM_ROWS = [(500_000, (0.1, 0.2)), (30_000, (0.05, 0.1)), (0, (0.01, 0.05))]


def common_space(shape: Shape) -> Space:
    least_rate, rate = next(rates for rows, rates in _RATES_FROM_ROWS if shape.rows >= rows)
    return {
        "learning_rate": Interval(least_rate, 0.2, rate, most=1),
        "reg_lambda": Interval(0.3, 50.0, 10.0, least=0),
        "colsample_bytree": Interval(0.05, 0.4, 0.15, most=1)
        if shape.width > WIDE
        else Interval(0.25, 1.0, 0.6 if shape.width > 3 else 1.0, log=False, most=1),
        "pairs": pairs_choice(shape),
    }


def prepare(given: FitInput, params: Params) -> tuple[Matrix, EarlyStopping]:
    """Weights are scaled to a mean of at least 1, or the penalty would swamp them."""
    train, rate = given.train, params["learning_rate"]
    if train.weights is not None:
        train = replace(train, weights=train.weights / min(train.weights.mean(), 1))
    most = int(np.clip(min(6 / rate**2, 36 / rate), *_ROUNDS))  # a high rate asks for a quick model
    return train, EarlyStopping(given, most, int(1.5 / rate) + 3)


def step_limit(given: FitInput) -> Params:
    """Cap a leaf's value on a reduced table, where a Newton step from the base rate overshoots."""
    return {"max_delta_step": 1} if given.mean_sampling_weight > 1 else {}


def boosting_seconds(a_round: float, a_cell: float, shape: Shape, params: Params) -> float:
    width = shape.width * (2.5 if params.get("pairs") else 1) * params["colsample_bytree"]
    return 12 / params["learning_rate"] * (a_round + shape.rows * (width + 20) * a_cell)
