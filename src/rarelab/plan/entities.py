"""Giving a training log its history columns: by a recipe that is learnt here, or by a model's."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np
import pandas as pd
from sklearn.metrics import mutual_info_score

from rarelab.columns.dates import learn_zones
from rarelab.columns.kinds import Kind, are_codes
from rarelab.columns.names import find_columns, names_a_person
from rarelab.columns.schema import ColumnOptions
from rarelab.columns.times import required_ticks, span_in_ticks
from rarelab.errors import InputError, Notice, listing
from rarelab.history import defaults
from rarelab.history.columns import EventLog
from rarelab.history.reading import earliest_time, read_events, with_columns, with_history
from rarelab.history.strays import Timeline
from rarelab.plan.held_out import about_test_data, in_test_data
from rarelab.plan.planned import splitter_of
from rarelab.plan.roles import Roles
from rarelab.plan.splitting.time_cut import Delay
from rarelab.plan.table import Table
from rarelab.runtime import events
from rarelab.runtime.cells import LEAST_ROUNDED, loose_key, parse_numbers, without
from rarelab.runtime.columns import Column
from rarelab.runtime.recipe import LabelColumn, Measure, Recipe
from rarelab.sources import limits
from rarelab.sources.passes import Progress
from rarelab.sources.refusals import explained_refusals
from rarelab.sources.source import ExtendedSource, ReadSource, Source

# An entity with more values than this, or with fewer rows for each, is no ordinary category.
_MOST_LEVELS, _LEAST_ROWS_A_LEVEL = 1_000, 20
_RELEVANCE_BINS = 10


@dataclass(frozen=True)
class Log:
    """A table with entities, and all that its history columns are made from.

    Both ways to add those return the table with them, the recipe, and any warnings.
    """

    table: Table
    roles: Roles
    kinds: dict[str, Kind]
    history: Source | None
    cold_start: bool
    progress: Progress

    def with_recipe(self, recipe: Recipe) -> tuple[Table, Recipe, list[Notice]]:
        """Add the history columns of a known recipe, such as a model's."""
        recipe = replace(recipe, label=_label_column(self.table))
        extended = with_history(
            self._source, recipe, self._histories, self.cold_start, self.progress, for_training=True
        )
        return self._extended(
            extended.source, replace(recipe, start=extended.start), extended.notices
        )

    def with_new_recipe(
        self, windows: list[str], test_size: float, seed: int
    ) -> tuple[Table, Recipe, list[Notice]]:
        """Choose a recipe, with default windows unless some are given, and add its columns."""
        splitter = replace(splitter_of(self.table, self.roles, test_size), delay=Delay())
        assert splitter.times is not None
        is_early = (
            splitter.times < splitter.time_cut(test_size, seed, self.table.sampling_weights).start
        )
        recipe, event_log = self._learn(windows, is_early)
        if self.history:
            return self.with_recipe(recipe)
        # The events have been read already.
        return self._extended(
            with_columns(self._source, event_log, recipe, self.progress), recipe, []
        )

    @cached_property
    def _source(self) -> Source:
        table = self.table
        return table.survey.source if table.survey else ReadSource(table.frame, table.name.short)

    @property
    def _histories(self) -> list[Source]:
        return [self.history] if self.history else []

    def _extended(
        self, source: ExtendedSource, recipe: Recipe, notices: list[Notice]
    ) -> tuple[Table, Recipe, list[Notice]]:
        table = self.table
        past = [self._source, *([table.newest] if table.newest else []), *self._histories]
        own_test, of_test = with_history_of_test(table.own_test, recipe, past, self.progress)
        if not (survey := table.survey):
            limits.check_size(
                table.name.short, len(table.frame), len(self.kinds) + len(recipe.names)
            )
        frame = source.add_columns(table.frame)
        survey = survey and replace(survey, source=source, frame=frame, variety=frame[:0])
        return (
            replace(table, frame=frame, survey=survey, own_test=own_test),
            recipe,
            notices + of_test,
        )

    def _learn(self, windows: list[str], is_early: np.ndarray) -> tuple[Recipe, EventLog]:
        """Choose the recipe. That takes the log's events, which are returned for its features."""
        table, draft = self.table, self._draft()
        clock, numbers = draft.clock, [c for c in draft.columns if c["kind"] == "number"]
        given = sorted({span_in_ticks(clock, text, "A window") for text in windows})
        if 0 in given:
            raise InputError("A window cannot be 0, which holds no row. Give longer --windows.")
        comparisons = _columns_to_average(table, numbers, is_early)
        log = EventLog(draft, list(comparisons), int(table.counts.sum()))
        read_events(self._source, log, draft, self.progress, (timeline := Timeline()).add)
        period = timeline.period()
        start = earliest_time(self.history, draft, period) if self.history else period.start
        # No window, with the label's delay before it, reaches further back than the log itself.
        span = period[-1] - start - max((draft.label_delay or 0) - draft.step, 0)

        spans, averaged = {}, {}
        for entity in draft.entities:
            if (rhythm := log.rhythm(entity)).interval == np.inf:
                raise InputError(
                    f"No value of {entity!r} occurs at two different times, so it has no history. "
                    "Leave it out of --entities."
                )
            spans[entity] = given or defaults.default_windows(clock, span, draft.step, rhythm)
            averaged[entity] = rhythm.varying
        with_labels = draft.label_delay is not None
        features = defaults.entity_features(clock, spans, averaged, comparisons, with_labels)
        features += defaults.class_features(features, table.labels.names)
        recipe = replace(draft, features=features + draft.features, start=start)
        if taken := [
            name for name in recipe.names if events.is_among_columns(table.frame.columns, name)
        ]:
            raise InputError(
                f"The table already has the history columns {listing(taken, 3)}. Remove them from "
                "it, or search without --entities."
            )
        return recipe, log

    def _draft(self) -> Recipe:
        """Make a recipe that lacks only its entities' features."""
        roles, frame = self.roles, self.table.frame
        if not roles.entities:
            raise InputError(
                f"--entities names no column. The columns are {listing(frame.columns)}."
            )
        clock = roles.clock(frame)
        if (times := required_ticks(clock, roles.time_cells(frame))).min() == times.max():
            raise InputError(
                f"Column {roles.time_name!r} has one time for all rows, so no row has a history. "
                "Give rows of several times, or search without --entities and --time-column."
            )
        columns = [
            cast(Column, {"name": name, "na_values": roles.na_values, **kind})
            for name, kind in self.kinds.items()
            if isinstance(kind, dict) and name not in roles.entities
        ]
        for column in columns:
            if column["kind"] == "date":
                zones = learn_zones(without(frame[column["name"]], roles.na_values))
                column.update(cast(Column, zones))
        (timeline := Timeline()).add(times)
        period = timeline.period()
        times = times[(times >= period.start) & (times < period.stop)]
        step, pause = defaults.step_and_pause(times)
        return Recipe(
            clock=clock,
            entities=roles.entities,
            columns=columns,
            ids=[name for name, kind in self.kinds.items() if kind == "id-like"],
            na_values=roles.na_values,
            label=_label_column(self.table),
            label_delay=span_in_ticks(clock, roles.label_delay, "The time gap")
            if roles.label_delay
            else None,
            step=step,
            pause=pause,
            features=defaults.own_features(clock, times, step, columns),
        )


def with_history_of_test(
    test: Source | None, recipe: Recipe, past: list[Source], progress: Progress
) -> tuple[Source | None, list[Notice]]:
    """Add the history columns to a test file, if there is one."""
    if not test:
        return None, []
    with in_test_data():
        # A test that lacks some past can only understate the model, so it is not refused.
        extended = with_history(test, recipe, past, True, progress)
    return extended.source, about_test_data(extended.notices)


def check_names(table: Table, roles: Roles) -> None:
    """Refuse the label or the time as an entity."""
    others = {table.target: "label", roles.time_name: "time"}
    for name in roles.entities:
        if name in others:
            raise InputError(
                f"--entities cannot include {name!r}, which is the {others[name]} column. Name the "
                "columns that say whose row it is, such as a card or a machine."
            )


def kind_of_entity(table: Table, name: str, options: ColumnOptions) -> Kind:
    """Read an entity as a search without history would, unless the user has said otherwise.

    Ids that are numbers stay numbers, because their order often tells their age or their kind.
    """
    if name in find_columns(options.drop, list(table.frame), "--drop"):
        return "entity"
    if name in find_columns(options.categorical, list(table.frame), "--categorical"):
        return {"kind": "category"}
    if names_a_person(name):  # a model holds nobody's id
        return "entity"
    cells = without(table.frame[name], options.na_values)
    numbers, odd = parse_numbers(cells)
    is_exact = not (np.abs(numbers) >= LEAST_ROUNDED).any()
    if cells.dtype != "category" and is_exact and not (odd.any() or are_codes(cells, numbers)):
        return {"kind": "number", "is_id": True} if cells.nunique() > 1 else "entity"
    is_few = cells.nunique() <= min(_MOST_LEVELS, table.counts.sum() / _LEAST_ROWS_A_LEVEL)
    return {"kind": "category"} if is_few else {"kind": "category", "is_id": True}


def labels_unused(recipe: Recipe) -> list[Notice]:
    if recipe.label_delay is not None:
        return []
    example = "7d" if recipe.clock.has_dates else "1"
    message = (
        "The history features use no labels, because their delay is not known. Pass that delay as "
        f"--time-gap, such as {example}, to add each entity's recent positives and their rate. "
        "Where positives recur at an entity, those are often the strongest features."
    )
    return [Notice("labels_unused", message)]


def _label_column(table: Table) -> LabelColumn:
    if (labels := table.labels).positive is None:
        return LabelColumn(table.target, [*map(loose_key, labels.values)], None)
    return LabelColumn(table.target, sorted(labels.classes, key=str), loose_key(labels.positive))


def _columns_to_average(
    table: Table, columns: list[Column], is_early: np.ndarray
) -> dict[str, Measure | None]:
    """Choose the columns that tell most about the label, each with its comparison to its mean.

    Only rows from before the test are looked at.
    """
    relevance, comparisons = {}, dict[str, Measure | None]()
    for column in columns:
        with explained_refusals(table.name.short, table.frame):
            name, values = column["name"], events.numbers(table.frame, [column])[is_early, 0]
        relevance[name] = _relevance(values, table.y[is_early])
        comparisons[name] = "difference" if (values < 0).any() else "ratio"
        if pd.Series(values).nunique() <= 2 or (values == 0).mean() > 0.5:  # a flag or a rare count
            comparisons[name] = None
    ranked = sorted(relevance, key=lambda name: -relevance[name])
    return {name: comparisons[name] for name in ranked[: defaults.MOST_AVERAGED]}


def _relevance(values: np.ndarray, y: np.ndarray) -> float:
    """Return the mutual information of the label and a column's deciles."""
    if not len(filled := values[~np.isnan(values)]):
        return 0.0
    edges = np.quantile(filled, np.linspace(0, 1, _RELEVANCE_BINS + 1)[1:-1], method="lower")
    bins = np.where(np.isnan(values), -1, np.searchsorted(edges, values))
    return float(mutual_info_score(y, bins))
