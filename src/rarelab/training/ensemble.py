"""Choosing a blend from held-out scores: Caruana's ensemble selection, with shrinkage."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from rarelab.columns.rows import Rows
from rarelab.measures.curve import best_score
from rarelab.runtime.predictor import calibrate
from rarelab.training.calibration import fit_calibration, informative_rows

_START, _STEPS, _MOST_MEMBERS = 3, 12, 8
_LOG_LOSS_WEIGHT = 0.5
_HALF_SHRUNK_AT = 100  # positives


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

    def one_vs_rest(self, code: int) -> "HeldOut":
        return replace(self, rows=self.rows.one_vs_rest(code))

    def calibrated(self, scores: np.ndarray) -> tuple[list[float], np.ndarray]:
        calibration = fit_calibration(self.rows.y, scores, self.rows.weights)
        return calibration, calibrate(scores.astype(float), calibration)


def choose_blend(held_out: HeldOut, probabilities: np.ndarray, metric: str) -> np.ndarray:
    """Return a weight for each row of calibrated `probabilities`, which come best first.

    Members are selected by the metric and the log loss together. The latter is steadier, and keeps
    out a member that only leaves the ranking as it is. The fewer positives the folds hold, the
    more the weights shrink towards equal ones.
    """
    y, mean = held_out.rows.y, probabilities.mean(axis=0)
    kept, row_weights = informative_rows(y, mean, held_out.rows.weights)
    rows, probabilities = Rows(mean[kept, None], y[kept], row_weights), probabilities[:, kept]
    loss_of_guessing = log_loss(rows, np.full(len(rows), np.average(rows.y, weights=rows.weights)))

    def score(blend: np.ndarray) -> float:
        penalty = _LOG_LOSS_WEIGHT * log_loss(rows, blend) / loss_of_guessing
        return best_score(rows.y, blend, metric, rows.weights) - penalty

    weights = select_ensemble(probabilities, score)
    weights[np.argsort(-weights, kind="stable")[_MOST_MEMBERS:]] = 0
    equal = (weights > 0) / np.count_nonzero(weights)
    positives = len(np.unique(held_out.place[y == 1]))  # a row counts once, in whatever repeat
    shrinkage = _HALF_SHRUNK_AT / (_HALF_SHRUNK_AT + positives)
    return shrinkage * equal + (1 - shrinkage) * weights / weights.sum()


def select_ensemble(best_first: np.ndarray, score: Callable[[np.ndarray], float]) -> np.ndarray:
    """Start from the best few, and again and again add whichever member raises the score most."""
    counts = np.zeros(len(best_first))
    counts[:_START] = 1
    for _ in range(_STEPS - _START):
        total, size = counts @ best_first, counts.sum() + 1
        counts[np.argmax([score((total + member) / size) for member in best_first])] += 1
    return counts / counts.sum()


def log_loss(rows: Rows, probability: np.ndarray) -> float:
    chances = np.where(rows.y, probability, 1 - probability)
    return float(-np.average(np.log(chances + 1e-12), weights=rows.weights))
