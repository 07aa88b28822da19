"""Each column's role, and what a model stores in order to read it again."""

from collections import Counter
from dataclasses import dataclass, field
from typing import cast

import numpy as np
import pandas as pd

from rarelab.columns.dates import learn_zones
from rarelab.columns.kinds import MAX_LEVELS, Kind, cell_error, find_kind
from rarelab.errors import ID_ROLE, KEEP_AN_ID, InputError, Notice
from rarelab.measures.columns import bounds_for_infinity
from rarelab.runtime.cells import (
    PLAIN,
    CellError,
    as_text,
    canonical,
    to_numbers,
    without,
)
from rarelab.runtime.columns import Column, Encoder, Reading, magnitudes
from rarelab.runtime.dates import parse_dates
from rarelab.runtime.levels import PANDAS_MISSING
from rarelab.runtime.words import UNSPACED, words_of
from rarelab.samplers.view import evenly_spaced
from rarelab.settings import TableSettings
from rarelab.sources.refusals import explained_ambiguity

_SAMPLE_ROWS = 50_000
_MOST_WORDS = 5_000
_LEAST_WORD_ROWS = 4
# The words that count of a row. Pairs of characters, in a script without spaces, are many more.
_LEAST_SLOTS, _MOST_SLOTS, _MOST_UNSPACED_SLOTS = 12, 48, 128
# How a new column of each kind is read.
_CURRENT_READING: dict[str, Column] = {
    "text": {"any_script": True},
    "number": {"keeps_infinity": True},
}


@dataclass(frozen=True)
class ColumnOptions:
    """What the user has said about reading the columns."""

    drop: list[str]
    categorical: list[str]
    na_values: list[str]
    date_format: str | None

    @classmethod
    def of(cls, settings: TableSettings) -> "ColumnOptions":
        return cls(settings.drop, settings.categorical, settings.na_values, settings.date_format)


@dataclass
class Schema:
    """`columns` is what a model stores; `roles` says what became of every column."""

    columns: list[Column] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)

    def with_history(self, computed: list[str], entities: list[str]) -> "Schema":
        """Mark the columns that a recipe computes, and the entities that are no features."""
        columns = [c | {"is_history": True} if c["name"] in computed else c for c in self.columns]
        left_out = {
            name: "entity"
            for name in entities
            if self.roles.get(name) in ("left out: entity", "left out: not in the model")
        }
        roles = self.roles | left_out | dict.fromkeys(computed, "history")
        return Schema(columns, roles, self.notices)

    @property
    def names(self) -> list[str]:
        return [column["name"] for column in self.columns]

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        if not self.columns:
            return np.empty((len(frame), 0), dtype=np.float32)
        try:
            with explained_ambiguity():
                return Encoder(self.columns)(frame)
        except CellError as error:
            raise cell_error(error) from None


def find_kinds(
    frame: pd.DataFrame, settled: dict[str, Kind], options: ColumnOptions, notices: list[Notice]
) -> dict[str, Kind]:
    """The kind of every column that is not `settled` already."""
    kinds = {}
    for name, column in frame.items():
        try:
            kinds[name] = settled.get(name) or find_kind(
                without(column, options.na_values), options.date_format, notices
            )
        except TypeError:  # lists and other cells that cannot be counted
            raise InputError(
                f"Column {name!r} holds nested values. Remove it. Or give it to --drop."
            ) from None
    return kinds


def with_numbers(frame: pd.DataFrame, kinds: dict[str, Kind], na_values: list[str]) -> pd.DataFrame:
    """Numbers that are text, parsed once for all the steps that follow."""
    columns = dict(frame.items())
    for name, cells in columns.items():
        kind = kinds.get(name)
        is_number = isinstance(kind, dict) and kind["kind"] == "number" and not kind.get("is_id")
        if isinstance(kind, dict) and is_number and cells.dtype.kind not in "iufb":
            try:
                columns[name] = to_numbers(without(cells, na_values), kind.get("marks", PLAIN))
            except CellError as error:
                raise cell_error(error) from None
    return pd.DataFrame(columns, frame.index, copy=False)


def learn_schema(
    frame: pd.DataFrame,
    rows: np.ndarray,
    kinds: dict[str, Kind],
    roles: dict[str, str],
    na_values: list[str],
) -> Schema:
    """Learn each column's levels, words or offset from `rows`. `roles` are of non-features."""
    schema = Schema()
    for name, kind in kinds.items():
        learnt: Column | str
        if isinstance(kind, str):
            learnt = kind
        else:
            column = cast(Column, {"name": name, "na_values": na_values, **kind})
            column |= _CURRENT_READING.get(kind["kind"], {})
            try:
                learnt = _learn(frame[name], rows, column, schema.notices)
            except CellError as error:
                raise cell_error(error) from None
        if isinstance(learnt, str):
            schema.roles[name] = roles.get(name, f"left out: {learnt}")
        else:
            schema.roles[name] = learnt["kind"]
            schema.columns.append(learnt)
    if not schema.columns:
        listed = "; ".join(f"{name}: {role}" for name, role in list(schema.roles.items())[:12])
        keep = f" {KEEP_AN_ID}" if ID_ROLE in schema.roles.values() else ""
        raise InputError(
            f"No column is left to learn from ({listed}). Add a column that varies.{keep}"
        )
    return schema


def kind_of(column: Column) -> Reading:
    """A stored column without what was learnt from its rows, to learn that again."""
    names = ("kind", "format", "first_year", "marks", "is_cyclic", "is_id")
    return cast(Reading, {name: column.get(name) for name in names if name in column})


def _learn(
    whole: pd.Series, rows: np.ndarray, column: Column, notices: list[Notice]
) -> Column | str:
    if column["kind"] == "category":
        return _levels(without(whole.take(rows), column["na_values"]), column, notices)
    sample = whole.take(evenly_spaced(rows, _SAMPLE_ROWS))
    if column["kind"] == "text":
        return _vocabulary(without(sample, column["na_values"]), column)
    if column["kind"] == "date":
        column = column | cast(Column, learn_zones(without(whole, column["na_values"])))
    if column.get("first_year"):
        cells = without(whole, column["na_values"])
        years = parse_dates(cells, column)[0].dt.year
        message = (
            f"Column {whole.name!r} has years of two digits, taken as {years.min():.0f} to "
            f"{years.max():.0f}. If that is wrong, write them with four."
        )
        notices.append(Notice("two_digit_years", message, column["name"]))
    if column.get("keeps_infinity") and np.isinf(numbers := magnitudes(whole, column)[rows]).any():
        column = column | {"bounds": list(bounds_for_infinity(numbers))}
    return column | _offset(magnitudes(sample, column))


def _offset(numbers: np.ndarray) -> Column:
    """Models work in float32, which cannot hold a small spread far from zero, or a vast one."""
    filled = numbers[np.isfinite(numbers)]
    largest = np.abs(filled).max(initial=0)
    if largest == 0 or (1e-9 < largest < 1e9 and (filled.astype(np.float32) == filled).all()):
        return {}
    ends = np.quantile(filled, [0, 0.25, 0.5, 0.75, 1], method="lower").tolist()
    middle, spread = ends[2], ends[3] - ends[1] or ends[4] - ends[0]
    if spread and not 1e-15 < spread < 1e15:
        return {"offset": middle, "scale": min(spread, 1e300)}
    with np.errstate(over="ignore"):
        is_rounded = (filled.astype(np.float32) != filled).any()
    return {"offset": middle, "scale": 1.0} if is_rounded and abs(middle) > 1e3 * spread else {}


def _count_levels(cells: pd.Series) -> pd.Series:
    """Count the levels, the commonest first. Unicode's forms of one text are one level."""
    raw = cells.value_counts(sort=False)
    raw = raw[raw > 0]
    names = as_text(pd.Series(np.asarray(raw.index)))
    names = names.map(canonical, na_action="ignore")
    return raw.groupby(names.to_numpy()).sum().sort_values(ascending=False, kind="stable")


def _levels(cells: pd.Series, column: Column, notices: list[Notice]) -> Column | str:
    counts = _count_levels(cells)
    if len(counts) == 0:
        return "empty"
    if counts.max() == len(cells):
        return "constant"
    column = column | {"levels": list(counts.index[:MAX_LEVELS])}
    if fragile := [level for level in column["levels"] if level in PANDAS_MISSING]:
        message = (
            f"Column {cells.name!r} has the level {fragile[0]!r}, which pandas.read_csv turns into "
            "a missing cell. If you read rows for this model with that, pass keep_default_na=False."
        )
        notices.append(Notice("levels_read_as_missing", message, column["name"]))
    return column


def _vocabulary(cells: pd.Series, column: Column) -> Column | str:
    any_script = column.get("any_script", False)
    texts = [words_of(text, any_script) for text in as_text(cells).dropna()]
    counts = Counter(word for words in texts for word in words)
    common = [word for word, rows in counts.items() if rows >= _LEAST_WORD_ROWS]
    words = sorted(common, key=lambda word: (-counts[word], word))[:_MOST_WORDS]
    if not words:
        return "id-like"
    is_unspaced = any_script and any(map(UNSPACED.match, words[:50]))
    most = _MOST_UNSPACED_SLOTS if is_unspaced else _MOST_SLOTS
    slots = int(np.clip(max(map(len, texts)), _LEAST_SLOTS, most))
    return column | {"words": words, "slots": slots}
