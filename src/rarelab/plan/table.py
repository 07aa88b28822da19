"""A table with its labels read and the user's named columns found, before any split."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rarelab.columns.inclusion import table_counts
from rarelab.columns.kinds import Kind, for_whole_table
from rarelab.columns.labels import Labels, explained_units
from rarelab.columns.names import find_column, find_columns
from rarelab.columns.schema import ColumnOptions, Schema, find_kinds, kind_of, learn_schema
from rarelab.errors import InputError, Notice, grouped, listing
from rarelab.locations import FRAME, Location
from rarelab.plan.labelled import Labelled, Unlabelled
from rarelab.plan.reducing.survey import Survey
from rarelab.plan.roles import time_column
from rarelab.runtime.cells import without
from rarelab.runtime.columns import Column
from rarelab.settings import FileSettings, SplitSettings, TableSettings
from rarelab.sources import builtin
from rarelab.sources.digest import RowsDigest
from rarelab.sources.opening import open_source
from rarelab.sources.passes import Passes
from rarelab.sources.payments_log import payments_log
from rarelab.sources.source import Source


@dataclass(frozen=True)
class TableName:
    """`short` is for the names of runs and models. `location` finds the rows from any folder."""

    short: str
    location: Location
    generated: bool = False

    @classmethod
    def of(cls, location: Location) -> "TableName":
        if (data := location.address) in ("payments", "payments_log", "hacide"):
            return cls(data, location, True)
        if data.startswith("openml:"):
            return cls(data.replace(":", "-"), location)
        # A file's name is followed by its endings, and a table's may follow that of its schema.
        name = location.name.split(".")[-1 if location.table else 0]
        return cls(re.sub(r"[^\w-]+", "-", name) or "table", location.absolute())


class OpenTable(NamedTuple):
    """A table that has not been read yet. A built-in one brings its `target`, and maybe a test."""

    name: TableName
    source: Source
    target: str | None = None
    own_test: Source | None = None


def open_table(settings: TableSettings, given: pd.DataFrame | None) -> OpenTable:
    """Open the frame that is `given`, or else what --data names."""
    location = settings.data_location if given is None else Location(FRAME)
    data, frame, target, own_test = location.address, given, None, None
    if data == "payments":
        frame, target = builtin.payments(), "fraud"
    elif data == "payments_log":
        frame, target = payments_log(), "fraud"
    elif data == "hacide":
        frame, target = builtin.hacide(1_000, 0), "cls"
        own_test = open_source(builtin.hacide(250, 1), settings)
    elif data.startswith("openml:"):
        frame, target = builtin.openml(data.removeprefix("openml:"))
    source = open_source(location if frame is None else frame, settings)
    return OpenTable(TableName.of(location), source, target, own_test)


@dataclass(frozen=True)
class Table:
    """A long table has a `survey`, and `frame` and `y` then hold only the survey's sample.

    `newest` has the rows that were set aside as `unlabelled`.
    """

    name: TableName
    frame: pd.DataFrame
    target: str
    labels: Labels
    y: np.ndarray
    own_test: Source | None = None
    is_typed: bool = True
    survey: Survey | None = None
    unlabelled: Unlabelled | None = None
    newest: Source | None = None
    notices: list[Notice] = field(default_factory=list)
    digest: RowsDigest = RowsDigest()
    uuids: Sequence[str] = ()

    @classmethod
    def load(cls, settings: TableSettings, passes: Passes | None = None) -> "Table":
        return cls.read(open_table(settings, None), settings, passes)

    @classmethod
    def read(
        cls,
        opened: OpenTable,
        settings: TableSettings,
        passes: Passes | None,
        labels: Labels | None = None,
    ) -> "Table":
        """Read a table, or survey a long one. Without `passes`, any table is read whole.

        A table that is to be split may end in rows without labels. `labels` are a model's, if
        those hold.
        """
        name, source, positive = opened.name, opened.source, settings.positive
        if not source.has_rows:
            raise InputError(f"The table {name.short} has no rows.")
        if not (target := settings.target or opened.target):
            raise InputError(f"Name the label's column with --target: {listing(source.columns)}.")
        target = find_column(target, source.columns, "--target")
        # A table that is split gets its digest from its plan.
        digests = not isinstance(settings, SplitSettings)
        read = Labelled.read(source, target, positive, settings.seed, passes, digests)
        if isinstance(settings, SplitSettings) and read.counts.blank():
            time = time_column(read.frame, settings)
            read = read.without_newest(time, positive, settings.seed, passes)
        with explained_units(source.head):
            if labels:
                labels.check_all_present(read.counts)
            else:
                declared = find_columns(settings.categorical, source.columns, "--categorical")
                labels = Labels.fit(read.counts, positive, source.is_typed, target in declared)
        return cls(
            name=name,
            frame=read.frame,
            target=target,
            labels=labels,
            y=labels.encode(read.frame[target]),
            own_test=opened.own_test,
            is_typed=source.is_typed,
            survey=read.survey,
            unlabelled=read.unlabelled,
            newest=read.newest,
            notices=read.notices + read.counts.notices,
            digest=read.digest,
            uuids=source.uuids,
        )

    def surveyed(self, seed: int, passes: Passes) -> "Table":
        """Treat a frame whose labels came apart from it, as codes, as a long table."""
        source = open_source(
            self.frame.assign(**{self.target: self.labels.decode(self.y)}), FileSettings()
        )
        survey = Survey.of(source, self.target, None, seed, passes)
        return replace(
            self, frame=survey.frame, y=self.labels.encode(survey.frame[self.target]), survey=survey
        )

    @property
    def uniform_frame(self) -> pd.DataFrame:
        """All rows, or a uniform sample of a long table's."""
        return self.survey.uniform_frame if self.survey else self.frame

    @property
    def sampling_weights(self) -> np.ndarray | None:
        """How many rows of a long table each row of `frame` stands for."""
        return self.survey.inclusion.sampling_weights if self.survey else None

    @property
    def counts(self) -> np.ndarray:
        """The whole table's rows of each class."""
        return table_counts(
            self.y, self.survey.inclusion if self.survey else None, len(self.labels)
        )

    def kinds(
        self,
        options: ColumnOptions,
        reserved: dict[str, str],
        notices: list[Notice],
        like: list[Column] | None = None,
    ) -> dict[str, Kind]:
        """`reserved` columns are no features. `like` is a model's columns, whose kinds hold."""
        names = list(self.frame.columns)
        categorical = find_columns(options.categorical, names, "--categorical")
        settled: dict[str, Kind] = {name: {"kind": "category"} for name in categorical}
        if like is not None:
            inputs = {find_column(c["name"], names, "The model's input"): kind_of(c) for c in like}
            settled = dict.fromkeys(names, "not in the model") | inputs
        left_out = dict.fromkeys(find_columns(options.drop, names, "--drop"), "dropped") | reserved
        if self.target in left_out:
            raise InputError(f"The target {self.target!r} cannot also be dropped or split on.")
        settled |= left_out | {self.target: "target"}
        if not self.survey:
            return find_kinds(self.frame, settled, options, notices)
        frame = pd.concat([self.frame, self.survey.variety]).sort_index()
        kinds, share = find_kinds(frame, settled, options, notices), len(frame) / self.survey.rows
        for name in kinds.keys() - settled.keys():
            kinds[name] = for_whole_table(
                kinds[name], without(frame[name], options.na_values), share
            )
        return kinds

    def whole_schema(self, options: ColumnOptions) -> Schema:
        """From every row, for a table that is not split."""
        notices: list[Notice] = []
        kinds, rows = self.kinds(options, {}, notices), np.arange(len(self.y))
        schema = learn_schema(self.frame, rows, kinds, {self.target: "target"}, options.na_values)
        return replace(schema, notices=grouped(self.notices + notices + schema.notices))

    def profile(self, schema: Schema) -> dict[str, Any]:
        return describe_table(self.name, self.target, self.labels, self.counts, schema)


def describe_table(
    name: TableName, target: str, labels: Labels, counts: np.ndarray, schema: Schema
) -> dict[str, Any]:
    """Describe a table for the screen and the summary. `counts` has its rows of each class."""
    by_class = dict(zip(labels.names, counts.tolist(), strict=True))
    return {
        "name": name.short,
        "generated": name.generated,
        "target": target,
        "positive": labels.values[1] if labels.positive else None,
        **({} if labels.positive else {"class_rows": by_class}),
        "rows": int(counts.sum()),
        "positives": int(counts[1:].sum()),
        "features": len(schema.columns),
        "roles": schema.roles,
        "warnings": [notice.message for notice in schema.notices],
    }
