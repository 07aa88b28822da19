"""A sampler and a classifier as one scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from imblearn.combine import SMOTEENN, SMOTETomek
from imblearn.over_sampling.base import BaseOverSampler
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import _safe_indexing, check_random_state, column_or_1d, get_tags, indexable
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from rarelab.classifiers.custom import fit_weighted
from rarelab.classifiers.weights import checked_weights, draws_bootstraps, weights_for_bootstrap
from rarelab.training.calibration import prior_correction


class ResampledClassifier(ClassifierMixin, BaseEstimator):
    """Fit `classifier` on the rows that `sampler` returns, and predict on the true base rate.

    Parameters
    ----------
    sampler : imbalanced-learn sampler or None
    classifier : classifier with `predict_proba`
    use_weights : bool, default=True
        Train with the sampler's `sample_weight_`, where it has one. A forest draws its bootstrap
        by those weights, so it gets them scaled to leave the rare class its share of the rows.
    n_draws : int, default=1
        Resample and fit this many times, and average the probabilities.
    random_state : int or RandomState, optional
        Seeds the draws. If None, the sampler's own `random_state` does.

    Attributes
    ----------
    samplers_, classifiers_ : list
        The fitted pair of each draw.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> from rarelab import CSSMC
    >>> X, y = np.random.default_rng(0).normal(size=(200, 2)), np.arange(200) < 20
    >>> model = ResampledClassifier(CSSMC(4, random_state=0), LogisticRegression()).fit(X, y)
    >>> float(model.predict_proba(X)[:, 1].mean().round(1))
    0.1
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

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Resample and fit.

        `sample_weight` multiplies the sampler's own weights, and sets the true base rate. The
        sampler does not see it, except that rows of weight 0 are left out first. A synthetic row
        gets the mean weight of its class.
        """
        if self.n_draws < 1:
            raise ValueError(f"n_draws must be at least 1, got {self.n_draws}.")
        validate_data(self, X, skip_check_array=True)
        check_classification_targets(y)
        labels = column_or_1d(y)
        self.classes_, all_codes = np.unique(labels, return_inverse=True)
        given = checked_weights(sample_weight, all_codes)
        if given is not None and not given.all():
            kept = np.flatnonzero(given)
            X, labels, all_codes, given = (
                _safe_indexing(array, kept) for array in indexable(X, labels, all_codes, given)
            )
        self.samplers_ = self._seeded_samplers()
        self.classifiers_, self.corrections_ = [], []
        for sampler in self.samplers_:
            rows, drawn = (X, labels) if sampler is None else sampler.fit_resample(X, labels)
            weights = getattr(sampler, "sample_weight_", None) if self.use_weights else None
            codes = np.searchsorted(self.classes_, drawn)
            advice = "Set use_weights=False."
            if given is not None:
                weights_after = _weights_after(sampler, given, all_codes, codes)
                weights = weights_after if weights is None else weights_after * weights
                advice = "Choose another classifier, or fit without sample_weight."
            if draws_bootstraps(self.classifier):
                weights = weights_for_bootstrap(codes, weights)
            self.classifiers_.append(
                fit_weighted(clone(self.classifier), rows, drawn, weights, advice)
            )
            totals, trained = np.bincount(all_codes, given), np.bincount(codes, weights)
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

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self.classifier).input_tags
        return tags


def _weights_after(
    sampler: Any, weights: np.ndarray, codes: np.ndarray, drawn_codes: np.ndarray
) -> np.ndarray:
    """Carry the rows' weights over to the rows that a fitted sampler has returned."""
    if sampler is None:
        return weights
    if hasattr(sampler, "sample_indices_"):
        return weights[sampler.sample_indices_]
    class_means = np.bincount(codes, weights) / np.bincount(codes)
    if isinstance(sampler, BaseOverSampler):  # it returns all real rows, and then its own
        return np.append(weights, class_means[drawn_codes[len(codes) :]])
    if isinstance(sampler, SMOTEENN | SMOTETomek):
        cleaner = sampler.enn_ if isinstance(sampler, SMOTEENN) else sampler.tomek_
        is_real = cleaner.sample_indices_ < len(codes)
        weights_after = class_means[drawn_codes]
        weights_after[is_real] = weights[cleaner.sample_indices_[is_real]]
        return weights_after
    raise ValueError(
        f"{type(sampler).__name__} does not say which rows it kept, so sample_weight cannot follow "
        "them. Choose a sampler that has sample_indices_, or fit without sample_weight."
    )
