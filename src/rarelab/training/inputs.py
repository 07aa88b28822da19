"""Learning how a policy's classifier gets its matrix from a fold's encoded rows."""

import numpy as np

from rarelab.columns.names import names_a_person
from rarelab.measures.columns import Columns
from rarelab.runtime.features import with_derived
from rarelab.runtime.fits import Inputs, Scaling
from rarelab.samplers.view import evenly_spaced
from rarelab.training.feature_sets import hidden_columns
from rarelab.training.folds import Fold
from rarelab.training.interactions import learn_interactions
from rarelab.training.pairs import related_pairs
from rarelab.training.policy import Policy
from rarelab.training.scaling import fit_scaling

# A classifier's settings that are applied here, and not by its library.
INPUT_SETTINGS = ("features", "pairs", "interactions", "splines")
_SCALING_ROWS = 20_000
_MOST_PAIR_CELLS, _LEAST_PAIRS = 1_000_000, 4
_MOST_DENSE_PAIRS = 24


def learn_inputs(fold: Fold, policy: Policy, rows: int) -> Inputs:
    """Choose the derived columns and the scaling, for a classifier that gets so many rows."""
    population, params = fold.population, policy.classifier_params
    is_dense = fold.kinds.classifiers[policy.classifier].dense
    inputs = _derived_columns(fold, policy, max(_MOST_PAIR_CELLS // rows, _LEAST_PAIRS), is_dense)

    def scaling() -> Scaling:
        rare_rows = population.rows(population.labels_by_size()[0])
        sample = with_derived(_scaling_sample(population.columns, rare_rows), inputs)
        is_category = categorical(fold, inputs, sample.shape[1])
        fitted = fit_scaling(Columns(sample, is_category), bool(params.get("splines")))
        return fitted | {"keeps_order": True} if fold.directions.any() else fitted

    if is_dense:
        sizes = len(inputs.get("pairs", ())), len(inputs.get("value_tables", ()))
        key = ("scaling", *sizes, *(params.get(name) or None for name in INPUT_SETTINGS))
        inputs["scaling"] = population.shared(key, scaling)
    return inputs


def _derived_columns(fold: Fold, policy: Policy, most: int, is_dense: bool) -> Inputs:
    """Choose at most so many of each kind: related pairs, important pairs, counts and means."""
    population, params = fold.population, policy.classifier_params
    columns, pairs, inputs = population.columns, [], Inputs(scaling=None)
    # A retrained model may have lost all of a set's columns, and then gets the others.
    is_hidden = hidden_columns(fold.sources, policy.features)
    if (is_hidden := is_hidden & ~is_hidden.all()).any():
        inputs["kept"] = np.flatnonzero(~is_hidden)
    # What is derived from a constrained column would escape its constraint.
    left_out = is_hidden | (fold.directions != 0)
    if params.get("pairs"):
        related = population.shared(
            ("pairs", policy.features),
            lambda: related_pairs(columns.values, left_out | columns.categorical),
        )
        pairs.append(related[: min(most, _MOST_DENSE_PAIRS) if is_dense else most])
    if params.get("interactions"):
        learnt = population.shared(
            ("interactions", policy.features),
            lambda: learn_interactions(columns, population.y, left_out, _is_private(fold)),
        )
        pairs.append(learnt.pairs[:most])
        inputs["value_tables"] = learnt.counts[:most] + learnt.means[:most]
    return inputs | {"pairs": np.vstack(pairs)} if pairs else inputs


def _is_private(fold: Fold) -> np.ndarray:
    """Mark the columns that name people, and those whose values were learnt from the labels."""
    is_private = np.array(
        [names_a_person(column["name"]) or column["kind"] == "text" for column in fold.sources]
    )
    is_private[[rates["column"] for rates in fold.encodings["level_rates"]]] = True
    return is_private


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
