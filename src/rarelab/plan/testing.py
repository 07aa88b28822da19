"""The test rows of a planned table: a part of it, or a file of their own."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rarelab.columns.labels import explained_units
from rarelab.columns.rows import Rows
from rarelab.columns.segments import Segments
from rarelab.errors import Notice
from rarelab.plan.held_out import TrainingTies, about_test_data, in_test_data, require_both_classes
from rarelab.plan.labelled import Labelled
from rarelab.plan.long_test import LongTest
from rarelab.plan.overlap import TrainingRows
from rarelab.plan.plan import Plan
from rarelab.plan.planned import Planned
from rarelab.sources.passes import Passes
from rarelab.sources.source import Source


@dataclass(frozen=True)
class HeldOutRows:
    """`units` are the ways in which the rows are tied. Of a `long_test`, they are a sample."""

    rows: Rows
    units: list[np.ndarray]
    long_test: LongTest | None
    notices: list[Notice]
    period: str = ""


def held_out_rows(planned: Planned, train: Rows, by: str | None, passes: Passes) -> HeldOutRows:
    """Read the test rows, and divide them into segments `by` a column."""
    ties = TrainingTies.of(planned.table.frame, planned.plan.roles)
    if own_test := planned.table.own_test:
        with in_test_data():
            frame, test = _own_file(own_test, planned, train, ties, passes)
            return _described(test, frame, by, planned.plan)
    test, places = _part_of_table(planned, ties, passes), planned.plan.split.held_out
    return _described(test, planned.table.frame.iloc[places], by, planned.plan)


def _part_of_table(planned: Planned, ties: TrainingTies, passes: Passes) -> HeldOutRows:
    places, reduction = planned.plan.split.held_out, planned.reduction
    rows, long_test = planned.rows.take(places), None
    if reduction and len(rows) < rows.table_rows:
        long_test = LongTest(
            source=reduction.source,
            counts=reduction.counts[1],
            reader=planned.reader,
            ties=ties,
            seed=planned.plan.seed,
            passes=passes,
            divider=reduction.divider,
            among=reduction.rows_with_test,
        )
    units = planned.splitter.take(places).units()
    return HeldOutRows(rows, units, long_test, [])


def _own_file(
    source: Source, planned: Planned, train: Rows, ties: TrainingTies, passes: Passes
) -> tuple[pd.DataFrame, HeldOutRows]:
    """Read a test file, without the rows that training has had too."""
    reader, long_test = planned.reader, None
    training = TrainingRows.of(planned.rows, planned.table.frame, reader.schema, ties)
    plan, target = planned.plan, reader.target_in(source.head)
    positive, time = plan.labels.positive, plan.roles.present_in(source.head).time
    read = Labelled.read(source, target, positive, plan.seed, passes)
    read = read.without_newest(time, positive, plan.seed, passes, plan.labels.classes)
    with explained_units(source.head):
        plan.labels.check(read.counts)
    if read.survey:
        long_test, frame = LongTest.of_own_file(
            read.survey, train, reader, training, plan.seed, passes
        )
        assert long_test.sample
        rows = long_test.sample
    else:
        y = reader.labels_of(frame := read.frame)
        require_both_classes(np.bincount(y, minlength=reader.classes))
        rows = reader.table(frame, y)
    overlap = training.overlap(frame, rows)
    frame, rows = frame[overlap.is_new], rows.take(np.flatnonzero(overlap.is_new))
    notices = about_test_data(read.notices) + overlap.notices()
    return frame, HeldOutRows(rows, ties.units(frame), long_test, notices)


def _described(test: HeldOutRows, frame: pd.DataFrame, by: str | None, plan: Plan) -> HeldOutRows:
    """Add the rows' period, and any segments."""
    test = replace(test, period=plan.roles.period(frame))
    if not by:
        return test
    inclusion = test.rows.inclusion
    known = [*plan.schema.columns, *([plan.roles.time] if plan.roles.time else [])]
    usual = frame[inclusion.is_uniform()] if inclusion else frame
    segments = Segments.of(usual, by, known, plan.given["date_format"])
    long_test = test.long_test and replace(test.long_test, segments=segments)
    return replace(test, rows=segments.given_to(test.rows, frame), long_test=long_test)
