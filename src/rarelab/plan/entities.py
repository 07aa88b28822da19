"""Giving a training log its history columns: by a recipe that is learnt here, or by a model's."""

from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd
from sklearn.metrics import mutual_info_score

from rarelab.columns.kinds import Kind
from rarelab.columns.names import find_columns
from rarelab.errors import InputError, Notice, listing
from rarelab.history import defaults, events
from rarelab.history.columns import EventLog
from rarelab.history.reading import earliest_time, read_events, with_columns, with_history
from rarelab.history.recipe import LabelColumn, Measure, Recipe
from rarelab.plan import special
from rarelab.plan.division import read_splitter
from rarelab.plan.held_out import in_test_data
from rarelab.plan.splitting.time_cut import Delay
from rarelab.plan.table import Log, Table
from rarelab.runtime.cells import loose_key
from rarelab.runtime.columns import Column
from rarelab.settings import SplitSettings
from rarelab.sources import limits
from rarelab.sources.opening import open_source
from rarelab.sources.passes import Passes
from rarelab.sources.refusals import explained_refusals
from rarelab.sources.source import ExtendedSource, Source

# An entity with more values than this, or with fewer rows for each, is no category.
_MOST_LEVELS, _LEAST_ROWS_A_LEVEL = 1_000, 20
_RELEVANCE_BINS = 10


def with_entities(
    table: Table,
    settings: SplitSettings,
    like: list[Column] | None,
    recipe: Recipe | None,
    histories: list[Source],
    passes: Passes,
) -> Table:
    """Add the history columns to a table and its test file.

    `like` and `recipe` are a model's. Without a recipe, one is chosen for this log.
    """
    notices, is_learnt = list[Notice](), recipe is None
    raw = table.survey.source if table.survey else open_source(table.frame)
    entities = _entities(table, recipe.entities if recipe else settings.entities, settings)
    reserved = special.reserved_roles(table.frame, settings)
    if like:
        own = [column for column in like if not (recipe and column["name"] in recipe.names)]
        kinds = table.kinds(settings, reserved, notices, own)
    else:  # whatever an entity's cells look like, they are names
        kinds = table.kinds(settings, dict.fromkeys(entities, "entity") | reserved, notices)
        kinds |= {n: _entity_kind(table, n, settings) for n in entities if n not in reserved}
    is_early = _before_the_test(table, settings)
    if recipe:
        recipe = replace(recipe, label=_label_column(table))
    else:
        recipe, log = _learn(table, raw, histories, kinds, entities, is_early, settings, passes)
    if is_learnt and not histories:
        source = with_columns(raw, log, recipe, passes.progress)
    else:
        found = with_history(
            raw, recipe, histories, settings.cold_start, passes.progress, for_training=True
        )
        source, recipe = found.source, replace(recipe, start=found.start)
        notices += found.notices
    if recipe.label_delay is None:
        notices.append(_labels_unused(recipe))
    if table.own_test:
        with in_test_data():
            # A test that lacks some past can only understate the model, so it is not refused.
            test = with_history(table.own_test, recipe, [raw, *histories], True, passes.progress)
        notices += [replace(n, message=f"For --test-data: {n.message}") for n in test.notices]
        table = replace(table, own_test=test.source)
    kinds |= {name: {"kind": "number"} for name in recipe.names}
    return _reading(replace(table, log=Log(recipe, kinds, notices)), source)


def _reading(table: Table, source: ExtendedSource) -> Table:
    """Return the table as `source` gives it, with the history columns."""
    assert table.log
    if not (survey := table.survey):
        limits.check_size(table.name.short, len(table.frame), len(table.log.kinds))
        return replace(table, frame=source.add_columns(table.frame))
    frame = source.add_columns(table.frame)
    survey = replace(survey, source=source, frame=frame, variety=frame[:0])
    return replace(table, frame=frame, survey=survey)


def _entities(table: Table, given: list[str], settings: SplitSettings) -> list[str]:
    names = list(table.frame.columns)
    entities = find_columns(given, names, "--entities")
    others = {
        table.target: "label",
        special.column_of(table.frame, settings, "time_column").name: "time",
    }
    for name in entities:
        if name in others:
            raise InputError(
                f"--entities cannot include {name!r}, which is the {others[name]} column. Name the "
                "columns that say whose row it is, such as a card or a machine."
            )
    if not entities:
        raise InputError(f"--entities names no column. The columns are {listing(names)}.")
    return entities


def _entity_kind(table: Table, name: str, settings: SplitSettings) -> Kind:
    """Keep an entity with few values as a category, unless the user has said otherwise."""
    if name in find_columns(settings.drop, list(table.frame), "--drop"):
        return "entity"
    if name in find_columns(settings.categorical, list(table.frame), "--categorical"):
        return {"kind": "category"}
    levels = table.frame[name].nunique()
    is_few = levels <= min(_MOST_LEVELS, table.counts.sum() / _LEAST_ROWS_A_LEVEL)
    return {"kind": "category"} if is_few else "entity"


def _before_the_test(table: Table, settings: SplitSettings) -> np.ndarray:
    splitter = replace(read_splitter(table, settings, tested=True), delay=Delay())
    assert splitter.times is not None
    return (
        splitter.times
        < splitter.time_cut(settings.test_size, settings.seed, table.sampling_weights).start
    )


def _label_column(table: Table) -> LabelColumn:
    labels = table.labels
    return LabelColumn(table.target, sorted(labels.classes, key=str), loose_key(labels.positive))


def _learn(
    table: Table,
    raw: Source,
    histories: list[Source],
    kinds: dict[str, Kind],
    entities: list[str],
    is_early: np.ndarray,
    settings: SplitSettings,
    passes: Passes,
) -> tuple[Recipe, EventLog]:
    """Choose the recipe. That takes the log's events, which are returned for its features."""
    draft = _draft(table, kinds, entities, settings)
    clock, numbers = draft.clock, [c for c in draft.columns if c["kind"] == "number"]
    given = sorted({clock.span(text, "A window") for text in settings.windows})
    if 0 in given:
        raise InputError("A window cannot be 0, which holds no row. Give longer --windows.")
    comparisons = _columns_to_average(table, numbers, is_early)
    log = EventLog(draft, list(comparisons), int(table.counts.sum()))
    period = read_events(raw, log, draft, passes.progress)
    start = earliest_time(histories[0], draft, period.start) if histories else period.start
    # No window, with the gap before it, reaches further back than the log itself does.
    span = period[-1] - start - max((draft.label_delay or 0) - draft.step, 0)

    windows, averaged = {}, {}
    for entity in entities:
        if (rhythm := log.rhythm(entity)).interval == np.inf:
            raise InputError(
                f"No value of {entity!r} occurs at two different times, so it has no history. "
                "Leave it out of --entities."
            )
        windows[entity] = given or defaults.default_windows(clock, span, draft.step, rhythm)
        averaged[entity] = rhythm.varying
    with_labels = draft.label_delay is not None
    features = defaults.entity_features(clock, windows, averaged, comparisons, with_labels)
    recipe = replace(draft, features=features + draft.features, start=start)
    if taken := [
        name for name in recipe.names if events.is_among_columns(table.frame.columns, name)
    ]:
        raise InputError(
            f"The table already has the history columns {listing(taken, 3)}. Remove them from it, "
            "or search without --entities."
        )
    return recipe, log


def _draft(
    table: Table, kinds: dict[str, Kind], entities: list[str], settings: SplitSettings
) -> Recipe:
    """Make a recipe that lacks only its entities' features."""
    cells = special.column_of(table.frame, settings, "time_column")
    clock = special.clock_of(table.frame, settings)
    if (times := clock.ticks(cells)).min() == times.max():
        raise InputError(
            f"Column {cells.name!r} has one time for all rows, so no row has a history. Give rows "
            "of several times, or search without --entities and --time-column."
        )
    columns = [
        cast(Column, {"name": name, "na_values": settings.na_values, **kind})
        for name, kind in kinds.items()
        if isinstance(kind, dict) and name not in entities
    ]
    ids = [name for name, kind in kinds.items() if kind == "id-like"]
    gap = clock.span(settings.time_gap, "The time gap") if settings.time_gap else None
    step, pause = defaults.step_and_pause(times)
    own = defaults.own_features(clock, times, step, columns)
    label = _label_column(table)
    return Recipe(clock, entities, columns, ids, settings.na_values, label, gap, step, pause, own)


def _columns_to_average(
    table: Table, columns: list[Column], is_early: np.ndarray
) -> dict[str, Measure | None]:
    """Choose the columns that tell most about the label, each with its comparison to its mean.

    Only rows from before the test are looked at.
    """
    relevance, comparisons = {}, dict[str, Measure | None]()
    for column in columns:
        with explained_refusals(table.name.short, table.frame):
            name, values = column["name"], events.numbers(table.frame, column)[is_early]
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


def _labels_unused(recipe: Recipe) -> Notice:
    example = "7d" if recipe.clock.has_dates else "1"
    message = (
        "The history features use no labels, because their delay is not known. Pass that delay as "
        f"--time-gap, such as {example}, to add each entity's recent positives and their rate. "
        "Where positives recur at an entity, those are often the strongest features."
    )
    return Notice("labels_unused", message)
