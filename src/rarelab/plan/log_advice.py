"""Noticing a log of events that is searched without its history."""

import re
import shlex

import numpy as np
import pandas as pd

from rarelab.columns.kinds import MAX_LEVELS
from rarelab.columns.names import is_named_like_an_id
from rarelab.columns.schema import Schema
from rarelab.errors import ID_ROLE, UNSHARED_ROLE, Notice, listing
from rarelab.plan.roles import Roles
from rarelab.runtime.columns import magnitudes

_LEAST_IDS = 30
_LEAST_REPEATED_SHARE = 0.02
_MOST_SUGGESTED = 3
_TIME_NAME = re.compile(r"(?i)time|timestamp|year|period|step")


def history_advice(schema: Schema, frame: pd.DataFrame, roles: Roles) -> list[Notice]:
    """Suggest history features where a table has a time and ids that repeat."""
    if roles.entities or not (time := roles.time_name or _likely_time(schema, frame)):
        return []
    ids = [name for name in schema.roles if _is_repeating_id(name, schema, frame)]
    if not (ids := ids[:_MOST_SUGGESTED]):
        return []
    flags = f"--entities {shlex.quote(','.join(ids))}"
    if not roles.time or roles.chosen:
        flags += f" --time-column {shlex.quote(time)}"
    message = (
        f"This looks like a log of events: {time!r} holds times, and the values of "
        f"{listing(ids)} repeat. How a row differs from its own past often says far more than "
        f"the row itself. To learn from that, pass {flags}."
    )
    return [Notice("history_unused", message)]


def _likely_time(schema: Schema, frame: pd.DataFrame) -> str | None:
    """Name the latest of the full columns that may hold times."""
    dates = [column for column in schema.columns if column["kind"] == "date"]
    numbers = [
        c for c in schema.columns if c["kind"] == "number" and _TIME_NAME.fullmatch(c["name"])
    ]
    means = {c["name"]: magnitudes(frame[c["name"]], c).mean() for c in dates or numbers}
    return max(
        filter(lambda name: np.isfinite(means[name]), means), key=means.__getitem__, default=None
    )


def _is_repeating_id(name: str, schema: Schema, frame: pd.DataFrame) -> bool:
    role, is_named = schema.roles[name], is_named_like_an_id(name)
    if role not in ("category", "group", ID_ROLE, UNSHARED_ROLE) and not (
        role == "number" and is_named
    ):
        return False
    distinct, filled = frame[name].nunique(), frame[name].count()
    is_id = role not in ("category", UNSHARED_ROLE) or distinct > MAX_LEVELS or is_named
    return is_id and _LEAST_IDS <= distinct <= (1 - _LEAST_REPEATED_SHARE) * filled
