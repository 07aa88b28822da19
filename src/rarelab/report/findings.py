"""All that a search or a comparison has found, for whatever tells it."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from rarelab.data.dataset import Dataset
from rarelab.errors import Notice
from rarelab.evaluation.candidates import SCORE_NAMES, Candidate, association
from rarelab.evaluation.diagnostics import Portrait
from rarelab.evaluation.verdict import HEADLINES, Association
from rarelab.report import sentences, tables
from rarelab.samplers.table import SAMPLERS
from rarelab.search.explanation import best_drawing
from rarelab.search.models import FinalModel
from rarelab.search.trial import Trial
from rarelab.settings import SearchSettings


@dataclass(frozen=True)
class Findings:
    """`models` is by role. `groups` holds each set of candidates of one fold, with its sampler."""

    job: Literal["search", "compare"]
    data: Dataset
    settings: SearchSettings
    verdict: str
    reasons: list[str]
    winner: Trial
    trials: list[Trial]
    table: pd.DataFrame
    candidates: pd.DataFrame
    groups: list[tuple[str, list[Candidate]]]
    skipped: dict[str, str]
    notices: list[Notice]
    models: dict[str, FinalModel]
    portrait: Portrait | None
    importance: dict[str, float]

    @property
    def metric(self) -> str:
        return self.settings.metric

    @property
    def has_signal(self) -> bool:
        return all(notice.code != "no_signal" for notice in self.notices)

    @property
    def headline(self) -> str:
        return (
            HEADLINES[self.verdict]
            if self.has_signal
            else "No model is detectably better than chance"
        )

    @property
    def choice(self) -> str:
        verb = "Ship" if self.job == "search" and self.has_signal else "Highest score:"
        return f"{verb} {self.winner.policy.title} (trial {self.winner.number})"

    @property
    def best_drawing(self) -> list[Trial]:
        return sorted(
            best_drawing(self.trials, self.metric), key=lambda trial: trial.policy.sampler
        )

    def associations(self, measure: str) -> dict[str, Association]:
        """By score, among the candidates of the samplers that go by this measure."""
        groups = [each for sampler, each in self.groups if SAMPLERS[sampler].candidates == measure]
        found = {name: association(groups, measure, name) for name in SCORE_NAMES}
        return {name: each for name, each in found.items() if each}

    @property
    def association_sentences(self) -> list[str]:
        found = {measure: self.associations(measure) for measure in sentences.MEASURES}
        said = [sentences.association(measure, each) for measure, each in found.items() if each]
        scorers = " and ".join(sorted(set(self.candidates["scored_by"]) - {""}))
        key = (
            "ρ is the rank correlation within a trial, with its 95% interval. Candidates were "
            f"scored by {scorers}."
        )
        return [*said, key] if said else []

    @property
    def problems(self) -> list[str]:
        """Why samplers or trials gave no full result."""
        return sentences.problems(self.trials, self.winner, self.job == "compare")

    @property
    def table_key(self) -> str:
        return sentences.table_key(self.metric, self.job == "search")

    def shown_table(self, most: int | None = None) -> tables.Grid:
        if self.job == "compare":
            return tables.shown_comparison(self.table, self.metric)
        rows = self.table.head(most) if most else self.table.drop_duplicates("sampler")
        return tables.shown_leaderboard(rows, self.metric)
