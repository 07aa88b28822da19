"""Every metric, from one compact table of how scores rank the two classes.

With few positives the table is short, so thousands of bootstrap samples cost milliseconds,
where scikit-learn's functions would sort all rows for each. Tests hold the two equal.
"""

from dataclasses import dataclass, replace

import numpy as np

SCORES = ("pr_auc", "roc_auc", "f1", "precision", "recall", "mcc", "g_mean")
TITLES = {"pr_auc": "PR-AUC", "roc_auc": "ROC AUC", "f1": "F1"}


@dataclass(frozen=True)
class Curve:
    """Rows in groups of falling score: those tied with a positive, and the negatives between.

    `lowest[i]` is group i's lowest score, `threshold[i]` a cut that flags groups 0 to i, and
    `group` each row's group. Counts may have a leading axis of bootstrap samples.
    """

    lowest: np.ndarray
    threshold: np.ndarray
    positives: np.ndarray
    negatives: np.ndarray
    group: np.ndarray

    @classmethod
    def of(
        cls,
        y: np.ndarray,
        scores: np.ndarray,
        weights: np.ndarray | None = None,
        cut: float = -np.inf,
    ) -> "Curve":
        """Give `cut` to be able to read exact counts at that threshold."""
        scores = scores.astype(float)
        levels = np.unique(scores[y == 1])
        floors = np.unique(np.concatenate([levels, np.nextafter(levels, np.inf), [-np.inf, cut]]))
        group = len(floors) - np.searchsorted(floors, scores, side="right")
        group = (np.cumsum(np.bincount(group) > 0) - 1)[group]
        count = group.max() + 1
        lowest, highest = np.full(count, np.inf), np.full(count, -np.inf)
        np.minimum.at(lowest, group, scores)
        np.maximum.at(highest, group, scores)
        # A cut midway to the next lower score leaves the most room on both sides.
        next_lower = np.append(highest[1:], lowest[-1])
        midway = np.maximum((lowest + next_lower) / 2, np.nextafter(next_lower, lowest))
        negatives, positives = np.bincount(2 * group + y, weights, 2 * count).reshape(-1, 2).T
        return cls(lowest, midway, positives, negatives, group)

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
        return _ratio(self.caught, self.caught[..., -1:])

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

    def resampled(self, rng: np.random.Generator, samples: int, rows: tuple[int, int]) -> "Curve":
        """Each class drawn again with replacement. `rows` is the negatives and the positives."""
        negatives, positives = (
            rng.multinomial(n, counts / counts.sum(), samples) * counts.sum() / n
            for n, counts in zip(rows, (self.negatives, self.positives), strict=True)
        )
        return replace(self, positives=positives, negatives=negatives)


def measure(
    y: np.ndarray, probability: np.ndarray, cut: float, weights: np.ndarray | None = None
) -> dict[str, float]:
    scores = Curve.of(y, probability, weights, cut).scores(cut)
    brier = np.average((probability - y) ** 2, weights=weights)
    return {name: float(value) for name, value in {**scores, "brier": brier}.items()}


def best_score(
    y: np.ndarray, scores: np.ndarray, metric: str, weights: np.ndarray | None = None
) -> float:
    """One metric; F1 at the threshold that is best for these same rows."""
    curve = Curve.of(y, scores, weights)
    return float(curve.f_beta().max() if metric == "f1" else curve.scores(-np.inf)[metric])


def f1_of_flags(y: np.ndarray, flagged: np.ndarray, weights: np.ndarray | None = None) -> float:
    _, false_alarms, missed, caught = np.bincount(2 * y + flagged, weights, 4)
    return float(_ratio(2 * caught, 2 * caught + false_alarms + missed))


def _ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return top / np.where(bottom > 0, bottom, 1)
