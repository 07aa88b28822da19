"""Reading from a batch of a log what its history needs: times, entities, numbers and labels.

An event is a record of those, with its `row`, its `source`, and an `identity` by which another
source's copy of it is known. Events of source 0 get features, and the others are history alone.
"""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from .cells import as_text, canonical, is_missing, loose_key, without
from .clock import DAY, HOUR
from .columns import (
    WEEKDAY_OF_1970,
    Column,
    ColumnError,
    column_positions,
    magnitudes,
)
from .recipe import Feature, LabelColumn, Recipe

NO_ENTITY = np.iinfo(np.int64).min
_WHOLE_NUMBER = r"0|-?[1-9][0-9]{0,17}"


class HistoryError(ValueError):
    """The history features cannot be computed from these rows."""


def event_type(values: int) -> np.dtype:
    fields = {"row": "i8", "source": "i1", "identity": "u8", "key": "i8", "time": "i8"}
    return np.dtype([*fields.items(), ("label", "f4"), ("values", "f4", (values,))])


def as_events(
    batch: pd.DataFrame, times: np.ndarray, recipe: Recipe, averaged: list[str]
) -> np.ndarray:
    """Make each row an event, with its time, its label and its `averaged` values."""
    events = np.zeros(len(batch), event_type(len(averaged)))
    events["time"], columns = times, {column["name"]: column for column in recipe.columns}
    if recipe.label_delay is not None:
        events["label"] = labels(batch, recipe.label)
    events["values"] = numbers(batch, [columns[name] for name in averaged])
    return events


def numbers(batch: pd.DataFrame, columns: list[Column]) -> np.ndarray:
    """Read columns in float32, whose few digits let their sums be exact."""
    values = np.empty((len(batch), len(columns)), np.float32)
    with np.errstate(over="ignore"):
        for place, column in enumerate(columns):
            values[:, place] = magnitudes(cells_of(batch, column["name"]), column)
    return np.where(np.isfinite(values), values + 0, np.nan)


def cells_of(batch: pd.DataFrame, name: str) -> pd.Series:
    if batch.columns.is_unique and name in batch.columns:
        return batch[name]
    return batch.iloc[:, column_positions(batch.columns, [name])[0]]


def is_among_columns(columns: Iterable[str], *names: str) -> bool:
    """Tell whether a stored model would find columns of these names."""
    try:
        return bool(column_positions(columns, list(names)))
    except ColumnError:
        return False


def entity_keys(cells: pd.Series, na_values: list[str]) -> np.ndarray:
    """Give each entity a number that is the same in any file, and NO_ENTITY to an empty cell.

    42, 42.0 and the text "42" are one entity. Words such as NULL count as empty.
    """
    cells = without(cells, na_values)
    if cells.dtype.kind == "i" and not (cells.abs() >= 10**18).any():
        return cells.to_numpy(np.int64, na_value=NO_ENTITY)
    codes, distinct = pd.factorize(cells)
    text = as_text(pd.Series(distinct)).str.replace(r"^(-?\d+)\.0+$", r"\1", regex=True)
    is_plain = text.str.isascii() | text.isna()
    text = text.where(is_plain, text[~is_plain].map(canonical))
    is_whole, keys = text.str.fullmatch(_WHOLE_NUMBER).to_numpy(), np.empty(len(text), np.int64)
    keys[is_whole] = text[is_whole].astype("int64[pyarrow]")
    keys[~is_whole] = pd.util.hash_array(text[~is_whole].fillna("").to_numpy(), categorize=False)
    keys[is_missing(text)] = NO_ENTITY
    return np.append(keys, NO_ENTITY)[codes]


def by_plain_spelling(entities: list[str]) -> dict[str, str]:
    """Map each value without its case, marks and leading zeros to the value as it is written."""
    text = "\n".join(entity.replace("\n", "") for entity in entities).lower()
    plain = re.sub(r"(?<!\d)0+(?=\d)", "", re.sub(r"[^\w\n]|_", "", text))
    return dict(zip(plain.split("\n"), entities, strict=False))


def labels(batch: pd.DataFrame, label: LabelColumn) -> np.ndarray:
    """Return the code of each row's class, which is 1 for a positive, or NaN if it is not known."""
    try:
        cells = cells_of(batch, label.name)
    except ColumnError:
        return np.full(len(batch), np.nan, np.float32)
    codes, distinct = pd.factorize(cells.values)
    keys = [loose_key(value) for value in distinct]
    is_class = np.array([key in label.classes for key in keys], dtype=bool)
    if (
        not is_class.all()
        and (is_odd := ~is_class & ~is_missing(as_text(pd.Series(distinct)))).any()
    ):
        row = cells.index[np.argmax(codes == is_odd.argmax())]
        raise HistoryError(
            f"Column {cells.name!r} has the label {str(cells[row])!r} in row {row}, which the "
            "training rows lack. Spell the labels as in training, and leave a label empty while "
            "it is not known."
        )
    known = [label.code(key) if key in label.classes else np.nan for key in keys]
    return np.array([*known, np.nan], np.float32)[codes]


def event_keys(batch: pd.DataFrame, recipe: Recipe) -> np.ndarray | None:
    """Hash each row's time and entities, if the rows have those columns."""
    time = recipe.clock.column["name"]
    if not all(is_among_columns(batch.columns, name) for name in [time, *recipe.entities]):
        return None
    parts = [entity_keys(cells_of(batch, name), recipe.na_values) for name in recipe.entities]
    return _joint_hashes([recipe.clock.ticks_or_none(cells_of(batch, time)), *parts])


def _joint_hashes(parts: list[np.ndarray]) -> np.ndarray:
    return pd.util.hash_pandas_object(pd.DataFrame(dict(enumerate(parts))), index=False).to_numpy()


def identities(batch: pd.DataFrame, recipe: Recipe, ids: list[str]) -> np.ndarray:
    """Hash the cells that a row has alike in any file. Its times and numbers may be rounded."""
    names = [c["name"] for c in recipe.columns if c["kind"] in ("category", "text")]
    cells = (cells_of(batch, name) for name in [*recipe.entities, *ids, *names])
    return _joint_hashes([entity_keys(column, recipe.na_values) for column in cells])


def own_feature(
    feature: Feature, batch: pd.DataFrame, times: np.ndarray, recipe: Recipe
) -> np.ndarray:
    """Compute a feature that needs no other row."""
    if feature.measure == "hour":
        return times % DAY // HOUR
    if feature.measure == "weekday":
        return (times // DAY + WEEKDAY_OF_1970) % 7
    column = next(column for column in recipe.columns if column["name"] == feature.column)
    return times / DAY - magnitudes(cells_of(batch, column["name"]), column)
