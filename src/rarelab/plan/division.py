"""Deciding a table's kinds of column, and dividing its rows into training and test rows."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rarelab.columns.kinds import Kind
from rarelab.columns.labels import explained_units
from rarelab.columns.rows import Rows
from rarelab.columns.schema import with_numbers
from rarelab.columns.segments import Segments
from rarelab.errors import Notice
from rarelab.plan import special
from rarelab.plan.constraints import with_directions
from rarelab.plan.held_out import HeldOutReader, TrainingTies, in_test_data, require_both_classes
from rarelab.plan.long_test import LongTest
from rarelab.plan.overlap import TrainingRows
from rarelab.plan.reducing.reduction import Reduction, feature_names
from rarelab.plan.splitting.copies import find_copies
from rarelab.plan.splitting.splitter import Split, Splitter
from rarelab.plan.table import Table
from rarelab.runtime.cells import parse_numbers
from rarelab.runtime.columns import Column
from rarelab.settings import SplitSettings
from rarelab.sources.passes import Passes
from rarelab.sources.source import Source

# Trials see so many rows, chosen at random, of a long table that is held whole.
RANDOM_TRIAL_ROWS = 300_000
_ESTIMATOR_LEAST_ROWS = 2


@dataclass(frozen=True)
class Divided:
    """Rows whose kinds and split are decided. `frame` is the table's, with its numbers parsed."""

    table: Table
    frame: pd.DataFrame
    kinds: dict[str, Kind]
    splitter: Splitter
    split: Split
    reduction: Reduction | None = None


def divide(
    table: Table,
    settings: SplitSettings,
    like: list[Column] | None,
    tested: bool,
    notices: list[Notice],
) -> Divided:
    """Decide the kinds and the split of a table that is held whole."""
    frame = table.frame
    splitter = read_splitter(table, settings, tested)
    kinds = _kinds(table, settings, like, notices)
    frame = with_numbers(frame, kinds, settings.na_values)
    # In time order, true copies share their time, and so stay together already.
    if feature_names(kinds) and splitter.times is None:
        splitter = _tying_copies(splitter, frame[feature_names(kinds)], "rows", notices)
    split = Split(np.arange(len(table.y)), np.arange(0))
    if tested and table.own_test is None:
        split = splitter.test_split(settings.test_size, settings.seed)
    return Divided(table, frame, kinds, splitter, split)


def divide_in_passes(
    table: Table,
    settings: SplitSettings,
    like: list[Column] | None,
    tested: bool,
    passes: Passes,
    notices: list[Notice],
) -> Divided:
    """Decide a long table's kinds from its survey, and split and reduce it in a pass."""
    kinds = _kinds(table, settings, like, notices)
    is_split = tested and table.own_test is None
    splitter = read_splitter(table, settings, tested)
    reduction = Reduction.of(table, kinds, splitter, settings, is_split, passes)
    frame = reduction.kept.frame
    table = replace(table, frame=frame, y=reduction.kept.y, survey=None)
    splitter = read_splitter(table, settings, tested)
    if reduction.divider.sides.ties_copies:
        splitter = _tying_copies(splitter, frame[feature_names(kinds)], "kept rows", notices)
    if is_split:
        splitter.check_test_split(reduction.split)
    return Divided(table, frame, kinds, splitter, reduction.split, reduction)


def _kinds(
    table: Table, settings: SplitSettings, like: list[Column] | None, notices: list[Notice]
) -> dict[str, Kind]:
    reserved = special.reserved_roles(table.frame, settings)
    chosen = [name for name, role in reserved.items() if role == settings.split]
    others = {name: role for name, role in reserved.items() if name not in chosen}
    kinds = table.kinds(settings, others, notices, like)
    for name in chosen:
        kinds[name] = _kind_beside_split(table.frame[name], kinds[name], settings.split)
    return with_directions(kinds, table, settings)


def _kind_beside_split(cells: pd.Series, kind: Kind, role: str) -> Kind:
    """Keep what holds for new rows of a column that `--split auto` has chosen.

    That is a time's weekday and hour, and a measurement or a date that merely acts as an id.
    """
    if isinstance(kind, str):
        return role
    if kind["kind"] == "date":
        return kind | {"is_cyclic": True} if role == "time" else kind
    is_measure = kind["kind"] == "number" and (parse_numbers(cells)[0] % 1 > 0).any()
    return kind if role == "group" and is_measure else role


def read_splitter(table: Table, settings: SplitSettings, tested: bool) -> Splitter:
    """Read what ties a table's rows together."""
    splitter = special.read_splitter(table.frame, table.y, settings)
    splitter = replace(splitter, advice=_split_advice(table, splitter, settings))
    if settings.entities:
        name = special.entity_to_split_by(table.frame, settings)
        entities = special.read_entities(table.frame, name, settings.na_values)
        splitter = replace(splitter, entities=entities)
    return splitter if tested else replace(splitter, least_positives=_ESTIMATOR_LEAST_ROWS)


def _split_advice(table: Table, splitter: Splitter, settings: SplitSettings) -> str:
    """Say what else there is to know if a split leaves a side too few rows of a class."""
    if splitter.times is not None and splitter.delay.length:
        clock, span = special.clock_of(table.frame, settings), float(np.ptp(splitter.times))
        # With that much more, as many rows can be learnt from as there would be without the gap.
        needed = span + splitter.delay.length / (1 - settings.test_size)
        now, then = (clock.span_in_words(round(np.ceil(n) * clock.unit)) for n in (span, needed))
        return (
            f" The test must begin {settings.time_gap} after the last row that is learnt from, and "
            f"the rows span {now}. Give rows that span {then}. If the labels arrive sooner, give a "
            "shorter --time-gap."
        )
    if settings.is_split_chosen:
        return (
            f" The rows are split by {settings.time_column or settings.group_column!r}, because a "
            "random split would flatter the model. If the rows to be scored will have the same "
            "values there, pass --split random."
        )
    return ""


def splitter_for_folds(
    divided: Divided, trial_rows: np.ndarray, settings: SplitSettings, notices: list[Notice]
) -> Splitter:
    """Return the splitter of the trials' rows. With too few periods, it does not go by time."""
    splitter, held_out = divided.splitter.take(trial_rows), divided.split.held_out
    if splitter.times is None or splitter.has_forward_folds(settings.folds):
        return splitter
    frame, times = divided.table.frame, divided.splitter.times
    name = settings.group_column or special.entity_to_split_by(frame, settings)
    said = [
        "Time has too few periods for folds that learn from the past and score the future.",
        f"The folds are by entity instead: each {name!r} stays on one side."
        if name
        else "The folds are drawn at random instead.",
    ]
    if not (settings.group_column or settings.entities):
        said.append("To fold by entity, name its column in --entities.")
    if times is not None and len(held_out) and times[held_out].min() <= splitter.times.max():
        said.append(
            "The model must learn from the last period too, so the test holds out only some of "
            "its entities. The test cannot show a change over time."
        )
    notices.append(Notice("few_periods", " ".join(said)))
    return splitter.without_time()


def _tying_copies(
    splitter: Splitter, features: pd.DataFrame, what: str, notices: list[Notice]
) -> Splitter:
    if (copies := find_copies(features, splitter.y)) is None:
        return splitter
    message = (
        f"{len(copies) - copies.max() - 1:,} {what} are duplicates of others. "
        "Copies of a row stay on one side of every split."
    )
    notices.append(Notice("copies", message))
    return splitter.with_copies(copies)


def held_out_rows(
    divided: Divided,
    rows: Rows,
    train: Rows,
    held_out: HeldOutReader,
    passes: Passes | None,
    notices: list[Notice],
) -> tuple[Rows, list[np.ndarray], LongTest | None]:
    """Return the test rows or a sample of them, the ways in which they are tied, and their rest."""
    table, reduction, split = divided.table, divided.reduction, divided.split
    ties, by = TrainingTies.of(table, held_out.settings), getattr(held_out.settings, "by", None)
    if table.own_test:
        training = TrainingRows.of(rows, table.frame, held_out.schema, ties)
        with in_test_data():
            frame, test, long_test = _own_test_rows(
                table.own_test, train, held_out, training, passes
            )
            overlap = training.overlap(frame, test)
            frame, test = frame[overlap.is_new], test.take(np.flatnonzero(overlap.is_new))
            if by:
                test, long_test = _with_segments(by, test, frame, long_test, table, held_out)
        notices += overlap.notices()
        return test, ties.units(frame), long_test
    test, scored = rows.take(split.held_out), split.held_out
    long_test = None
    if reduction and passes and len(test) < test.table_rows:
        where = reduction.divider, reduction.rows_with_test
        long_test = LongTest(reduction.source, reduction.counts[1], held_out, ties, passes, *where)
    if by:
        frame = table.frame.iloc[scored]
        test, long_test = _with_segments(by, test, frame, long_test, table, held_out)
    return test, divided.splitter.take(scored).units(), long_test


def _with_segments(
    by: str,
    test: Rows,
    frame: pd.DataFrame,
    long_test: LongTest | None,
    table: Table,
    held_out: HeldOutReader,
) -> tuple[Rows, LongTest | None]:
    """Divide the test rows by the column of `--by`."""
    settings, columns = held_out.settings, list(held_out.schema.columns)
    if settings.time_column:  # its dates are read as those of the whole table are
        columns.append(special.describe_time_column(table.frame, settings))
    usual = frame[test.inclusion.is_uniform()] if test.inclusion else frame
    segments = Segments.of(usual, by, columns, settings.date_format)
    return segments.given_to(test, frame), long_test and replace(long_test, segments=segments)


def _own_test_rows(
    source: Source,
    train: Rows,
    held_out: HeldOutReader,
    training: TrainingRows,
    passes: Passes | None,
) -> tuple[pd.DataFrame, Rows, LongTest | None]:
    frame = source.if_short() if passes else source.whole()
    if frame is None:
        assert passes
        long_test, frame = LongTest.of_own_file(source, train, held_out, training, passes)
        assert long_test.sample
        return frame, long_test.sample, long_test
    with explained_units(frame):
        y = held_out.labels_of(frame)
    require_both_classes(np.bincount(y, minlength=2))
    return frame, held_out.rows_of(frame, y), None
