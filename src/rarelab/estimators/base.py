"""What the scikit-learn classifiers share: reading X and y, fitting, and predicting."""

import warnings
from abc import abstractmethod
from contextlib import closing
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from rarelab.data.dataset import Dataset, prepare
from rarelab.data.entities import with_entities
from rarelab.data.labels import Labels
from rarelab.data.long.passes import Passes
from rarelab.data.table import Source, Table
from rarelab.errors import ID_ROLE, InputError, listing
from rarelab.history.reading import with_history
from rarelab.history.recipe import Recipe
from rarelab.io import limits
from rarelab.io.read import Reader, as_frame
from rarelab.runtime.cells import loose_key
from rarelab.runtime.columns import Column
from rarelab.runtime.predictor import Predictor, decision_scores
from rarelab.scheduling.budget import TimeBudget
from rarelab.scheduling.executors import usable_cores
from rarelab.scheduling.executors.base import Executor, InProcess
from rarelab.search.run import Result
from rarelab.settings import FileSettings, SearchSettings, ThresholdSettings
from rarelab.threads import thread_limit

_BALANCED_SHARE = 0.3
_LABEL = "\0label"  # no column of the user's has this name
_TOLD_OF_TABLE = ("few_periods", "labels_unused")


class RareLabelClassifier(ClassifierMixin, BaseEstimator):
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
