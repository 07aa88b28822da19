"""A table that a registered model is to be judged on, read as that model's own table was."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from rarelab.columns.labels import LabelCounts, Labels, explained_units
from rarelab.columns.names import find_column, has_column
from rarelab.columns.rows import Rows
from rarelab.columns.segments import Segments
from rarelab.errors import InputError, Notice
from rarelab.history import coverage
from rarelab.history.reading import unless_prepared, with_history
from rarelab.history.recipe import Recipe
from rarelab.plan.reducing.survey import Survey
from rarelab.plan.roles import Roles
from rarelab.plan.row_reader import RowReader
from rarelab.runtime.input_check import InputCheck
from rarelab.runtime.model import Model
from rarelab.runtime.predictor import Predictor
from rarelab.scoring.long_table import keep_scored_rows
from rarelab.settings import EvaluateSettings, FileSettings, SplitSettings
from rarelab.sources.opening import open_source
from rarelab.sources.passes import Passes
from rarelab.sources.source import Source


@dataclass(frozen=True)
class NewRows:
    """`rows` holds no values, as each model encodes `frame` in its own way.

    `units` are what intervals resample, and `segments` names each row's. Of a long table these are
    the kept rows, and `input_checks` has each model's check of all rows.
    """

    frame: pd.DataFrame
    rows: Rows
    is_labelled: bool
    units: list[np.ndarray]
    notices: list[Notice] = field(default_factory=list)
    segments: pd.Series | None = None
    input_checks: list[InputCheck] = field(default_factory=list)
    top_k: int | None = None
    is_weighted: bool = False

    @property
    def has_both_classes(self) -> bool:
        return bool(0 < self.rows.y.sum() < len(self.rows))


def settings_for_new_rows(given: EvaluateSettings, stored: dict[str, Any]) -> SplitSettings:
    """Join a model's stored settings with those given.

    A negative rate is not taken over: new rows are more often whole than sampled alike.
    """
    if given.top_k and not stored.get("time_column"):
        raise InputError(
            "--top-k needs each row's day, but this model was searched without a time column. "
            "Leave it out, or run `rarelab search` again with --time-column."
        )
    values = stored | {"negative_rate": None, "time_gap": None} | given.given("history")
    return SplitSettings.resolve(
        **{k: v for k, v in values.items() if k in SplitSettings.model_fields}
    )


def read_new_rows(
    given: EvaluateSettings, stored: dict[str, Any], models: list[Predictor], passes: Passes
) -> NewRows:
    """Read a table as the first model's own was read. All `models` choose a long one's rows."""
    settings, stored_model = settings_for_new_rows(given, stored), models[0].model
    source, notices = _with_histories(
        open_source(given.data, settings), given, settings, models, passes
    )
    whole = source.if_short()
    frame = source.head if whole is None else whole
    if frame.empty:
        raise InputError(f"{given.data} has no rows.")
    settings = _without_absent_columns(settings, given, stored, list(frame.columns))
    target = settings.target and find_column(settings.target, list(frame.columns), "--target")
    if given.by:  # before any long pass
        find_column(given.by, list(frame.columns), "--by")
    survey = None
    if whole is None:
        survey = Survey.of(source, target, str(stored_model.positive), settings.seed, passes)
    counts = survey.labels if survey else LabelCounts.of(frame[target]) if target else None
    labels = None
    if target and counts and counts.counts:
        with explained_units(frame):
            labels = target, _labels(counts, stored_model)
    else:
        notices.append(_no_labels(settings))
    recipe = Recipe.of_model(stored_model)
    known = stored_model.columns + ([recipe.clock.column] if recipe else [])
    segments, inclusion, checks = None, None, list[InputCheck]()
    if given.by:
        usual = survey.uniform_frame if survey else frame
        segments = Segments.of(usual, given.by, known, given.date_format)
    roles = Roles.of(survey.frame if survey else frame, settings, known)
    reader = RowReader(target, labels and labels[1], roles, needs_queues=bool(settings.top_k))
    if survey:
        kept, checks = keep_scored_rows(survey, reader, models, segments, settings.seed, passes)
        frame, inclusion = kept.frame, kept.inclusion
    rows = reader.table(frame, y := reader.labels_of(frame))
    units = roles.splitter(frame, y).units() if 0 < y.sum() < len(y) else []
    if roles.group:
        rows = replace(rows, groups=pd.factorize(roles.group_names(frame))[0])
    names = segments(frame) if segments else None
    rows = rows.with_inclusion(inclusion)
    is_weighted = bool(settings.sample_weight or settings.negative_rate)
    return NewRows(
        frame, rows, bool(labels), units, notices, names, checks, settings.top_k, is_weighted
    )


def with_distinct_history_names(models: list[Predictor]) -> list[Predictor]:
    """Rename the history columns of each further recipe, where one name can mean two things."""
    recipes, renamed = list[Recipe](), []
    for model in models:
        if (recipe := Recipe.of_model(model.model)) and recipe not in recipes:
            recipes.append(recipe)
        if recipe and (place := recipes.index(recipe)):
            suffix = f" (recipe {place + 1})"
            columns = [
                c | {"name": c["name"] + suffix} if c.get("is_history") else c
                for c in model.model.columns
            ]
            history = recipe.with_suffix(suffix).as_json()
            model = Predictor(replace(model.model, columns=columns, history=history), model.threads)
        renamed.append(model)
    return renamed


def _with_histories(
    source: Source,
    given: EvaluateSettings,
    options: FileSettings,
    models: list[Predictor],
    passes: Passes,
) -> tuple[Source, list[Notice]]:
    """Add the history columns of every model that has any."""
    recipes = [recipe for model in models if (recipe := Recipe.of_model(model.model))]
    history = open_source(given.history, options) if given.history else None
    notices = [coverage.not_needed()] if history and not recipes else []
    # Where models share a recipe, rows must begin with the earliest log to go without a history.
    recipes.sort(key=lambda recipe: -(recipe.start or 0))
    for recipe in {recipe.names[0]: recipe for recipe in recipes}.values():
        recipe = recipe.with_target(given.target)
        if given.promote:  # rows that come with their history columns may have had any history
            found = with_history(
                source, recipe, [history] if history else [], given.cold_start, passes.progress
            )
        else:
            found = unless_prepared(source, recipe, history, given.cold_start, passes.progress)
        source = found.source
        notices += [notice for notice in found.notices if notice not in notices]
    return source, notices


def _without_absent_columns(
    settings: SplitSettings, given: EvaluateSettings, stored: dict[str, Any], columns: list[str]
) -> SplitSettings:
    """Unset the stored roles whose columns this table lacks."""
    roles = ("target", "sample_weight", "group_column", "time_column")
    unnamed = [role for role in roles if role not in given.given()]
    absent = [role for role in unnamed if not has_column(getattr(settings, role), columns)]
    if "time_column" in absent and given.top_k:
        find_column(stored["time_column"], columns, "--top-k")
    unset: dict[str, Any] = dict.fromkeys([*absent, "top_k"] if "time_column" in absent else absent)
    if not all(has_column(name, columns) for name in settings.entities):
        unset |= {"entities": [], "top_k": given.top_k}
    return settings.model_copy(update=unset)


def _no_labels(settings: SplitSettings) -> Notice:
    cause = "is empty" if settings.target else "was not found (name it with --target)"
    message = (
        f"The label's column {cause}, so the precision is only an estimate, and the warning "
        "`worse` cannot be raised."
    )
    return Notice("no_labels", message)


def _labels(counts: LabelCounts, model: Model) -> Labels:
    """Return a model's labels, and refuse rows that have others."""
    negative, positive = model.labels
    labels = Labels(negative, positive, frozenset(model.classes or counts.counts))
    labels.check(counts)
    return labels
