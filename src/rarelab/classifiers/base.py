"""What the search needs to know of a classifier, and what a classifier is given."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import lightgbm
import numpy as np

from rarelab.dimensions import Choice, Params, Shape, Space
from rarelab.runtime.fits import Classifier
from rarelab.runtime.scorers import Scorer

WIDE = 300


@dataclass(frozen=True)
class Matrix:
    X: np.ndarray
    y: np.ndarray
    weights: np.ndarray | None


@dataclass(frozen=True)
class FitInput:
    """An iterative model stops early by its loss on `eval_set`, or else after exactly `rounds`.

    `mean_sampling_weight` is how many rows of a long table the average training row stands for.
    Where it is above 1, positives are far rarer by weight than by count. `directions` has 1, -1 or
    0 for each column, if any is under a monotone constraint. `binned` has the training rows in
    LightGBM's own form, if they were cut from rows that had been binned before. `eval_loss` is
    a function of `eval_set`'s log-odds, to stop by in place of the log loss where a model can.
    """

    train: Matrix
    categorical: np.ndarray
    eval_set: Matrix | None
    rounds: int | None
    seed: int
    threads: int
    deadline: float
    mean_sampling_weight: float = 1.0
    directions: list[int] | None = None
    binned: lightgbm.Dataset | None = None
    eval_loss: Callable[[np.ndarray], float] | None = None

    @property
    def classes(self) -> int:
        return int(self.train.y.max()) + 1

    def out_of_time(self) -> bool:
        return time.monotonic() > self.deadline


@dataclass(frozen=True)
class FittedModel:
    """`stored` is its plain form, for `runtime.scorers`. `log_odds` gives its scores, sooner.

    `cut_short` says that the deadline ended its training.
    """

    stored: Classifier
    log_odds: Scorer
    rounds: int | None = None
    serving_slowdown: float = 1.0
    cut_short: bool = False


@dataclass(frozen=True)
class ClassifierKind:
    """`seconds` is the rough cost of a fit on one core; a search corrects it by what it measures.

    `dense`: it needs scaled numbers, one-hot categories and nothing missing.
    `bootstraps`: it trains on bootstrap samples, and so needs `weights_for_bootstrap`.
    `needs_mild_imbalance`: it learns badly at the base rate of a long table.
    `is_monotone`: it can keep monotone constraints.
    `cost_a_class`: if it can learn several classes together, what each one after the second adds
    to its `seconds`, as a share of those.
    `module` is what it imports to train, and `requirements` what its stored form needs to score.
    """

    fit: Callable[[FitInput, Params], FittedModel]
    space: Callable[[Shape], Space]
    seconds: Callable[[Shape, Params], float]
    dense: bool = True
    bootstraps: bool = False
    needs_mild_imbalance: bool = False
    is_monotone: bool = False
    cost_a_class: float | None = None
    by_default: bool = True
    stops_early: bool = False
    module: str | None = None
    requirements: tuple[str, ...] = ()


# Even past its deadline: a model of one tree is worse than a second too many.
_LEAST_ROUNDS = 15


class EarlyStopping:
    """Remembers the round of least loss, and says when to give up."""

    def __init__(self, given: FitInput, most: int, patience: int) -> None:
        self.limit = given.rounds or most
        self.best_round, self.cut_short = 0, False
        self._given, self._patience = given, patience
        self._round, self._best_loss = 0, np.inf

    @property
    def improved(self) -> bool:
        return self.best_round == self._round

    def stop(self, loss: float | None, rounds: int = 1) -> bool:
        self._round += rounds
        if loss is None or loss < self._best_loss * 0.9997 or not self.best_round:
            self.best_round, self._best_loss = self._round, loss or np.inf
        if self._round - self.best_round >= self._patience + self.best_round // 8:
            return True
        may_be_cut = min(self._patience, _LEAST_ROUNDS) <= self._round < self.limit
        self.cut_short = may_be_cut and self._given.out_of_time()
        return self.cut_short


def pairs_choice(shape: Shape) -> Choice:
    """`training.inputs` forms the pairs, and the splines, before a classifier sees the rows."""
    return Choice((False, True) if shape.width <= WIDE else (False,))


splines_choice = pairs_choice
