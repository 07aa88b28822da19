from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from support import incidents, long_table, mixed_table, panel, statements

from rarelab.columns import kinds
from rarelab.errors import OtherTableError
from rarelab.plan.dataset import load_dataset
from rarelab.plan.reducing import pilot
from rarelab.plan.splitting import splitter
from rarelab.settings import SearchSettings
from rarelab.stored.plan import plan_as_text, plan_from_text

LONG = long_table(30_000, 0.02).assign(shop=np.arange(30_000) // 25)
LOG = {"time_column": "year", "entities": "customer", "time_gap": "1"}
AMOUNTS = [f"${amount:,.2f}" for amount in np.random.default_rng(0).lognormal(7, 1, 1_500)]
COSTS = {"cost_miss": "paid", "cost_false_alarm": 5}
SHORT_TABLES = {
    "copies": (pd.concat([mixed_table(800)] * 2, ignore_index=True), {}),
    "costs": (mixed_table(1_500).assign(paid=AMOUNTS), COSTS),
    "a chosen group": (statements(), {}),
    "a chosen time": (incidents(), {"negative_rate": 0.5}),
    "a log": (panel(6), LOG | {"top_k": 3}),
    "a log of two periods": (panel(2), LOG),
}
LONG_TABLES = {
    "at random": {"sample_weight": "shop"},
    "by group": {"group_column": "shop"},
    "by time and group": {"group_column": "shop", "time_column": "number"},
    "a log": {"entities": "colour", "time_column": "number", "time_gap": "10"},
}


def load(frame, plan=None, **given):
    settings = SearchSettings.resolve(target="label", **given)
    is_file = isinstance(frame, str)
    settings = settings.model_copy(update={"data": frame}) if is_file else settings
    stored = plan and plan_from_text(plan_as_text(plan))
    return load_dataset(settings, None if is_file else frame, earlier=stored)


def assert_same(first, again):
    assert plan_as_text(again.plan) == plan_as_text(first.plan)
    assert (again.profile(), again.costs) == (first.profile(), first.costs)
    for part in ("rows", "train", "test"):
        for name in {field.name for field in fields(first.rows)} - {"inclusion"}:
            np.testing.assert_array_equal(
                *(vars(vars(data)[part])[name] for data in (first, again))
            )
    np.testing.assert_equal(again.test_units, first.test_units)
    np.testing.assert_equal(vars(again.train_splitter), vars(first.train_splitter))


@pytest.mark.slow
@pytest.mark.parametrize(("frame", "given"), SHORT_TABLES.values(), ids=SHORT_TABLES)
def test_a_stored_plan_gives_the_rows_that_it_gave_when_it_was_made(frame, given):
    first = load(frame, **given)
    assert_same(first, load(frame, first.plan, **given))


@pytest.mark.slow
@pytest.mark.parametrize("given", LONG_TABLES.values(), ids=LONG_TABLES)
def test_a_long_table_keeps_the_same_rows_whatever_a_later_pilot_would_choose(
    given, small_limits, monkeypatch
):
    first = load(LONG, **given)
    monkeypatch.setattr(pilot, "_ROUNDS", 2)
    assert len(first.rows) < len(LONG) and len(load(LONG, **given).rows) != len(first.rows)
    assert_same(first, load(LONG, first.plan, **given))


def test_later_defaults_change_nothing_under_a_stored_plan(monkeypatch):
    frame = mixed_table().assign(number=lambda rows: np.arange(len(rows)))
    first = load(frame)
    monkeypatch.setattr(splitter, "_USUAL_FOLDS", 4)
    monkeypatch.setattr(kinds, "FEW_DISTINCT", 10**6)
    anew = load(frame).plan
    assert (anew.folds.count, anew.kinds["number"]) == (4, {"kind": "number"})
    assert (first.plan.folds.count, first.plan.kinds["number"]) == (5, "id-like")
    assert_same(first, load(frame, first.plan))


def test_the_same_cells_in_another_format_or_order_of_columns_are_the_same_table(tmp_path):
    frame = incidents().assign(site=lambda rows: np.arange(len(rows)) % 40)
    frame.to_csv(csv := str(tmp_path / "table.csv"), index=False)
    frame[frame.columns[::-1]].to_parquet(parquet := str(tmp_path / "table.parquet"))
    first = load(csv, group_column="site")
    assert_same(first, load(parquet, first.plan, group_column="site"))


def changed(frame, name, row, cell):
    frame = frame.copy()
    frame.loc[row, name] = cell
    return frame


@pytest.mark.slow
@pytest.mark.parametrize("rows", [2_000, len(LONG)], ids=["short", "long"])
@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda frame: changed(frame, "c", 1_234, 0.5), "cells differ in 'c'$"),
        (lambda frame: changed(frame, "colour", 7, "pink"), "cells differ in 'colour'$"),
        (lambda frame: changed(frame, "shop", 7, 3), "cells differ in 'shop'$"),
        (lambda frame: changed(frame, "label", 7, 1 - frame["label"][7]), "differ in 'label'$"),
        (lambda frame: frame[::-1], "cells differ"),
        (lambda frame: frame[:-1], "and now has"),
        (lambda frame: frame.drop(columns="b"), "it lacks 'b'"),
        (lambda frame: frame.assign(d=1), "it also has 'd'"),
    ],
)
def test_a_plan_refuses_any_other_table(rows, change, said, small_limits):
    plan = load(frame := LONG[:rows], group_column="shop").plan
    with pytest.raises(OtherTableError, match=said):
        load(change(frame), plan, group_column="shop")


def test_a_new_column_can_be_dropped_and_a_feature_cannot():
    first = load(frame := LONG[:2_000])
    assert_same(first, load(frame.assign(d=1), first.plan, drop="d"))
    with pytest.raises(OtherTableError, match="--drop leaves out 'c'"):
        load(frame, first.plan, drop="c")


def test_only_settings_that_would_give_another_plan_count_as_changes():
    plan = load(statements()).plan

    def changes(**given):
        return plan.changes_in(SearchSettings.resolve(target="label", **given).model_dump())

    assert (
        changes() == changes(folds=5, positive=1, split="group", group_column="customer_id") == {}
    )
    assert changes(folds=3, split="random") == {"folds": (None, 3), "split": ("auto", "random")}
