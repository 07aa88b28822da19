"""LightGBM and XGBoost. Both always have an L2 penalty: without one they diverge on rare labels."""

from dataclasses import replace
from typing import Any

import lightgbm
import numpy as np
import xgboost

from rarelab.model.classifiers.base import ClassifierKind, Learnt, Lesson, Rows, Stopper
from rarelab.model.dimensions import Choice, Interval, Params, Shape, Space
from rarelab.runtime.scorers import load_scorer

_MAX_ROUNDS = 500
# The least learning rate to search, and the first to try. On a large table rounds are dear.
_RATES_FROM_ROWS = [(500_000, (0.1, 0.2)), (30_000, (0.05, 0.1)), (0, (0.025, 0.05))]
# From here on, drawing rows for each tree takes more time than it saves.
_UNSAMPLED_ROWS = 100_000


def _common_space(shape: Shape) -> Space:
    least_rate, rate = next(rates for rows, rates in _RATES_FROM_ROWS if shape.rows >= rows)
    wide = shape.width > 300
    return {
        "learning_rate": Interval(least_rate, 0.2, rate, most=1),
        "reg_lambda": Interval(0.3, 50.0, 10.0, least=0),
        "colsample_bytree": Interval(0.05, 0.4, 0.15, most=1)
        if wide
        else Interval(0.25, 1.0, 0.6 if shape.width > 3 else 1.0, log=False, most=1),
    }


def _prepare(lesson: Lesson, params: Params) -> tuple[Rows, Rows | None, Stopper]:
    """Weights are scaled so that the least is at least 1, or the penalty would swamp them."""
    train = lesson.train
    if train.weights is not None:
        train = replace(train, weights=train.weights / min(train.weights.mean(), 1))
    rate = params["learning_rate"]
    most_rounds = int(np.clip(6 / rate**2, 150, _MAX_ROUNDS))  # a high rate asks for a quick model
    return train, lesson.watch, Stopper(lesson, most_rounds, int(1.5 / rate) + 3)


def _fit_lightgbm(lesson: Lesson, params: Params) -> Learnt:
    train, watch, stopper = _prepare(lesson, params)
    settings = {
        **params,
        # On thin data a leaf must be able to hold just the positives.
        "min_child_samples": min(params["min_child_samples"], max(int(train.y.sum()) // 3, 1)),
        "objective": "binary",
        "subsample": 0.8 if len(train.y) < _UNSAMPLED_ROWS else 1.0,
        "subsample_freq": 1,
        "max_bin": 127,
        "bin_construct_sample_cnt": 20_000,
        "seed": lesson.seed,
        "num_threads": lesson.threads,
        "deterministic": True,
        "force_col_wise": True,
        "verbose": -1,
    }
    categorical = np.flatnonzero(lesson.categorical).tolist()
    data = lightgbm.Dataset(
        train.X, train.y, weight=train.weights, categorical_feature=categorical, params=settings
    )
    booster = lightgbm.Booster(settings, data)
    if watch:
        watched = data.create_valid(watch.X, watch.y, weight=watch.weights, params=settings)
        booster.add_valid(watched, "watch")
    for _ in range(stopper.limit):
        booster.update()
        if stopper.stop(booster.eval_valid()[0][2] if watch else None):
            break
    state = {"kind": "lightgbm", "text": booster.model_to_string(stopper.best_round)}
    return Learnt(state, load_scorer(state), stopper.best_round)


def _fit_xgboost(lesson: Lesson, params: Params) -> Learnt:
    train, watch, stopper = _prepare(lesson, params)

    def matrix(rows: Rows) -> xgboost.DMatrix:
        kinds = np.where(lesson.categorical, "c", "q").tolist()
        return xgboost.DMatrix(
            rows.X, rows.y, weight=rows.weights, feature_types=kinds, enable_categorical=True
        )

    settings: dict[str, Any] = {
        **params,
        "objective": "binary:logistic",
        "subsample": 0.8,
        "max_delta_step": 5,
        "max_bin": 128,
        "seed": lesson.seed,
        "nthread": lesson.threads,
        "verbosity": 0,
    }
    matrices = [matrix(rows) for rows in (train, watch) if rows]
    booster = xgboost.Booster(settings, matrices)
    for step in range(stopper.limit):
        booster.update(matrices[0], step)
        if stopper.stop(float(booster.eval(matrices[1]).rsplit(":")[-1]) if watch else None):
            break
    stored = booster[: stopper.best_round].save_raw("ubj")
    state = {"kind": "xgboost", "bytes": np.frombuffer(stored, dtype=np.uint8)}
    return Learnt(state, load_scorer(state), stopper.best_round)


LIGHTGBM = ClassifierKind(
    _fit_lightgbm,
    lambda shape: {
        **_common_space(shape),
        "num_leaves": Interval(
            3, int(np.clip(shape.minority / 3, 8, 128)), 31, least=2, most=4_096
        ),
        "min_child_samples": Interval(3, int(np.clip(shape.minority / 10, 30, 300)), 20, least=1),
        "extra_trees": Choice((False, True)),
    },
    dense=False,
)
XGBOOST = ClassifierKind(
    _fit_xgboost,
    lambda shape: {
        **_common_space(shape),
        "max_depth": Interval(2, 8, 5, log=False, least=1, most=30),
        "min_child_weight": Interval(0.05, 10.0, 0.5, least=0),
    },
    dense=False,
)
