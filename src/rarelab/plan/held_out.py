"""Test rows that come apart from the training rows: from a file of their own, or from a pass."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rarelab.errors import InputError, Notice
from rarelab.plan.roles import Roles
from rarelab.runtime.columns import ColumnError


@dataclass(frozen=True)
class TrainingTies:
    """The training table's groups and last time, beside which those of test rows are read."""

    roles: Roles
    cells: pd.DataFrame

    @classmethod
    def of(cls, frame: pd.DataFrame, roles: Roles) -> "TrainingTies":
        return cls(roles, frame[list(roles.reserved)])

    def units(self, frame: pd.DataFrame) -> list[np.ndarray]:
        """Return each way in which the test rows are tied to each other."""
        return self.roles.present_in(frame).splitter(frame, np.zeros(len(frame), np.int8)).units()

    def overlaps(self, frame: pd.DataFrame) -> dict[str, np.ndarray]:
        """Mark the test rows that a split by group or time would have kept out, by the reason."""
        roles, marks = self.roles.present_in(frame), {}
        if roles.group:
            reason = f"have a {roles.group!r} that training rows have too"
            marks[reason] = (
                roles.group_names(frame).isin(roles.group_names(self.cells).dropna()).to_numpy()
            )
        if roles.time:
            last, clock, delay = roles.times(self.cells).max(), roles.clock(self.cells), roles.delay
            start = clock.time_in_words(round((last + delay.length) * clock.unit))
            reason = f"are not later than the last training row, at {start}"
            if delay.length:
                reason = f"are earlier than {start}, the last training row's time plus the time gap"
            marks[reason] = ~delay.is_known(last, roles.times(frame))
        elif roles.label_delay:
            raise InputError(
                f"There is no column {self.roles.time_name!r}, so the test cannot be held to the "
                "time gap. Add that column."
            )
        return marks


def require_both_classes(counts: np.ndarray) -> None:
    """Refuse a test without positives or without negatives. It may lack one of several classes."""
    if not (counts[0] and counts[1:].any()):
        what = "are positive" if len(counts) == 2 else "are of a rare class"
        raise InputError(
            f"{counts[1:].sum()} of its {counts.sum():,} rows {what}. It needs both classes."
        )


def about_test_data(notices: list[Notice]) -> list[Notice]:
    return [replace(notice, message=f"For --test-data: {notice.message}") for notice in notices]


@contextmanager
def in_test_data() -> Iterator[None]:
    """Say that a fault is in the test file."""
    try:
        yield
    except (InputError, ColumnError) as error:
        raise InputError(f"In --test-data: {error}") from None
