"""The score that decides, and all scores of a policy's folds."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from inspect import signature
from statistics import fmean
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from rarelab.columns.rows import Rows
from rarelab.errors import InputError
from rarelab.measures.curve import Curve, best_score, measure


@dataclass(frozen=True)
class Metric:
    """One of ours by `name`, or a scikit-learn `scorer` with the user's two `labels`."""

    name: str
    scorer: Any = None
    labels: tuple[Any, ...] = ()

    def __call__(self, rows: Rows, probability: np.ndarray, cut: float | None = None) -> float:
        """Without a `cut`, a metric that needs one gets the best for these same rows.

        Probabilities of several classes get the mean score of the rare ones.
        """
        if probability.ndim == 2:
            codes = range(1, probability.shape[1])
            return fmean(self(rows.one_vs_rest(code), probability[:, code]) for code in codes)
        if self.scorer is None:
            return best_score(rows.y, probability, self.name, rows.weights)
        if cut is None:
            cut = Curve.of(rows.y, probability, rows.weights).best_f1_threshold()
        weights = {} if rows.weights is None else {"sample_weight": rows.weights}
        truth = np.array(self.labels)[rows.y]
        try:
            score = self.scorer(_Scored(self.labels, cut), probability[:, None], truth, **weights)
        except TypeError as error:
            if "sample_weight" not in str(error):
                raise
            raise InputError(
                "These rows have weights, from sample_weight, negative_rate or the sampling of a "
                "long table, and the scorer takes none. Give the scorer a parameter sample_weight."
            ) from None
        return float(score)


def with_positive_label(scorer: Any, label: Any) -> Any:
    """Give a scorer from `make_scorer` the rare label, if it takes a `pos_label` and has none."""
    # scikit-learn has no public way to read a scorer's function or arguments.
    function, arguments = getattr(scorer, "_score_func", None), getattr(scorer, "_kwargs", {})
    if (
        not function
        or "pos_label" in arguments
        or "pos_label" not in signature(function).parameters
    ):
        return scorer
    scorer = copy(scorer)
    scorer._kwargs = arguments | {"pos_label": label}
    return scorer


class _Scored(ClassifierMixin, BaseEstimator):
    """What a scorer takes for a classifier. Its rows are their own probabilities."""

    def __init__(self, labels: tuple[Any, ...], cut: float) -> None:
        self.labels, self.cut, self.classes_ = labels, cut, np.sort(labels)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return np.hstack([1 - X, X])[:, np.argsort(self.labels)]

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.array(self.labels)[(X[:, 0] >= self.cut).astype(int)]


def mean_scores(scores: Sequence[dict[str, float]]) -> dict[str, float]:
    return {name: fmean(of_one[name] for of_one in scores) for name in scores[0]}


def fold_scores(
    held_out: list[Rows], probabilities: list[np.ndarray], repeats: list[int], metric: Metric
) -> list[dict[str, float]]:
    """Each fold's threshold is tuned on the other folds of its repeat, where there are any.

    Probabilities of several classes get the mean scores of the rare ones.
    """
    if probabilities and probabilities[0].ndim == 2:
        by_class = [
            fold_scores(
                [rows.one_vs_rest(code) for rows in held_out],
                [of_fold[:, code] for of_fold in probabilities],
                repeats,
                metric,
            )
            for code in range(1, probabilities[0].shape[1])
        ]
        return [mean_scores(of_fold) for of_fold in zip(*by_class, strict=True)]
    by_fold = []
    for fold, (rows, probability) in enumerate(zip(held_out, probabilities, strict=True)):
        others = [n for n, r in enumerate(repeats) if n != fold and r == repeats[fold]] or [fold]
        cut = Curve.of(
            np.concatenate([held_out[n].y for n in others]),
            np.concatenate([probabilities[n] for n in others]),
            None if rows.weights is None else np.hstack([held_out[n].weights for n in others]),  # type: ignore[misc]
        ).best_f1_threshold()
        custom = {metric.name: metric(rows, probability, cut)} if metric.scorer else {}
        by_fold.append(measure(rows.y, probability.astype(float), cut, rows.weights) | custom)
    return by_fold
