"""The recipe that a log gets, and how logs and panels are split."""

import numpy as np
import pandas as pd
import pytest
from support import mixed_table, panel, save_parts

from rarelab.errors import InputError
from rarelab.plan.dataset import load_dataset
from rarelab.runtime.clock import DAY, HOUR
from rarelab.settings import SplitSettings
from rarelab.sources.payments_log import payments_log

LOG = payments_log(days=130, cards=100, terminals=100).rename(columns={"fraud": "label"})
CARDS = {"entities": "card,terminal", "time_column": "time", "time_gap": "7d"}
YEARS = {"entities": "customer", "time_column": "year", "time_gap": 1}


def load(frame, test_frame=None, **given):
    return load_dataset(SplitSettings.resolve(target="label", **given), frame, test_frame)


def said(data):
    return {notice.code: notice.message for notice in data.notices}


def windows(data, entity):
    return [each.window for each in data.plan.recipe.of_entity(entity) if each.measure == "rows"]


def column(data, rows, name):
    return rows.values[:, [each["name"] for each in data.schema.columns].index(name)]


def test_a_log_gets_round_windows_and_names_that_can_be_read():
    data = load(LOG, **CARDS)
    assert windows(data, "card") == [6 * HOUR, DAY, 7 * DAY, 30 * DAY]
    assert set(data.plan.recipe.names) >= {
        "amount / card's mean, 30 days",
        "days since card's previous row",
        "terminal's positive rate, 7 days",
        "hour of time",
        "weekday of time",
    }
    np.testing.assert_array_equal(column(data, data.rows, "hour of time"), LOG["time"].dt.hour)
    weekdays = LOG["time"].dt.day_of_week
    np.testing.assert_array_equal(column(data, data.rows, "weekday of time"), weekdays)
    assert not {"leak", "history_unused", "few_periods"} & set(said(data))


@pytest.mark.parametrize(
    ("times", "gap", "expected"),
    [
        (np.arange(2001, 2004), 1, ["window 1", "window 2"]),
        (
            np.arange(0, 200, 5),
            5,
            ["window 5", "window 10", "window 20", "window 50"],
        ),
        (pd.date_range("2019", periods=3, freq="YS"), "365d", ["366 days"]),
        (
            pd.date_range("2019", periods=48, freq="MS"),
            "28d",
            [f"{31 * n} days" for n in (1, 2, 4, 10)],
        ),
    ],
)
def test_windows_are_whole_periods_of_a_panel(times, gap, expected):
    frame = panel(len(times), 60)
    data = load(
        frame.assign(year=np.asarray(times)[frame["year"] - 2020]), **YEARS | {"time_gap": gap}
    )
    names = [each.name for each in data.plan.recipe.features if each.measure == "rows"]
    assert names == [f"customer's rows, {window}" for window in expected]


def test_an_entity_stays_a_feature_unless_it_is_personal_and_a_constant_one_gets_no_mean():
    frame = LOG.assign(terminal=LOG.index % 2_000, age=LOG["card"].str[-2:].astype(int))
    assert load(LOG, **CARDS).schema.roles["terminal"] == "category"
    data = load(frame, **CARDS, windows="12h,2w")
    assert (data.schema.roles["terminal"], data.schema.roles["card"]) == ("number", "entity")
    assert windows(data, "terminal") == [12 * HOUR, 14 * DAY]
    averaged = {(each.entity, each.column) for each in data.plan.recipe.features if each.column}
    assert averaged == {("card", "amount"), ("terminal", "amount"), ("terminal", "age")}


def test_entities_are_names_whatever_they_look_like():
    cards = LOG["card"].str[1:].replace("10007", "guest")
    data = load(LOG.assign(card=cards), **CARDS, drop="terminal")
    assert data.schema.roles["terminal"] == "entity"
    np.testing.assert_array_equal(data.rows.values, load(LOG, **CARDS).rows.values[:, 1:])


def test_another_date_becomes_the_days_from_it():
    frame = LOG.assign(opened=LOG["time"] - pd.to_timedelta(LOG.index % 9, "D"))
    data = load(frame, **CARDS)
    np.testing.assert_allclose(data.rows.values[:, -1], LOG.index % 9, atol=1e-4)
    assert data.plan.recipe.names[-1] == "days from opened to time"


def test_of_many_columns_those_that_tell_most_before_the_test_get_means():
    rng, is_late = np.random.default_rng(0), LOG.index > 0.76 * len(LOG)
    noise = {f"n{n}": rng.random(len(LOG)) for n in range(40)}
    early = rng.random(len(LOG)) + LOG["label"] * ~is_late
    late = np.where(is_late, LOG["label"] + rng.random(len(LOG)), 0.5)
    recipe = load(LOG.assign(**noise, late=late, early=early), **CARDS).plan.recipe
    averaged = {each.column for each in recipe.features}
    assert "early" in averaged and "late" not in averaged and len(recipe.features) < 100


def test_without_a_time_gap_no_label_is_used_and_that_is_said():
    given = CARDS | {"time_gap": None, "drop": "amount"}
    data, other = load(LOG, **given), load(LOG.assign(label=LOG["label"][::-1].values), **given)
    np.testing.assert_array_equal(data.rows.values, other.rows.values)
    assert "--time-gap" in said(data)["labels_unused"]


def test_a_test_file_has_the_training_rows_as_its_history():
    whole, is_late = load(LOG, **CARDS, windows="7d"), LOG["time"] > "2025-04-01"
    data = load(LOG[~is_late], LOG[is_late], **CARDS, windows="7d")
    is_tested = LOG["time"] >= LOG["time"][~is_late].max() + pd.Timedelta(days=7)
    for (
        name
    ) in data.plan.recipe.names:  # the rows within the gap are not tested, but are history too
        expected = column(whole, whole.rows, name)[is_tested]
        np.testing.assert_array_equal(column(data, data.test, name), expected)


def test_a_long_log_has_the_features_of_a_short_one(tmp_path, monkeypatch, request):
    frame = LOG.sample(frac=1, random_state=0).reset_index(drop=True)
    frame["amount"] = np.random.default_rng(0).permutation(len(frame)) / 8
    short = load(frame, **CARDS, windows="1d,30d")
    request.getfixturevalue("small_limits")
    save_parts(frame, tmp_path / "parts")
    long = load(None, data=str(tmp_path / "parts"), **CARDS, windows="1d,30d")
    assert long.rows.inclusion and len(long.rows) < len(frame)
    places = pd.Index(frame["amount"]).get_indexer(column(long, long.rows, "amount").astype(float))
    for name in short.plan.recipe.names:
        np.testing.assert_array_equal(
            column(long, long.rows, name), column(short, short.rows, name)[places]
        )


@pytest.mark.parametrize(
    ("change", "given", "message"),
    [
        ({}, {"entities": "cart"}, "--entities: there is no column 'cart'. Did you mean 'card'"),
        ({}, {"time_column": None, "time_gap": None}, "--entities needs --time-column"),
        ({}, {"entities": None, "windows": "1d"}, "--windows needs --entities"),
        ({}, {"entities": "card,label"}, "which is the label column"),
        ({}, {"windows": "30"}, "A window cannot be '30'.*such as 30d"),
        ({}, {"windows": "0d"}, "cannot be 0"),
        ({}, {"windows": "9999999999w"}, "too long"),
        ({"card": LOG.index}, {}, "No value of 'card' occurs at two different times"),
        ({"card": None}, {}, "No value of 'card' occurs"),
        ({"time": pd.Timestamp("2025")}, {}, "one time for all rows"),
        ({"time": LOG["time"].mask(LOG.index == 7)}, {}, "no date in 1 rows, first in row 8"),
        ({"hour of time": LOG["amount"]}, {}, "already has the history columns 'hour of time'"),
    ],
)
def test_bad_input_is_refused(change, given, message):
    with pytest.raises(InputError, match=message):
        load(LOG.assign(**change), **CARDS | given)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("frame", "given", "advice"),
    [
        (LOG, {}, "pass --entities card,terminal --time-column time."),
        (LOG, {"time_column": "time"}, "pass --entities card,terminal."),
        (panel(4), {"group_column": "customer"}, "pass --entities customer --time-column year."),
        (LOG.drop(columns="time"), {}, None),
        (LOG.drop(columns=["card", "terminal"]), {}, None),
        (mixed_table().assign(day=pd.date_range("2020", periods=600)), {}, None),
    ],
)
def test_a_time_and_a_repeating_id_suggest_entities(frame, given, advice):
    found = said(load(frame, **given)).get("history_unused")
    assert found.endswith(advice) if advice else found is None
