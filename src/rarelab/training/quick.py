"""Quick fits, which compare subsets at a cost that follows the subset and not the table."""

from dataclasses import replace
from typing import Any

import numpy as np

from rarelab.columns.rows import Rows
from rarelab.samplers.hard_negative import inclusion_chances, pilot, systematic_draw
from rarelab.samplers.kind import classes
from rarelab.training.folds import Fold
from rarelab.training.policy import Policy

_LEAST_MAJORITY_ROWS, _MAJORITY_PER_MINORITY_ROW = 4_000, 4
_LIGHTGBM = {
    "rounds": 40,
    "learning_rate": 0.3,
    "num_leaves": 12,
    "min_child_samples": 20,
    "reg_lambda": 10,
    "max_delta_step": 2,  # at this rate, a Newton step from a low base rate would overshoot
    "max_bin": 63,
    "subsample": 1.0,
}
_COLUMNS_A_TREE = 30


def with_quick_classifier(policy: Policy, width: int, **settings: Any) -> Policy:
    """Put a LightGBM of a few small trees in the place of a policy's classifier."""
    share = round(min(_COLUMNS_A_TREE / width, 0.5 if width > 8 else 1.0), 3)
    params = _LIGHTGBM | {"colsample_bytree": share} | settings
    return replace(policy, classifier="lightgbm", classifier_params=params)


def quick_fold(fold: Fold) -> Fold:
    """Return the fold with fewer validation rows, and with more work that its fits share."""
    valid = fold.population.shared("quick validation rows", lambda: _hard_rows(fold))
    return replace(fold, valid=valid, population=replace(fold.population, is_quick=True))


def _hard_rows(fold: Fold) -> Rows:
    """Keep all of the minority, and hard negatives that are weighted to stand for the rest."""
    valid, label = fold.valid, classes(fold.population)[1]
    majority, minority = np.flatnonzero(valid.y == label), np.flatnonzero(valid.y != label)
    size = max(_LEAST_MAJORITY_ROWS, _MAJORITY_PER_MINORITY_ROW * len(minority))
    if size >= len(majority):
        return valid
    weights = np.ones(len(valid)) if valid.weights is None else valid.weights
    scores = np.asarray(pilot(fold.population, label).predict(valid.values))[majority]
    chances = inclusion_chances(scores, weights[majority], size)
    drawn = systematic_draw(chances, size, np.random.default_rng(fold.population.seed))
    rows = np.append(minority, majority[drawn])
    factors = np.append(np.ones(len(minority)), 1 / chances[drawn])
    return Rows(valid.values[rows], valid.y[rows], weights[rows] * factors)
