"""Whole numbers from 2^53 on, which floats would merge."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from support import long_table, model_of, panel

from rarelab.errors import InputError
from rarelab.plan.dataset import load_dataset
from rarelab.settings import SearchSettings
from rarelab.sources.source import as_frame

FIRST = 10**18


def load(table, **given):
    is_file = isinstance(table, str)
    settings = SearchSettings.resolve(target="label", data=table if is_file else None, **given)
    return load_dataset(settings, None if is_file else table)


def shops(rows=2_000):
    """The label follows the shop, of which there are 30. One row has none."""
    shop = np.random.default_rng(0).integers(30, size=rows)
    ids = [None, *(FIRST + int(number) for number in shop[1:])]
    return {"shop": ids, "noise": np.arange(rows) % 7, "label": shop % 10 == 3}


@pytest.mark.slow
@pytest.mark.parametrize("rows", [8_000, 40_000], ids=["short", "long"])
@pytest.mark.parametrize("form", ["int64", "uint64", "Int64", "csv", "parquet"])
def test_every_group_stays_a_group_of_its_own(rows, form, small_limits, tmp_path):
    table = frame = long_table(rows, 0.05).assign(account=FIRST + np.arange(rows) % 2_000)
    if form in ("csv", "parquet"):
        getattr(frame, f"to_{form}")(table := str(tmp_path / f"table.{form}"), index=False)
    else:
        table = frame.astype({"account": form})
    data = load(table, group_column="account", na_values="-1")
    numbers = data.plan.kept.numbers - 1 if data.plan.kept else np.arange(rows)
    train, test = (set(numbers[part] % 2_000) for part in (data.split.train, data.split.held_out))
    assert not train & test and len(np.unique(data.rows.groups)) == len(train | test) > 1_800
    # Were neighbours one group, they would be on one side.
    assert np.mean([number + 1 in train for number in test]) > 0.6


@pytest.mark.parametrize(
    "table", [shops(), pl.DataFrame(shops()), pl.DataFrame(shops()).to_arrow()], ids=type
)
def test_an_empty_cell_merges_no_ids(table):
    model = model_of(as_frame(table), na_values="-1", trust="shop")
    (column, _) = model.predictor.model.columns
    assert len(column["levels"]) == 30 and model.test.scores["pr_auc"] > 0.99
    rows = [{"shop": shop, "noise": 0} for shop in (FIRST + 3, FIRST + 4, None)]
    assert model.predictor.predict(rows)["prediction"].tolist()[:2] == [True, False]
    with pytest.raises(ValueError, match="'shop' holds long ids as floats"):
        model.predictor.predict(pd.DataFrame(rows))


def test_each_id_is_a_segment():
    assert len(load(as_frame(shops()), by="shop").test.segments.unique().dropna()) >= 30


def test_long_measurements_stay_numbers_and_unique_ids_are_left_out():
    frame = long_table(2_000, 0.05)
    nanoseconds = np.random.default_rng(0).integers(FIRST, 2 * FIRST, len(frame))
    roles = load(frame.assign(uptime=nanoseconds, number=FIRST + frame["number"])).schema.roles
    assert (roles["uptime"], roles["number"]) == ("number", "left out: id-like")


@pytest.mark.parametrize(
    "given", [{"group_column": "customer"}, {"entities": "customer", "time_column": "year"}]
)
def test_ids_that_are_floats_already_are_refused(given):
    frame = panel(4).assign(customer=lambda rows: FIRST + 16 * rows["customer"])
    assert load(frame, **given).counts.sum() == len(frame)
    with pytest.raises(InputError, match="'customer' holds long ids as floats"):
        load(frame.astype({"customer": float}), **given)
