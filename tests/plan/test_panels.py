"""Tables in time order with few periods, and labels that are exactly as old as their delay."""

import re

import pandas as pd
import pytest
from support import panel

from rarelab.errors import InputError
from rarelab.plan.dataset import load_dataset
from rarelab.settings import SplitSettings

YEARS = {"entities": "customer", "time_column": "year", "time_gap": 1}


def load(frame, **given):
    settings = SplitSettings.resolve(target="label", **YEARS | given)
    return load_dataset(settings, frame)


def said(data):
    return {notice.code: notice.message for notice in data.notices}.get("few_periods", "")


def folds(data, frame):
    rows = frame.iloc[data.split.train]
    splits = data.train_splitter.folds(None, range(1), 0)
    return [(rows.iloc[split.train], rows.iloc[split.held_out]) for split in splits]


def test_three_years_test_on_the_last_and_fold_by_entity():
    data = load(frame := panel(3))
    assert data.counts.sum(axis=1).tolist() == [600, 300, 0]
    assert set(frame["year"][data.split.held_out]) == {2022}
    assert len(found := folds(data, frame)) == 5
    assert all(set(train["customer"]).isdisjoint(rest["customer"]) for train, rest in found)
    assert "by entity instead: each 'customer'" in said(data) and "last period" not in said(data)


@pytest.mark.parametrize("customers", [300, 6_000])
def test_two_periods_hold_out_some_entities_of_the_second(customers, small_limits):
    data = load(panel(2, customers))
    train, test, left_out = data.counts.sum(axis=1)
    assert test / customers == pytest.approx(0.25, abs=0.05) and left_out == 0
    assert set(data.splitter.times[data.split.held_out]) == {2021}
    assert set(data.splitter.times[data.split.train]) == {2020, 2021}
    assert "holds out only some of its entities" in said(data)


def test_without_entities_two_periods_learn_from_the_first_however_large_it_is():
    data = load(panel(2)[:350], entities=None)
    assert data.counts.sum(axis=1).tolist() == [300, 50, 0]
    assert "at random" in said(data) and "--entities" in said(data)


def test_enough_periods_fold_forward():
    data = load(frame := panel(10))
    assert not said(data)
    assert {rest["year"].min() - train["year"].max() for train, rest in folds(data, frame)} == {1}
    assert "by entity" in said(load(frame, folds=10))


@pytest.mark.parametrize(("gap", "step"), [("2h", "1h"), ("20min", "10min"), ("2d", "1D")])
def test_a_label_that_is_exactly_as_old_as_the_delay_is_known(gap, step):
    for start in pd.date_range("2024-01-01", periods=6, freq="7min"):
        frame = panel(40, 20)
        frame["year"] = start + (frame["year"] - 2020) * pd.Timedelta(step)
        assert load(frame, time_gap=gap, entities=None).counts[2].sum() == 20


@pytest.mark.parametrize("entities", ["customer", None])
def test_the_test_keeps_a_gap_that_takes_most_of_the_log(entities):
    data = load(frame := panel(10), time_gap=6, entities=entities)
    train, test = (frame["year"].iloc[rows] for rows in (data.split.train, data.split.held_out))
    assert test.min() - train.max() == 6


@pytest.mark.parametrize("years", [2, 10])
def test_a_log_that_is_shorter_than_its_gap_is_refused_with_a_span_that_is_enough(years):
    with pytest.raises(InputError, match=f"the rows span {years - 1}") as refusal:
        load(panel(years), time_gap=12)
    needed = int(re.search(r"Give rows that span (\d+)", str(refusal.value))[1])
    assert folds(load(frame := panel(needed + 1), time_gap=12), frame)
