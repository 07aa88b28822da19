"""Scoring all rows of a long table with stored models, and keeping those that matter."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rarelab.columns.segments import Segments
from rarelab.plan.reducing.importance import ImportanceRule, odds_of_error, rule_for_scored_rows
from rarelab.plan.reducing.keeping import BatchToSample, Kept, keep_rows
from rarelab.plan.reducing.survey import Survey
from rarelab.plan.row_reader import RowReader
from rarelab.runtime.model import Model
from rarelab.runtime.predictor import Predictor
from rarelab.runtime.scorers import logit
from rarelab.scoring.bulk_scoring import for_bulk_scoring
from rarelab.scoring.scorer import TableScorer
from rarelab.sources.limits import rows_to_survey
from rarelab.sources.passes import Passes

_LEAST_ROWS_A_SEGMENT = 1_000


def keep_scored_rows(
    survey: Survey,
    reader: RowReader,
    models: list[Model],
    segments: Segments | None,
    seed: int,
    passes: Passes,
) -> tuple[Kept, list[TableScorer]]:
    """Make the pass. Returns the kept rows, and for each model a scorer that has seen all rows."""
    predictors = [for_bulk_scoring(model) for model in models]
    scorer = _Scorer(survey.source.name, reader, predictors)
    sample, columns = scorer(survey.frame), survey.frame.shape[1]
    sampling_weights = survey.inclusion.sampling_weights
    guide = reader.batch(survey.frame, sample.y)
    guide = guide.with_inclusion(survey.inclusion)
    chances = rule_for_scored_rows(guide, sample.log_odds, columns, reader.classes)
    keeps_flagged = sampling_weights[sample.flagged].sum() <= rows_to_survey(columns)
    sizes = {}
    if segments:
        sizes = (
            pd.Series(sampling_weights)
            .groupby(segments(survey.frame), observed=True)
            .sum()
            .to_dict()
        )
    keep_probability = _KeepByScore(scorer, chances, keeps_flagged, segments, sizes)
    kept = keep_rows(passes, "score", survey.source, keep_probability, seed, survey.rows)
    scorers = [TableScorer(predictor, survey.source.name) for predictor in predictors]
    for of_model, counts in zip(scorers, kept.sums.values(), strict=True):
        of_model.check.add_counts(counts)
    return kept, scorers


@dataclass(frozen=True)
class _Scored:
    """Each model has a row of `probabilities`, and a row is `flagged` if any model flags it."""

    y: np.ndarray
    probabilities: np.ndarray
    flagged: np.ndarray
    suspect_cells: list[np.ndarray]

    @property
    def log_odds(self) -> np.ndarray:
        """The highest of any model."""
        return logit(self.probabilities.max(axis=0))


@dataclass(frozen=True)
class _Scorer:
    source: str
    reader: RowReader
    predictors: list[Predictor]

    def __call__(self, batch: pd.DataFrame) -> _Scored:
        y = self.reader.labels_of(batch)
        probabilities, flagged, counts = [], np.zeros(len(y), dtype=bool), []
        for predictor in self.predictors:
            scored = (scorer := TableScorer(predictor, self.source)).score(batch)
            counts.append(scorer.check.counts())
            probabilities.append(scored.probability)
            flagged |= scored.flagged
        return _Scored(y, np.array(probabilities), flagged, counts)


@dataclass(frozen=True)
class _KeepByScore:
    """`segment_rows` are the survey's estimates. A segment that it has not seen is kept whole."""

    scorer: _Scorer
    chances: ImportanceRule
    keeps_flagged: bool
    segments: Segments | None
    segment_rows: dict[str, float]

    def __call__(self, batch: pd.DataFrame) -> BatchToSample:
        scored, strata = self.scorer(batch), None
        rows = self.scorer.reader.batch(batch, scored.y)
        chances = self.chances(rows.y, odds_of_error(rows.y, scored.log_odds, rows.fit_weights))
        if self.keeps_flagged:
            chances = np.maximum(chances, scored.flagged)
        if self.segments:
            strata = self.segments(batch).array
            sizes = np.array([self.segment_rows.get(name, 1) for name in strata.categories])
            chances = np.maximum(chances, (_LEAST_ROWS_A_SEGMENT / sizes)[strata.codes])
        sums = {f"model {place}": counts for place, counts in enumerate(scored.suspect_cells)}
        return BatchToSample(
            batch,
            rows.y,
            chances,
            strata,
            sums,
            self.scorer.reader.ranking(batch, rows, scored.probabilities),
        )
