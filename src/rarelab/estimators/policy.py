"""A registered model's policies as a scikit-learn classifier."""

from typing import Any

import pandas as pd

from rarelab.columns.names import has_column
from rarelab.estimators.base import RareLabelClassifier
from rarelab.history.reading import check_columns
from rarelab.plan.dataset import Dataset
from rarelab.runtime.columns import Column
from rarelab.runtime.model import Json
from rarelab.runtime.recipe import Recipe
from rarelab.scheduling.budget import TimeBudget
from rarelab.scheduling.executors.base import Executor
from rarelab.search.problem import Problem
from rarelab.search.run import Result, fit_policies
from rarelab.settings import SearchSettings
from rarelab.sources.opening import open_source
from rarelab.training.policy import Policy


class PolicyClassifier(RareLabelClassifier):
    """Fixed policies, with no search. `rarelab.load_policy` makes one."""

    def __init__(
        self,
        policies: list[dict[str, Any]],
        columns: list[Column],
        settings: dict[str, Any],
        random_state: Any = 0,
        n_jobs: int | None = None,
        history: Json | None = None,
        cold_start: bool = False,
        labels: list[Any] | None = None,
    ) -> None:
        self.labels = labels
        self.cold_start = cold_start
        self.history = history
        self.policies = policies
        self.columns = columns
        self.settings = settings
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _columns(self) -> list[Column]:
        return self.columns

    def _labels(self) -> list[Any] | None:
        return self.labels

    def _recipe(self) -> Recipe | None:
        return Recipe.from_json(self.history) if self.history else None

    def _settings(self, frame: pd.DataFrame) -> dict[str, Any]:
        """A column that governed the split, or held weights, does so again if it is there."""
        roles = ("group_column", "time_column", "sample_weight")
        absent = [name for name in roles if not has_column(self.settings.get(name), frame.columns)]
        if f"{self.settings.get('split')}_column" in absent:
            absent.append("split")
        if recipe := self._recipe():
            check_columns(open_source(frame), recipe)
        absent += ["time_gap"] if "time_column" in absent else []
        return self.settings | dict.fromkeys([*absent, "folds", "repeats", "top_k"])

    def _fit(
        self, data: Dataset, settings: SearchSettings, executor: Executor, budget: TimeBudget
    ) -> tuple[Result, dict[str, str]]:
        weighted = [(Policy.from_description(member), member["weight"]) for member in self.policies]
        return fit_policies(Problem.for_policies(data, settings, weighted), weighted, executor), {}
