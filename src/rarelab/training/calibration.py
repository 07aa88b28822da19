"""Putting a model's scores on the true base rate."""

import numpy as np
from scipy.optimize import minimize

from rarelab.runtime.scorers import logit, sigmoid
from rarelab.samplers.view import evenly_spaced

_CALIBRATION_ROWS = 5_000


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
