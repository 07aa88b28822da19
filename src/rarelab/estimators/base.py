"""What the scikit-learn classifiers share: reading X and y, fitting, and predicting."""

import warnings
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from rarelab.advice import as_parameters, refusals_in_python
from rarelab.classifiers.weights import checked_weights
from rarelab.columns.classes import MOST_CLASSES, stray_label
from rarelab.columns.labels import Labels
from rarelab.columns.names import find_columns
from rarelab.errors import ID_ROLE, ColdStartError, InputError, listing
from rarelab.estimators.attributes import Importances, members
from rarelab.evaluation.diagnostics import rows_for_importance
from rarelab.evaluation.final_model import FinalModel
from rarelab.locations import FRAME, Location
from rarelab.plan.dataset import Dataset
from rarelab.plan.deciding import make_plan
from rarelab.plan.plan import Precedent
from rarelab.plan.table import Table, TableName
from rarelab.runtime.cells import loose_key
from rarelab.runtime.classes import Decision
from rarelab.runtime.columns import Column
from rarelab.runtime.predictor import Predictor, ScoredRows
from rarelab.runtime.recipe import Recipe
from rarelab.scheduling.budget import TimeBudget
from rarelab.scheduling.executors import usable_cores
from rarelab.scheduling.executors.base import Executor, InProcess
from rarelab.scoring.opening import NewTable, open_rows
from rarelab.scoring.scorer import TableScorer
from rarelab.search.run import Result
from rarelab.settings import SearchSettings
from rarelab.sources import limits
from rarelab.sources.opening import open_source
from rarelab.sources.passes import Passes
from rarelab.sources.source import as_frame
from rarelab.threads import thread_limit
from rarelab.training.decision import check_rule

_BALANCED_SHARE = 0.6  # of the rows that a class would have if all had the same
_LABEL, _WEIGHT = "\0label", "\0weight"  # no column of the user's has these names
_PIECE_CELLS = 4_000_000
_TOLD_OF_TABLE = ("few_periods", "labels_unused")


class RareLabelClassifier(ClassifierMixin, BaseEstimator):
    random_state: Any
    n_jobs: int | None
    cold_start: bool

    @abstractmethod
    def _settings(self, frame: pd.DataFrame) -> dict[str, Any]: ...

    @abstractmethod
    def _columns(self) -> list[Column] | None: ...

    @abstractmethod
    def _fit(
        self, data: Dataset, settings: SearchSettings, executor: Executor, budget: TimeBudget
    ) -> tuple[Result, dict[str, str]]:
        """Return the result, and the reason for each sampler or classifier that was skipped."""

    def _recipe(self) -> Recipe | None:
        return None

    def _labels(self) -> list[Any] | None:
        """Return the several classes that y must have, in the order of their codes, if known."""
        return None

    def _takes_weights(self) -> bool:
        """Tell whether every classifier can learn from the weighted rows of a reduced table."""
        return True

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from every row of `X`: a pandas or polars frame, an array or a sparse matrix.

        `sample_weight` says how many rows each stands for. It counts in the training, the scores,
        the calibration and the threshold.
        """
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None."
            )
        frame, labels = self._frame(X, reset=True), column_or_1d(y, warn=True)
        check_consistent_length(frame, labels)
        given = self._settings(frame)
        codes = self._learn_classes(labels, given.pop("positive", None))
        if (weights := checked_weights(sample_weight, codes)) is not None:
            frame, given["sample_weight"] = frame.assign(**{_WEIGHT: weights}), _WEIGHT
        given |= {"seed": self._seed(), "n_jobs": self.n_jobs, "cold_start": True}
        settings = SearchSettings.resolve(**given)
        with refusals_in_python(["--positive"]):
            check_rule(settings, [str(label) for label in self.classes_])
        budget, cores = TimeBudget(settings.time_budget), usable_cores(self.n_jobs)
        data = self._dataset(frame, codes, settings, is_array=not hasattr(X, "columns"))
        # Set once here, these hold in every thread, and are undone whatever the threads' order.
        with (
            warnings.catch_warnings(action="ignore"),
            thread_limit(1),
            closing(InProcess(cores)) as executor,
        ):
            result, skipped = self._fit(data, settings, executor, budget)
        model = result.models["winner"]
        # Where no label is rare, callers expect the likelier class, as of any classifier.
        totals, fitted = np.bincount(codes, weights), model.predictor.model
        is_balanced = totals[1:].min() / totals.mean() >= _BALANCED_SHARE
        is_usual = is_balanced and not settings.rule and settings.metric != "f1"
        self.threshold_: Any = 0.5 if is_usual else model.point.threshold
        if decision := fitted.decision:
            decision = Decision.likeliest(len(totals)) if is_usual else decision
            fitted = replace(fitted, decision=decision)
            self.threshold_ = np.array(decision.thresholds)[np.argsort(self._places)]
        self.members_ = members(model)
        self._predictor = Predictor(fitted, cores)
        self._importances = Importances(self._predictor, rows_for_importance(data.train).values)
        for message in _warnings(data, model, skipped):
            warnings.warn(message, stacklevel=2)
        return self

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each column's permutation importance to the model that predicts, as a share of all."""
        check_is_fitted(self)
        return self._importances.of_columns(self._names)

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each of `classes_`, on the true base rate."""
        by_code = [
            np.column_stack([1 - s.probability, s.probability])
            if s.by_class is None
            else s.by_class
            for s in self._scored(X)
        ]
        return np.concatenate(by_code)[:, np.argsort(self._places)]

    def predict(self, X: Any) -> np.ndarray:
        """The rare label where its probability reaches `threshold_`, and else the other.

        Of several classes, it is the one that the decision's rule favours.
        """
        codes = [
            scored.flagged_at(self.threshold_) if scored.by_class is None else scored.predicted
            for scored in self._scored(X)
        ]
        return self.classes_[self._places[np.concatenate(codes).astype(int)]]

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return int(self.random_state) % 2**31
        return int(check_random_state(self.random_state).randint(2**31))

    def _dataset(
        self, frame: pd.DataFrame, y: np.ndarray, settings: SearchSettings, is_array: bool
    ) -> Dataset:
        frame, columns, passes = open_source(frame, settings).whole(), self._columns(), Passes()
        is_numeric = is_array and all(dtype.kind in "iufb" for dtype in frame.dtypes)
        if columns is None and is_numeric and not settings.entities:  # an array has no ids
            codes = find_columns(settings.categorical, self._names, "categorical")
            columns = [
                {"name": name, "kind": "category" if name in codes else "number"}
                for name in self._names
            ]
        if is_numeric:
            settings = settings.model_copy(update={"split": "random"})
        names = self._labels() or [str(label) for label in self.classes_[self._places]]
        values: list[Any] = [0, 1] if len(names) == 2 else names
        labels = Labels(values, frozenset(map(loose_key, values)))
        if settings.entities:
            frame = self._history = frame.assign(**{_LABEL: labels.decode(y)})
        table = Table(TableName("frame", Location(FRAME)), frame, _LABEL, labels, y)
        if len(frame) > limits.LONG_ROWS and self._takes_weights():
            table = table.surveyed(settings.seed, passes)
        precedent = Precedent(columns, self._recipe())
        return Dataset.for_training(
            make_plan(table, settings, precedent, None, passes, is_tested=False)
        )

    def _scored(self, X: Any) -> Iterator[ScoredRows]:
        """Check and score the rows. A sparse matrix is made dense piece by piece."""
        check_is_fitted(self)
        recipe, pieces = Recipe.of_model(self._predictor.model), [X]
        if sparse.issparse(X) and not recipe:
            rows, step = sparse.csr_array(X), max(_PIECE_CELLS // X.shape[-1], 1)
            pieces = [rows[start : start + step] for start in range(0, X.shape[0] or 1, step)]
        scorer = TableScorer(self._predictor, "X")
        with refusals_in_python():
            for piece in pieces:
                frame = self._frame(piece, reset=False)
                yield scorer.score(self._with_history(frame, recipe) if recipe else frame)
            faults = scorer.finish(self._importances.of_inputs)
        for fault in faults:
            warnings.warn(fault, stacklevel=4)

    def _with_history(self, frame: pd.DataFrame, recipe: Recipe) -> pd.DataFrame:
        name = recipe.clock.column["name"]
        first, last = (recipe.clock.ticks_or_none(part[name]) for part in (frame, self._history))
        # Rows from within the training log, as in cross-validation, have all the past there is.
        is_within = len(first) == 0 or first.min() <= last.max()
        table = NewTable(frame, self._history, is_within or self.cold_start)
        try:
            return open_rows(table, [self._predictor.model]).source.whole()
        except ColdStartError as error:
            raise InputError(
                f"{error.cause} The rows of `fit` are the history, so fit on the rows up to these. "
                "To go on without them, set `cold_start=True`."
            ) from None

    def _frame(self, X: Any, reset: bool) -> pd.DataFrame:
        if hasattr(X, "columns"):
            validate_data(self, X, reset=reset, skip_check_array=True)
            frame = as_frame(X)
        else:
            cells = validate_data(
                self, X, reset=reset, accept_sparse="csr", dtype=None, ensure_all_finite=False
            )
            if sparse.issparse(cells):
                limits.check_size("X, which is made dense,", *cells.shape)
                cells = cells.toarray()
            frame = pd.DataFrame(cells).infer_objects()
        if reset:
            self._names = [
                str(name).strip() or f"column{n}" for n, name in enumerate(frame.columns, 1)
            ]
        return frame.set_axis(self._names, axis=1)

    def _learn_classes(self, labels: np.ndarray, positive: str | None) -> np.ndarray:
        """Return each row's code. `_places` has each code's place in `classes_`."""
        check_classification_targets(labels)
        self.classes_, places, counts = np.unique(labels, return_inverse=True, return_counts=True)
        keys, known = [*map(loose_key, self.classes_)], self._labels()
        if len(counts) < 2:
            raise InputError("y has only one class. Give both positive and negative rows.")
        if known:
            if sorted(map(loose_key, known), key=str) != sorted(keys, key=str):
                raise InputError(
                    f"y has the classes {listing(self.classes_.tolist())}, and the model's are "
                    f"{listing(known)}. Give rows of all those, and of no other."
                )
            order = [keys.index(loose_key(label)) for label in known]
        elif len(counts) > 2 and not positive:
            _check_several_classes(self.classes_, counts)
            order = sorted(range(len(counts)), key=lambda place: place != counts.argmax())
        elif len(counts) > 2:
            raise InputError(
                f"This model is binary, and y has {len(counts)} classes. Pass y == {positive!r}."
            )
        else:
            is_named = positive and loose_key(positive) in keys
            last = keys.index(loose_key(positive)) if is_named else int(counts[1] <= counts[0])
            order = [1 - last, last]
        self._places = np.array(order)
        return np.argsort(self._places)[places].astype(np.int8)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags


def _check_several_classes(classes: np.ndarray, counts: np.ndarray) -> None:
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"y has {len(classes):,} classes, and the limit is {MOST_CLASSES}. Merge the rarest "
            "classes into one. Or pass y == LABEL, for the one to find."
        )
    by_name = {str(classes[place]): int(counts[place]) for place in np.argsort(-counts)}
    if len(set(map(loose_key, classes))) < len(classes):
        raise InputError(
            f"Some labels of y differ only in case or spaces: {listing(by_name)}. If they are one "
            "class, spell them alike. If they are not, rename one."
        )
    if stray := stray_label(by_name):
        raise InputError(f"In y, {stray} If it is a class of its own, number the classes from 0.")


def _warnings(data: Dataset, model: FinalModel, skipped: dict[str, str]) -> list[str]:
    """List what there is to say of the rows and of the model that predicts, in Python's names."""
    messages = [f"{name} is skipped, because {reason}." for name, reason in skipped.items()]
    if ids := [name for name, role in data.schema.roles.items() if role == ID_ROLE]:
        messages.append(
            f"Left out as id-like: {listing(ids)}. To keep one, name it in `categorical`."
        )
    if said := data.plan.split_choice.reason:
        messages.append(f"{said} For random folds, set `split` to 'random'.")
    notices = model.notices + [notice for notice in data.notices if notice.code in _TOLD_OF_TABLE]
    return messages + [as_parameters(notice.message) for notice in notices]
