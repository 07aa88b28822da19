"""What all row-selecting samplers have in common. A method writes only `select`."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from imblearn.base import BaseSampler
from imblearn.utils import check_sampling_strategy, check_target_type
from scipy import sparse
from sklearn.utils import check_consistent_length, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from rarelab.measures.columns import as_columns
from rarelab.samplers.population import Population


@dataclass(frozen=True)
class Candidates:
    """The subsets among which a sampler chose, in the order drawn.

    `rows` gives a candidate's rows, to which the selection's weights apply as they are.
    """

    measure: str
    values: np.ndarray
    chosen: int
    rows: Callable[[int], np.ndarray]


@dataclass(frozen=True)
class ChosenRows:
    """Positions within one class. `weights` are the inverse inclusion probabilities.

    A fact that takes a pass over the whole class is given as a function, which no trial calls.
    """

    rows: np.ndarray
    weights: np.ndarray
    candidates: Candidates | None = None
    facts: dict[str, Any] = field(default_factory=dict)


class RowSampler(BaseSampler):
    """An imbalanced-learn sampler that returns rows of its input, unchanged.

    After `fit_resample`, `sample_indices_` gives the rows' positions and `sample_weight_`
    the weights that restore the original class sizes. A method's own attributes, such as
    `kl_`, describe the largest resampled class.
    """

    _sampling_type = "under-sampling"
    sampling_strategy: Any
    random_state: Any

    @abstractmethod
    def select(
        self, population: Population, label: Any, size: int, rng: np.random.Generator
    ) -> ChosenRows:
        """Choose `size` rows of the class `label`."""

    @abstractmethod
    def _check_settings(self) -> None:
        """Raise ValueError for a setting that is out of range."""

    def fit(self, X: Any, y: Any) -> Self:
        self.fit_resample(X, y)
        return self

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        self._check_settings()
        check_classification_targets(y)
        labels = np.asarray(check_target_type(y)).ravel()
        check_consistent_length(X, labels)
        validate_data(self, X, skip_check_array=True)
        self.sampling_strategy_ = check_sampling_strategy(
            self.sampling_strategy, labels, self._sampling_type
        )
        self._fit_resample(X, labels)
        return _take(X, self.sample_indices_), _take(y, self.sample_indices_)

    def _fit_resample(self, X: Any, labels: np.ndarray) -> None:
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        population, rng = Population(as_columns(X), labels, seed), np.random.default_rng(seed)
        indices, weights = [], []
        for label in population.labels_by_size():
            rows = population.rows(label)
            selection = ChosenRows(np.arange(len(rows)), np.ones(len(rows)))
            if label in self.sampling_strategy_:
                size = self._size(len(rows), int(self.sampling_strategy_[label]))
                selection = self.select(population, label, size, rng)
                for name, fact in selection.facts.items():
                    setattr(self, f"{name}_", fact() if callable(fact) else fact)
                self._warn_about(selection, label)
            indices.append(rows[selection.rows])
            weights.append(selection.weights)
        order = np.argsort(np.concatenate(indices), kind="stable")
        self.sample_indices_ = np.concatenate(indices)[order]
        self.sample_weight_ = np.concatenate(weights)[order]

    def _size(self, available: int, asked: int) -> int:
        if self._sampling_type == "over-sampling":
            return available + asked
        if asked < 1:
            raise ValueError("sampling_strategy must keep at least one row of every class.")
        return min(getattr(self, "sample_size", None) or asked, available)

    def _warn_about(self, selection: ChosenRows, label: Any) -> None:
        """A method that can miss its aim says so here."""

    def _require(self, name: str, minimum: float, *, whole: bool = True) -> None:
        value = getattr(self, name)
        if not isinstance(value, Integral if whole else Real) or not float(value) >= minimum:
            kind = "a whole number" if whole else "a number"
            raise ValueError(f"{name} must be {kind} of at least {minimum}, got {value!r}.")

    def _require_one_of(self, name: str, choices: tuple[str, ...]) -> None:
        if getattr(self, name) not in choices:
            raise ValueError(f"{name} must be one of {choices}, got {getattr(self, name)!r}.")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.sampler_tags.sample_indices = True
        return tags


def _take(container: Any, rows: np.ndarray) -> Any:
    if isinstance(container, pd.DataFrame | pd.Series):
        return container.iloc[rows]
    if sparse.issparse(container):
        return container.tocsr()[rows].asformat(container.format)
    if isinstance(container, list | tuple):
        return [container[row] for row in rows]
    return container[rows]
