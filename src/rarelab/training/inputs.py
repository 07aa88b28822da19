"""Learning how a policy's classifier gets its matrix from a fold's encoded rows."""

import numpy as np

from rarelab.measures.columns import Columns
from rarelab.runtime.features import kept_with_pairs
from rarelab.runtime.fits import Inputs, Scaling
from rarelab.samplers.view import evenly_spaced
from rarelab.training.feature_sets import hidden_columns
from rarelab.training.folds import Fold
from rarelab.training.pairs import related_pairs
from rarelab.training.policy import Policy
from rarelab.training.scaling import fit_scaling

# A classifier's settings that are applied here, and not by its library.
INPUT_SETTINGS = ("features", "pairs", "splines")
_SCALING_ROWS = 20_000
_MOST_PAIR_CELLS, _LEAST_PAIRS = 1_000_000, 4
_MOST_DENSE_PAIRS = 24


def learn_inputs(fold: Fold, policy: Policy, rows: int) -> Inputs:
    """Choose the columns, pairs and scaling for a classifier that gets so many rows."""
    population, params = fold.population, policy.classifier_params
    is_dense = fold.kinds.classifiers[policy.classifier].dense
    most_pairs = max(_MOST_PAIR_CELLS // rows, _LEAST_PAIRS)
    inputs = _kept_and_pairs(
        fold, policy, min(most_pairs, _MOST_DENSE_PAIRS) if is_dense else most_pairs
    )

    def scaling() -> Scaling:
        rare_rows = population.rows(population.labels_by_size()[0])
        sample = kept_with_pairs(_scaling_sample(population.columns, rare_rows), inputs)
        is_category = categorical(fold, inputs, sample.shape[1])
        fitted = fit_scaling(Columns(sample, is_category), bool(params.get("splines")))
        return fitted | {"keeps_order": True} if fold.directions.any() else fitted

    if is_dense:
        key = (
            "scaling",
            policy.features,
            len(inputs.get("pairs", ())),
            bool(params.get("splines")),
        )
        inputs["scaling"] = population.shared(key, scaling)
    return inputs


def _kept_and_pairs(fold: Fold, policy: Policy, most_pairs: int) -> Inputs:
    population, inputs = fold.population, Inputs(scaling=None)
    # A retrained model may have lost all of a set's columns, and then gets the others.
    is_hidden = hidden_columns(fold.sources, policy.features)
    if (is_hidden := is_hidden & ~is_hidden.all()).any():
        inputs["kept"] = np.flatnonzero(~is_hidden)
    if policy.classifier_params.get("pairs"):
        # A ratio or a product of a constrained column would escape its constraint.
        left_out = is_hidden | population.columns.categorical | (fold.directions != 0)
        pairs = population.shared(
            ("pairs", policy.features), lambda: related_pairs(population.columns.values, left_out)
        )
        inputs["pairs"] = pairs[:most_pairs]
    return inputs


def _scaling_sample(columns: Columns, rare_rows: np.ndarray) -> np.ndarray:
    """Sample the rows, with one for each level of the rare class, so that none lacks its column."""
    rows = evenly_spaced(np.arange(len(columns.values)), _SCALING_ROWS)
    for index in np.flatnonzero(columns.categorical):
        firsts = np.unique(columns.values[rare_rows, index], return_index=True)[1]
        rows = np.union1d(rows, rare_rows[firsts])
    return columns.values[rows]


def categorical(fold: Fold, inputs: Inputs, width: int) -> np.ndarray:
    """Mark the categories among the columns of a matrix that has not been scaled."""
    is_category = fold.population.columns.categorical[inputs.get("kept", slice(None))]
    return np.pad(is_category, (0, max(width - len(is_category), 0)))


def directions(fold: Fold, inputs: Inputs, width: int) -> list[int] | None:
    """Return the constraint on each column of the classifier's matrix, if there is any."""
    if not fold.directions.any():
        return None
    kept = inputs.get("kept", slice(None))
    of_columns = fold.directions[kept]
    if inputs["scaling"] is not None:  # the numbers then come first, in their own order
        of_columns = of_columns[~fold.population.columns.categorical[kept]]
    return np.pad(of_columns, (0, width - len(of_columns))).tolist()
