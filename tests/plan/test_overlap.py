"""Rows of --test-data that the model has been trained on."""

import numpy as np
import pandas as pd
import pytest
from support import incidents, long_table, mixed_table, statements

from rarelab.errors import InputError
from rarelab.plan.dataset import load_dataset
from rarelab.settings import SplitSettings


def load(frame, test, **given):
    return load_dataset(SplitSettings.resolve(target="label", **given), frame, test)


def said(data):
    return {notice.code: notice.message for notice in data.notices}.get("test_overlap", "")


def test_copies_of_training_rows_are_left_out_and_counted():
    train, new = mixed_table(), mixed_table(200, seed=1)
    data = load(train, pd.concat([train[:150].assign(id="other"), new]))
    assert "150 of the 350 rows" in said(data) and data.profile()["test_rows"] == 200
    np.testing.assert_array_equal(data.test.values, load(train, new).test.values)
    with pytest.raises(InputError, match="600 are copies of training rows"):
        load(train, train)


def test_rows_that_are_merely_alike_stay_unless_their_id_is_the_same():
    rows = mixed_table(900)[["id", "count", "colour", "label"]]
    assert not said(load(rows[:600], rows[600:]))
    assert "100 of the 400 rows" in said(load(rows[:600], rows[500:]))


@pytest.mark.parametrize("given", [{}, {"group_column": "customer_id"}])
def test_other_rows_of_the_training_customers_are_left_out(given):
    old, new = statements(), statements(100, seed=1)
    train, returning = old[old.index % 8 > 0], old[old.index % 8 == 0]
    data = load(train, pd.concat([returning, new]), **given)
    assert "300 have a 'customer_id' that training rows have too" in said(data)
    assert len(data.test) == len(new)


def test_the_way_out_of_a_chosen_split_works():
    old = statements()
    train, returning = old[old.index % 8 > 0], old[old.index % 8 == 0]
    with pytest.raises(InputError, match="pass --split random"):
        load(train, returning)
    assert len(load(train, returning, split="random").test) == 300


def test_a_test_file_keeps_the_time_gap():
    rows, given = (
        incidents().assign(time=lambda f: f["time"].dt.floor("D")),
        {"time_column": "time"},
    )
    train, later = rows[rows["time"] < "2025-05-01"], rows[rows["time"] >= "2025-04-20"]
    assert len(load(train, later, **given).test) == (later["time"] >= "2025-05-01").sum()
    data = load(train, later, time_gap="10d", **given)
    assert len(data.test) == (later["time"] >= "2025-05-10").sum()
    with pytest.raises(InputError, match="earlier than 2025-08-08"):
        load(train, later, time_gap="100d", **given)
    with pytest.raises(InputError, match="no column 'time'"):
        load(train, later.drop(columns="time"), time_gap="10d", **given)


def test_a_long_test_file_loses_its_copies_in_every_pass(small_limits):
    train, new = long_table(8_000), long_table(12_000, seed=1)
    data = load(train, pd.concat([train, new], ignore_index=True))
    test, _ = data.long_test.scored_by(lambda values: values[:, 0], data.test)
    for rows in (data.test, test):
        assert rows.table_rows == pytest.approx(12_000, rel=0.05)
        assert rows.y.sum() == new["label"].sum()
