"""A table under its plan, whether that was just made or was stored."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rarelab.columns.rows import Rows
from rarelab.errors import Notice
from rarelab.plan.plan import Plan
from rarelab.plan.reducing.reduction import Reduction
from rarelab.plan.roles import Roles
from rarelab.plan.row_reader import RowReader
from rarelab.plan.splitting.splitter import MIN_TRAINING_POSITIVES, Splitter
from rarelab.plan.table import Table

_LEAST_POSITIVES_WITHOUT_TEST = 2


@dataclass(frozen=True)
class Planned:
    """`table` holds the kept rows, with any history columns, and `rows` has them encoded.

    `notices` are about the history that was given this time.
    """

    plan: Plan
    table: Table
    reader: RowReader
    rows: Rows
    splitter: Splitter
    reduction: Reduction | None
    notices: list[Notice]


def splitter_of(table: Table, roles: Roles, test_size: float, is_tested: bool = True) -> Splitter:
    """Read what ties a table's rows together."""
    splitter = roles.splitter(table.frame, table.y)
    return replace(
        splitter,
        entities=roles.entity_numbers(table.frame, roles.split_entity) if roles.entities else None,
        least_positives=MIN_TRAINING_POSITIVES if is_tested else _LEAST_POSITIVES_WITHOUT_TEST,
        advice=_split_advice(table.frame, roles, splitter, test_size),
        names=() if table.labels.positive else table.labels.names,
    )


def _split_advice(frame: pd.DataFrame, roles: Roles, splitter: Splitter, test_size: float) -> str:
    """Say what else there is to know if a split leaves a side too few rows of a class."""
    if splitter.times is not None and splitter.delay.length:
        clock, span = roles.clock(frame), float(np.ptp(splitter.times))
        # With that much more, as many rows can be learnt from as there would be without a delay.
        needed = span + splitter.delay.length / (1 - test_size)
        now, then = (clock.span_in_words(round(np.ceil(n) * clock.unit)) for n in (span, needed))
        return (
            f" The test must begin {roles.label_delay} after the last row that is learnt from, and "
            f"the rows span {now}. Give rows that span {then}. If the labels arrive sooner, give a "
            "shorter --time-gap."
        )
    if roles.chosen:
        return (
            f" The rows are split by {roles.time_name or roles.group!r}, because a "
            "random split would flatter the model. If the rows to be scored will have the same "
            "values there, pass --split random."
        )
    return ""


def with_ties(rows: Rows, splitter: Splitter) -> Rows:
    """Give the rows their groups, or else their copies and times."""
    if splitter.groups is not None:
        return replace(rows, groups=splitter.groups)
    return replace(rows, groups=splitter.copies, times=splitter.times)
