"""A table that registered models are to be judged on, with their scores for it."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from rarelab.columns.labels import LabelCounts, Labels, explained_units
from rarelab.columns.names import find_column, has_column
from rarelab.columns.rows import Rows
from rarelab.columns.segments import Segments
from rarelab.errors import InputError, Notice
from rarelab.history.recipe import Recipe
from rarelab.plan.reducing.survey import Survey
from rarelab.plan.roles import Roles
from rarelab.plan.row_reader import RowReader
from rarelab.runtime.model import Model
from rarelab.runtime.predictor import Predictor, ScoredRows
from rarelab.scoring.long_table import keep_scored_rows
from rarelab.scoring.opening import NewTable, open_rows
from rarelab.scoring.scorer import TableScorer
from rarelab.settings import EvaluateSettings, SplitSettings
from rarelab.sources.passes import Passes

_MANY_ROWS = 1_000


@dataclass(frozen=True)
class ModelScores:
    """One model's scores for the new rows, and what is suspect about all of the table's cells."""

    model: Model
    scored: ScoredRows
    faults: list[str]


@dataclass(frozen=True)
class NewRows:
    """`rows` holds no values, as each model encodes them in its own way.

    `units` are what intervals resample, and `segments` names each row's. Of a long table these are
    the kept rows.
    """

    rows: Rows
    is_labelled: bool
    units: list[np.ndarray]
    notices: list[Notice] = field(default_factory=list)
    segments: pd.Series | None = None
    top_k: int | None = None
    is_weighted: bool = False
    period: str = ""

    @property
    def has_both_classes(self) -> bool:
        return bool(0 < self.rows.y.sum() < len(self.rows))


def _settings_for_new_rows(given: EvaluateSettings, stored: dict[str, Any]) -> SplitSettings:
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


def score_new_rows(
    given: EvaluateSettings, models: list[Model], threads: int, passes: Passes
) -> tuple[NewRows, list[ModelScores]]:
    """Read a table as the first model's own was read, and score it with all the models."""
    stored = models[0].settings
    settings = _settings_for_new_rows(given, stored)
    table = NewTable(
        given.data, given.history, given.cold_start, settings, given.date_format, given.target
    )
    # Rows that come with their history columns may have had any history.
    opened = open_rows(table, models, passes.progress, takes_history_columns=not given.promote)
    source, first = opened.source, opened.models[0]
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
        survey = Survey.of(source, target, str(first.positive), settings.seed, passes)
    counts = survey.labels if survey else LabelCounts.of(frame[target]) if target else None
    with explained_units(frame):
        labels = _labels(counts, first) if counts and counts.counts else None
    recipe = Recipe.of_model(first)
    known = first.columns + ([recipe.clock.column] if recipe else [])
    roles = Roles.of(survey.frame if survey else frame, settings, known)
    reader = RowReader(target, labels, roles, top_k=settings.top_k)
    segments = None
    if given.by:
        usual = survey.uniform_frame if survey else frame
        segments = Segments.of(usual, given.by, known, given.date_format)

    scorers = of_all_rows = [
        TableScorer(Predictor(model, threads), given.data) for model in opened.models
    ]
    if survey:
        kept, of_all_rows = keep_scored_rows(
            survey, reader, opened.models, segments, settings.seed, passes
        )
        frame, rows = kept.frame, kept.rows(reader)
    else:
        rows = reader.table(frame, reader.labels_of(frame))
    y = rows.y
    if len(frame) >= _MANY_ROWS:  # in a small batch, one large amount can well outweigh the rest
        reader.check_heaviest(frame, y)
    if roles.group:
        rows = replace(rows, groups=pd.factorize(roles.group_names(frame))[0])
    new = NewRows(
        rows=rows,
        is_labelled=bool(labels),
        units=roles.splitter(frame, y).units() if 0 < y.sum() < len(y) else [],
        notices=opened.notices + ([] if labels else [_no_labels(settings)]),
        segments=segments(frame) if segments else None,
        top_k=settings.top_k,
        period=roles.period(frame),
        is_weighted=bool(settings.sample_weight or settings.negative_rate),
    )
    return new, [
        ModelScores(scorer.predictor.model, scorer.score(frame), checked.finish())
        for scorer, checked in zip(scorers, of_all_rows, strict=True)
    ]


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
        f"The label's column {cause}, so no score can be measured, and the warning `worse` "
        "cannot be raised."
    )
    return Notice("no_labels", message)


def _labels(counts: LabelCounts, model: Model) -> Labels:
    """Return a model's labels, and refuse rows that have others."""
    negative, positive = model.labels
    labels = Labels(negative, positive, frozenset(model.classes or counts.counts))
    labels.check(counts)
    return labels
