"""A table with its labels read and the user's named columns found, before any split."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rarelab.data import builtin
from rarelab.data.labels import Labels
from rarelab.data.names import find_column, find_columns
from rarelab.data.read import is_typed, read_table
from rarelab.data.schema import Schema, cell_error, infer_schema
from rarelab.errors import InputError, listing
from rarelab.runtime.cells import CellError
from rarelab.runtime.features import encode
from rarelab.settings import TableSettings


@dataclass(frozen=True)
class Source:
    """`location` is what --data takes to read the same rows again; a DataFrame has none."""

    name: str
    location: str | None
    generated: bool = False


@dataclass(frozen=True)
class Table:
    source: Source
    frame: pd.DataFrame
    target: str
    labels: Labels
    y: np.ndarray
    own_test: pd.DataFrame | None = None

    @classmethod
    def load(cls, settings: TableSettings, given: pd.DataFrame | None = None) -> "Table":
        data, target, own_test, typed = settings.data or "payments", None, None, True
        if given is not None:
            source, frame = Source("dataframe", None), given
        elif data == "payments":
            source, frame, target = Source(data, data, True), builtin.payments(), "fraud"
        elif data == "hacide":
            source, frame, target = Source(data, data, True), builtin.hacide(1_000, 0), "cls"
            own_test = read_table(builtin.hacide(250, 1), settings)
        elif data.startswith("openml:"):
            source = Source(data.replace(":", "-"), data)
            frame, target = builtin.openml(data.removeprefix("openml:"))
        else:
            name = re.sub(r"[^\w-]+", "-", Path(data).name.split(".")[0])
            source, frame, typed = Source(name or "table", located(data)), None, is_typed(data)
        frame = read_table(data if frame is None else frame, settings)
        if frame.empty:
            raise InputError(f"The table {source.name} has no rows.")
        if not (target := settings.target or target):
            raise InputError(f"Name the label's column with --target: {listing(frame.columns)}.")
        target = find_column(target, list(frame.columns), "--target")
        labels = Labels.fit(frame[target], settings.positive, typed)
        return cls(source, frame, target, labels, labels.encode(frame[target]), own_test)

    def schema(
        self, settings: TableSettings, rows: np.ndarray, reserved: dict[str, str] | None = None
    ) -> Schema:
        names = list(self.frame.columns)
        dropped = find_columns(settings.drop, names, "--drop")
        roles = {**dict.fromkeys(dropped, "left out: dropped"), **(reserved or {})}
        if self.target in roles:
            raise InputError(f"The target {self.target!r} cannot also be dropped or split on.")
        categorical = find_columns(settings.categorical, names, "--categorical")
        return infer_schema(
            self.frame, rows, roles | {self.target: "target"}, categorical, settings
        )

    def profile(self, schema: Schema) -> dict[str, Any]:
        return {
            "name": self.source.name,
            "generated": self.source.generated,
            "target": self.target,
            "positive": self.labels.positive,
            "rows": len(self.y),
            "positives": int(self.y.sum()),
            "features": len(schema.columns),
            "roles": schema.roles,
            "warnings": schema.warnings,
        }


def located(path: str) -> str:
    return str(Path(path).expanduser().resolve())


def encode_checked(frame: pd.DataFrame, schema: Schema) -> np.ndarray:
    try:
        return encode(frame, schema.columns)
    except CellError as error:
        raise cell_error(error) from None
