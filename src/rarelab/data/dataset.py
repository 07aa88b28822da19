"""A table made ready for a search: test rows set aside, columns encoded, warnings gathered."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rarelab.data.checks import duplicate_warnings, leak_warnings
from rarelab.data.dates import find_date_format
from rarelab.data.labels import Labels
from rarelab.data.names import find_column
from rarelab.data.read import read_table
from rarelab.data.schema import Schema
from rarelab.data.splits import Splitter
from rarelab.data.table import Source, Table, encode_checked
from rarelab.errors import InputError, listing
from rarelab.runtime.cells import (
    as_text,
    days_since_1970,
    parse_dates,
    parse_numbers,
    to_numbers,
    without,
)
from rarelab.settings import SplitSettings


@dataclass(frozen=True)
class Rows:
    values: np.ndarray
    y: np.ndarray
    digest: str


@dataclass(frozen=True)
class Dataset:
    source: Source
    target: str
    labels: Labels
    schema: Schema
    train: Rows
    test: Rows
    splitter: Splitter
    example: pd.DataFrame
    warnings: list[str]
    table_profile: dict[str, Any]

    def profile(self) -> dict[str, Any]:
        return self.table_profile | {
            "rows": len(self.train.y) + len(self.test.y),
            "positives": int(self.train.y.sum() + self.test.y.sum()),
            "train_rows": len(self.train.y),
            "train_positives": int(self.train.y.sum()),
            "test_rows": len(self.test.y),
            "test_positives": int(self.test.y.sum()),
            "digest": self.train.digest,
            "warnings": self.warnings,
        }


def load_dataset(
    settings: SplitSettings,
    frame: pd.DataFrame | None = None,
    test_frame: pd.DataFrame | None = None,
) -> Dataset:
    """Only training rows decide the columns' roles."""
    table = Table.load(settings, frame)
    splitter, reserved = _splitter(table, settings)
    test_source = settings.test_data if test_frame is None else test_frame
    separate = table.own_test if test_source is None else read_table(test_source, settings)
    train_rows, test_rows = np.arange(len(table.y)), np.arange(0)
    if separate is None:
        split = splitter.test_split(settings.test_size, settings.seed)
        train_rows, test_rows = split.train, split.held_out
    schema = table.schema(settings, train_rows, reserved)
    values = encode_checked(table.frame, schema)
    train = _rows(values[train_rows], table.y[train_rows], schema)
    if separate is not None:
        test = _separate_test_rows(separate, table, schema)
    else:
        test = _rows(values[test_rows], table.y[test_rows], schema)
    del values
    warnings = schema.warnings + leak_warnings(train.values, train.y, schema.columns)
    warnings += duplicate_warnings(train.values, test.values)
    if separate is not None:
        warnings += _crossing_warnings(table.frame, separate, reserved, settings)
    return Dataset(
        table.source,
        table.target,
        table.labels,
        schema,
        train,
        test,
        splitter.take(train_rows),
        _example(table.frame.iloc[train_rows[:5]], schema),
        warnings,
        table.profile(schema),
    )


def _example(rows: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """Rows as a request would send them: numbers as numbers, and all else as text."""
    example = {}
    for column in schema.columns:
        cells = without(rows[column["name"]], column["gap_values"])
        is_number = column["kind"] == "number"
        example[column["name"]] = to_numbers(cells) if is_number else as_text(cells).to_numpy()
    return pd.DataFrame(example)


def _rows(values: np.ndarray, y: np.ndarray, schema: Schema) -> Rows:
    digest = hashlib.sha256(json.dumps(schema.columns).encode())
    digest.update(values.data if values.size else b"")
    digest.update(y.data)
    return Rows(values, y, digest.hexdigest()[:16])


def _separate_test_rows(frame: pd.DataFrame, table: Table, schema: Schema) -> Rows:
    needed = [table.target, *(column["name"] for column in schema.columns)]
    if missing := [name for name in needed if name not in frame.columns]:
        raise InputError(f"--test-data lacks the columns {listing(missing)}. Add them to it.")
    try:
        y = table.labels.encode(frame[table.target])
        values = encode_checked(frame, schema)
    except InputError as error:
        raise InputError(f"In --test-data: {error}") from None
    if not 0 < y.sum() < len(y):
        raise InputError(
            f"--test-data has {y.sum()} positives in {len(y):,} rows. It needs both classes."
        )
    return _rows(values, y, schema)


def _splitter(table: Table, settings: SplitSettings) -> tuple[Splitter, dict[str, str]]:
    names, reserved, groups, times = list(table.frame.columns), {}, None, None
    if settings.group_column:
        name = find_column(settings.group_column, names, "--group-column")
        groups, reserved[name] = pd.factorize(as_text(table.frame[name]))[0], "group"
        _require_filled(table.frame[name], groups < 0, "group")
    if settings.time_column:
        name = find_column(settings.time_column, names, "--time-column")
        times, reserved[name] = _times(table.frame[name], settings), "time"
    return Splitter(table.y, groups, times), reserved


def _times(column: pd.Series, settings: SplitSettings) -> np.ndarray:
    times, odd = parse_numbers(column)
    if odd.any() and (date_format := find_date_format(column, settings.date_format)):
        times = days_since_1970(parse_dates(column, date_format)[0])
    _require_filled(column, ~np.isfinite(times), "date or number")
    return times


def _require_filled(column: pd.Series, missing: np.ndarray, what: str) -> None:
    if missing.any():
        row = column.index[missing.argmax()]
        raise InputError(
            f"Column {column.name!r} governs the split, but has no {what} in {missing.sum():,} "
            f"rows, first in row {row} ({column[row]!r}). Fill those cells, or remove the rows."
        )


def _crossing_warnings(
    train: pd.DataFrame, test: pd.DataFrame, reserved: dict[str, str], settings: SplitSettings
) -> list[str]:
    """A test file of the user's own may not respect the groups or the order in time."""
    warnings = []
    for name in set(reserved) & set(test.columns):
        if reserved[name] == "group":
            crossing = as_text(test[name]).isin(as_text(train[name])).sum()
            fault = "belong to a group that also has training rows"
        else:
            times = _times(pd.concat([train[name], test[name]], ignore_index=True), settings)
            crossing = (times[len(train) :] < times[: len(train)].max()).sum()
            fault = "are earlier than the last training row"
        if crossing:
            warnings.append(f"{crossing:,} test rows {fault} ({name!r}), which can flatter them.")
    return sorted(warnings)
