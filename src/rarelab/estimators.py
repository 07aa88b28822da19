"""The search, and a stored policy, as scikit-learn classifiers. They have no side effects."""

import warnings
from abc import abstractmethod
from collections.abc import Callable
from contextlib import closing
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import get_scorer, get_scorer_names
from sklearn.utils import check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from rarelab.classifiers.custom import from_classifier, takes_weights
from rarelab.data.dataset import Dataset, prepare
from rarelab.data.entities import with_entities
from rarelab.data.labels import Labels
from rarelab.data.long.passes import Passes
from rarelab.data.names import has_column
from rarelab.data.table import Source, Table
from rarelab.errors import ID_ROLE, InputError, listing
from rarelab.evaluation.metrics import Metric, with_positive_label
from rarelab.history.reading import check_columns, with_history
from rarelab.history.recipe import Recipe
from rarelab.io import limits
from rarelab.io.read import Reader, as_frame
from rarelab.measures.curve import TITLES
from rarelab.runtime.cells import loose_key
from rarelab.runtime.columns import Column, State
from rarelab.runtime.predictor import Predictor, decision_scores
from rarelab.samplers.synthetic import from_sampler
from rarelab.scheduling.budget import DEFAULT_SECONDS, TimeBudget
from rarelab.scheduling.executors import usable_cores
from rarelab.scheduling.executors.base import Executor, InProcess
from rarelab.search.leaderboard import leaderboard
from rarelab.search.problem import Problem
from rarelab.search.run import Result, fit_policies, run_search
from rarelab.settings import FileSettings, SearchSettings, ThresholdSettings
from rarelab.threads import thread_limit
from rarelab.training.folds import Kinds
from rarelab.training.policy import Policy

_BALANCED_SHARE = 0.3
_LABEL = "\0label"  # no column of the user's has this name
_TOLD_OF_TABLE = ("few_periods", "labels_unused")


class _RareLabelClassifier(ClassifierMixin, BaseEstimator):
    random_state: Any
    n_jobs: int | None

    @abstractmethod
    def _settings(self, frame: pd.DataFrame) -> dict[str, Any]: ...

    @abstractmethod
    def _columns(self) -> list[Column] | None: ...

    @abstractmethod
    def _fit(
        self, data: Dataset, settings: SearchSettings, executor: Executor, budget: TimeBudget
    ) -> Result: ...

    def _recipe(self) -> Recipe | None:
        return None

    def _takes_weights(self) -> bool:
        """Tell whether every classifier can learn from the weighted rows of a reduced table."""
        return True

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from every row of `X`: a pandas or polars frame, or an array."""
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None."
            )
        frame, labels = self._frame(X, reset=True), column_or_1d(y, warn=True)
        check_consistent_length(frame, labels)
        given = self._settings(frame)
        is_positive = self._learn_classes(labels, given.pop("positive", None))
        seed = (
            self.random_state
            if isinstance(self.random_state, Integral)
            else check_random_state(self.random_state).randint(2**31)
        )
        given |= {"seed": int(seed) % 2**31, "n_jobs": self.n_jobs}
        settings = SearchSettings.resolve(**given)
        budget, frame = TimeBudget(settings.time_budget), Reader(frame, settings).whole()
        columns = self._columns()
        if (
            columns is None
            and not hasattr(X, "columns")
            and all(t.kind in "iufb" for t in frame.dtypes)
        ):
            columns = [{"name": name, "kind": "number"} for name in frame]  # an array has no ids
        if settings.entities:
            frame = frame.assign(**{_LABEL: is_positive})
        self._history = frame if settings.entities else None
        table = Table(
            Source("frame", None), frame, _LABEL, Labels(0, 1, frozenset([0, 1])), is_positive
        )
        passes, cores = Passes(), usable_cores(self.n_jobs)
        if len(frame) > limits.LONG_ROWS and self._takes_weights():
            table = table.surveyed(settings.seed, passes)
        if settings.entities:
            table = with_entities(table, settings, columns, self._recipe(), passes)
        data = prepare(table, settings, columns, tested=False, passes=passes)
        # Set once here, these hold in every thread, and are undone whatever the threads' order.
        with (
            warnings.catch_warnings(action="ignore"),
            thread_limit(1),
            closing(InProcess(cores)) as executor,
        ):
            result = self._fit(data, settings, executor, budget)
        if ids := [name for name, role in data.schema.roles.items() if role == ID_ROLE]:
            message = f"Left out as id-like: {listing(ids)}. To keep one, name it in `categorical`."
            warnings.warn(message, stacklevel=2)
        model = result.models.get("blend", result.models["winner"])
        has_rule = any(getattr(settings, name) for name in ThresholdSettings.model_fields)
        # Where no label is rare, callers expect the likelier class, as of any classifier.
        is_usual = (
            not has_rule and is_positive.mean() >= _BALANCED_SHARE and settings.metric != "f1"
        )
        self.threshold_ = 0.5 if is_usual else model.point.threshold
        self._predictor = Predictor(model.predictor.state, cores)
        for notice in result.notices + [n for n in data.notices if n.code in _TOLD_OF_TABLE]:
            warnings.warn(notice.message, stacklevel=2)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each of `classes_`, on the true base rate."""
        probability = self._scored(X)[1]
        return np.column_stack([1 - probability, probability])[
            :, [1 - self._positive, self._positive]
        ]

    def predict(self, X: Any) -> np.ndarray:
        """The rare label where its probability reaches `threshold_`, and else the other."""
        frame, probability = self._scored(X)
        flagged = decision_scores(probability, self._predictor.costs(frame)) >= self.threshold_
        return self.classes_[np.where(flagged, self._positive, 1 - self._positive)]

    def _scored(self, X: Any) -> tuple[pd.DataFrame, np.ndarray]:
        check_is_fitted(self)
        frame = self._frame(X, reset=False)
        if recipe := Recipe.of_model(self._predictor.state):
            rows, history = Reader(frame, FileSettings()), Reader(self._history, FileSettings())
            reader, notices = with_history(rows, recipe, [history])
            frame = reader.whole()
            # Rows from within the training log, as in cross-validation, are not warned of.
            for notice in [each for each in notices if each.code == "history_ends_early"]:
                warnings.warn(f"The rows of `fit` are the history. {notice.message}", stacklevel=3)
        return frame, self._predictor.probability(self._predictor.encode(frame))

    def _frame(self, X: Any, reset: bool) -> pd.DataFrame:
        if hasattr(X, "columns"):
            validate_data(self, X, reset=reset, skip_check_array=True)
            frame = as_frame(X)
        else:
            frame = pd.DataFrame(
                validate_data(self, X, reset=reset, dtype=None, ensure_all_finite=False)
            )
            frame = frame.infer_objects()
        if reset:
            self._names = [
                str(name).strip() or f"column{n}" for n, name in enumerate(frame.columns, 1)
            ]
        return frame.set_axis(self._names, axis=1)

    def _learn_classes(self, labels: np.ndarray, positive: str | None) -> np.ndarray:
        check_classification_targets(labels)
        self.classes_, codes, counts = np.unique(labels, return_inverse=True, return_counts=True)
        if len(counts) > 2:
            raise InputError(
                f"Only binary classification is supported. y has {len(counts)} classes: "
                "pass y == LABEL, for the one to find."
            )
        if len(counts) < 2:
            raise InputError("y has only one class. Give both positive and negative rows.")
        named = [
            n for n, label in enumerate(self.classes_) if loose_key(label) == loose_key(positive)
        ]
        self._positive = named[0] if positive and named else int(counts[1] <= counts[0])
        return (codes == self._positive).astype(np.int8)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


class RareLabClassifier(_RareLabelClassifier):
    """The whole search, as a classifier for a rare binary label.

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
        rarer label, unless it has a `pos_label` of its own.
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
    negative_rate : float, optional
        The share of the real negatives that the rows hold.
    group_column, time_column : str, optional
        A column of `X` that governs the folds, and is no feature.
    categorical : list of str, optional
        Columns to read as categories, whatever they hold.

    Attributes
    ----------
    leaderboard_ : DataFrame
        Every trial, the winner first.
    best_params_ : dict
        The winner's `sampler`, `classifier` and settings.
    best_score_ : float
        Its cross-validated score.
    threshold_ : float
        The probability from which the rarer label is predicted.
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
        min_recall: float | None = None,
        min_precision: float | None = None,
        confidence: float | None = None,
        alert_rate: float | None = None,
        negative_rate: float | None = None,
        group_column: str | None = None,
        time_column: str | None = None,
        categorical: list[str] | None = None,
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

    def _columns(self) -> None:
        return None

    def _takes_weights(self) -> bool:
        own = [each for each in _listed(self.classifiers) if hasattr(each, "predict_proba")]
        return all(map(takes_weights, own))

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
    ) -> Result:
        samplers = _named(self.samplers, "fit_resample", from_sampler)[1]
        kinds = Kinds(samplers, _named(self.classifiers, "predict_proba", from_classifier)[1])
        problem = Problem.of(data, settings, kinds, self._metric())
        problem.skip_slow_samplers(budget)
        result = run_search(problem, executor, budget)
        winner = result.selection.winner.policy
        self.leaderboard_ = leaderboard(result.history, result.selection)
        self.best_params_ = {
            "sampler": winner.sampler,
            "classifier": winner.classifier,
            **winner.params,
        }
        self.best_score_ = float(self.leaderboard_["final_score"].iloc[0])
        return result

    def _metric(self) -> Metric:
        if self.metric in [*TITLES]:
            return Metric(self.metric)
        if not (callable(self.metric) or self.metric in get_scorer_names()):
            raise InputError(
                f"metric cannot be {self.metric!r}: give {', '.join(TITLES)}, "
                "or a scikit-learn scorer or its name."
            )
        if isinstance(self.metric, str):  # a named scorer takes the label 1 for the positive one
            return Metric("score", get_scorer(self.metric), (0, 1))
        labels = tuple(self.classes_[[1 - self._positive, self._positive]].tolist())
        return Metric("score", with_positive_label(self.metric, labels[1]), labels)


class PolicyClassifier(_RareLabelClassifier):
    """Fixed policies, with no search. `rarelab.load_policy` makes one."""

    def __init__(
        self,
        policies: list[dict[str, Any]],
        columns: list[Column],
        settings: dict[str, Any],
        random_state: Any = 0,
        n_jobs: int | None = None,
        history: State | None = None,
    ) -> None:
        self.history = history
        self.policies = policies
        self.columns = columns
        self.settings = settings
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _columns(self) -> list[Column]:
        return self.columns

    def _recipe(self) -> Recipe | None:
        return Recipe.from_state(self.history) if self.history else None

    def _settings(self, frame: pd.DataFrame) -> dict[str, Any]:
        """A column that governed the split, or held weights, does so again if it is there."""
        roles = ("group_column", "time_column", "sample_weight")
        absent = [name for name in roles if not has_column(self.settings.get(name), frame.columns)]
        if recipe := self._recipe():
            check_columns(Reader(frame, FileSettings()), recipe)
        absent += ["time_gap"] if "time_column" in absent else []
        return self.settings | dict.fromkeys([*absent, "folds", "repeats", "top_k"])

    def _fit(
        self, data: Dataset, settings: SearchSettings, executor: Executor, budget: TimeBudget
    ) -> Result:
        weighted = [(Policy.from_description(each), each["weight"]) for each in self.policies]
        return fit_policies(Problem.for_policies(data, settings, weighted), weighted, executor)


def _listed(given: Any) -> list[Any]:
    """Return a parameter that takes none, one or several as a list."""
    if given is None:
        return []
    return list(given) if isinstance(given, list | tuple) else [given]


def _named(given: Any, method: str, make: Callable[[Any], Any]) -> tuple[list[str], dict[str, Any]]:
    """The names of all, and the kinds of the user's own, which are named by their class."""
    names, own = [], dict[str, Any]()
    for item in _listed(given):
        if not isinstance(item, str):
            if isinstance(item, type) or not hasattr(item, method):
                raise InputError(f"{item!r} is neither a name nor an estimator with {method}.")
            name = type(item).__name__
            own[name := name if name not in own else f"{name}_{len(own) + 1}"] = make(item)
            item = name
        names.append(item)
    return names, own
