"""Putting a model's scores on the true base rate."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from rarelab.runtime.scorers import logit, sigmoid
from rarelab.samplers.view import evenly_spaced

_CALIBRATION_ROWS = 5_000
_MOST_NEWTON_STEPS, _NEGLIGIBLE_GAIN = 20, 1e-4


def prior_correction(true_totals: np.ndarray, trained_totals: np.ndarray) -> np.ndarray:
    """The factor for each class that takes a model's probabilities back to the true rates."""
    return (true_totals / true_totals.sum()) / (trained_totals / trained_totals.sum())


def informative_rows(
    y: np.ndarray, scores: np.ndarray, weights: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """Pick the positives, the hardest negatives and some others, weighted to stand for all."""
    weights = np.ones(len(y)) if weights is None else weights
    negatives = np.flatnonzero(y == 0)[np.argsort(scores[y == 0], kind="stable")]
    easy, hard = negatives[:-_CALIBRATION_ROWS], negatives[-_CALIBRATION_ROWS:]
    whole, some = np.append(np.flatnonzero(y), hard), evenly_spaced(easy, _CALIBRATION_ROWS)
    factor = weights[easy].sum() / max(weights[some].sum(), 1e-300)
    return np.append(whole, some), np.append(weights[whole], weights[some] * factor)


def fit_calibration(y: np.ndarray, scores: np.ndarray, weights: np.ndarray | None) -> list[float]:
    """Platt's map. Its slope is positive, so it keeps the order of the scores."""
    rows, weights = informative_rows(y, scores, weights)
    weights = weights / weights[y[rows] == 1].sum()
    # Platt's softened targets keep the map finite when the classes separate. Each class lends
    # the other the weight of one positive row.
    softening = 1 / (y.sum() + 2)
    targets = np.where(y[rows], 1 - softening, min(softening / (weights.sum() - 1), 0.25))
    inputs = np.column_stack([logit(scores[rows]), np.ones(len(rows))])

    def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
        z = inputs @ line
        gradient = (weights * (sigmoid(z) - targets)) @ inputs
        return weights @ (np.logaddexp(0, z) - targets * z), gradient

    fitted = minimize(loss, [1.0, 0.0], jac=True, bounds=[(0.02, 3), (None, None)])
    return fitted.x.tolist()


class CalibratedLoss:
    """The log loss that some rows' log-odds would have after Platt's map, round after round.

    A model that learns from copied, invented or upweighted positives soon gives unseen ones too
    low a probability. Its plain loss then rises while its ranking still improves, and would stop it
    far too early, which would be held against the sampler.
    """

    def __init__(self, y: np.ndarray, weights: np.ndarray) -> None:
        self._y, self._weights = y, weights / weights.sum()
        self._line = np.array([0.0, float(logit(self._weights @ y))])

    def __call__(self, log_odds: np.ndarray) -> float:
        scaled = (log_odds - log_odds.mean()) / (log_odds.std() + 1e-9)
        inputs, best = np.array([scaled, np.ones(len(scaled))]), np.inf
        line = self._line  # the last round's map is nearly right, so a step or two is enough
        for _ in range(_MOST_NEWTON_STEPS):
            chances = expit(line @ inputs)
            if (loss := -self._weights @ np.log(abs(1 - self._y - chances) + 1e-12)) >= best:
                line = (line + self._line) / 2
                continue
            self._line, best = line, loss
            gradient = inputs @ (self._weights * (chances - self._y))
            curvature = (inputs * (self._weights * chances * (1 - chances))) @ inputs.T
            step = np.linalg.solve(curvature + 1e-9 * np.eye(2), gradient)
            if gradient @ step < _NEGLIGIBLE_GAIN * loss:
                break
            line = line - step
        return float(best)
