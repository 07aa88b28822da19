"""Noticing ids that repeat: they can flatter a random split, and in a log they have a history."""

import re
import shlex

import numpy as np
import pandas as pd

from rarelab.data.checks import auc_of, rates_in_other_half
from rarelab.data.kinds import ID_NAME, MAX_LEVELS
from rarelab.data.rows import Rows
from rarelab.data.schema import Schema
from rarelab.errors import ID_ROLE, Notice, listing
from rarelab.runtime.columns import Column, magnitudes, places
from rarelab.settings import SplitSettings

_LEAST_IDS = 30
_LEAST_REPEATED_SHARE = 0.02
_MOST_SUGGESTED = 3
_SPECIAL_VALUES = 2
_ENTITY_NAME = re.compile(
    r"(?i)(^|[\W_])(customer|client|user|account|patient|subject|member|card|device|machine|terminal)"
    r"([\W_]?(no|nr|num|number))?$"
)
_TIME_NAME = re.compile(r"(?i)time|timestamp|year|period|step")


def id_notices(
    train: Rows, schema: Schema, frame: pd.DataFrame, settings: SplitSettings
) -> list[Notice]:
    """Warn of numbers that are ids, and suggest history features where there is a time too."""
    counts = _repeating_numbers(train, schema.columns)
    notices = [
        Notice(
            "repeating_id",
            f"Column {name!r} looks like an id that repeats ({count:,} values in "
            f"{len(train):,} rows), and is used as a feature. If it identifies a customer or "
            f"a machine, pass --group-column {shlex.quote(name)}.",
            name,
        )
        for name, count in counts.items()
        if not settings.group_column
    ]
    if settings.entities or not (time := _time_column(schema, frame)):
        return notices
    ids = [name for name in schema.roles if name in counts or _is_other_id(name, schema, frame)]
    if ids := ids[:_MOST_SUGGESTED]:
        flags = f"--entities {shlex.quote(','.join(ids))}"
        flags += "" if settings.time_column else f" --time-column {shlex.quote(time)}"
        message = (
            f"This looks like a log of events: {time!r} holds times, and the values of "
            f"{listing(ids)} repeat. How a row differs from its own past often says far more than "
            f"the row itself. To learn from that, pass {flags}."
        )
        notices.append(Notice("history_unused", message))
    return notices


def _time_column(schema: Schema, frame: pd.DataFrame) -> str | None:
    """Name the time column, or else the latest of the full columns that may hold times."""
    if given := [name for name, role in schema.roles.items() if role == "time"]:
        return given[0]
    dates = [column for column in schema.columns if column["kind"] == "date"]
    numbers = [
        c for c in schema.columns if c["kind"] == "number" and _TIME_NAME.fullmatch(c["name"])
    ]
    means = {c["name"]: magnitudes(frame[c["name"]], c).mean() for c in dates or numbers}
    return max(
        filter(lambda name: np.isfinite(means[name]), means), key=means.__getitem__, default=None
    )


def _is_other_id(name: str, schema: Schema, frame: pd.DataFrame) -> bool:
    """Tell whether a category, a group or a column that is left out is an id that repeats."""
    if (role := schema.roles[name]) not in ("category", "group", ID_ROLE):
        return False
    distinct, filled = frame[name].nunique(), frame[name].count()
    is_id = role != "category" or distinct > MAX_LEVELS or _is_named_like_an_id(name)
    return is_id and _LEAST_IDS <= distinct <= (1 - _LEAST_REPEATED_SHARE) * filled


def _is_named_like_an_id(name: str) -> bool:
    return bool(ID_NAME.search(name) or _ENTITY_NAME.search(name))


def _repeating_numbers(train: Rows, columns: list[Column]) -> dict[str, int]:
    """Count the values of whole numbers that repeat, and are named like an id or act like one."""
    counts = {}
    most_distinct = len(train) * (1 - 0.1 * len(train) / train.table_rows)  # a sample repeats less
    for column, place in zip(columns, places(columns), strict=True):
        name, cells = column["name"], train.values[:, place.start]
        if column["kind"] != "number" or column.get("is_history") or (cells[:200] % 1 > 0).any():
            continue
        distinct, codes = np.unique(cells, return_inverse=True)
        if not _LEAST_IDS <= len(distinct) <= most_distinct or (cells % 1 > 0).any():
            continue
        if _is_named_like_an_id(name) or _predicts_like_an_id(codes, train.y):
            counts[name] = len(distinct)
    return counts


def _predicts_like_an_id(codes: np.ndarray, y: np.ndarray) -> bool:
    """Tell whether many single values predict the label, and the values next to them do not.

    A count can have a few special values, such as 0 or a cap, so the commonest ones are left out.
    """
    sizes, hits = np.bincount(codes), np.bincount(codes, y)
    special = [*np.argsort(-sizes)[:_SPECIAL_VALUES], *np.argsort(-hits)[:_SPECIAL_VALUES]]
    rest = ~np.isin(codes, special)
    if not 30 <= y[rest].sum() < rest.sum():
        return False
    codes, positive = np.unique(codes[rest], return_inverse=True)[1], y[rest] == 1
    rates = pd.Series(np.bincount(codes, positive) / np.bincount(codes))
    nearby = (rates.shift(1).fillna(0) + rates.shift(-1).fillna(0)).to_numpy()[codes]
    own = rates_in_other_half(codes, positive)
    return auc_of(own, positive) > max(auc_of(nearby, positive), 0.5) + 0.2
