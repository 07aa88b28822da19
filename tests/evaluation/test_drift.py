import numpy as np
import pandas as pd
import pytest

from rarelab.columns.rows import Rows
from rarelab.columns.schema import Schema
from rarelab.evaluation import drift

RNG = np.random.default_rng(0)
BEFORE = pd.DataFrame({"x": RNG.normal(size=2_000), "kind": RNG.choice(["a", "b"], 2_000)})
COLUMNS = [
    {"name": "x", "kind": "number", "na_values": []},
    {"name": "kind", "kind": "category", "levels": ["a", "b"], "na_values": []},
]


def rows_of(frame):
    return Rows(Schema(COLUMNS).encode(frame), np.zeros(len(frame), dtype=int))


@pytest.mark.parametrize(
    ("column", "cells", "direction"),
    [
        ("x", BEFORE["x"] + 1, "higher"),
        ("x", BEFORE["x"] - 1, "lower"),
        ("x", BEFORE["x"] * 3, "more spread out"),
        ("x", BEFORE["x"] / 3, "less spread out"),
        ("x", BEFORE["x"].mask(BEFORE.index % 2 == 0), "more often empty"),
        ("kind", "b", "more often 'b'"),
        ("kind", BEFORE["kind"].replace("a", "z"), "more new levels"),
    ],
)
def test_a_shift_has_a_direction(column, cells, direction):
    profile = drift.profile_of(COLUMNS, rows_of(BEFORE))
    shifts = drift.column_shifts(COLUMNS, profile, rows_of(BEFORE.assign(**{column: cells})), 0.01)
    assert shifts[shifts["shifted"]][["column", "direction"]].values.tolist() == [
        [column, direction]
    ]
