"""Leaving out of a test file the rows that the model has been trained on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rarelab.columns.hashes import cell_hashes
from rarelab.columns.names import has_column
from rarelab.columns.rows import Rows
from rarelab.columns.schema import Schema
from rarelab.errors import ID_ROLE, InputError, Notice
from rarelab.plan.held_out import TrainingTies
from rarelab.plan.splitting.copies import find_copies
from rarelab.runtime.cells import as_text
from rarelab.wording import joined


@dataclass(frozen=True)
class Overlap:
    """`is_new` marks the test rows that stay. `counts` has the number of the others, by reason."""

    is_new: np.ndarray
    counts: dict[str, int]
    test_rows: int

    def notices(self) -> list[Notice]:
        if not self.counts:
            return []
        message = (
            f"The test leaves out {sum(self.counts.values()):,} of the {self.test_rows:,} rows of "
            f"its file, because they would make the scores too high: {self.reasons}."
        )
        return [Notice("test_overlap", message)]

    @property
    def reasons(self) -> str:
        return joined([f"{count:,} {reason}" for reason, count in self.counts.items()])


@dataclass(frozen=True)
class TrainingRows:
    """The encoded training rows with their `ids`, beside which test rows are recognised."""

    rows: Rows
    ids: pd.DataFrame
    ties: TrainingTies

    @classmethod
    def of(
        cls, rows: Rows, frame: pd.DataFrame, schema: Schema, ties: TrainingTies
    ) -> "TrainingRows":
        ids = [name for name, role in schema.roles.items() if role == ID_ROLE]
        return cls(rows, frame[ids], ties)

    def overlap(self, frame: pd.DataFrame, test: Rows) -> Overlap:
        """Find the test rows that are not new, and refuse a test that needs them for a class."""
        marks = self.ties.overlaps(frame)
        # A true copy has its original's time, and so is marked already.
        if not has_column(self.ties.roles.time_name, list(frame.columns)):
            marks = {"are copies of training rows": self._copies(frame, test)} | marks
        sampling_weights = test.inclusion.sampling_weights if test.inclusion else np.ones(len(test))
        is_new, counts = np.ones(len(test), dtype=bool), {}
        for reason, is_marked in marks.items():
            if (is_marked & is_new).any():
                counts[reason] = round(sampling_weights[is_marked & is_new].sum())
            is_new &= ~is_marked
        overlap = Overlap(is_new, counts, test.table_rows)
        if len(np.unique(test.y[is_new] > 0)) < 2:
            raise InputError(self._refusal(overlap))
        return overlap

    def _copies(self, frame: pd.DataFrame, test: Rows) -> np.ndarray:
        """Mark the copies of training rows. Where rows are often alike, only an id can tell."""
        known, y = len(self.rows), np.append(self.rows.y, test.y)
        features = pd.DataFrame(np.vstack([self.rows.values, test.values]), copy=False)
        ids = {
            name: np.hstack([cell_hashes(as_text(part[name])) for part in (self.ids, frame)])
            for name in self.ids.columns.intersection(frame.columns)
        }
        is_copy = np.zeros(len(test), dtype=bool)
        for columns in [features, pd.concat([pd.DataFrame(ids), features], axis=1)][
            : 1 + bool(ids)
        ]:
            if (copies := find_copies(columns, y)) is not None:
                is_copy |= np.isin(copies[known:], copies[:known])
        return is_copy

    def _refusal(self, overlap: Overlap) -> str:
        message = (
            f"Of its {overlap.test_rows:,} rows, {overlap.reasons}. Those would make the scores "
            "too high, and without them the test lacks a class. Give other test rows. Or leave out "
            "--test-data, and a part of the table is held out instead."
        )
        if self.ties.roles.chosen:
            message += " If the rows to be scored will be like these, pass --split random."
        return message
