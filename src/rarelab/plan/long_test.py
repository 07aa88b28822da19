"""Scoring all test rows of a long table as a stream, and keeping those that decide the scores."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rarelab.columns.rows import Rows
from rarelab.columns.segments import Segments
from rarelab.plan.held_out import TrainingTies, require_both_classes
from rarelab.plan.overlap import TrainingRows
from rarelab.plan.reducing.importance import ImportanceRule, odds_of_error, rule_for_scored_rows
from rarelab.plan.reducing.keeping import BatchToSample, Kept, keep_rows
from rarelab.plan.reducing.pilot import Pilot, rows_for_pilot
from rarelab.plan.reducing.reduction import Divider
from rarelab.plan.reducing.survey import Survey
from rarelab.plan.row_reader import RowReader
from rarelab.plan.splitting.copies import find_copies
from rarelab.plan.splitting.sides import TEST
from rarelab.sources.passes import Passes, Purpose
from rarelab.sources.source import Source

LogOdds = Callable[[np.ndarray], np.ndarray]  # of encoded rows, by one model or several


@dataclass(frozen=True)
class LongTest:
    """Where the test rows are. With a `divider`, they lie `among` the training table's rows.

    A file of their own has a `sample` of all its rows, and may repeat some of the `training` rows.
    """

    source: Source
    counts: np.ndarray
    reader: RowReader
    ties: TrainingTies
    seed: int
    passes: Passes
    divider: Divider | None = None
    among: range | None = None
    segments: Segments | None = None
    training: TrainingRows | None = None
    sample: Rows | None = None

    @classmethod
    def of_own_file(
        cls,
        survey: Survey,
        train: Rows,
        reader: RowReader,
        training: TrainingRows,
        seed: int,
        passes: Passes,
    ) -> tuple["LongTest", pd.DataFrame]:
        """Check every row of a long test file, and keep those that a pilot finds important."""
        y = reader.labels_of(survey.frame)
        guide = reader.table(survey.frame, y).with_inclusion(survey.inclusion)
        require_both_classes(guide.table_counts(reader.classes))
        fitted = train.take(rows_for_pilot(train.y, np.arange(len(train))))
        pilot = Pilot.fit(fitted, reader.schema.columns, seed)
        test = cls(
            survey.source,
            guide.table_counts(reader.classes),
            reader,
            training.ties,
            seed,
            passes,
            training=training,
        )
        kept = test._keep("reduce", pilot, guide)
        return replace(test, sample=kept.rows(test.reader)), kept.frame

    @property
    def rows(self) -> int:
        return int(self.counts.sum())

    def announce(self) -> None:
        """Let the passes plan for the one over these rows."""
        self.passes.expect_test(len(self.among) if self.among else self.rows, self.rows)

    def scored_by(self, log_odds: LogOdds, guide: Rows) -> tuple[Rows, list[np.ndarray]]:
        """Score every test row. Returns the kept rows, and the ways in which they are tied.

        `guide` is an earlier sample of the test rows.
        """
        kept = self._keep("test", log_odds, self.sample or guide)
        rows, frame = kept.rows(self.reader), kept.frame
        if self.training:
            is_new = self.training.overlap(frame, rows).is_new
            rows, frame = rows.take(np.flatnonzero(is_new)), frame[is_new]
        units = self.ties.units(frame)
        if self.divider and self.divider.sides.ties_copies:
            copies = find_copies(pd.DataFrame(rows.values, copy=False), rows.y)
            units += [] if copies is None else [copies]
        return self.segments.given_to(rows, frame) if self.segments else rows, units

    def _keep(self, purpose: Purpose, log_odds: LogOdds, guide: Rows) -> Kept:
        highest = np.atleast_2d(log_odds(guide.values)).max(axis=0)
        chances = rule_for_scored_rows(guide, highest, guide.values.shape[1], self.reader.classes)
        keep_probability = _KeepForTest(self.reader, self.divider, log_odds, chances)
        return keep_rows(
            self.passes, purpose, self.source, keep_probability, self.seed, self.rows, self.among
        )


@dataclass(frozen=True)
class _KeepForTest:
    reader: RowReader
    divider: Divider | None
    log_odds: LogOdds
    chances: ImportanceRule

    def __call__(self, batch: pd.DataFrame) -> BatchToSample:
        if self.divider:
            divided = self.divider(batch)
            batch = divided.frame[divided.sides == TEST]
        rows = self.reader.batch(batch, self.reader.labels_of(batch))
        # A row matters if any model takes it for a positive.
        log_odds = np.atleast_2d(self.log_odds(rows.values))
        importance = odds_of_error(rows.y, log_odds.max(axis=0), rows.fit_weights)
        ranking = self.reader.ranking(batch, rows, log_odds)
        return BatchToSample(batch, rows.y, self.chances(rows.y, importance), ranking=ranking)
