"""From the members of a model of several classes to its probabilities, and on to one class."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .scorers import logit, softmax


@dataclass(frozen=True)
class Stack:
    """A multinomial logistic regression on the members' scores.

    Each member has a row of `coefficients`, one for each class. That of a member for one class
    against the rest is 0 elsewhere. `margin` keeps a probability of 0 from overruling all others.
    """

    coefficients: list[list[float]]
    intercepts: list[float]
    margin: float

    def probabilities(self, scores: Sequence[np.ndarray]) -> np.ndarray:
        """Return a row of probabilities for each row that the members have scored."""
        pairs = zip(self.coefficients, scores, strict=True)
        terms = (log_scores(of_member, self.margin) * row for row, of_member in pairs)
        return softmax(sum(terms, np.array(self.intercepts)))


def log_scores(probability: np.ndarray, margin: float) -> np.ndarray:
    """Return the log of each class's probability, or a column of one class's log-odds."""
    if probability.ndim == 1:
        return logit(probability.astype(float), margin)[:, None]
    return np.log(probability.astype(float) + margin)


@dataclass(frozen=True)
class Decision:
    """A row gets the class whose probability is furthest above its threshold, by their weights."""

    thresholds: list[float]
    weights: list[float]

    @classmethod
    def likeliest(cls, classes: int) -> "Decision":
        return cls([0.0] * classes, [1.0] * classes)

    def gains(self, probabilities: np.ndarray) -> np.ndarray:
        return (probabilities - self.thresholds) * self.weights

    def predict(self, probabilities: np.ndarray) -> np.ndarray:
        return self.gains(probabilities).argmax(axis=1)

    def rare_class(self, probabilities: np.ndarray) -> np.ndarray:
        """Return the class that each row gets if it is to be flagged."""
        return 1 + self.gains(probabilities)[:, 1:].argmax(axis=1)
