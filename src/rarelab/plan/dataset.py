"""A table made ready for a search: test rows set aside, columns encoded, warnings gathered."""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from rarelab.columns import leaks, privacy
from rarelab.columns.labels import Labels
from rarelab.columns.names import find_column, find_columns
from rarelab.columns.rows import Rows
from rarelab.columns.schema import Schema, learn_schema
from rarelab.errors import UNSHARED_ROLE, Notice, grouped
from rarelab.history.events import event_keys
from rarelab.history.recipe import Recipe
from rarelab.plan import special
from rarelab.plan.division import (
    RANDOM_TRIAL_ROWS,
    Divided,
    divide,
    divide_in_passes,
    held_out_rows,
    splitter_for_folds,
)
from rarelab.plan.entities import with_entities
from rarelab.plan.held_out import HeldOutReader
from rarelab.plan.log_advice import history_advice
from rarelab.plan.long_test import LongTest
from rarelab.plan.splitting.auto_split import SplitChoice, with_split
from rarelab.plan.splitting.splitter import Split, Splitter
from rarelab.plan.table import Table, TableName, located
from rarelab.runtime.cells import as_text, without
from rarelab.runtime.columns import Column, magnitudes
from rarelab.runtime.model import StoredCost
from rarelab.settings import SplitSettings
from rarelab.sources import limits
from rarelab.sources.opening import open_source
from rarelab.sources.passes import Passes

# Trials on more rows of a reduced table than this cost more than they tell. The final fit is not
# bound by it.
TRIAL_ROWS = 200_000
# Stored studies know their table by its digest, so the text that is digested must never change.
_NOT_IN_DIGEST = {"missing_level", "has_offsets", "any_script", "keeps_infinity"}
_IN_DIGEST_AS = {"na_values": "gap_values"}

S = TypeVar("S", bound=SplitSettings)


@dataclass(frozen=True)
class Dataset:
    """`rows` is the table, or the kept rows of a long one, and `split` has their parts.

    `train` is what trials see of them. `counts` has the whole table's negatives and positives: for
    training, for the test, and left out. Where there is a `long_test`, `test` is a sample of it.
    `budget_notices` were shown while the table was being read. `recipe` is of any history columns.
    `split_settings` are the settings that give the `split_choice` again.
    """

    name: TableName
    target: str
    labels: Labels
    schema: Schema
    rows: Rows
    splitter: Splitter
    split: Split
    train: Rows
    train_splitter: Splitter
    test: Rows | None
    test_units: list[np.ndarray]
    long_test: LongTest | None
    counts: np.ndarray
    digest: str
    costs: list[StoredCost] | None
    first_rows: pd.DataFrame
    notices: list[Notice]
    budget_notices: list[Notice]
    table_profile: dict[str, Any]
    recipe: Recipe | None
    trusted: list[str]
    split_choice: SplitChoice
    split_settings: dict[str, Any]

    @property
    def is_reduced(self) -> bool:
        """Whether even the baseline's trial lacks some of the training rows."""
        return bool(len(self.train) < self.counts[0].sum())

    def profile(self) -> dict[str, Any]:
        train, test, left_out = self.counts.tolist()
        return self.table_profile | {
            "rows": int(self.counts.sum()),
            "positives": int(self.counts[:, 1].sum()),
            "train_rows": sum(train),
            "train_positives": train[1],
            "test_rows": sum(test),
            "test_positives": test[1],
            "left_out_rows": sum(left_out),
            "trial_rows": len(self.train),
            "split": asdict(self.split_choice),
            "split_reason": self.split_choice.reason,
            "digest": self.digest,
            "warnings": [notice.message for notice in self.notices],
        }


def load_dataset(
    settings: SplitSettings,
    frame: pd.DataFrame | None = None,
    test_frame: pd.DataFrame | None = None,
    like: list[Column] | None = None,
    passes: Passes | None = None,
    recipe: Recipe | None = None,
    choice: SplitChoice | None = None,
) -> Dataset:
    """Read and prepare a table.

    `like` is a model's columns, and `recipe` that of its history. `choice` is of the split, if that
    has been made for this table before.
    """
    passes = passes or Passes()
    test_source, own_test = settings.test_data if test_frame is None else test_frame, None
    if test_source is not None:
        own_test = open_source(test_source, settings)
    histories = [open_source(settings.history, settings)] if settings.history else []
    table = Table.load(settings, frame, passes)
    if (by := getattr(settings, "by", None)) and not settings.entities:  # before any further pass
        find_column(by, list(table.frame.columns), "--by")
    table = replace(table, own_test=own_test or table.own_test)
    if settings.entities:
        table = with_entities(table, settings, like, recipe, histories, passes)
    data = prepare(table, settings, like, passes=passes, choice=choice)
    del table
    pa.default_memory_pool().release_unused()  # or Arrow keeps the room that the raw table took
    return data


def prepare(
    table: Table,
    settings: SplitSettings,
    like: list[Column] | None = None,
    tested: bool = True,
    passes: Passes | None = None,
    choice: SplitChoice | None = None,
) -> Dataset:
    """Unless it is `tested`, no rows are set aside, and nothing is checked for leaks."""
    settings, choice = with_split(table, settings, like, choice)
    notices, reserved = list[Notice](), special.reserved_roles(table.frame, settings)
    roles, profile = reserved | {table.target: "target"}, table.profile
    recipe = table.log.recipe if table.log else None
    trusted = find_columns(settings.trust, list(table.frame.columns), "--trust") if tested else []
    costs = special.describe_costs(table.uniform_frame, settings)
    if table.survey and passes:
        divided = divide_in_passes(table, settings, like, tested, passes, notices)
    else:
        divided = divide(table, settings, like, tested, notices)
    table, frame, splitter, split = divided.table, divided.frame, divided.splitter, divided.split
    reduction = divided.reduction
    schema = learn_schema(frame, split.train, divided.kinds, roles, settings.na_values)
    schema = schema.with_history(recipe.names, recipe.entities) if recipe else schema
    rows = special.read_rows(table.frame, schema.encode(frame), table.y, settings)
    rows = rows.with_inclusion(reduction.kept.inclusion if reduction else None)
    # Of all the values, so that the digest tells the table and not what a model may keep of it.
    table_digest = reduction.digest if reduction else digest(rows, schema, split.train)
    schema, values = _fit_to_store(schema, rows.values, divided, like, settings)
    rows = replace(rows, values=values)
    if recipe and tested:
        rows = replace(rows, event_keys=event_keys(table.frame, recipe))
    rows = replace(rows, groups=splitter.copies if splitter.groups is None else splitter.groups)
    if splitter.groups is None:
        rows = replace(rows, times=splitter.times)
    train, sampled = rows.thinned(split.train, _trial_rows(rows, split), settings.seed)
    counts = reduction.counts if reduction else _counts(rows.y, split)
    notices += schema.notices + _unused_rows(counts, train, settings)
    train_splitter = splitter_for_folds(divided, sampled, settings, notices)

    test, units, long_test = None, list[np.ndarray](), None
    if tested:
        held_out = HeldOutReader(table.target, table.labels, schema, settings)
        test, units, long_test = held_out_rows(divided, rows, train, held_out, passes, notices)
        notices += leaks.leak_notices(train, schema.columns, trusted)
        notices += history_advice(schema, frame, settings)
    if long_test:
        long_test.announce()
    if test and table.own_test:
        counts[1] = test.table_counts()
    return Dataset(
        table.name,
        table.target,
        table.labels,
        schema,
        rows,
        splitter,
        split,
        train,
        train_splitter,
        test,
        units,
        long_test,
        counts,
        table_digest,
        costs,
        _as_request(frame.iloc[split.train[:5]], schema.columns, costs),
        grouped(notices),
        passes.notices if passes else [],
        profile(schema),
        recipe,
        [name for name in trusted if any(column["name"] == name for column in schema.columns)],
        choice,
        settings.model_dump(include={"split", "group_column", "time_column"}),
    )


def digest(rows: Rows, schema: Schema, among: np.ndarray) -> str:
    columns = [
        {_IN_DIGEST_AS.get(key, key): v for key, v in column.items() if key not in _NOT_IN_DIGEST}
        for column in schema.columns
    ]
    found = hashlib.sha256(json.dumps(columns).encode())
    for chunk in np.array_split(among, len(among) // 50_000 + 1):
        found.update(rows.values[chunk].data)
    for part in (rows.y, rows.weights):
        found.update(b"" if part is None else part[among].data)
    return found.hexdigest()[:16]


def _fit_to_store(
    schema: Schema,
    values: np.ndarray,
    divided: Divided,
    like: list[Column] | None,
    settings: SplitSettings,
) -> tuple[Schema, np.ndarray]:
    """Take the personal values out of a schema, and encode the rows to match."""
    frame, names = divided.frame, list(divided.frame.columns)
    ordinary = find_columns(settings.categorical, names, "--categorical")
    ordinary += [column["name"] for column in like or [] if column["kind"] == "category"]
    named = find_columns(settings.entities, names, "--entities")
    if settings.group_column:
        named.append(find_column(settings.group_column, names, "--group-column"))
    own = [name for name in names if schema.roles.get(name) != "history"]
    owners = privacy.owner_columns(frame[own], named, ordinary)
    train = divided.split.train
    schema, values = privacy.with_shared_values(schema, values, frame, train, owners, ordinary)
    entities = {name: "entity" for name in named if schema.roles[name] == UNSHARED_ROLE}
    return replace(schema, roles=schema.roles | entities), values


def _trial_rows(rows: Rows, split: Split) -> int:
    if rows.inclusion:
        # A second, slightly smaller table would save too little to be worth a separate final fit.
        return TRIAL_ROWS if len(split.train) > 1.25 * TRIAL_ROWS else len(rows)
    return len(rows) if len(rows) <= limits.LONG_ROWS else RANDOM_TRIAL_ROWS


def _counts(y: np.ndarray, split: Split) -> np.ndarray:
    train, test = (np.bincount(y[rows], minlength=2) for rows in (split.train, split.held_out))
    return np.array([train, test, np.bincount(y, minlength=2) - train - test])


def _unused_rows(counts: np.ndarray, train: Rows, settings: SplitSettings) -> list[Notice]:
    notices, training_rows = [], counts[0].sum()
    if left_out := counts[2].sum():
        causes = ["later rows of groups that began in training"] if settings.group_column else []
        causes += ["rows within the time gap before the test rows"] if settings.time_gap else []
        message = (
            f"The test split leaves out {left_out:,} of {counts.sum():,} rows: "
            f"{', and '.join(causes)}. The model is still trained on them when it is refitted."
        )
        notices.append(Notice("rows_left_out", message))
    if len(train) < training_rows:
        how = "mostly those that are hard to classify" if train.inclusion else "chosen at random"
        kept, positives = train.y.sum(), counts[0, 1]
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
    found = {
        "data": data.name.location,
        "test_data": settings.test_data and located(settings.test_data),
        "entities": data.recipe.entities if data.recipe else [],
        "history": settings.history and located(settings.history),
        "target": data.target,
        "positive": str(data.labels.positive),
    }
    return settings.model_copy(update=found | data.split_settings | more)
