"""A fitted classifier's attributes, in the forms that scikit-learn's users know."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rarelab.evaluation.diagnostics import importance
from rarelab.evaluation.final_model import FinalModel
from rarelab.runtime.columns import column_positions
from rarelab.runtime.predictor import Predictor
from rarelab.runtime.recipe import Recipe
from rarelab.stored.trial import Trial
from rarelab.training.policy import Policy


def flat_params(policy: Policy) -> dict[str, Any]:
    names = {"sampler": policy.sampler, "classifier": policy.classifier}
    return policy.class_param | names | policy.params


def members(model: FinalModel) -> pd.DataFrame:
    """Make a row of each policy that the model averages, the heaviest first."""
    rows = [policy.describe() | {"weight": weight} for policy, weight in model.policies]
    return pd.DataFrame(rows).sort_values("weight", ascending=False, ignore_index=True)


def cv_results(
    trials: list[Trial], metric: str, folds: int, best_first: list[int]
) -> dict[str, Any]:
    """Describe the trials as `GridSearchCV` does its candidates. `best_first` has their numbers.

    A trial that did not run all folds has no mean, because its folds are not those of the others.
    """
    scores, seconds = np.full((2, len(trials), folds), np.nan)
    for row, trial in enumerate(trials):
        count = len(trial.outcome.folds)
        scores[row, :count] = trial.outcome.per_fold(metric)
        seconds[row, :count] = trial.outcome.per_fold("fit_seconds")
    params = [flat_params(trial.policy) for trial in trials]
    by_name = {
        f"param_{name}": np.ma.masked_array(
            [of_trial.get(name) for of_trial in params],
            [name not in of_trial for of_trial in params],
            object,
        )
        for name in dict.fromkeys(name for of_trial in params for name in of_trial)
    }
    return {
        "mean_fit_time": seconds.mean(axis=1),
        "std_fit_time": seconds.std(axis=1),
        **by_name,
        "params": params,
        **{f"split{fold}_test_score": scores[:, fold] for fold in range(folds)},
        "mean_test_score": scores.mean(axis=1),
        "std_test_score": scores.std(axis=1),
        "rank_test_score": np.array([best_first.index(trial.number) + 1 for trial in trials]),
    }


@dataclass
class Importances:
    """A model's permutation importances on some encoded rows, computed when first asked for."""

    model: Predictor
    values: np.ndarray

    def of_columns(self, names: list[str]) -> np.ndarray:
        """Return the share of each of X's columns. A history column counts for its source."""
        recipe = Recipe.of_model(self.model.model)
        sources = recipe.origins if recipe else {}
        places = column_positions(names, [sources.get(name, name) for name in self._shares])
        return np.bincount(places, list(self._shares.values()), len(names))

    def of_inputs(self) -> np.ndarray:
        """Return the share of each of the model's own columns."""
        return np.array([self._shares.get(name, 0.0) for name in self.model.encode.names])

    @cached_property
    def _shares(self) -> dict[str, float]:
        return importance(self.model, self.values, math.inf, most_columns=None)
