"""The finished trials of a search, and their order."""

from dataclasses import dataclass, field
from statistics import fmean

import numpy as np

from rarelab.evaluation.candidates import QUICK_CLASSIFIER
from rarelab.stored.trial import Trial
from rarelab.training.policy import Policy

Members = list[tuple[Trial, float]]  # a model's trials, each with its weight
# In the order of their claim on the time. The single trial is nearly always part of the blend.
REGISTERED_ROLES = ("single", "winner", "blend", "resampled")


def without_repeats(trials: list[Trial]) -> list[Trial]:
    return list(dict.fromkeys(trials))


def alone(trial: Trial) -> Members:
    return [(trial, 1.0)]


def single_of(members: dict[str, Members]) -> Trial:
    """Return the best single trial among some roles. Without a blend, that is the winner's."""
    return members.get("single", members.get("winner", []))[0][0]


def ranked(trials: list[Trial], metric: str) -> list[Trial]:
    """Order complete trials by their mean, and then pruned ones by the fold that all have."""

    def sort_key(trial: Trial) -> tuple[bool, float]:
        scores, is_partial = trial.outcome.per_fold(metric), trial.outcome.state != "complete"
        return is_partial, -(scores[0] if is_partial else fmean(scores))

    return sorted((trial for trial in trials if trial.outcome.folds), key=sort_key)


@dataclass
class FinishedTrials:
    """Every trial, and by its number the held-out probabilities of each fold that it ran.

    Quick trials and those of a resumed study have their scores, but no probabilities.
    """

    metric: str
    trials: list[Trial] = field(default_factory=list)
    held_out: dict[int, list[np.ndarray]] = field(default_factory=dict)

    @property
    def complete(self) -> list[Trial]:
        """Best first."""
        return ranked([t for t in self.trials if t.outcome.state == "complete"], self.metric)

    @property
    def eligible(self) -> list[Trial]:
        """The complete trials but for the quick ones, which only compare samplers. Best first."""
        return [trial for trial in self.complete if not trial.policy.is_quick]

    @property
    def with_probabilities(self) -> list[Trial]:
        """The complete trials that a model can be made of, best first."""
        return [trial for trial in self.complete if trial.number in self.held_out]

    def complete_in(self, stage: str, quick: bool = False) -> list[Trial]:
        """List a stage's quick trials or its others, whose scores do not compare. Best first."""
        return [t for t in self.complete if (t.stage, t.policy.is_quick) == (stage, quick)]

    def with_same_subset(self, policy: Policy) -> Trial | None:
        """Find a trial with this policy's sampler and settings, whose candidates were scored."""
        scored = [trial for trial in self.trials if trial.outcome.candidates_by == QUICK_CLASSIFIER]
        return next((t for t in scored if policy.has_sampler_of(t.policy)), None)

    @property
    def size(self) -> int:
        return sum(trial.outcome.state != "stopped" for trial in self.trials)
