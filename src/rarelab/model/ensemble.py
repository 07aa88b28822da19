"""From fold models and their out-of-fold scores to the model that is registered."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize

from rarelab.data.dataset import Dataset
from rarelab.model.curve import best_score
from rarelab.model.fit import FoldFit
from rarelab.model.policy import Policy
from rarelab.runtime.features import State
from rarelab.runtime.predictor import FORMAT_VERSION, Predictor, calibrate
from rarelab.runtime.scorers import logit, sigmoid
from rarelab.samplers.view import evenly_spaced

_CALIBRATION_ROWS = 5_000
_BLEND_START = 3
_BLEND_STEPS = 10


@dataclass(frozen=True)
class Member:
    """One policy's fold models, averaged and calibrated. `out_of_fold` has an entry a fold."""

    policy: Policy
    fits: list[FoldFit]
    calibration: list[float]
    out_of_fold: list[np.ndarray]
    first_fit: FoldFit

    @classmethod
    def of(
        cls, policy: Policy, validated: list[FoldFit], labels: list[np.ndarray], fits: list[FoldFit]
    ) -> "Member":
        """Calibrate on the `validated` folds, and predict with `fits`."""
        scores = [fit.probability for fit in validated]
        calibration = fit_calibration(np.concatenate(labels), np.concatenate(scores))
        out_of_fold = [calibrate(fold, calibration) for fold in scores]
        return cls(policy, fits, calibration, out_of_fold, validated[0])

    def state(self, weight: float) -> State:
        return {
            "policy": self.policy.describe(),
            "weight": weight,
            "calibration": self.calibration,
            "models": [model for fit in self.fits for model in fit.models],
            "fitted_samplers": [fit.sampler for fit in self.fits],
        }


Mixture = list[tuple[Member, float]]


def predictor(data: Dataset, mixture: Mixture, threshold: float) -> Predictor:
    return Predictor(
        {
            "format_version": FORMAT_VERSION,
            "columns": data.schema.columns,
            "labels": [data.labels.negative, data.labels.positive],
            "threshold": threshold,
            "members": [member.state(weight) for member, weight in mixture],
        }
    )


def mixed_out_of_fold(mixture: Mixture) -> list[Any]:
    folds = zip(*(member.out_of_fold for member, _ in mixture), strict=True)
    return [np.dot([weight for _, weight in mixture], fold) for fold in folds]


def fit_calibration(y: np.ndarray, scores: np.ndarray) -> list[float]:
    """Platt's map. Its slope is positive, so it keeps the order of the scores."""
    negatives = np.sort(scores[y == 0])
    easy, hard = negatives[:-_CALIBRATION_ROWS], negatives[-_CALIBRATION_ROWS:]
    parts = [scores[y == 1], hard, evenly_spaced(easy, _CALIBRATION_ROWS)]
    sizes = [len(part) for part in parts]
    weights = np.repeat([1, 1, len(easy) / max(sizes[2], 1)], sizes) / sizes[0]
    # Platt's softened targets keep the map finite when the classes separate.
    low = 1 / (len(negatives) + 2)
    targets = np.repeat([(sizes[0] + 1) / (sizes[0] + 2), low, low], sizes)
    inputs = np.column_stack([logit(np.concatenate(parts)), np.ones(len(targets))])

    def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
        z = inputs @ line
        gradient = (weights * (sigmoid(z) - targets)) @ inputs
        return weights @ (np.logaddexp(0, z) - targets * z), gradient

    fitted = minimize(loss, [1.0, 0.0], jac=True, bounds=[(0.02, 3), (None, None)])
    return fitted.x.tolist()


def choose_blend(members: list[Member], labels: list[np.ndarray], metric: str) -> Mixture:
    """Start from the best few, and add whichever member lowers the log loss most, again and again.

    With few positives the log loss is a steadier guide than the metric itself. The metric has
    the last word: the first member, the champion, stays alone unless the blend beats it.
    """
    y = np.concatenate(labels) == 1
    scores = np.array([np.concatenate(member.out_of_fold) for member in members])
    chances = np.where(y, scores, 1 - scores)
    steps = np.eye(len(members))

    def fit(counts: np.ndarray) -> float:
        return float(np.log(counts @ chances + 1e-12).sum())

    def score(counts: np.ndarray) -> float:
        folds = zip(labels, mixed_out_of_fold(_mixture(members, counts)), strict=True)
        return float(np.mean([best_score(truth, mixed, metric) for truth, mixed in folds]))

    counts = np.sum(sorted(steps, key=score)[-_BLEND_START:], axis=0)
    while counts.sum() < _BLEND_STEPS:
        counts = max(counts + steps, key=fit)
    return _mixture(members, counts if score(counts) > score(steps[0]) else steps[0])


def _mixture(members: list[Member], counts: np.ndarray) -> Mixture:
    shares = (counts / counts.sum()).tolist()
    return [(member, share) for member, share in zip(members, shares, strict=True) if share]
