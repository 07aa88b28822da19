"""LightGBM, stored in its own text format."""

from collections.abc import Callable
from functools import partial

import lightgbm
import numpy as np

from rarelab.classifiers.base import ClassifierKind, FitInput, FittedModel
from rarelab.classifiers.boosting import (
    boosting_seconds,
    common_space,
    prepare,
    step_limit,
)
from rarelab.dimensions import Choice, Interval, Params, Shape, Space
from rarelab.runtime.fits import LightGbm
from rarelab.runtime.scorers import logit
from rarelab.samplers.view import evenly_spaced

# From here on, drawing rows for each tree takes more time than it saves.
_UNSAMPLED_ROWS = 100_000
_BINNED_MINORITY, _BINNED_MAJORITY, _LEAST_BINNED_MAJORITY = 100_000, 20_000, 2_000
_BINNING = {
    "max_bin": 127,
    "bin_construct_sample_cnt": _BINNED_MINORITY + _BINNED_MAJORITY,
    "feature_pre_filter": False,  # it would judge a flag's rarity by those rows alone
    "verbose": -1,
}


def _fit(given: FitInput, params: Params) -> FittedModel:
    train, stopping = prepare(given, params)
    fewest_positives = int(np.bincount(train.y)[1:].min())
    multiclass = {"objective": "multiclass", "num_class": given.classes}
    settings = {
        **_BINNING,
        "subsample": 0.8 if len(train.y) < _UNSAMPLED_ROWS else 1.0,
        "subsample_freq": 1,
        **step_limit(given),
        **params,
        # On thin data a leaf must be able to hold just the positives.
        "min_child_samples": min(params["min_child_samples"], max(fewest_positives // 3, 1)),
        # At their defaults, 100 and 10, categories go unused on the few rows of an undersampler.
        "min_data_per_group": int(np.clip(len(train.y) // 100, 3, 100)),
        "cat_smooth": float(np.clip(len(train.y) / 200, 1, 10)),
        **({"objective": "binary"} if given.classes == 2 else multiclass),
        "seed": given.seed,
        "num_threads": given.threads,
        "deterministic": True,
        "force_col_wise": True,
        **({"monotone_constraints": given.directions} if given.directions else {}),
    }
    data = given.binned or _binned(train.X, train.y, given.categorical, settings, _BINNED_MAJORITY)
    booster = lightgbm.Booster(settings, data.set_weight(train.weights))
    if rows := given.eval_set:
        booster.add_valid(data.create_valid(rows.X, rows.y, rows.weights, params=settings), "eval")
    own_loss = partial(_as_metric, given.eval_loss) if given.eval_loss else None
    for _ in range(stopping.limit):
        booster.update()
        if stopping.stop(booster.eval_valid(own_loss)[-1][2] if rows else None):
            break
    stored: LightGbm = {"kind": "lightgbm", "text": booster.model_to_string(stopping.best_round)}
    # It scores as the stored text does, which for a small model takes longer to load than to use.
    scoring: Params = {
        "num_iteration": stopping.best_round,
        "raw_score": True,
        "num_threads": given.threads,
    }
    booster.free_dataset()
    return FittedModel(
        stored,
        lambda rows: np.asarray(booster.predict(rows, **scoring)),
        stopping.best_round,
        cut_short=stopping.cut_short,
    )


def _as_metric(
    loss: Callable[[np.ndarray], float], probability: np.ndarray, rows: lightgbm.Dataset
) -> tuple[str, float, bool]:
    return "loss", loss(logit(probability)), False


def shared_bins(
    X: np.ndarray, y: np.ndarray, categorical: np.ndarray, bins: int
) -> lightgbm.Dataset:
    """Bin a fold's rows once for all its subsets, which take as long to bin as to fit.

    The edges come from rows that are as rich in the rare class as a small subset is. Otherwise the
    tail in which that class lies would get a single bin.
    """
    majority = min(max(3 * np.bincount(y).min(), _LEAST_BINNED_MAJORITY), _BINNED_MAJORITY)
    return _binned(X, y, categorical, _BINNING | {"max_bin": bins}, majority)


def _binned(
    X: np.ndarray, y: np.ndarray, categorical: np.ndarray, settings: Params, most_majority: int
) -> lightgbm.Dataset:
    """Bin the rows, on edges that come from the rare class and a sample of the other.

    In a sample of all rows, a rare flag that marks positives could be missing, and so get no bin.
    """
    minority, majority = sorted((np.flatnonzero(np.sign(y) == side) for side in (0, 1)), key=len)
    sample = np.append(
        evenly_spaced(minority, _BINNED_MINORITY), evenly_spaced(majority, most_majority)
    )
    columns = np.flatnonzero(categorical).tolist()
    dataset = partial(lightgbm.Dataset, categorical_feature=columns, params=settings)
    edges = dataset(X[sample], y[sample]) if len(sample) < len(y) else None
    return dataset(X, y, reference=edges).construct()


def _space(shape: Shape) -> Space:
    most_leaves = int(np.clip(shape.minority / 3, 8, 128))
    return {
        **common_space(shape),
        "num_leaves": Interval(3, most_leaves, 31, least=2, most=4_096),
        "min_child_samples": Interval(3, int(np.clip(shape.minority / 10, 30, 300)), 20, least=1),
        "extra_trees": Choice((False, True)),
    }


LIGHTGBM = ClassifierKind(
    _fit,
    _space,
    partial(boosting_seconds, 4e-4, 3.5e-9),
    dense=False,
    is_monotone=True,
    cost_a_class=0.85,
    stops_early=True,
    requirements=("lightgbm",),
)
