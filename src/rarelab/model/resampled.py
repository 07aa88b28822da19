"""A sampler and a classifier as one scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import check_random_state, column_or_1d, get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, has_fit_parameter, validate_data


def prior_correction(true_totals: np.ndarray, trained_totals: np.ndarray) -> np.ndarray:
    """The factor for each class that takes a model's probabilities back to the true rates."""
    return (true_totals / true_totals.sum()) / (trained_totals / trained_totals.sum())


class ResampledClassifier(ClassifierMixin, BaseEstimator):
    """Fit `classifier` on the rows that `sampler` returns, and predict on the true base rate.

    Parameters
    ----------
    sampler : any imbalanced-learn sampler, or None.
    classifier : any classifier with `predict_proba`.
    use_weights : train with the sampler's `sample_weight_`, where it has one.
    n_draws : resample and fit this many times, and average the probabilities.
    random_state : seeds the draws. If None, the sampler's own `random_state` does.

    Attributes
    ----------
    samplers_, classifiers_ : the fitted pair of each draw.
    """

    def __init__(
        self,
        sampler: Any,
        classifier: Any,
        *,
        use_weights: bool = True,
        n_draws: int = 1,
        random_state: Any = None,
    ) -> None:
        self.sampler = sampler
        self.classifier = classifier
        self.use_weights = use_weights
        self.n_draws = n_draws
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        if self.n_draws < 1:
            raise ValueError(f"n_draws must be at least 1, got {self.n_draws}.")
        validate_data(self, X, skip_check_array=True)
        check_classification_targets(y)
        labels = column_or_1d(y)
        self.classes_, totals = np.unique(labels, return_counts=True)
        self.samplers_ = self._seeded_samplers()
        self.classifiers_, self.corrections_ = [], []
        for sampler in self.samplers_:
            rows, drawn = (X, labels) if sampler is None else sampler.fit_resample(X, labels)
            weights = getattr(sampler, "sample_weight_", None) if self.use_weights else None
            self.classifiers_.append(self._fit_one(rows, drawn, weights))
            trained = np.bincount(np.searchsorted(self.classes_, drawn), weights)
            self.corrections_.append(prior_correction(totals, trained))
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        corrected = np.array(
            [
                classifier.predict_proba(X) * correction
                for classifier, correction in zip(self.classifiers_, self.corrections_, strict=True)
            ]
        )
        return (corrected / corrected.sum(axis=2, keepdims=True)).mean(axis=0)

    def predict(self, X: Any) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def _seeded_samplers(self) -> list[Any]:
        samplers = [self.sampler and clone(self.sampler) for _ in range(self.n_draws)]
        if hasattr(self.sampler, "random_state"):
            inherits = self.random_state is None
            rng = check_random_state(self.sampler.random_state if inherits else self.random_state)
            for sampler in samplers[1 if inherits else 0 :]:
                sampler.set_params(random_state=rng.randint(2**31 - 1))
        return samplers

    def _fit_one(self, X: Any, y: np.ndarray, weights: np.ndarray | None) -> Any:
        classifier = clone(self.classifier)
        if weights is None:
            return classifier.fit(X, y)
        step, last = classifier.steps[-1] if hasattr(classifier, "steps") else ("", classifier)
        if not has_fit_parameter(last, "sample_weight"):
            raise ValueError(
                f"{type(last).__name__} takes no sample weights. Set use_weights=False."
            )
        return classifier.fit(X, y, **{f"{step}__sample_weight".lstrip("_"): weights})

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self.classifier).input_tags
        return tags
