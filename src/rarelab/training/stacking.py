"""Fitting the stack that joins the members of a model of several classes, on held-out scores.

The logits of all classes are fitted together, so the probabilities are calibrated and add up to 1.
Few rows cannot set many coefficients, so those have a Gaussian prior and may not be negative.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag, cho_solve, cholesky
from scipy.optimize import nnls

from rarelab.columns.hashes import mixed
from rarelab.columns.inclusion import even_sizes
from rarelab.runtime.classes import Stack, log_scores
from rarelab.runtime.predictor import any_rare
from rarelab.runtime.scorers import softmax
from rarelab.samplers.view import evenly_spaced
from rarelab.training.calibration import informative_rows
from rarelab.training.ensemble import HeldOut

# Before any row is seen, a class's own members have this share beside the multiclass ones.
_OWN_SHARE = 0.2
# The prior's variances: of a multiclass member's weight, of how that differs between the classes,
# of the weight of a member for one class, and of an intercept.
_MULTICLASS_VARIANCE, _CLASS_VARIANCE, _OWN_VARIANCE, _INTERCEPT_VARIANCE = 0.05, 0.03, 0.015, 10
_LEAST_INTERCEPT = -50
_MARGIN = 1e-4
_MOST_RARE_ROWS = 5_000
_MOST_STEPS, _NEGLIGIBLE_GAIN = 25, 0.01
_CROSS_FIT_PARTS = 5


@dataclass(frozen=True)
class _Prior:
    mean: np.ndarray
    precision: np.ndarray
    least: np.ndarray

    @classmethod
    def of(cls, codes: list[int | None], classes: int) -> "_Prior":
        """Expect equal weights, which add up to 1 for a class that has members of its own."""
        own_share = _OWN_SHARE if None in codes else 1
        means, covariances = [np.zeros(classes)], [_INTERCEPT_VARIANCE * np.eye(classes)]
        for code in codes:
            if code is None:
                means.append(np.full(classes, (1 - own_share) / codes.count(None)))
                covariances.append(_MULTICLASS_VARIANCE + _CLASS_VARIANCE * np.eye(classes))
            else:
                means.append(np.array([own_share / codes.count(code)]))
                covariances.append(np.array([[_OWN_VARIANCE / own_share]]))
        mean = np.concatenate(means)
        least = np.where(np.arange(len(mean)) < classes, _LEAST_INTERCEPT, 0)
        return cls(mean, np.linalg.inv(block_diag(*covariances)), least)


class Stacker:
    """Has each member's held-out `scores`, and in `codes` its class, or None if it has them all.

    A feature is an intercept or one member's score for one class, and adds to that class's logit.
    """

    def __init__(self, held_out: HeldOut, scores: list[np.ndarray], codes: list[int | None]):
        self._held_out, self._scores, totals = held_out, scores, held_out.rows.class_totals()
        self._classes, self._prior = len(totals), _Prior.of(codes, len(totals))
        self._margin = min(_MARGIN, totals.min() / totals.sum() / 20)
        of_members = [range(len(totals)) if code is None else [code] for code in [None, *codes]]
        self._class_of = np.concatenate(of_members)
        self._member_of = np.repeat(np.arange(len(of_members)), [*map(len, of_members)])

        guess = self._as_stack(self._prior.mean).probabilities(scores)
        self._places, self._weights = _rows_to_fit(held_out, any_rare(guess))
        features = [log_scores(of_member[self._places], self._margin) for of_member in scores]
        intercepts = np.ones((len(self._places), len(totals)))
        self._features = np.hstack([intercepts, *features], dtype=np.float32)
        self._fitted = self._fit(self._weights, self._prior.mean)

    @property
    def stack(self) -> Stack:
        return self._as_stack(self._fitted)

    def cross_fitted(self) -> np.ndarray:
        """Return each row's probabilities from a stack that has seen neither it nor its group."""
        held_out = self._held_out
        units = held_out.place if held_out.rows.groups is None else held_out.rows.groups
        parts = mixed(units, 0, "stack") % np.uint64(_CROSS_FIT_PARTS)
        probabilities = np.empty((len(parts), self._classes))
        for part in np.unique(parts):
            fitted = self._fit(self._weights * (parts[self._places] != part), self._fitted)
            scores = [of_member[parts == part] for of_member in self._scores]
            probabilities[parts == part] = self._as_stack(fitted).probabilities(scores)
        return probabilities

    def _as_stack(self, fitted: np.ndarray) -> Stack:
        table = np.zeros((self._member_of[-1] + 1, self._classes))
        table[self._member_of, self._class_of] = fitted
        return Stack(table[1:].tolist(), table[0].tolist(), float(self._margin))

    def _fit(self, weights: np.ndarray, start: np.ndarray) -> np.ndarray:
        """Find the likeliest coefficients by Newton's method, within their bounds."""
        features, prior, class_of = self._features, self._prior, self._class_of
        y, in_class = self._held_out.rows.y[self._places], class_of[:, None] == range(self._classes)
        is_true = y[:, None] == range(self._classes)

        def loss(fitted: np.ndarray) -> tuple[float, np.ndarray]:
            logits = features @ (in_class * fitted[:, None]).astype(np.float32)
            chances, offset = softmax(logits.astype(float)), fitted - prior.mean
            misfit = -weights @ np.log(chances[is_true] + 1e-300)
            return misfit + offset @ prior.precision @ offset / 2, chances

        fitted, (least_loss, chances) = start, loss(start)
        for _ in range(_MOST_STEPS):
            errors = (weights[:, None] * (chances - is_true)).astype(np.float32)
            gradient = (features.T @ errors)[in_class] + prior.precision @ (fitted - prior.mean)
            curvature = prior.precision + _curvature(features, chances, weights, class_of)
            root = cholesky(curvature)
            newton = fitted - cho_solve((root, False), gradient)
            step = nnls(root, root @ (newton - prior.least))[0] + prior.least - fitted
            if -gradient @ step < _NEGLIGIBLE_GAIN:
                break
            while (tried := loss(fitted + step))[0] > least_loss and np.abs(step).max() > 1e-6:
                step /= 2
            fitted, (least_loss, chances) = fitted + step, tried
        return fitted


def _curvature(
    features: np.ndarray, chances: np.ndarray, weights: np.ndarray, class_of: np.ndarray
) -> np.ndarray:
    """Return the Hessian of the log loss. `class_of` has the class to which each feature adds."""
    expected = features * (chances * np.sqrt(weights)[:, None])[:, class_of]
    curvature = -expected.T @ expected
    for code in range(chances.shape[1]):
        own = features[:, class_of == code] * np.sqrt(weights * chances[:, code])[:, None]
        curvature[np.ix_(class_of == code, class_of == code)] += own.T @ own
    return curvature


def _rows_to_fit(held_out: HeldOut, of_any_rare: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Choose the rows that tell most, and weigh them so that a rare one counts once on average."""
    rows = held_out.rows
    places, weights = informative_rows(np.sign(rows.y), of_any_rare, rows.weights)
    y = rows.y[places]
    weights = weights * len(np.unique(held_out.place[rows.y > 0])) / weights[y > 0].sum()
    sizes = [len(y), *even_sizes(np.bincount(y)[1:], _MOST_RARE_ROWS)]
    kept = np.hstack([evenly_spaced(np.flatnonzero(y == c), n) for c, n in enumerate(sizes)])
    factors = np.bincount(y, weights) / np.maximum(np.bincount(y[kept], weights[kept]), 1e-300)
    return places[kept], weights[kept] * factors[y[kept]]
