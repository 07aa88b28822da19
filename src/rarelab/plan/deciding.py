"""Making the plan for a table: its split, its columns, its history, its kept rows and its folds."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from rarelab.columns import privacy
from rarelab.columns.kinds import Kind
from rarelab.columns.names import find_columns
from rarelab.columns.rows import Rows
from rarelab.columns.schema import ColumnOptions, Schema, learn_schema
from rarelab.errors import UNSHARED_ROLE, Notice
from rarelab.plan import entities
from rarelab.plan.constraints import with_directions
from rarelab.plan.digests import digest_of_rows
from rarelab.plan.dividing import Divided, divide
from rarelab.plan.folds import Folds, few_periods, most_trial_rows, usual_repeats
from rarelab.plan.plan import DECIDING_SETTINGS, Plan, Precedent
from rarelab.plan.planned import Planned, with_ties
from rarelab.plan.roles import Roles
from rarelab.plan.row_reader import RowReader, describe_costs
from rarelab.plan.splitting.auto_split import with_split
from rarelab.plan.table import Table
from rarelab.runtime.cells import parse_numbers
from rarelab.runtime.columns import Column
from rarelab.runtime.recipe import Recipe
from rarelab.settings import SplitSettings
from rarelab.sources.passes import Passes
from rarelab.sources.source import Source


def make_plan(
    table: Table,
    given: SplitSettings,
    precedent: Precedent,
    history: Source | None,
    passes: Passes,
    is_tested: bool = True,
    default_repeats: Callable[[Rows], int] = usual_repeats,
) -> Planned:
    """Decide everything about a table. Unless it `is_tested`, no rows are set aside."""
    settings, split_choice = with_split(table, given, precedent.columns, precedent.split_choice)
    options, roles = ColumnOptions.of(settings), Roles.of(table.frame, settings)
    seed, notices = settings.seed, list(table.notices)
    kinds = _kinds(table, options, roles, precedent, notices)

    recipe, history_notices = None, list[Notice]()
    if settings.entities:
        log = entities.Log(table, roles, kinds, history, settings.cold_start, passes.progress)
        table, recipe, history_notices = (
            log.with_recipe(precedent.recipe)
            if precedent.recipe
            else log.with_new_recipe(settings.windows, settings.test_size, seed)
        )
        kinds |= {name: {"kind": "number"} for name in recipe.names}
        notices += entities.labels_unused(recipe)
    kinds = with_directions(kinds, settings.increasing, settings.decreasing, recipe)
    costs = describe_costs(table.uniform_frame, kinds, *settings.costs)
    reader = RowReader(table.target, table.labels, roles, Schema(), costs, settings.top_k)

    reader.check_heaviest(table.frame, table.y)
    divided = divide(table, reader, kinds, settings.test_size, is_tested, seed, passes)
    table, split, reduction = divided.table, divided.split, divided.reduction
    ordinary = _ordinary_categories(table.frame, options, precedent.columns)
    schema, rows, digest = _encode(divided, reader, kinds, recipe, ordinary)
    notices += divided.notices + schema.notices

    trial_rows = most_trial_rows(rows, split, len(table.labels))
    train, places = rows.thinned(split.train, trial_rows, seed)
    repeats = settings.repeats or default_repeats(train)
    folds = Folds.draw(train, divided.splitter.take(places), settings.folds, repeats, seed)
    if (times := divided.splitter.times) is not None and not folds.is_by_time:
        notices.append(few_periods(roles, times, split))

    settled = settings.model_dump(include={"split", "group_column", "time_column"})
    settled |= {"target": table.target, "positive": table.labels.positive}
    plan = Plan(
        given=given.model_dump(include=DECIDING_SETTINGS),
        settled=settled | {"entities": roles.entities, "repeats": folds.repeats},
        cells=divided.cells,
        digest=digest,
        target=table.target,
        labels=table.labels,
        roles=roles,
        kinds=kinds,
        schema=replace(schema, notices=[]),
        recipe=recipe,
        kept=reduction.kept_rows if reduction else None,
        copies=divided.copies,
        split_choice=split_choice,
        split=split,
        has_own_test=bool(table.own_test),
        most_trial_rows=trial_rows,
        folds=folds,
        notices=notices,
        unlabelled=table.unlabelled,
    )
    if precedent.check:
        precedent.check(plan, table)
    reader = replace(reader, schema=schema)
    return Planned(plan, table, reader, rows, divided.splitter, reduction, history_notices)


def _encode(
    divided: Divided,
    reader: RowReader,
    kinds: dict[str, Kind],
    recipe: Recipe | None,
    ordinary: list[str],
) -> tuple[Schema, Rows, str]:
    """Learn the schema from the training rows. Returns it, all rows, and the training digest."""
    frame, train, reduction, roles = (
        divided.frame,
        divided.split.train,
        divided.reduction,
        reader.roles,
    )
    non_features = roles.reserved | {divided.table.target: "target"}
    schema = learn_schema(frame, train, kinds, non_features, roles.na_values)
    schema = schema.with_history(recipe.names, recipe.entities) if recipe else schema
    rows = replace(reader, schema=schema).table(frame, divided.table.y)
    rows = with_ties(
        rows.with_inclusion(reduction.kept.inclusion if reduction else None), divided.splitter
    )
    # Of all the values, so that the digest tells the table and not what a model may keep of it.
    digest = reduction.digest if reduction else digest_of_rows(rows, schema.columns, train)
    return *without_personal_values(schema, rows, frame, train, roles, ordinary), digest


def _kinds(
    table: Table, options: ColumnOptions, roles: Roles, precedent: Precedent, notices: list[Notice]
) -> dict[str, Kind]:
    """Decide how each of the table's own columns is read, or why it is left out."""
    like = precedent.columns
    if like is not None and precedent.recipe:
        like = [column for column in like if column["name"] not in precedent.recipe.names]
    chosen = {name: role for name, role in roles.reserved.items() if role == roles.chosen}
    reserved = {name: role for name, role in roles.reserved.items() if name not in chosen}
    entities.check_names(table, roles)
    # Whatever an entity's cells look like, they are names.
    named = [] if like else [name for name in roles.entities if name not in reserved]
    kinds = table.kinds(options, dict.fromkeys(named, "entity") | reserved, notices, like)
    kinds |= {name: entities.kind_of_entity(table, name, options) for name in named}
    return kinds | {
        name: _kind_beside_split(table.frame[name], kinds[name], role)
        for name, role in chosen.items()
    }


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


def _ordinary_categories(
    frame: pd.DataFrame, options: ColumnOptions, like: list[Column] | None
) -> list[str]:
    """Name the columns that the user, or an earlier model, has declared to be plain categories."""
    named = find_columns(options.categorical, list(frame.columns), "--categorical")
    return named + [column["name"] for column in like or [] if column["kind"] == "category"]


def without_personal_values(
    schema: Schema,
    rows: Rows,
    frame: pd.DataFrame,
    train: np.ndarray,
    roles: Roles,
    ordinary: list[str],
) -> tuple[Schema, Rows]:
    """Take the personal values out of a schema, and encode the rows to match."""
    named = [*roles.entities, *([roles.group] if roles.group else [])]
    not_computed = [name for name in frame.columns if schema.roles.get(name) != "history"]
    owners = privacy.owner_columns(frame[not_computed], named, ordinary)
    schema, values = privacy.with_shared_values(schema, rows.values, frame, train, owners, ordinary)
    unshared = {name: "entity" for name in named if schema.roles[name] == UNSHARED_ROLE}
    return replace(schema, roles=schema.roles | unshared), replace(rows, values=values)
