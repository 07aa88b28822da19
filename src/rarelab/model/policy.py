"""A policy, and what came of scoring it. All of it is plain data, stored as JSON."""

from dataclasses import asdict, dataclass, field
from statistics import fmean
from typing import Any, Literal

from rarelab.model.dimensions import Params

FORMAT_VERSION = 1
TrialState = Literal["complete", "pruned", "failed", "stopped"]


@dataclass(frozen=True)
class Policy:
    sampler: str
    classifier: str
    sampler_params: Params = field(default_factory=dict)
    classifier_params: Params = field(default_factory=dict)

    @property
    def name(self) -> str:
        return f"{self.sampler} + {self.classifier}"

    @property
    def params(self) -> Params:
        """Samplers share their settings' names, so that runs line up in the UI's table."""
        own = {f"{self.classifier}.{name}": v for name, v in self.classifier_params.items()}
        return self.sampler_params | own

    @property
    def resamples(self) -> bool:
        return self.sampler not in ("none", "class_weight")

    def describe(self) -> dict[str, Any]:
        return {"sampler": self.sampler, "classifier": self.classifier, "params": self.params}


@dataclass(frozen=True)
class Candidate:
    """One subset that a sampler drew. `values` holds its measure and, if scored, its scores."""

    values: dict[str, float]
    chosen: bool


@dataclass(frozen=True)
class Outcome:
    """`subset` and `candidates` describe the first fold.

    A pruned trial has seen only some folds, which may be easier than the rest. `offsets`
    holds how much, going by the leader's scores, so that `metrics` compare between trials.
    """

    state: TrialState
    reason: str = ""
    folds: list[dict[str, float]] = field(default_factory=list)
    offsets: dict[str, float] = field(default_factory=dict)
    subset: dict[str, float] = field(default_factory=dict)
    candidates: list[Candidate] = field(default_factory=list)
    rounds: int | None = None
    seconds: float = 0.0

    def per_fold(self, metric: str) -> list[float]:
        return [fold[metric] for fold in self.folds]

    @property
    def metrics(self) -> dict[str, float]:
        if not self.folds:
            return {}
        means = {name: fmean(self.per_fold(name)) for name in self.folds[0]}
        for name, offset in self.offsets.items():
            means[name] = min(max(means[name] + offset, -1 if name == "mcc" else 0), 1)
        return means | self.subset


@dataclass(frozen=True)
class Trial:
    number: int
    policy: Policy
    outcome: Outcome
    finished_at: float

    @property
    def name(self) -> str:
        return f"{self.number:03d} {self.policy.name}"

    def as_json(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **asdict(self)}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Trial":
        candidates = [Candidate(**candidate) for candidate in stored["outcome"]["candidates"]]
        outcome = Outcome(**stored["outcome"] | {"candidates": candidates})
        return cls(stored["number"], Policy(**stored["policy"]), outcome, stored["finished_at"])


def ranked(trials: list[Trial], metric: str) -> list[Trial]:
    """Scored trials, best first; complete ones before pruned ones."""
    return sorted(
        (trial for trial in trials if trial.outcome.folds),
        key=lambda trial: (trial.outcome.state != "complete", -trial.outcome.metrics[metric]),
    )
