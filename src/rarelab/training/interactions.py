"""Learning the columns that show a tree how the most important ones act together.

Those are the pairs of important numbers, how often each value of a column occurs, and how far a
number is from its mean in a category.
"""

from dataclasses import dataclass
from itertools import combinations, product

import lightgbm
import numpy as np
import pandas as pd

from rarelab.measures.columns import Columns
from rarelab.runtime.features import short_hashes
from rarelab.runtime.fits import ValueTable
from rarelab.samplers.view import evenly_spaced

_PILOT = {
    "objective": "binary",
    "num_leaves": 10,
    "learning_rate": 0.15,
    "reg_lambda": 5,
    "colsample_bytree": 0.5,
    "max_bin": 63,
    "num_threads": 1,
    "force_col_wise": True,
    "verbose": -1,
}
_PILOT_ROUNDS, _PILOT_ROWS_A_CLASS = 40, 6_000
_PAIRED, _COUNTED, _GROUPING, _AVERAGED = 6, 12, 4, 5  # so many columns, by importance
_LEAST_TO_PAIR, _LEAST_TO_COUNT, _MOST_TO_GROUP = 4, 11, 31  # distinct values
# As with a category's levels, nothing is stored of a value that few rows have.
_LEAST_ROWS, _MOST_VALUES = 10, 1_000
_TABLE_ROWS = 100_000


@dataclass(frozen=True)
class Interactions:
    """Each has those of the most important columns first."""

    pairs: np.ndarray
    counts: list[ValueTable]
    means: list[ValueTable]


def learn_interactions(
    columns: Columns, y: np.ndarray, left_out: np.ndarray, is_private: np.ndarray
) -> Interactions:
    """Columns that are `left_out` get none, and nothing is stored by value of a private one."""
    rows = np.hstack([evenly_spaced(np.flatnonzero(y == c), _PILOT_ROWS_A_CLASS) for c in (0, 1)])
    sample, usable = columns.values[rows], np.flatnonzero(~left_out)
    categories = np.flatnonzero(columns.categorical[usable]).tolist()
    ranked: list[int] = []
    if len(usable):
        data = lightgbm.Dataset(sample[:, usable], y[rows], categorical_feature=categories)
        gains = lightgbm.train(_PILOT, data, _PILOT_ROUNDS).feature_importance("gain")
        ranked = usable[np.argsort(-gains, kind="stable")[: np.count_nonzero(gains)]].tolist()
    distinct = {column: len(pd.unique(sample[:, column])) for column in ranked}
    numbers = [column for column in ranked if not columns.categorical[column]]
    paired = [column for column in numbers if distinct[column] >= _LEAST_TO_PAIR][:_PAIRED]
    averaged = [column for column in numbers if distinct[column] >= _LEAST_TO_COUNT][:_AVERAGED]
    keys = [column for column in ranked if not is_private[column]]
    counted = [column for column in keys[:_COUNTED] if distinct[column] >= _LEAST_TO_COUNT]
    grouping = [column for column in keys if distinct[column] <= _MOST_TO_GROUP][:_GROUPING]

    values = evenly_spaced(columns.values, _TABLE_ROWS)
    pairs = sorted(combinations(paired, 2), key=lambda pair: paired.index(pair[1]))
    counts = [_value_table(values, column) for column in counted]
    means = [_value_table(values, by, of) for of, by in product(averaged, grouping) if by != of]
    return Interactions(
        np.array(pairs, dtype=int).reshape(-1, 2),
        [table for table in counts if len(table["hashes"]) > 2],
        [table for table in means if len(table["hashes"]) > 1],
    )


def _value_table(values: np.ndarray, column: int, of: int | None = None) -> ValueTable:
    """Count each common value of a column, or else take its rows' mean `of` another column."""
    by_value = pd.Series(
        np.ones(len(values)) if of is None else values[:, of], dtype=float
    ).groupby(values[:, column])
    sizes = by_value.count()
    common = sizes[sizes >= _LEAST_ROWS].nlargest(_MOST_VALUES).index
    numbers = (sizes if of is None else by_value.mean()).loc[common].to_numpy(np.float32)
    hashes, firsts = np.unique(short_hashes(common.to_numpy()), return_index=True)
    table = ValueTable(column=column, hashes=hashes, numbers=numbers[firsts])
    return table if of is None else table | {"of": of}
