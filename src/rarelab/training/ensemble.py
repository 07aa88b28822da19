"""Choosing a blend from held-out scores: Caruana's ensemble selection, by log loss."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rarelab.data.rows import Rows
from rarelab.runtime.predictor import calibrate
from rarelab.training.calibration import fit_calibration, informative_rows

_START = 3
_STEPS = 12


@dataclass(frozen=True)
class HeldOut:
    """The held-out rows of some folds, end to end. `place` is each one's place in the table."""

    rows: Rows
    fold: np.ndarray
    place: np.ndarray

    @classmethod
    def of(cls, table: Rows, folds: list[np.ndarray]) -> "HeldOut":
        place = np.concatenate(folds)
        fold = np.repeat(np.arange(len(folds)), [len(rows) for rows in folds])
        return cls(table.without_values().take(place), fold, place)

    def calibrated(self, scores: np.ndarray) -> tuple[list[float], np.ndarray]:
        calibration = fit_calibration(self.rows.y, scores, self.rows.weights)
        return calibration, calibrate(scores.astype(float), calibration)


def choose_blend(held_out: HeldOut, scores: np.ndarray, fold_scores: np.ndarray) -> np.ndarray:
    rows, weights = informative_rows(held_out.rows.y, scores.mean(axis=0), held_out.rows.weights)
    table = Rows(scores[:, rows].T, held_out.rows.y[rows], weights)
    return select_ensemble(table, np.argsort(-fold_scores.mean(axis=1)), lambda m: m.sum() <= 8)


def log_loss(rows: Rows, probability: np.ndarray) -> float:
    chances = np.where(rows.y, probability, 1 - probability)
    return float(-np.average(np.log(chances + 1e-12), weights=rows.weights))


def select_ensemble(
    rows: Rows, best_first: np.ndarray, affordable: Callable[[np.ndarray], bool]
) -> np.ndarray:
    """Start from the best few, and add whichever member lowers the log loss most, again and again.

    `rows.values` has a column of probabilities for each policy.
    """
    chances = np.where(rows.y[:, None], rows.values, 1 - rows.values).T.astype(np.float32)
    weights = np.ones(len(rows)) if rows.weights is None else rows.weights
    steps, counts = np.eye(len(chances)), np.zeros(len(chances))
    for member in best_first:
        if counts.sum() < _START and affordable(counts + steps[member] > 0):
            counts[member] = 1
    for _ in range(_STEPS - _START):
        total = counts.astype(np.float32) @ chances
        fits = np.log(total + chances + np.float32(1e-12)) @ weights.astype(np.float32)
        order = np.argsort(-fits, kind="stable")
        counts[next((n for n in order if affordable(counts + steps[n] > 0)), 0)] += 1
    return counts / counts.sum()
