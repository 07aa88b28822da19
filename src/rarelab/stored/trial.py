"""What came of scoring a policy. A trial is plain data, stored as JSON."""

from dataclasses import asdict, dataclass, field
from statistics import fmean
from typing import Any, Literal

from rarelab.config import FORMAT_VERSION
from rarelab.evaluation.candidates import Candidate
from rarelab.evaluation.effects import SubsetScores
from rarelab.training.policy import Policy

TrialState = Literal["complete", "pruned", "failed", "stopped", "superseded"]
Proposer = Literal["portfolio", "optuna"]
CUT_SHORT = "its training was cut short by the time budget"


@dataclass(frozen=True)
class Outcome:
    """`folds` holds what each fold gave. `first_fold`, `subset` and `candidates` are of the first.

    `candidates_by` names the classifier that scored the candidates.
    """

    state: TrialState
    reason: str = ""
    folds: list[dict[str, float]] = field(default_factory=list)
    first_fold: dict[str, float] = field(default_factory=dict)
    subset: dict[str, float] = field(default_factory=dict)
    candidates: list[Candidate] = field(default_factory=list)
    candidates_by: str = ""
    rounds: int | None = None
    seconds: float = 0.0

    def per_fold(self, metric: str) -> list[float]:
        return [fold[metric] for fold in self.folds]

    @property
    def metrics(self) -> dict[str, float]:
        if not self.folds:
            return {}
        means = {name: fmean(self.per_fold(name)) for name in self.folds[0]}
        return means | {f"first_fold_{k}": v for k, v in self.first_fold.items()} | self.subset


@dataclass(frozen=True, eq=False)
class Trial:
    """A policy that has been scored on the folds of the plan `plan_id`.

    `stage` is "samplers" or "models". It and `proposed_by` are empty where they are not known.
    """

    number: int
    policy: Policy
    outcome: Outcome
    finished_at: float
    stage: str = ""
    proposed_by: str = ""
    plan_id: str = ""

    @property
    def rows_kept(self) -> float:
        """The rows that one fold's classifier learns from, over all of the sampler's draws."""
        return self.policy.draws * fmean(self.outcome.per_fold("train_rows"))

    def subset_scores(self, metric: str) -> SubsetScores:
        policy, scores = self.policy, self.outcome.per_fold(metric)
        return SubsetScores(policy.sampler, policy.sampler_params, self.rows_kept, scores)

    @property
    def name(self) -> str:
        state = "" if self.outcome.state == "complete" else f" ({self.outcome.state})"
        return f"{self.number:03d} {self.policy.name}{state}"

    def as_json(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **asdict(self)}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Trial":
        candidates = [Candidate(**candidate) for candidate in stored["outcome"]["candidates"]]
        outcome = Outcome(**stored["outcome"] | {"candidates": candidates})
        parts: dict[str, Any] = stored | {"policy": Policy(**stored["policy"]), "outcome": outcome}
        del parts["format_version"]
        return cls(**parts)
