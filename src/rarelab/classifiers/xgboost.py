"""XGBoost, stored in its own binary JSON."""

from functools import partial
from typing import Any

import numpy as np

from rarelab.classifiers.base import ClassifierKind, FitInput, FittedModel
from rarelab.classifiers.boosting import (
    boosting_seconds,
    common_space,
    prepare,
    step_limit,
)
from rarelab.dimensions import Interval, Params, Shape, Space
from rarelab.runtime.fits import XgBoost
from rarelab.runtime.scorers import load_scorer

_BINS = 128


def _fit(given: FitInput, params: Params) -> FittedModel:
    import xgboost

    train, stopping = prepare(given, params)
    kinds = np.where(given.categorical, "c", "q").tolist()
    typed: dict[str, Any] = {
        "feature_types": kinds,
        "enable_categorical": True,
        "nthread": given.threads,
    }
    if given.mean_sampling_weight > 1:
        # Bins by weight would be few and wide where the hard rows are, so they go by count.
        binned = partial(xgboost.QuantileDMatrix, train.X, max_bin=_BINS, **typed)
        matrices: list[xgboost.DMatrix] = [binned(train.y, weight=train.weights, ref=binned())]
    else:
        matrices = [xgboost.DMatrix(train.X, train.y, weight=train.weights, **typed)]
    if rows := given.eval_set:
        matrices.append(xgboost.DMatrix(rows.X, rows.y, weight=rows.weights, **typed))
    settings = {
        **params,
        "objective": "binary:logistic",
        "subsample": 0.8,
        "max_delta_step": 5,
        "max_bin": _BINS,
        "seed": given.seed,
        "nthread": given.threads,
        "verbosity": 0,
        **step_limit(given),
        **({"monotone_constraints": tuple(given.directions)} if given.directions else {}),
    }
    booster = xgboost.Booster(settings, matrices)
    for step in range(stopping.limit):
        booster.update(matrices[0], step)
        loss = None
        if given.eval_loss:
            loss = given.eval_loss(booster.predict(matrices[1], output_margin=True))
        elif given.eval_set:
            loss = float(booster.eval(matrices[1]).rsplit(":")[-1])
        if stopping.stop(loss):
            break
    raw = booster[: stopping.best_round].save_raw("ubj")
    stored: XgBoost = {"kind": "xgboost", "bytes": np.frombuffer(raw, dtype=np.uint8)}
    return FittedModel(
        stored,
        load_scorer(stored, given.threads),
        stopping.best_round,
        cut_short=stopping.cut_short,
    )


def _space(shape: Shape) -> Space:
    return {
        **common_space(shape),
        "max_depth": Interval(2, 8, 5, log=False, least=1, most=30),
        "min_child_weight": Interval(0.05, 10.0, 0.5, least=0),
    }


XGBOOST = ClassifierKind(
    _fit,
    _space,
    partial(boosting_seconds, 7e-4, 4e-9),
    dense=False,
    is_monotone=True,
    stops_early=True,
    module="xgboost",
    requirements=("xgboost",),
)
