"""The whole search as a scikit-learn classifier."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from sklearn.metrics import get_scorer, get_scorer_names

from rarelab.classifiers.custom import from_classifier, takes_weights
from rarelab.errors import InputError
from rarelab.estimators.attributes import cv_results, flat_params
from rarelab.estimators.base import RareLabelClassifier
from rarelab.evaluation.metrics import Metric, with_positive_label
from rarelab.measures.curve import TITLES
from rarelab.plan.dataset import Dataset
from rarelab.samplers.own import from_sampler
from rarelab.scheduling.budget import DEFAULT_SECONDS, TimeBudget
from rarelab.scheduling.executors.base import Executor
from rarelab.search.leaderboard import leaderboard
from rarelab.search.problem import Problem
from rarelab.search.run import Result, run_search
from rarelab.settings import SearchSettings
from rarelab.training.folds import Kinds


class RareLabClassifier(RareLabelClassifier):
    """The whole search, as a classifier for a rare label of 2 to 20 classes.

    It writes no file, prints nothing and does not import MLflow. Nothing here is registered:
    `rarelab.search` does that, for samplers and classifiers that are given by name.

    Parameters
    ----------
    time_budget : float, optional
        Seconds for `fit`. By default 110, or no limit with `n_trials`.
    n_trials : int, optional
        Trials in all. The same `random_state` and `n_jobs` then give the same model.
    samplers, classifiers : list, optional
        Names, or your own imbalanced-learn samplers and classifiers with `predict_proba`. Those
        are used as they are set, on scaled numbers and one-hot categories with nothing missing.
    metric : str or scorer, default="pr_auc"
        "pr_auc", "roc_auc", "f1", or a scikit-learn scorer or its name. A scorer measures the
        rarer label, unless it has a `pos_label` of its own. Of several classes, it measures each
        rare one as the label 1 against the rest.
    random_state : int, RandomState or None, default=0
    n_jobs : int, optional
        The cores to use. By default, all.
    blend : bool, default=True
        Predict with an average of the best policies, where that beats the best alone.
    folds : int, optional
    params : dict, optional
        Values or ranges of settings, such as ``{"clusters": "5:40"}``.
    beta, min_recall, min_precision, confidence, alert_rate : float, optional
        The threshold's rule. By default the best F1, or 0.5 if each class has 30% of the rows.
        For several classes it is the best macro-F1, or the likeliest class if none is rare, and a
        minimum may be a dict by class.
    negative_rate : float, optional
        The share of the real negatives that the rows hold.
    group_column, time_column : str, optional
        A column of `X` that governs the folds, and is no feature.
    categorical : list of str, optional
        Columns to read as categories, whatever they hold. Those of an array go by their position.
    cost_false_alarm, cost_miss : float or str, optional
        Together, the threshold with the least total cost. Each is a number, or a column of `X`.
        With a column, each row's own costs decide, and `threshold_` is 0.5 on their scale.
    time_gap : str or float, optional
        The delay before a label is known, such as "7d". It needs `time_column`.
    entities : list of str, optional
        Columns such as a card's, whose earlier rows give history features. It needs `time_column`.
        The fitted classifier keeps the rows and labels of `fit`, as the history of later rows.
    windows : list, optional
        How far those features look back, such as ``["1d", "7d"]``. By default, by the log's span.
    increasing, decreasing : list, optional
        Columns with which the probability of the rarer label may only rise, or only fall. Only
        RareLab's own models of trees are then searched.
    split : {"auto", "random"}, default="auto"
        Where no column is named for it, "auto" makes the folds by a repeating id or by time if
        random ones would flatter the model. A warning then says so.
    cold_start : bool, default=False
        With `entities`: score later rows even if those of `fit` are too stale to be their history.

    Attributes
    ----------
    leaderboard_ : DataFrame
        Every trial, the best first.
    cv_results_ : dict
        The trials as `GridSearchCV` gives its candidates. One that did not run all folds has a
        mean of NaN. `rank_test_score` is the order of `leaderboard_`, so the best has rank 1.
    members_ : DataFrame
        The `sampler`, `classifier`, `params` and `weight` of each policy that `predict` averages.
    feature_importances_ : ndarray
        How far the probabilities move when each column of `X` is shuffled, as shares that add up
        to 1. History features count for the column, or else the entity, that they are made of.
    best_params_ : dict
        The best single policy's `sampler`, `classifier` and settings. For several classes, those
        of the stack's heaviest member, with its `class`.
    best_score_ : float
        Its cross-validated score, or the stack's mean over the rare classes.
    threshold_ : float or ndarray
        The probability from which the rarer label is predicted. Several classes have one each, and
        a row gets the class that is furthest above its own.
    classes_ : ndarray

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(400, weights=[0.9], random_state=0)
    >>> model = RareLabClassifier(n_trials=3, classifiers=["logistic"], n_jobs=1).fit(X, y)
    >>> model.best_params_["classifier"], model.predict_proba(X).shape
    ('logistic', (400, 2))
    """

    def __init__(
        self,
        time_budget: float | None = None,
        n_trials: int | None = None,
        samplers: Any = None,
        classifiers: Any = None,
        metric: Any = "pr_auc",
        random_state: Any = 0,
        n_jobs: int | None = None,
        *,
        blend: bool = True,
        folds: int | None = None,
        params: dict[str, Any] | None = None,
        beta: float | None = None,
        min_recall: float | dict[Any, float] | None = None,
        min_precision: float | dict[Any, float] | None = None,
        confidence: float | None = None,
        alert_rate: float | None = None,
        negative_rate: float | None = None,
        group_column: str | None = None,
        time_column: str | None = None,
        categorical: list[str] | None = None,
        cost_false_alarm: float | str | None = None,
        cost_miss: float | str | None = None,
        time_gap: str | float | None = None,
        entities: list[str] | None = None,
        windows: list[str | float] | None = None,
        increasing: list[str | int] | None = None,
        decreasing: list[str | int] | None = None,
        split: str = "auto",
        cold_start: bool = False,
    ) -> None:
        self.time_budget = time_budget
        self.n_trials = n_trials
        self.samplers = samplers
        self.classifiers = classifiers
        self.metric = metric
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.blend = blend
        self.folds = folds
        self.params = params
        self.beta = beta
        self.min_recall = min_recall
        self.min_precision = min_precision
        self.confidence = confidence
        self.alert_rate = alert_rate
        self.negative_rate = negative_rate
        self.group_column = group_column
        self.time_column = time_column
        self.categorical = categorical
        self.cost_false_alarm = cost_false_alarm
        self.cost_miss = cost_miss
        self.time_gap = time_gap
        self.entities = entities
        self.windows = windows
        self.increasing = increasing
        self.decreasing = decreasing
        self.split = split
        self.cold_start = cold_start

    def _columns(self) -> None:
        return None

    def _takes_weights(self) -> bool:
        estimators = [
            classifier
            for classifier in _listed(self.classifiers)
            if hasattr(classifier, "predict_proba")
        ]
        return all(map(takes_weights, estimators))

    def _settings(self, frame: pd.DataFrame) -> dict[str, Any]:
        given = self.get_params(deep=False)
        del given["random_state"]
        if self.time_budget is None and self.n_trials is None:
            given["time_budget"] = DEFAULT_SECONDS
        return given | {
            "samplers": _named(self.samplers, "fit_resample", from_sampler)[0],
            "classifiers": _named(self.classifiers, "predict_proba", from_classifier)[0],
            "metric": self.metric if self.metric in [*TITLES] else None,
            "score_candidates": "none",
        }

    def _fit(
        self, data: Dataset, settings: SearchSettings, executor: Executor, budget: TimeBudget
    ) -> tuple[Result, dict[str, str]]:
        samplers = _named(self.samplers, "fit_resample", from_sampler)[1]
        kinds = Kinds(samplers, _named(self.classifiers, "predict_proba", from_classifier)[1])
        problem = Problem.of(data, settings, kinds, self._metric())
        problem.skip_slow_samplers(budget)
        result = run_search(problem, executor, budget)
        self.leaderboard_ = leaderboard(result.finished, result.selection)
        self.best_params_ = flat_params(result.selection.single.policy)
        final_score = float(self.leaderboard_["final_score"].iloc[0])
        self.best_score_ = result.selection.cv_score if problem.parts else final_score
        order, folds = list(self.leaderboard_["trial"]), problem.folds.n_shared
        self.cv_results_ = cv_results(result.finished.trials, problem.metric.name, folds, order)
        named = {*settings.samplers, *settings.classifiers}
        return result, {name: why for name, why in problem.space.skipped.items() if name in named}

    def _metric(self) -> Metric:
        if self.metric in [*TITLES]:
            return Metric(self.metric)
        if not (callable(self.metric) or self.metric in get_scorer_names()):
            raise InputError(
                f"metric cannot be {self.metric!r}: give {', '.join(TITLES)}, "
                "or a scikit-learn scorer or its name."
            )
        # A named scorer takes the label 1 for the positive one, as each of several classes has it.
        if isinstance(self.metric, str) or len(self.classes_) > 2:
            return Metric("score", get_scorer(self.metric), (0, 1))
        labels = tuple(self.classes_[self._places].tolist())
        return Metric("score", with_positive_label(self.metric, labels[1]), labels)


def _listed(given: Any) -> list[Any]:
    """Return a parameter that takes none, one or several as a list."""
    if given is None:
        return []
    return list(given) if isinstance(given, list | tuple) else [given]


def _named(given: Any, method: str, make: Callable[[Any], Any]) -> tuple[list[str], dict[str, Any]]:
    """The names of all, and the kinds of the user's own, which are named by their class."""
    names, estimators = [], dict[str, Any]()
    for item in _listed(given):
        if not isinstance(item, str):
            if isinstance(item, type) or not hasattr(item, method):
                raise InputError(f"{item!r} is neither a name nor an estimator with {method}.")
            name = type(item).__name__
            estimators[
                name := name if name not in estimators else f"{name}_{len(estimators) + 1}"
            ] = make(item)
            item = name
        names.append(item)
    return names, estimators
