"""What the search needs to know of a classifier, and what a classifier is given."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rarelab.model.dimensions import Params, Shape, Space
from rarelab.runtime.features import State
from rarelab.runtime.scorers import Scorer


@dataclass(frozen=True)
class Rows:
    X: np.ndarray
    y: np.ndarray
    weights: np.ndarray | None


@dataclass(frozen=True)
class Lesson:
    """An iterative model stops by its loss on `watch`, or else after exactly `rounds`."""

    train: Rows
    categorical: np.ndarray
    watch: Rows | None
    rounds: int | None
    seed: int
    threads: int
    deadline: float

    def out_of_time(self) -> bool:
        return time.monotonic() > self.deadline


@dataclass(frozen=True)
class Learnt:
    """`state` is what `runtime.scorers` loads; `log_odds` gives the same scores, sooner."""

    state: State
    log_odds: Scorer
    rounds: int | None = None
    serving_slowdown: float = 1.0


@dataclass(frozen=True)
class ClassifierKind:
    """`dense`: it needs scaled numbers, one-hot categories and no gaps."""

    fit: Callable[[Lesson, Params], Learnt]
    space: Callable[[Shape], Space]
    dense: bool = True
    by_default: bool = True


class Stopper:
    """Early stopping: remembers the round of least loss, and says when to give up."""

    def __init__(self, lesson: Lesson, most: int, patience: int) -> None:
        self.limit = lesson.rounds or most
        self.best_round = 0
        self._lesson, self._patience = lesson, patience
        self._round, self._best_loss = 0, np.inf

    @property
    def improved(self) -> bool:
        return self.best_round == self._round

    def stop(self, loss: float | None) -> bool:
        self._round += 1
        if loss is None or loss < self._best_loss * 0.9999 or self._round == 1:
            self.best_round, self._best_loss = self._round, loss or np.inf
        waited = self._round - self.best_round
        return waited >= self._patience + self.best_round // 8 or self._lesson.out_of_time()
