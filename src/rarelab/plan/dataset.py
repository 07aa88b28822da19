"""A table made ready for a search: test rows set aside, columns encoded, warnings gathered."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from rarelab.columns.leaks import leak_notices
from rarelab.columns.names import find_column, find_columns
from rarelab.columns.rows import Rows
from rarelab.columns.schema import Schema
from rarelab.errors import Notice, grouped
from rarelab.plan.applying import apply_plan
from rarelab.plan.deciding import make_plan
from rarelab.plan.folds import usual_repeats
from rarelab.plan.log_advice import history_advice
from rarelab.plan.long_test import LongTest
from rarelab.plan.plan import Plan, Precedent
from rarelab.plan.planned import Planned
from rarelab.plan.roles import Roles
from rarelab.plan.splitting.splitter import Split, Splitter
from rarelab.plan.table import Table, TableName, describe_table, open_table
from rarelab.plan.testing import held_out_rows
from rarelab.runtime.cells import as_text, without
from rarelab.runtime.columns import Column, magnitudes
from rarelab.runtime.events import event_keys
from rarelab.runtime.model import StoredCost
from rarelab.settings import SplitSettings
from rarelab.sources.opening import open_source
from rarelab.sources.passes import Passes

S = TypeVar("S", bound=SplitSettings)


@dataclass(frozen=True)
class Dataset:
    """`rows` is the table, or the kept rows of a long one, and `train` is what trials see of them.

    `counts` has the whole table's rows of each class: for training, for the test, and left
    out. Where there is a `long_test`, `test` is a sample of it. `budget_notices` were shown while
    the table was being read.
    """

    name: TableName
    plan: Plan
    rows: Rows
    splitter: Splitter
    train: Rows
    train_splitter: Splitter
    counts: np.ndarray
    costs: list[StoredCost] | None
    first_rows: pd.DataFrame
    notices: list[Notice]
    test: Rows | None = None
    test_units: list[np.ndarray] = field(default_factory=list)
    test_period: str = ""
    long_test: LongTest | None = None
    trusted: list[str] = field(default_factory=list)
    budget_notices: list[Notice] = field(default_factory=list)

    @classmethod
    def for_training(cls, planned: Planned) -> "Dataset":
        """Take the trials' rows. There is no test, and nothing is checked for leaks."""
        plan, splitter, reduction = planned.plan, planned.splitter, planned.reduction
        rows, costs = planned.rows, planned.reader.costs
        train, places = rows.thinned(plan.split.train, plan.most_trial_rows, plan.seed)
        train_splitter = splitter.take(places)
        if splitter.times is not None and not plan.folds.is_by_time:
            train_splitter = train_splitter.without_time()
        counts = reduction.counts if reduction else _counts(rows.y, plan.split)
        return cls(
            name=planned.table.name,
            plan=plan,
            rows=rows,
            splitter=splitter,
            train=train,
            train_splitter=train_splitter,
            counts=counts,
            costs=costs,
            first_rows=_as_request(
                planned.table.frame.iloc[plan.split.train[:5]], plan.schema.columns, costs
            ),
            notices=grouped(
                planned.notices + plan.notices + _unused_rows(counts, train, plan.roles)
            ),
        )

    @property
    def schema(self) -> Schema:
        return self.plan.schema

    @property
    def split(self) -> Split:
        return self.plan.split

    @property
    def is_reduced(self) -> bool:
        """Whether even the baseline's trial lacks some of the training rows."""
        return bool(len(self.train) < self.counts[0].sum())

    def profile(self) -> dict[str, Any]:
        plan, (train, test, left_out) = self.plan, self.counts.tolist()
        return describe_table(
            self.name, plan.target, plan.labels, self.counts.sum(axis=0), plan.schema
        ) | {
            "train_rows": sum(train),
            "train_positives": sum(train[1:]),
            "test_rows": sum(test),
            "test_positives": sum(test[1:]),
            "left_out_rows": sum(left_out),
            "unlabelled_rows": plan.unlabelled.rows if plan.unlabelled else 0,
            "trial_rows": len(self.train),
            "split": asdict(plan.split_choice),
            "split_reason": plan.split_choice.reason,
            "digest": plan.digest,
            "warnings": [notice.message for notice in self.notices],
        }


def load_dataset(
    settings: SplitSettings,
    frame: pd.DataFrame | None = None,
    test_frame: pd.DataFrame | None = None,
    earlier: Plan | Precedent | None = None,
    passes: Passes | None = None,
    default_repeats: Callable[[Rows], int] = usual_repeats,
) -> Dataset:
    """Read a table by an `earlier` plan, or else make its plan, after any precedent."""
    passes, by = passes or Passes(), getattr(settings, "by", None)
    test = settings.location("test_data") if test_frame is None else test_frame
    own_test = None if test is None else open_source(test, settings)
    history = open_source(past, settings) if (past := settings.location("history")) else None
    opened = open_table(settings, frame)
    opened = opened._replace(own_test=own_test or opened.own_test)
    if by and not settings.entities:  # before any pass
        find_column(by, opened.source.columns, "--by")
    if isinstance(earlier, Plan):
        planned = apply_plan(earlier, opened, settings, history, passes)
    else:
        precedent = earlier or Precedent()
        table = Table.read(opened, settings, passes, precedent.labels)
        planned = make_plan(
            table, settings, precedent, history, passes, default_repeats=default_repeats
        )
        del table
    data = _with_test(planned, settings.trust, by, passes)
    del planned
    pa.default_memory_pool().release_unused()  # or Arrow keeps the room that the raw table took
    return data


def _with_test(planned: Planned, trust: list[str], by: str | None, passes: Passes) -> Dataset:
    plan, frame = planned.plan, planned.table.frame
    trusted = find_columns(trust, list(frame.columns), "--trust")
    if plan.recipe:
        planned = replace(
            planned, rows=replace(planned.rows, event_keys=event_keys(frame, plan.recipe))
        )
    data = Dataset.for_training(planned)
    test = held_out_rows(planned, data.train, by, passes)
    if test.long_test:
        test.long_test.announce()
    if plan.has_own_test:
        data.counts[1] = test.rows.table_counts(len(plan.labels))
    notices = test.notices + leak_notices(
        data.train, plan.schema.columns, trusted, plan.labels.names
    )
    return replace(
        data,
        test=test.rows,
        test_units=test.units,
        test_period=test.period,
        long_test=test.long_test,
        trusted=[name for name in trusted if name in plan.schema.names],
        notices=data.notices + grouped(notices + history_advice(plan.schema, frame, plan.roles)),
        budget_notices=passes.notices,
    )


def _counts(y: np.ndarray, split: Split) -> np.ndarray:
    whole = np.bincount(y)
    train, test = (np.bincount(y[rows], None, len(whole)) for rows in (split.train, split.held_out))
    return np.array([train, test, whole - train - test])


def _unused_rows(counts: np.ndarray, train: Rows, roles: Roles) -> list[Notice]:
    notices, training_rows = [], counts[0].sum()
    if left_out := counts[2].sum():
        causes = ["later rows of groups that began in training"] if roles.group else []
        causes += ["rows within the time gap before the test rows"] if roles.label_delay else []
        message = (
            f"The test split leaves out {left_out:,} of {counts.sum():,} rows: "
            f"{', and '.join(causes)}. The model is still trained on them when it is refitted."
        )
        notices.append(Notice("rows_left_out", message))
    if len(train) < training_rows:
        how = "mostly those that are hard to classify" if train.inclusion else "chosen at random"
        kept, positives = np.count_nonzero(train.y), counts[0, 1:].sum()
        some = "all" if kept == positives else f"{kept:,} of the"
        message = (
            f"The table is long, so no trial uses every row, not even the baseline. Its "
            f"{training_rows:,} training rows are reduced to {len(train):,}, {how}, with "
            f"{some} {positives:,} positives. They are weighted to stand for the whole."
        )
        notices.append(Notice("search_sample", message))
    return notices


def _as_request(
    rows: pd.DataFrame, columns: list[Column], costs: list[StoredCost] | None
) -> pd.DataFrame:
    """Rows as a request would send them: numbers as numbers, and all else as text."""
    example: dict[str, np.ndarray] = {}
    for column in [*columns, *(cost for cost in costs or [] if isinstance(cost, dict))]:
        cells = without(rows[column["name"]], column["na_values"])
        if isinstance(cells.dtype, pd.PeriodDtype):
            cells = cells.dt.to_timestamp()
        is_number = column["kind"] == "number"
        shown = magnitudes(cells, column) if is_number else as_text(cells).to_numpy()
        if "bounds" in column:  # JSON has no infinity
            shown = shown.clip(column["bounds"][0], column["bounds"][1])
        example.setdefault(column["name"], shown)
    return pd.DataFrame(example)


def settled(settings: S, data: Dataset, **more: object) -> S:
    """Return the settings with no default left that depends on the folder or the release."""
    others = filter(None, map(settings.location, ("test_data", "history")))
    locations = [data.name.location, *(location.absolute() for location in others)]
    addresses = {location.role: location.address for location in locations}
    return settings.model_copy(update=addresses | data.plan.settled | more)
