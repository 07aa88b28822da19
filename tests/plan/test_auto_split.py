"""The split that a table gets when no column is named for it."""

import numpy as np
import pandas as pd
import pytest
from support import REAL_DATA, incidents, long_table, needs_real_data, statements

from rarelab.errors import InputError
from rarelab.plan.dataset import load_dataset
from rarelab.settings import SplitSettings

STATEMENTS, INCIDENTS = statements(), incidents()
NUMBERS = pd.factorize(STATEMENTS["customer_id"])[0]


def load(frame, **given):
    return load_dataset(SplitSettings.resolve(**{"target": "label", **given}), frame)


def choice(data):
    return data.plan.split_choice.kind, data.plan.split_choice.column


def dates(days, start="1950-01-01"):
    return (pd.Timestamp(start) + pd.to_timedelta(days, "D")).astype("str")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("frame", "given", "column"),
    [
        (STATEMENTS, {}, "customer_id"),
        (STATEMENTS, {"drop": "customer_id"}, "customer_id"),
        (STATEMENTS.drop(columns="income"), {}, "customer_id"),
        (STATEMENTS.drop(columns="customer_id").assign(kunde=NUMBERS * 7919 % 1009), {}, "kunde"),
        (STATEMENTS.assign(age=NUMBERS * 37 % 61 + 18), {}, "customer_id"),
        (STATEMENTS.assign(joined=dates(NUMBERS * 7919 % 9973)), {}, "customer_id"),
        (STATEMENTS.assign(month=dates(STATEMENTS.index % 8 * 31)), {}, "customer_id"),
        (STATEMENTS.drop(columns="customer_id"), {}, "income"),
        (statements(1_200, 3), {}, "customer_id"),
    ],
)
def test_rows_of_one_customer_stay_on_one_side(frame, given, column):
    data = load(frame, **given)
    assert choice(data) == ("group", column)
    assert data.plan.split_choice.scores["random"] > 1.2 * data.plan.split_choice.scores["group"]
    train = frame[column].iloc[data.split.train]
    assert set(train).isdisjoint(frame[column].iloc[data.split.held_out])
    for fold in data.train_splitter.folds(3, range(1), 0):
        assert set(train.iloc[fold.train]).isdisjoint(train.iloc[fold.held_out])
    assert data.schema.roles[column] == ("number" if column == "income" else "group")


@pytest.mark.slow
@pytest.mark.parametrize(
    "times",
    [
        INCIDENTS["time"],
        INCIDENTS["time"].dt.strftime("%d/%m/%Y"),
        INCIDENTS["time"].astype("datetime64[s]").astype("int64"),
    ],
)
def test_bad_spells_are_split_by_time(times):
    data = load(INCIDENTS.assign(time=times))
    assert choice(data) == ("time", "time") and data.split.train.max() < data.split.held_out.min()


def test_time_is_preferred_to_an_id_and_keeps_only_its_weekday_and_hour():
    customer = np.random.default_rng(0).integers(400, size=len(INCIDENTS))
    frame = INCIDENTS.assign(customer_id=customer, label=INCIDENTS["label"] | (customer % 25 == 7))
    data = load(frame)
    assert choice(data) == ("time", "time")
    expected = np.column_stack(
        [np.zeros((len(frame), 3)), frame["time"].dt.weekday, frame["time"].dt.hour]
    )
    np.testing.assert_array_equal(data.rows.values[:, :5], expected)


@pytest.mark.slow
@pytest.mark.parametrize(("frame", "column"), [(STATEMENTS, "customer_id"), (INCIDENTS, "time")])
@pytest.mark.parametrize("is_long", [False, True])
def test_a_chosen_column_may_have_empty_cells(frame, column, is_long, request):
    if is_long:
        request.getfixturevalue("small_limits")
        frame = statements(1_500) if column == "customer_id" else incidents(12_000)
    data = load(frame.assign(**{column: frame[column].mask(frame.index % 50 == 0)}))
    assert choice(data)[1] == column and data.counts.sum() == len(frame)
    assert bool(data.long_test or data.rows.inclusion) == is_long


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "name", ["birth_date", "since", "state", "shop_id", "filiale", "age", "fault"]
)
def test_an_ordinary_column_keeps_the_random_split_however_well_it_predicts(name, seed):
    rng, frame = np.random.default_rng(seed), long_table(3_000, seed=seed)
    level, share = rng.integers(50, size=len(frame)), rng.random(len(frame))
    cells, effect = [f"L{number}" for number in level], 1.5 * rng.normal(size=50)[level]
    if name in ("birth_date", "since", "age"):
        cells, effect = (
            (60 * share) // 1 if name == "age" else dates(20_000 * share // 1),
            6 * share,
        )
    if name == "fault":
        effect = 6 * (level < 3)
    risk = effect + frame["a"] + rng.logistic(size=len(frame))
    data = load(frame.assign(**{name: cells, "label": risk > risk.quantile(0.94)}))
    assert choice(data) == ("random", None) and data.schema.roles[name] != "group"


@pytest.mark.parametrize("share", [0.05, 0.1, 0.3])
def test_a_label_that_a_date_decides_by_a_step_keeps_the_random_split(share):
    frame = INCIDENTS.assign(label=INCIDENTS.index > (1 - share) * len(INCIDENTS))
    assert choice(load(frame)) == ("random", None)


def test_a_named_split_is_not_second_guessed():
    assert choice(load(STATEMENTS, split="random")) == ("random", None)
    named = load(INCIDENTS.assign(site=INCIDENTS.index % 40), group_column="site")
    assert choice(named) == ("group", "site") and named.plan.split_choice.scores == {}


def test_a_chosen_split_that_fails_names_the_way_out():
    frame = INCIDENTS.assign(label=INCIDENTS["label"].where(INCIDENTS.index < 2_900, 0))
    with pytest.raises(InputError, match="split by 'time', because .* --split random"):
        load(frame)
    assert load(frame, split="random").test.y.any()


@pytest.mark.slow
@needs_real_data
@pytest.mark.parametrize(
    ("file", "target"),
    [
        ("mammography.csv.gz", "class"),
        ("mixed/email_spam.csv.gz", "spam"),
        ("mixed/lending_club.csv.gz", "Class"),
        ("mixed/mlc_churn.csv.gz", "churn"),
    ],
)
def test_real_tables_of_independent_rows_keep_the_random_split(file, target):
    assert choice(load(None, data=str(REAL_DATA / file), target=target)) == ("random", None)
