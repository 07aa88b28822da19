"""A table that registered models are to be judged on, with their scores for it."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from rarelab.columns.rows import Rows
from rarelab.columns.segments import Segments
from rarelab.errors import Notice
from rarelab.plan.labelled import Labelled
from rarelab.runtime.model import Model
from rarelab.runtime.predictor import Predictor, ScoredRows
from rarelab.scoring.labelled_table import LabelledTable, known_columns
from rarelab.scoring.long_table import keep_scored_rows
from rarelab.scoring.scorer import TableScorer
from rarelab.settings import SplitSettings
from rarelab.sources.passes import Passes

_MANY_ROWS = 1_000


@dataclass(frozen=True)
class ModelScores:
    """One model's scores for the new rows, and what is suspect about all of the table's cells."""

    model: Model
    scored: ScoredRows
    faults: list[str]
    whole: "ModelScores | None" = None


@dataclass(frozen=True)
class NewRows:
    """`rows` holds no values, as each model encodes them in its own way.

    `units` are what intervals resample, and `segments` names each row's. Of a long table these are
    the kept rows. Where the newest rows lack labels, `whole` has all rows without any.
    """

    rows: Rows
    is_labelled: bool
    units: list[np.ndarray]
    notices: list[Notice] = field(default_factory=list)
    segments: pd.Series | None = None
    top_k: int | None = None
    period: str = ""
    whole: "NewRows | None" = None

    @property
    def has_both_classes(self) -> bool:
        return bool(0 < np.count_nonzero(self.rows.y) < len(self.rows))


def score_new_rows(
    table: LabelledTable, by: str | None, threads: int, passes: Passes
) -> tuple[NewRows, list[ModelScores]]:
    """Score a table with all its models, and divide its rows into segments `by` a column."""
    new, scores = _scored(table, by, threads, passes)
    if not table.labelled.unlabelled:
        return new, scores
    all_rows = Labelled.read(table.source, None, None, table.settings.seed, passes)
    reader = replace(table.reader, labels=None, top_k=None)
    whole, of_whole = _scored(
        replace(table, labelled=all_rows, reader=reader), None, threads, passes
    )
    pairs = zip(scores, of_whole, strict=True)
    return replace(new, whole=whole), [replace(part, whole=rest) for part, rest in pairs]


def _scored(
    table: LabelledTable, by: str | None, threads: int, passes: Passes
) -> tuple[NewRows, list[ModelScores]]:
    settings, reader, roles = table.settings, table.reader, table.reader.roles
    frame, survey, segments = table.labelled.frame, table.labelled.survey, None
    if by:
        usual = survey.uniform_frame if survey else frame
        segments = Segments.of(usual, by, known_columns(table.models[0]), settings.date_format)

    scorers = of_all_rows = [
        TableScorer(Predictor(model, threads), table.source.name) for model in table.models
    ]
    if survey:
        kept, of_all_rows = keep_scored_rows(
            survey, reader, table.models, segments, settings.seed, passes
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
        is_labelled=bool(reader.labels),
        units=roles.splitter(frame, y).units() if 0 < np.count_nonzero(y) < len(y) else [],
        notices=table.notices + ([] if reader.labels else [_no_labels(settings)]),
        segments=segments(frame) if segments else None,
        top_k=settings.top_k,
        period=roles.period(frame),
    )
    return new, [
        ModelScores(scorer.predictor.model, scorer.score(frame), checked.finish())
        for scorer, checked in zip(scorers, of_all_rows, strict=True)
    ]


def _no_labels(settings: SplitSettings) -> Notice:
    cause = "is empty" if settings.target else "was not found (name it with --target)"
    message = (
        f"The label's column {cause}, so no score can be measured, and the warning `worse` "
        "cannot be raised."
    )
    return Notice("no_labels", message)
