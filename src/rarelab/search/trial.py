"""What came of scoring a policy. A trial is plain data, stored as JSON."""

from dataclasses import asdict, dataclass, field, fields
from statistics import fmean
from typing import Any, Literal

import numpy as np

from rarelab.evaluation.candidates import QUICK_CLASSIFIER, Candidate
from rarelab.training.policy import Policy

FORMAT_VERSION = 8
TrialState = Literal["complete", "pruned", "failed", "stopped"]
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
    """`stage` is "samplers" or "models". Formats 1 and 2 stored neither it nor `proposed_by`."""

    number: int
    policy: Policy
    outcome: Outcome
    finished_at: float
    stage: str = ""
    proposed_by: str = ""

    @property
    def rows_kept(self) -> float:
        """The rows that one fold's classifier learns from, over all of the sampler's draws."""
        draws = self.policy.sampler_params.get("draws", 1)
        return draws * fmean(self.outcome.per_fold("train_rows"))

    @property
    def name(self) -> str:
        state = "" if self.outcome.state == "complete" else f" ({self.outcome.state})"
        return f"{self.number:03d} {self.policy.name}{state}"

    def as_json(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **asdict(self)}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Trial":
        """Format 1 also holds `offsets`, by which it estimated the folds that were never run."""
        known = {each.name for each in fields(Outcome)}
        values = {name: value for name, value in stored["outcome"].items() if name in known}
        values["candidates"] = [Candidate(**candidate) for candidate in values["candidates"]]
        for first in values["folds"][:1]:
            values.setdefault("first_fold", {name: first[name] for name in ("pr_auc", "roc_auc")})
        policy = Policy(**stored["policy"])
        origin = {name: stored.get(name, "") for name in ("stage", "proposed_by")}
        return cls(stored["number"], policy, Outcome(**values), stored["finished_at"], **origin)


Members = list[tuple[Trial, float]]  # a model's trials, each with its weight


def distinct(trials: list[Trial]) -> list[Trial]:
    return list(dict.fromkeys(trials))


def ranked(trials: list[Trial], metric: str) -> list[Trial]:
    """Order complete trials by their mean, and then pruned ones by the fold that all have."""

    def sort_key(trial: Trial) -> tuple[bool, float]:
        scores, is_partial = trial.outcome.per_fold(metric), trial.outcome.state != "complete"
        return is_partial, -(scores[0] if is_partial else fmean(scores))

    return sorted((trial for trial in trials if trial.outcome.folds), key=sort_key)


@dataclass
class History:
    """Every trial, and by its number the held-out probabilities of each fold that it ran.

    The trials of a resumed study have their scores, but no probabilities.
    """

    metric: str
    trials: list[Trial] = field(default_factory=list)
    held_out: dict[int, list[np.ndarray]] = field(default_factory=dict)

    @property
    def complete(self) -> list[Trial]:
        """Best first."""
        return ranked([t for t in self.trials if t.outcome.state == "complete"], self.metric)

    @property
    def with_probabilities(self) -> list[Trial]:
        """The complete trials that a model can be made of, best first."""
        return [trial for trial in self.complete if trial.number in self.held_out]

    def complete_in(self, stage: str) -> list[Trial]:
        return [trial for trial in self.complete if trial.stage == stage]

    def with_same_subset(self, policy: Policy) -> Trial | None:
        """Find a trial with this policy's sampler and settings, whose candidates were scored."""
        scored = [trial for trial in self.trials if trial.outcome.candidates_by == QUICK_CLASSIFIER]
        return next((t for t in scored if policy.has_sampler_of(t.policy)), None)

    @property
    def size(self) -> int:
        return sum(trial.outcome.state != "stopped" for trial in self.trials)
