"""Every metric, from one compact table of how scores rank the two classes.

With few positives the table is short, so thousands of bootstrap samples cost milliseconds,
where scikit-learn's functions would sort all rows for each. Tests hold the two equal.
"""

from dataclasses import dataclass

import numpy as np

SCORES = ("pr_auc", "roc_auc", "f1", "precision", "recall", "mcc", "g_mean")
TITLES = {"pr_auc": "PR-AUC", "roc_auc": "ROC AUC", "f1": "F1"}


@dataclass(frozen=True)
class Curve:
    """Rows in groups of falling score: those tied with a positive, and the negatives between.

    `lowest[i]` is group i's lowest score, and `threshold[i]` a cut that flags groups 0 to i.
    Counts may have a leading axis of bootstrap samples.
    """

    lowest: np.ndarray
    threshold: np.ndarray
    positives: np.ndarray
    negatives: np.ndarray

    @classmethod
    def of(cls, y: np.ndarray, scores: np.ndarray, cut: float | None = None) -> "Curve":
        """Give `cut` to be able to read exact counts at that threshold."""
        hits, others = np.sort(scores[y == 1]).astype(float), np.sort(scores[y == 0]).astype(float)
        levels = np.unique(hits)
        extra = [-np.inf] if cut is None else [-np.inf, cut]
        floors = np.unique(np.concatenate([levels, np.nextafter(levels, np.inf), extra]))[::-1]
        below = [np.searchsorted(side, floors) for side in (hits, others)]
        counts = [
            -np.diff(n, prepend=len(side)) for n, side in zip(below, (hits, others), strict=True)
        ]
        filled = counts[0] + counts[1] > 0
        # A cut midway to the next lower score leaves the most room on both sides.
        everything = np.sort(np.concatenate([hits, others]), kind="stable")
        place = (below[0] + below[1])[filled]
        lowest, next_lower = everything[place], everything[np.maximum(place - 1, 0)]
        midway = np.maximum((lowest + next_lower) / 2, np.nextafter(next_lower, lowest))
        return cls(lowest, midway, counts[0][filled], counts[1][filled])

    @property
    def caught(self) -> np.ndarray:
        return np.cumsum(self.positives, axis=-1)

    @property
    def false_alarms(self) -> np.ndarray:
        return np.cumsum(self.negatives, axis=-1)

    @property
    def precision(self) -> np.ndarray:
        return _ratio(self.caught, self.caught + self.false_alarms)

    @property
    def recall(self) -> np.ndarray:
        return self.caught / self.caught[..., -1:]

    def f_beta(self, beta: float = 1.0) -> np.ndarray:
        precision, recall = self.precision, self.recall
        return _ratio((1 + beta**2) * precision * recall, beta**2 * precision + recall)

    def best_f1_threshold(self) -> float:
        return float(self.threshold[self.f_beta().argmax()])

    def confusion(self, cut: float) -> tuple[np.ndarray, ...]:
        """True positives, false positives, false negatives and true negatives."""
        flagged = self.lowest >= cut
        return tuple(
            counts[..., side].sum(axis=-1).astype(float)
            for side in (flagged, ~flagged)
            for counts in (self.positives, self.negatives)
        )

    def scores(self, cut: float) -> dict[str, np.ndarray]:
        tp, fp, fn, tn = self.confusion(cut)
        outranked = (self.caught - self.positives / 2) * self.negatives
        return {
            "pr_auc": (self.positives * self.precision).sum(axis=-1) / (tp + fn),
            "roc_auc": outranked.sum(axis=-1) / ((tp + fn) * (fp + tn)),
            "f1": 2 * tp / (2 * tp + fp + fn),
            "precision": _ratio(tp, tp + fp),
            "recall": tp / (tp + fn),
            "mcc": _ratio(
                tp * tn - fp * fn, np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
            ),
            "g_mean": np.sqrt(tp / (tp + fn) * tn / (tn + fp)),
        }

    def bootstrap(self, samples: int, rng: np.random.Generator) -> "Curve":
        """Resample each class with replacement."""
        positives, negatives = (
            rng.multinomial(counts.sum(), counts / counts.sum(), samples)
            for counts in (self.positives, self.negatives)
        )
        return Curve(self.lowest, self.threshold, positives, negatives)


def measure(y: np.ndarray, probability: np.ndarray, cut: float) -> dict[str, float]:
    scores = Curve.of(y, probability, cut).scores(cut)
    brier = np.mean((probability - y) ** 2)
    return {name: float(value) for name, value in {**scores, "brier": brier}.items()}


def best_score(y: np.ndarray, scores: np.ndarray, metric: str) -> float:
    """One metric; F1 at the threshold that is best for these same rows."""
    curve = Curve.of(y, scores)
    return float(curve.f_beta().max() if metric == "f1" else curve.scores(-np.inf)[metric])


def f1_of_flags(y: np.ndarray, flagged: np.ndarray) -> float:
    return float(2 * y[flagged].sum() / (y.sum() + flagged.sum()))


def _ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return top / np.where(bottom > 0, bottom, 1)
