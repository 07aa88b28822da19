"""Hard-negative sampling, after local case-control sampling (Fithian and Hastie, 2014)."""

from typing import Any

import lightgbm
import numpy as np

from rarelab.samplers.allocation import capped_shares
from rarelab.samplers.base import ChosenRows, RowSampler
from rarelab.samplers.kind import SamplerKind, selected, undersampling_space
from rarelab.samplers.population import Population

# This share of the sample is spread evenly, which bounds the weights where the pilot is wrong.
_EVEN_SHARE = 0.3
_PILOT_ROUNDS = 30
_PILOT = {
    "objective": "binary",
    "num_leaves": 8,
    "learning_rate": 0.25,
    "lambda_l2": 1,
    "min_data_in_leaf": 10,
    "min_data_per_group": 10,
    "feature_fraction": 0.5,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}


class HardNegativeSampler(RowSampler):
    """Keep the majority rows that a small pilot model mistakes for the minority.

    Train with `sample_weight_`: without it, the kept rows are a biased sample.

    Parameters
    ----------
    sample_size : int, optional
        Rows to keep of each resampled class, or all that it has.
    random_state : int or RandomState, optional
        Seeds the pilot and the draw.
    sampling_strategy : default="auto"
        As in imbalanced-learn. It decides the size if `sample_size` is None.

    Attributes
    ----------
    inclusion_probabilities_ : ndarray
        The chance of each of the class's rows to be kept.
    sample_indices_, sample_weight_ : ndarray
        The kept rows, and the inverse of their chances.

    Examples
    --------
    >>> X, y = np.random.default_rng(0).normal(size=(200, 2)), np.arange(200) < 20
    >>> sampler = HardNegativeSampler(sample_size=50).fit(X, y)
    >>> len(sampler.sample_weight_)
    70
    """

    def __init__(
        self,
        sample_size: int | None = None,
        random_state: Any = None,
        *,
        sampling_strategy: Any = "auto",
    ) -> None:
        self.sample_size = sample_size
        self.random_state = random_state
        self.sampling_strategy = sampling_strategy

    def _check_settings(self) -> None:
        if self.sample_size is not None:
            self._require("sample_size", 1)

    def select(
        self, population: Population, label: Any, size: int, rng: np.random.Generator
    ) -> ChosenRows:
        chances = inclusion_chances(
            pilot_scores(population, label), population.weights(label), size
        )
        rows = systematic_draw(chances, size, rng)
        return ChosenRows(rows, 1 / chances[rows], facts={"inclusion_probabilities": chances})


def inclusion_chances(scores: np.ndarray, weights: np.ndarray | None, size: int) -> np.ndarray:
    """Give each row a chance that rises with its pilot score, such that they add up to `size`."""
    even = 1 / len(scores) if weights is None else weights / weights.sum()
    wanted = (1 - _EVEN_SHARE) * scores / scores.sum() + _EVEN_SHARE * even
    return capped_shares(size, wanted, np.ones(len(scores)))


def pilot_scores(population: Population, label: Any) -> np.ndarray:
    """How much each row of the class `label` looks like the rare class."""

    def compute() -> np.ndarray:
        scores = pilot(population, label).predict(population.columns.values)
        return np.asarray(scores)[population.rows(label)]

    return population.shared(("pilot scores", label), compute)


def pilot(population: Population, label: Any) -> lightgbm.Booster:
    """A small model that tells the rare class from the class `label`."""
    return population.shared(("pilot", label), lambda: _fit_pilot(population, label))


def _fit_pilot(population: Population, label: Any) -> lightgbm.Booster:
    rng = np.random.default_rng(population.seed)
    rare_label = next(name for name in population.labels_by_size() if name != label)
    rows, rare = population.rows(label), population.rows(rare_label)
    rare = rng.choice(rare, min(len(rare), 5_000), replace=False)
    size = min(len(rows), int(np.clip(10 * len(rare), 2_000, 10_000)))
    training = np.concatenate([rare, rng.choice(rows, size, replace=False)])
    data = lightgbm.Dataset(
        population.columns.values[training],
        np.arange(len(training)) < len(rare),
        categorical_feature=np.flatnonzero(population.columns.categorical).tolist(),
    )
    return lightgbm.train({**_PILOT, "seed": population.seed}, data, _PILOT_ROUNDS)


def systematic_draw(chances: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """Exactly `size` distinct rows, each with exactly its chance."""
    certain = chances > 1 - 1e-9  # kept apart, so that rounding cannot draw one twice
    order = rng.permutation(np.flatnonzero(~certain))
    marks = rng.random() + np.arange(size - certain.sum())
    drawn = np.searchsorted(np.cumsum(chances[order]), marks).clip(max=len(order) - 1)
    return np.concatenate([np.flatnonzero(certain), order[drawn]])


HARD_NEGATIVE = SamplerKind(
    lambda population, params, rng: selected(HardNegativeSampler(), population, params, rng),
    lambda shape: undersampling_space(
        shape, max(min(15 * shape.minority, shape.majority / 3), shape.majority / 50), weighted=True
    ),
    by_default=True,
    takes_weighted_rows=True,
)
