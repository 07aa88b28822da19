"""All that a search or a comparison has found, for whatever tells it."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from rarelab.data.dataset import Dataset
from rarelab.model.evaluation import Evaluated
from rarelab.model.insight import Portrait
from rarelab.model.policy import Candidate, Trial
from rarelab.model.verdict import HEADLINES, Association
from rarelab.report import sentences, tables


@dataclass(frozen=True)
class Findings:
    """`models` is by role, `candidates` by trial name, and `associations` by measure."""

    job: Literal["search", "compare"]
    data: Dataset
    metric: str
    verdict: str
    reasons: list[str]
    winner: Trial
    trials: list[Trial]
    table: pd.DataFrame
    skipped: dict[str, str]
    models: dict[str, Evaluated]
    candidates: dict[str, list[Candidate]]
    associations: dict[str, Association | None]
    portrait: Portrait | None
    importance: dict[str, float]

    @property
    def headline(self) -> str:
        return HEADLINES[self.verdict]

    @property
    def choice(self) -> str:
        verb = "Ship" if self.job == "search" else "Highest score:"
        return f"{verb} {self.winner.policy.name} (trial {self.winner.number})"

    @property
    def association_sentences(self) -> list[str]:
        return [
            sentences.association(measure, found, self.metric)
            for measure, found in self.associations.items()
            if found
        ]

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
