"""Reducing a long table to the rows that matter for training and for validation.

This is hard-negative sampling over batches. A pilot learns from the survey's training rows, and
one pass then keeps each row with a chance that rises with the pilot's odds against its label.
"""

import hashlib
import json
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rarelab.columns.hashes import cell_hashes, content_hashes, mixed
from rarelab.columns.inclusion import class_sizes
from rarelab.columns.kinds import Kind
from rarelab.columns.labels import Labels
from rarelab.columns.rows import Rows
from rarelab.columns.schema import Schema, learn_schema, with_numbers
from rarelab.plan import special
from rarelab.plan.reducing.importance import ImportanceRule, odds_of_error
from rarelab.plan.reducing.keeping import BatchToSample, Kept, keep_rows
from rarelab.plan.reducing.pilot import Pilot, rows_for_pilot
from rarelab.plan.splitting.sides import SIDES, TEST, TRAIN, Sides, learn_sides
from rarelab.plan.splitting.splitter import MIN_TRAINING_POSITIVES, Split, Splitter, require_rows
from rarelab.plan.table import Table
from rarelab.settings import SplitSettings
from rarelab.sources.limits import rows_to_keep
from rarelab.sources.passes import Passes
from rarelab.sources.source import Source


@dataclass(frozen=True)
class Divider:
    """Parses a batch's numbers, and finds each row's side of the test split."""

    kinds: dict[str, Kind]
    na_values: list[str]
    sides: Sides

    def __call__(self, batch: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
        """Return the parsed batch, the hashes of its rows' features, and their sides."""
        frame = with_numbers(batch, self.kinds, self.na_values)
        content = content_hashes(frame, feature_names(self.kinds))
        return frame, content, self.sides(frame, content)


@dataclass(frozen=True)
class Reduction:
    """The kept rows, whose strata are their sides. `digest` is of all the table's training rows."""

    source: Source
    kept: Kept
    divider: Divider
    digest: str

    @classmethod
    def of(
        cls,
        table: Table,
        kinds: dict[str, Kind],
        splitter: Splitter,
        settings: SplitSettings,
        is_split: bool,
        passes: Passes,
    ) -> "Reduction":
        """Make the pass. `splitter` is that of the survey's sample."""
        survey = table.survey
        assert survey
        if is_split:
            require_rows(table.counts, MIN_TRAINING_POSITIVES + 2, "table")
        frame, y = with_numbers(table.frame, kinds, settings.na_values), table.y
        sides = learn_sides(
            survey, frame, feature_names(kinds), splitter, settings, is_split, passes
        )
        divider = Divider(kinds, settings.na_values, sides)
        train = np.flatnonzero(divider(frame)[2] == TRAIN)
        schema = learn_schema(frame, train, kinds, {table.target: "target"}, settings.na_values)
        sample = special.read_batch(frame, schema.encode(frame), y, settings)
        sizes = class_sizes(table.counts, rows_to_keep(max(frame.shape[1], sample.values.shape[1])))
        pilot, chances = pilot_and_rule(sample, train, table.counts, sizes, schema, settings.seed)
        keep_probability = _KeepForTraining(
            table.target, table.labels, divider, schema, settings, pilot, chances
        )
        kept = keep_rows(
            passes, "reduce", survey.source, keep_probability, settings.seed, survey.rows
        )
        # Not of the kept rows, which another version of the pilot's library may choose otherwise.
        described = [[name, kinds[name]] for name in feature_names(kinds)]
        text = json.dumps([described, settings.na_values, kept.sums["hashes"] % 2**64])
        return cls(survey.source, kept, divider, hashlib.sha256(text.encode()).hexdigest()[:16])

    @property
    def split(self) -> Split:
        train, test = (np.flatnonzero(self.kept.strata == SIDES[side]) for side in (TRAIN, TEST))
        return Split(train, test)

    @property
    def counts(self) -> np.ndarray:
        """The table's negatives and positives, on each of the sides."""
        return np.array([self.kept.counts_of(side) for side in SIDES])

    @property
    def rows_with_test(self) -> range:
        """The numbers of the rows from the first test row to the last."""
        ends = self.kept.sums["test rows"]
        return range(ends[0], ends[-1] + 1)


def feature_names(kinds: dict[str, Kind]) -> list[str]:
    return [name for name, kind in kinds.items() if isinstance(kind, dict)]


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
    sampling_weights = (counts / np.bincount(guide.y, minlength=2).clip(1))[guide.y]
    return pilot, ImportanceRule.for_sizes(sizes, guide.y, importance, sampling_weights)


@dataclass(frozen=True)
class _KeepForTraining:
    """Reads every cell that a model or a score will use, so that a bad one is refused now."""

    target: str
    labels: Labels
    divider: Divider
    schema: Schema
    settings: SplitSettings
    pilot: Pilot
    chances: ImportanceRule

    def __call__(self, batch: pd.DataFrame) -> BatchToSample:
        frame, content, sides = self.divider(batch)
        y = self.labels.encode(batch[self.target])
        rows = special.read_batch(batch, self.schema.encode(frame), y, self.settings)
        importance = odds_of_error(y, self.pilot(rows.values), rows.fit_weights)
        hashes = mixed(content) + mixed(2 * batch.index.to_numpy() + y)
        if rows.weights is not None:
            hashes += cell_hashes(pd.Series(rows.weights))
        tested = batch.index[sides == TEST]
        sums = {
            "hashes": int(mixed(hashes[sides == TRAIN]).sum()),
            "test rows": [*tested[:1], *tested[-1:]],
        }
        strata = pd.Categorical.from_codes(sides, SIDES)
        return BatchToSample(frame, y, self.chances(y, importance), strata, sums)
