"""The plan: every decision about a table. It is made once, stored, and then only applied."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rarelab.columns.kinds import Kind
from rarelab.columns.labels import Labels
from rarelab.columns.schema import Schema
from rarelab.errors import Notice
from rarelab.plan.digests import CellDigests
from rarelab.plan.folds import Folds
from rarelab.plan.labelled import Unlabelled
from rarelab.plan.reducing.reduction import KeptRows
from rarelab.plan.roles import Roles
from rarelab.plan.splitting.auto_split import SplitChoice
from rarelab.plan.splitting.splitter import Split
from rarelab.plan.table import Table
from rarelab.runtime.columns import Column
from rarelab.runtime.model import Json
from rarelab.runtime.recipe import Recipe

# The settings that decide a plan. Those of the file, and --drop, show in the cells that it gets.
DECIDING_SETTINGS = {
    *("target", "positive", "categorical", "na_values", "date_format", "increasing", "decreasing"),
    *("entities", "windows", "time_gap", "sample_weight", "negative_rate"),
    *("split", "group_column", "time_column", "test_size", "folds", "repeats", "seed"),
}


@dataclass(frozen=True)
class Plan:
    """How one table is read, reduced and split.

    `split` and `copies` refer to the kept rows by their places, and `folds` to the trials' rows.
    """

    given: Json  # the deciding settings, as the user gave them
    settled: Json  # those of them whose defaults the table has decided
    cells: CellDigests  # of the whole table, which tell whether the plan is for it
    digest: str  # of the training rows as they are read. Only scores with equal ones compare.

    target: str
    labels: Labels
    roles: Roles
    kinds: dict[str, Kind]
    schema: Schema
    recipe: Recipe | None

    kept: KeptRows | None  # of a long table. A short one keeps every row.
    copies: np.ndarray | None  # a code for each row that only its copies share
    split_choice: SplitChoice
    split: Split
    has_own_test: bool
    most_trial_rows: int
    folds: Folds
    notices: list[Notice]  # what the user should know of these decisions
    unlabelled: Unlabelled | None  # the newest rows, which are no part of the table

    @property
    def id(self) -> str:
        """The name by which trials, runs and models refer to it."""
        return f"{self.digest}-{self.folds.digest}"

    @property
    def seed(self) -> int:
        return int(self.given["seed"])

    def changes_in(self, settings: Json) -> dict[str, tuple[object, object]]:
        """Return each deciding setting that would give another plan, as it was and as it is."""
        in_effect = self.settled | {"folds": self.folds.count}
        return {
            name: (then, settings[name])
            for name, then in self.given.items()
            if settings[name] not in (then, in_effect.get(name, then))
            and (name, settings[name]) != ("split", self.split_choice.kind)
        }


@dataclass(frozen=True)
class Precedent:
    """What a new plan takes over, such as a model's `columns` when that is retrained.

    `check` gets the new plan and its table, and may refuse them.
    """

    columns: list[Column] | None = None
    recipe: Recipe | None = None
    labels: Labels | None = None
    split_choice: SplitChoice | None = None
    check: Callable[[Plan, Table], None] | None = None
