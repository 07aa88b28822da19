"""The one look at the test rows, after everything has been chosen."""

from dataclasses import dataclass

import numpy as np

from rarelab.data.dataset import Dataset
from rarelab.model.curve import Curve, f1_of_flags, measure
from rarelab.model.ensemble import Mixture, mixed_out_of_fold, predictor
from rarelab.model.policy import Policy
from rarelab.model.threshold import OperatingPoint, choose_threshold
from rarelab.runtime.predictor import Predictor
from rarelab.settings import ThresholdSettings

_BOOTSTRAP_SAMPLES = 1_000
_BOOTSTRAP_CELLS = 2_000_000


@dataclass(frozen=True)
class Evaluated:
    """A finished model with its test scores and their 95% bootstrap intervals."""

    policies: list[tuple[Policy, float]]
    predictor: Predictor
    point: OperatingPoint
    probability: np.ndarray
    test: dict[str, float]
    intervals: dict[str, tuple[float, float]]

    @property
    def name(self) -> str:
        if len(self.policies) == 1:
            return self.policies[0][0].name
        return ", ".join(f"{weight:.0%} {policy.name}" for policy, weight in self.policies)


def evaluate(
    data: Dataset,
    mixtures: dict[str, Mixture],
    labels: list[np.ndarray],
    rule: ThresholdSettings,
) -> dict[str, Evaluated]:
    """Set each mixture's threshold out of fold, then score it. A shared member predicts once."""
    members = {id(member): member for mixture in mixtures.values() for member, _ in mixture}
    alone = {
        key: predictor(data, [(member, 1.0)], 0.5).probability(data.test.values)
        for key, member in members.items()
    }
    results, y = {}, data.test.y
    for role, mixture in mixtures.items():
        out_of_fold = np.concatenate(mixed_out_of_fold(mixture))
        point = choose_threshold(np.concatenate(labels), out_of_fold, rule)
        probability = np.sum([weight * alone[id(member)] for member, weight in mixture], axis=0)
        test = measure(y, probability, point.threshold)
        results[role] = Evaluated(
            [(member.policy, weight) for member, weight in mixture],
            predictor(data, mixture, point.threshold),
            point,
            probability,
            test | {"f1_at_half": f1_of_flags(y, probability >= 0.5)},
            _intervals(Curve.of(y, probability, point.threshold), point.threshold),
        )
    return results


def _intervals(curve: Curve, threshold: float) -> dict[str, tuple[float, float]]:
    count = int(np.clip(_BOOTSTRAP_CELLS / len(curve.threshold), 200, _BOOTSTRAP_SAMPLES))
    samples = curve.bootstrap(count, np.random.default_rng(0)).scores(threshold)
    ends = {name: np.quantile(values, [0.025, 0.975]) for name, values in samples.items()}
    return {name: (float(low), float(high)) for name, (low, high) in ends.items()}
