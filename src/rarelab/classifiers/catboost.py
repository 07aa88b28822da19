"""CatBoost, stored as plain arrays: a served model does without its 270 MB."""

import json
import tempfile
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from rarelab.classifiers.base import ClassifierKind, FitInput, FittedModel, Matrix
from rarelab.classifiers.boosting import boosting_seconds, common_space, prepare
from rarelab.dimensions import Interval, Params, Shape, Space
from rarelab.runtime.fits import ObliviousTrees
from rarelab.runtime.scorers import oblivious_log_odds


def _fit(given: FitInput, params: Params) -> FittedModel:
    import catboost

    train, stopping = prepare(given, params)

    def pool(rows: Matrix) -> Any:
        return catboost.Pool(rows.X, rows.y, weight=rows.weights, thread_count=given.threads)

    def go_on(info: Any) -> bool:
        loss = info.metrics["validation"]["Logloss"][-1] if given.eval_set else None
        return not stopping.stop(loss)

    rate = np.average(train.y, weights=train.weights)
    start = float(np.log(rate / (1 - rate)))
    pools = [pool(rows) for rows in (train, given.eval_set) if rows]
    for labelled_pool in pools:
        labelled_pool.set_baseline(np.full(labelled_pool.num_row(), start))
    model = catboost.CatBoost(
        {
            "loss_function": "Logloss",
            "iterations": stopping.limit,
            "learning_rate": params["learning_rate"],
            "depth": params["depth"],
            "l2_leaf_reg": params["reg_lambda"]
            / given.mean_sampling_weight,  # it scales by the mean weight
            "rsm": params["colsample_bytree"],
            "border_count": 64,
            "leaf_estimation_iterations": 1,
            "random_seed": given.seed,
            "thread_count": given.threads,
            "allow_writing_files": False,
            "logging_level": "Silent",
            "model_shrink_rate": 0,  # with constraints it would shrink, which a baseline forbids
            **({"monotone_constraints": given.directions} if given.directions else {}),
        }
    )
    try:
        callbacks = [SimpleNamespace(after_iteration=go_on)]
        model.fit(pools[0], eval_set=pools[1:] or None, use_best_model=False, callbacks=callbacks)
    except catboost.CatBoostError as error:
        raise RuntimeError(str(error)) from None
    model.shrink(stopping.best_round)
    state = _stored(model, params["depth"], start)
    return FittedModel(
        state, partial(oblivious_log_odds, state), stopping.best_round, cut_short=stopping.cut_short
    )


def _stored(model: Any, depth: int, bias: float) -> ObliviousTrees:
    with tempfile.TemporaryDirectory() as folder:
        model.save_model(str(path := Path(folder, "model.json")), format="json")
        trees = json.loads(path.read_text())["oblivious_trees"]
    asked = {(0, np.inf): 0}  # never true: it pads a tree that stopped short
    questions, leaves = np.zeros((len(trees), depth), np.int32), np.zeros((len(trees), 2**depth))
    for row, tree in enumerate(trees):
        for level, split in enumerate(tree["splits"] or []):
            key = (split["float_feature_index"], split["border"])
            questions[row, level] = asked.setdefault(key, len(asked))
        leaves[row, : len(tree["leaf_values"])] = tree["leaf_values"]
    feature, border = zip(*asked, strict=True)
    return {
        "kind": "oblivious",
        "feature": np.array(feature, np.int32),
        "border": np.array(border, np.float32),
        "questions": questions,
        "leaves": leaves.astype(np.float32),
        "bias": bias,
    }


def _space(shape: Shape) -> Space:
    return common_space(shape) | {
        "reg_lambda": Interval(0.3, 50.0, 3.0, least=0),
        "depth": Interval(3, 8, 6, log=False, least=1, most=8),
    }


def _seconds(shape: Shape, params: Params) -> float:
    """Every round scores each column's every border in every leaf, however few the rows."""
    a_round = 1e-3 + shape.width * 2 ** params["depth"] * 1e-6
    return boosting_seconds(a_round, 6e-9, shape, params)


CATBOOST = ClassifierKind(
    _fit,
    _space,
    _seconds,
    stops_early=True,
    needs_mild_imbalance=True,
    is_monotone=True,
    module="catboost",
)
