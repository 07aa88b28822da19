"""Test rows that come apart from the training rows: from a file of their own, or from a pass."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rarelab.columns.labels import Labels
from rarelab.columns.names import find_column, has_column
from rarelab.columns.rows import Rows
from rarelab.columns.schema import Schema
from rarelab.errors import InputError
from rarelab.plan import special
from rarelab.plan.splitting.splitter import Splitter
from rarelab.plan.table import Table
from rarelab.runtime.columns import ColumnError, column_positions
from rarelab.settings import SplitSettings


@dataclass(frozen=True)
class HeldOutReader:
    """Reads test rows as the training table was read."""

    target: str
    labels: Labels
    schema: Schema
    settings: SplitSettings

    def target_in(self, frame: pd.DataFrame) -> str:
        return str(frame.columns[column_positions(frame.columns, [self.target])[0]])

    def labels_of(self, frame: pd.DataFrame) -> np.ndarray:
        return self.labels.encode(frame[self.target_in(frame)])

    def rows_of(self, frame: pd.DataFrame, y: np.ndarray) -> Rows:
        return special.read_rows(frame, self.schema.encode(frame), y, self.settings)


@dataclass(frozen=True)
class TrainingTies:
    """The training table's groups and times, beside which those of test rows are read."""

    cells: pd.DataFrame
    roles: dict[str, str]
    settings: SplitSettings

    @classmethod
    def of(cls, table: Table, settings: SplitSettings) -> "TrainingTies":
        reserved = special.reserved_roles(table.frame, settings)
        roles = {role: name for name, role in reserved.items() if role != "weight"}
        return cls(table.frame[list(roles.values())], roles, settings)

    def units(self, frame: pd.DataFrame) -> list[np.ndarray]:
        """Return each way in which the test rows are tied to each other."""
        known = len(self.cells)
        return self._of_both(frame).take(np.arange(known, known + len(frame))).units()

    def overlaps(self, frame: pd.DataFrame) -> dict[str, np.ndarray]:
        """Mark the test rows that a split by group or time would have kept out, by the reason."""
        splitter, known, found = self._of_both(frame), len(self.cells), {}
        if (groups := splitter.groups) is not None:
            reason = f"have a {self.roles['group']!r} that training rows have too"
            found[reason] = np.isin(groups[known:], groups[:known])
        if (times := splitter.times) is not None:
            last, clock = times[:known].max(), special.clock_of(self.cells, self.settings)
            start = clock.time_in_words(round((last + splitter.delay.length) * clock.unit))
            reason = f"are not later than the last training row, at {start}"
            if splitter.delay.length:
                reason = f"are earlier than {start}, the last training row's time plus the time gap"
            found[reason] = ~splitter.delay.is_known(last, times[known:])
        elif self.settings.time_gap:
            raise InputError(
                f"There is no column {self.roles['time']!r}, so the test cannot be held to the "
                "time gap. Add that column."
            )
        return found

    def _of_both(self, frame: pd.DataFrame) -> Splitter:
        names = list(frame.columns)
        shared = {role: name for role, name in self.roles.items() if has_column(name, names)}
        ties = {f"{role}_column": shared.get(role) for role in ("group", "time")}
        test = pd.DataFrame(
            {n: frame[find_column(n, names, "A column")] for n in shared.values()}, frame.index
        )
        both = pd.concat([self.cells[list(test)], test], ignore_index=True)
        no_labels = np.zeros(len(both), dtype=np.int8)
        return special.read_splitter(both, no_labels, self.settings.model_copy(update=ties))


def require_both_classes(counts: np.ndarray) -> None:
    if not counts.all():
        raise InputError(
            f"{counts[1]} of its {counts.sum():,} rows are positive. It needs both classes."
        )


@contextmanager
def in_test_data() -> Iterator[None]:
    """Say that a fault is in the test file."""
    try:
        yield
    except (InputError, ColumnError) as error:
        raise InputError(f"In --test-data: {error}") from None
