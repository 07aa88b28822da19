"""The table that `resample` writes: kept rows in their own order, and then any new ones."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rarelab.columns.schema import Schema
from rarelab.errors import ID_ROLE
from rarelab.plan.class_pairs import rows_of_classes
from rarelab.plan.table import Table
from rarelab.runtime.columns import magnitudes, sources
from rarelab.samplers.kind import Resample
from rarelab.samplers.population import Population

# From here on a number may be a long id, whose last digits a float would change.
_LONG_NUMBER = 1e15


@dataclass(frozen=True)
class Draw:
    """A sampler's work on a binary table, whose rows `frame` it saw as the `population`."""

    frame: pd.DataFrame
    population: Population
    resample: Resample

    def kept(self, label: int) -> tuple[pd.DataFrame, np.ndarray]:
        """Return the real rows that one class has afterwards, and their training weights."""
        places, weights = self.population.rows(label), self.population.weights(label)
        if label == self.resample.label:
            places, weights = places[self.resample.kept], self.resample.weights
        return self.frame.iloc[places], np.ones(len(places)) if weights is None else weights

    def count(self, label: int) -> int:
        """Count the rows that one class has afterwards."""
        made = self.resample.synthetic if label == self.resample.label else None
        return len(self.kept(label)[0]) + (0 if made is None else len(made))


def resampled_table(
    table: Table, schema: Schema, draws: dict[int, Draw], weight_column: str | None, as_text: bool
) -> pd.DataFrame:
    """Join the rows of the `draws`, each by the class that it changed, with those of the others."""
    parts = [draw.kept(draw.resample.label) for draw in draws.values()]
    if table.labels.positive:
        parts += [draw.kept(1 - draw.resample.label) for draw in draws.values()]
    elif unchanged := [code for code in range(len(table.labels)) if code not in draws]:
        parts.append((rows := rows_of_classes(table, unchanged), np.ones(len(rows))))
    kept = pd.concat([rows for rows, _ in parts])
    order = np.argsort(kept.index, kind="stable")
    weights = np.hstack([of_rows for _, of_rows in parts])[order]

    with_new_rows = [draw for draw in draws.values() if draw.resample.synthetic is not None]
    nearest = [
        draw.frame.iloc[draw.population.rows(draw.resample.label)[draw.resample.facts["nearest"]]]
        for draw in with_new_rows
    ]
    result = pd.concat([kept.iloc[order], *nearest], ignore_index=True)
    if not (as_text or table.is_typed):
        result = _with_types(result, table, schema)
    if with_new_rows:
        values = np.vstack([np.asarray(draw.resample.synthetic) for draw in with_new_rows])
        made = _new_rows(result[len(kept) :], schema, values, table.frame)
        result = pd.concat([result[: len(kept)], made], ignore_index=True)
    if weight_column:
        result[weight_column] = np.append(weights, np.ones(len(result) - len(kept)))
    return result


def _with_types(rows: pd.DataFrame, table: Table, schema: Schema) -> pd.DataFrame:
    """Turn a text file's numbers into numbers, for a format that can tell the two apart."""
    frame, labels = rows.copy(), table.labels
    for column in schema.columns:
        if column["kind"] == "number":
            numbers = magnitudes(frame[column["name"]], column)
            if not (np.isfinite(numbers) & (np.abs(numbers) >= _LONG_NUMBER)).any():
                frame[column["name"]] = numbers
    if len(labels.classes) == len(labels):
        frame[table.target] = labels.decode(labels.encode(frame[table.target]))
    return frame


def _new_rows(
    nearest: pd.DataFrame, schema: Schema, made: np.ndarray, real: pd.DataFrame
) -> pd.DataFrame:
    """Numbers are new and ids are empty. All else is that of the nearest real row."""
    rows = nearest.reset_index(drop=True)
    for place, column in enumerate(sources(schema.columns)):
        if column["kind"] == "number" and nearest[name := column["name"]].dtype.kind != "b":
            numbers = pd.Series(made[:, place])
            if "offset" in column:
                numbers = numbers.astype(float) * column["scale"] + column["offset"]
            if (
                np.all(np.nan_to_num(magnitudes(real[name], column)) % 1 == 0)
                and not (numbers.abs() > 2**62).any()
            ):
                numbers = numbers.round().astype("Int64")
            is_textual = nearest[name].dtype.kind not in "iuf"
            rows[name] = numbers.astype("str") if is_textual else numbers
    for name, role in schema.roles.items():
        if role == ID_ROLE:
            rows[name] = rows[name].convert_dtypes().mask(np.ones(len(rows), dtype=bool))
    return rows
