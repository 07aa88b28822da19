"""Reducing a long table to the rows that matter for training and for validation.

This is hard-negative sampling over batches. A pilot learns from the survey's training rows, and
one pass then keeps each row with a chance that rises with the pilot's odds against its label.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rarelab.columns.hashes import column_hashes, content_hashes
from rarelab.columns.inclusion import class_sizes
from rarelab.columns.kinds import Kind, feature_names
from rarelab.columns.rows import Rows
from rarelab.columns.schema import Schema, learn_schema, with_numbers
from rarelab.plan.digests import CellDigests, digest_of_sum, sum_of_row_hashes
from rarelab.plan.reducing.importance import ImportanceRule, odds_of_error
from rarelab.plan.reducing.keeping import BatchToSample, Kept, keep_rows
from rarelab.plan.reducing.pilot import Pilot, rows_for_pilot
from rarelab.plan.row_reader import RowReader
from rarelab.plan.splitting.sides import SIDES, TEST, TRAIN, Pools, Sides
from rarelab.plan.splitting.splitter import MIN_TRAINING_POSITIVES, Split, Splitter
from rarelab.plan.splitting.time_cut import TimeCut
from rarelab.plan.table import Table
from rarelab.sources.limits import rows_to_keep
from rarelab.sources.passes import Passes
from rarelab.sources.source import Source

_MOST_CHANCE = 1e30  # which float32 can hold


@dataclass(frozen=True)
class DividedBatch:
    """A batch with its numbers parsed. `hashes` are of each feature, and `content` of them all."""

    frame: pd.DataFrame
    hashes: dict[str, np.ndarray]
    content: np.ndarray
    sides: np.ndarray


@dataclass(frozen=True)
class Divider:
    """Parses a batch's numbers, and finds each row's side of the test split."""

    kinds: dict[str, Kind]
    na_values: list[str]
    sides: Sides

    def __call__(self, batch: pd.DataFrame) -> DividedBatch:
        frame = with_numbers(batch, self.kinds, self.na_values)
        hashes = column_hashes(frame, feature_names(self.kinds))
        content = content_hashes(hashes, len(frame))
        return DividedBatch(frame, hashes, content, self.sides(frame, content))


@dataclass(frozen=True)
class KeptRows:
    """What a plan stores of a reduction: the test split's `rule`, and the rows that were kept.

    It holds their `numbers` and `chances`, as another XGBoost's pilot might choose other rows.
    """

    rule: Pools | TimeCut
    numbers: np.ndarray
    chances: np.ndarray

    def chances_of(self, rows: Rows, numbers: pd.Index) -> np.ndarray:
        """Return each kept row's chance, and 0 for any other row."""
        places = np.searchsorted(self.numbers, numbers).clip(max=len(self.numbers) - 1)
        return np.where(self.numbers[places] == numbers, self.chances[places], 0)


@dataclass(frozen=True)
class Reduction:
    """The kept rows, whose strata are their sides."""

    source: Source
    kept: Kept
    divider: Divider

    @property
    def kept_rows(self) -> KeptRows:
        chances = self.kept.inclusion.chances.astype(np.float32)
        return KeptRows(self.divider.sides.rule, self.kept.frame.index.to_numpy(), chances)

    @property
    def cells(self) -> CellDigests:
        cells: CellDigests = self.kept.sums["cells"]
        return cells

    @property
    def digest(self) -> str:
        return digest_of_sum(self.kept.sums["hashes"], self.divider.kinds, self.divider.na_values)

    @property
    def split(self) -> Split:
        train, test = (np.flatnonzero(self.kept.strata == SIDES[side]) for side in (TRAIN, TEST))
        return Split(train, test)

    @property
    def counts(self) -> np.ndarray:
        """The table's rows of each class, on each of the sides."""
        classes = 1 + max(label for _, label in self.kept.counts)
        return np.array([self.kept.counts_of(side, classes) for side in SIDES])

    @property
    def rows_with_test(self) -> range:
        """The numbers of the rows from the first test row to the last."""
        ends = self.kept.sums["test rows"]
        return range(ends[0], ends[-1] + 1)


def reduce_table(
    table: Table,
    reader: RowReader,
    kinds: dict[str, Kind],
    splitter: Splitter,
    test_size: float | None,
    seed: int,
    passes: Passes,
) -> Reduction:
    """Split and reduce a surveyed table in one pass. `splitter` is that of the survey's sample."""
    survey, roles = table.survey, reader.roles
    assert survey
    if test_size:
        splitter.require_rows(table.counts, MIN_TRAINING_POSITIVES + 2, "table")
    frame = with_numbers(table.frame, kinds, roles.na_values)
    sides = Sides.learn(
        survey, frame, feature_names(kinds), roles, splitter, test_size, seed, passes
    )
    divider = Divider(kinds, roles.na_values, sides)
    train = np.flatnonzero(divider(frame).sides == TRAIN)
    schema = learn_schema(frame, train, kinds, {table.target: "target"}, roles.na_values)
    reader = replace(reader, schema=schema)
    sample = reader.batch(frame, table.y)
    sizes = class_sizes(table.counts, rows_to_keep(max(frame.shape[1], sample.values.shape[1])))
    by_pilot = _ByPilot(*pilot_and_rule(sample, train, table.counts, sizes, schema, seed))
    keep_probability = _KeepForTraining(reader, divider, by_pilot)
    kept = keep_rows(passes, "reduce", survey.source, keep_probability, seed, survey.rows)
    return Reduction(survey.source, kept, divider)


def keep_again(
    stored: KeptRows,
    source: Source,
    reader: RowReader,
    kinds: dict[str, Kind],
    seed: int,
    passes: Passes,
) -> Reduction:
    """Make the pass that keeps the rows of an earlier reduction."""
    sides = Sides.by_rule(stored.rule, reader.roles, source, passes)
    divider = Divider(kinds, reader.roles.na_values, sides)
    keep_probability = _KeepForTraining(reader, divider, stored.chances_of)
    return Reduction(source, keep_rows(passes, "reduce", source, keep_probability, seed), divider)


def pilot_and_rule(
    sample: Rows,
    train: np.ndarray,
    counts: np.ndarray,
    sizes: np.ndarray,
    schema: Schema,
    seed: int,
) -> tuple[Pilot, ImportanceRule]:
    """Fit a pilot on a sample's `train` rows, and find chances that keep `sizes` of `counts`."""
    fitted = rows_for_pilot(sample.y, train)
    pilot = Pilot.fit(sample.take(fitted), schema.columns, seed)
    # The pilot errs less on rows that it has learnt, so others guide the chances where they can.
    is_guide = np.ones(len(sample), dtype=bool)
    is_guide[fitted[sample.y[fitted] == counts.argmax()]] = False
    guide = sample.take(np.flatnonzero(is_guide))
    importance = odds_of_error(guide.y, pilot(guide.values), guide.fit_weights)
    sampling_weights = (counts / np.bincount(guide.y, minlength=len(counts)).clip(1))[guide.y]
    return pilot, ImportanceRule.for_sizes(sizes, guide.y, importance, sampling_weights)


@dataclass(frozen=True)
class _ByPilot:
    pilot: Pilot
    rule: ImportanceRule

    def __call__(self, rows: Rows, numbers: pd.Index) -> np.ndarray:
        chances = self.rule(
            rows.y, odds_of_error(rows.y, self.pilot(rows.values), rows.fit_weights)
        )
        return chances.clip(max=_MOST_CHANCE).astype(np.float32)  # as a plan stores them


@dataclass(frozen=True)
class _KeepForTraining:
    """Reads every cell that a model or a score will use, so that a bad one is refused now."""

    reader: RowReader
    divider: Divider
    chances: Callable[[Rows, pd.Index], np.ndarray]

    def __call__(self, batch: pd.DataFrame) -> BatchToSample:
        divided = self.divider(batch)
        frame, sides = divided.frame, divided.sides
        rows = self.reader.batch(frame, self.reader.labels_of(frame))
        target, tested = self.reader.target_in(frame), batch.index[sides == TEST]
        sums = {
            "cells": CellDigests.of(
                frame, rows.y, target, self.divider.kinds, self.reader.roles, divided.hashes
            ),
            "hashes": sum_of_row_hashes(rows, batch.index, divided.content, sides == TRAIN),
            "test rows": [*tested[:1], *tested[-1:]],
        }
        chances = self.chances(rows, batch.index).astype(float)
        return BatchToSample(frame, rows.y, chances, pd.Categorical.from_codes(sides, SIDES), sums)
