"""Long tables: what the passes count, keep, split and refuse."""

from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import long_table, save_parts

from rarelab.errors import InputError
from rarelab.plan.dataset import load_dataset
from rarelab.plan.splitting import sides
from rarelab.settings import SearchSettings
from rarelab.sources import limits, opening, source

pytestmark = pytest.mark.usefixtures("small_limits")
FRAME = long_table()


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def load(table, **given):
    is_frame = isinstance(table, pd.DataFrame)
    settings = SearchSettings.resolve(target="label", data=None if is_frame else table, **given)
    return load_dataset(settings, table if is_frame else None)


def column(data, rows, name):
    return rows.values[:, [each["name"] for each in data.schema.columns].index(name)]


def test_the_kept_rows_stand_for_the_whole_table():
    data = load(FRAME)
    profile, rows = data.profile(), data.rows
    assert (profile["rows"], profile["positives"]) == (40_000, 400)
    assert profile["test_rows"] == pytest.approx(10_000, rel=0.03)
    assert profile["test_positives"] == pytest.approx(100, abs=4)
    assert len(rows) < 5_500 and rows.y.sum() == 400
    assert rows.class_totals() == pytest.approx([39_600, 400])
    assert data.train.class_totals() == pytest.approx(data.counts[0])
    a, negatives = column(data, rows, "a")[rows.y == 0], FRAME[FRAME["label"] == 0]
    assert a.mean() > 0.5  # hard negatives
    assert np.average(a, weights=rows.weights[rows.y == 0]) == pytest.approx(-0.02, abs=0.06)
    # The tail that decides the precision is counted far better than a uniform tenth would.
    hard = (negatives["a"] > 2.5).sum()
    assert rows.weights[rows.y == 0][a > 2.5].sum() == pytest.approx(hard, rel=0.1)
    assert column(data, rows.uniform(), "a").mean() == pytest.approx(0, abs=0.08)
    assert data.is_reduced and "not even the baseline" in " ".join(profile["warnings"])


@pytest.mark.slow
def test_neither_the_format_nor_the_batches_change_the_result(monkeypatch):
    expected = load(FRAME)
    save_parts(FRAME, count=13)
    FRAME.to_parquet("table.parquet", row_group_size=3_000)
    FRAME.to_csv("table.csv.gz", index=False)
    monkeypatch.setattr(source, "BATCH_ROWS", 2_777)
    for path in ("parts", "table.parquet", "table.csv.gz"):
        data = load(path)
        assert data.plan.digest == expected.plan.digest
        np.testing.assert_array_equal(data.train.values, expected.train.values)
        np.testing.assert_allclose(data.train.weights, expected.train.weights)


def test_the_digest_covers_rows_that_are_not_kept():
    digest = load(FRAME, time_column="number").plan.digest
    easiest = FRAME["a"][:20_000].idxmin()
    for name, value in (("c", 0.123), ("colour", "other"), ("label", 1)):
        changed = FRAME.copy()
        changed.loc[easiest, name] = value
        assert load(changed, time_column="number").plan.digest != digest


def test_too_many_positives_are_sampled_too():
    data = load(long_table(rate=0.4))
    assert len(data.rows) < 13_500 and len(data.train) <= 5_000 and data.train.y.sum() == 1_250
    assert data.rows.class_totals() == pytest.approx([24_000, 16_000])
    assert data.train.class_totals() == pytest.approx(data.counts[0])
    weighted = np.average(column(data, data.train, "a"), weights=data.train.weights)
    assert weighted == pytest.approx(0, abs=0.08)


def test_roles_are_those_of_the_whole_table():
    rng = np.random.default_rng(0)
    frame = FRAME.assign(
        key=[f"k{n}" for n in rng.permutation(40_000)],
        customer=[f"c{n}" for n in rng.integers(20_000, size=40_000)],
        second=rng.integers(60_000, size=40_000),
        once=np.arange(40_000) == FRAME["a"].idxmin(),
        never=0,
    )
    assert load(frame).schema.roles == {
        **dict.fromkeys(["number", "key"], "left out: id-like"),
        **dict.fromkeys(["a", "b", "c", "second", "once"], "number"),
        "colour": "category",
        "customer": "left out: personal or rare values",  # it repeats, so it is not id-like
        "never": "left out: constant",
        "label": "target",
    }


def test_a_leak_is_judged_by_the_whole_table_and_not_by_the_kept_rows():
    rng, y = np.random.default_rng(0), FRAME["label"].to_numpy()
    frame = FRAME.assign(refund=y * (rng.random(40_000) < 0.3))
    frame["flag"] = rng.random(40_000) < np.where(y, 0.3, 0.001)
    leaks = [notice.column for notice in load(frame).notices if notice.code == "leak"]
    assert leaks == ["refund"]


def test_groups_stay_on_one_side_of_the_test_split_and_of_the_folds():
    customers = np.random.default_rng(0).integers(300, size=40_000)
    data = load(FRAME.assign(customer=customers, own=customers + 0.5), group_column="customer")
    train, test = (column(data, rows, "own") for rows in (data.train, data.test))
    assert not set(train) & set(test)
    assert data.counts[1].sum() == np.isin(customers + 0.5, test).sum()
    for fold in data.train_splitter.folds(3, range(1), 0):
        assert not set(train[fold.train]) & set(train[fold.held_out])


def test_copies_stay_on_one_side_but_rows_that_are_equal_by_chance_do_not():
    data = load(pd.concat([FRAME[:10_000].drop(columns="number")] * 4))
    assert not set(column(data, data.train, "a")) & set(column(data, data.test, "a"))
    assert "copies" in [notice.code for notice in data.notices]
    data = load(FRAME[["colour", "label"]].assign(a=FRAME["a"].round()))
    assert set(column(data, data.test, "a")) >= {-1, 0, 1, 2}
    assert data.profile()["test_rows"] == pytest.approx(10_000, rel=0.03)


def test_the_test_follows_the_training_rows_in_time_by_the_gap():
    days = np.random.default_rng(0).integers(400, size=40_000)
    when = (pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D")).strftime("%d/%m/%Y")
    data = load(FRAME.assign(when=when, day=days + 0.5), time_column="when", time_gap="30d")
    first = column(data, data.test, "day").min() - 0.5
    assert first == pytest.approx(300, abs=10)
    assert column(data, data.train, "day").max() - 0.5 == first - 30
    expected = [(days <= first - 30).sum(), (days >= first).sum()]
    assert data.counts.sum(axis=1).tolist() == [*expected, 40_000 - sum(expected)]


@pytest.mark.parametrize("most_groups", [1_000_000, 1_500])
def test_a_group_that_began_in_training_is_never_tested(monkeypatch, most_groups):
    monkeypatch.setattr(sides, "_MOST_GROUPS", most_groups)
    customers = FRAME["number"] // 10 + np.random.default_rng(0).integers(200, size=40_000)
    frame = FRAME.assign(customer=customers, own=customers + 0.5, time=FRAME["number"] + 0.5)
    data = load(frame, group_column="customer", time_column="number")
    began = frame.groupby("own")["time"].min()
    assert began[column(data, data.test, "own")].min() > column(data, data.train, "time").max()
    assert data.counts[1].sum() > 2_500 and data.counts[2].sum() > 0


def test_weights_and_costs_go_with_the_kept_rows():
    frame = FRAME.assign(w=1 + 4 * (FRAME["label"] == 1), amount=FRAME["c"].abs().round(2))
    frame["loss"] = [f"${1_000 * amount:,.2f}" for amount in frame["amount"]]
    data = load(frame, sample_weight="w", negative_rate=0.5, cost_miss="loss", cost_false_alarm=2)
    assert data.rows.class_totals() == pytest.approx([2 * 39_600, 5 * 400])
    np.testing.assert_allclose(data.rows.costs[:, 1], 1_000 * column(data, data.rows, "amount"))
    assert data.costs[1]["marks"] == [".", ","]
    assert data.costs[1]["median"] == pytest.approx(1_000 * frame["amount"].median(), rel=0.1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "cell", "given", "message"),
    [
        ("c", "oops", {}, "'oops' in row 31001"),
        ("label", None, {}, "no label in 1 of 40,000 rows, first in row 31001"),
        ("label", "maybe", {}, r"3 classes \('0': 39,599, '1': 400, 'maybe': 1\)"),
        ("number", None, {"time_column": "number"}, "first in row 31001"),
        ("number", None, {"group_column": "number"}, "first in row 31001"),
        ("number", "-1", {"sample_weight": "number"}, "first in row 31001"),
    ],
)
def test_a_bad_cell_far_down_is_refused_with_its_row(name, cell, given, message):
    frame = FRAME.astype({name: "str"})
    frame.loc[31_000, name] = cell
    frame.to_csv("table.csv", index=False)
    with pytest.raises(InputError, match=message):
        load("table.csv", **given)


def test_a_target_that_is_no_label_is_refused_before_its_values_fill_the_memory():
    with pytest.raises(InputError, match="over 1,000 classes"):
        load(FRAME.assign(label=FRAME["a"]))


def between_the_passes(monkeypatch, change):
    learn = sides._deal
    monkeypatch.setattr(sides, "_deal", lambda *given: (change(), learn(*given))[1])


def test_rows_that_are_appended_between_the_passes_are_not_read(monkeypatch):
    FRAME.to_csv("table.csv", index=False)
    before = load("table.csv")
    between_the_passes(
        monkeypatch, lambda: FRAME[:99].to_csv("table.csv", mode="a", header=False, index=False)
    )
    assert load("table.csv").profile() == before.profile()


@pytest.mark.parametrize("name", ["table.csv", "table.parquet"])
def test_a_table_that_is_replaced_between_the_passes_is_refused(monkeypatch, name):
    save = pd.DataFrame.to_csv if name == "table.csv" else pd.DataFrame.to_parquet
    save(FRAME, name, index=False)
    between_the_passes(monkeypatch, lambda: save(FRAME[::-1], name, index=False))
    with pytest.raises(InputError, match=f"{name} has changed while it was being read"):
        load(name)


@pytest.mark.slow
def test_every_type_of_parquet_column_is_read_as_in_a_short_table(monkeypatch):
    rng = np.random.default_rng(0)
    moments = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(10**7, size=40_000), "s")
    cents = rng.integers(10_000, size=40_000)
    frame = FRAME.assign(
        moment=moments.tz_localize("UTC"),
        day=moments.date,
        clock=moments.time,
        wait=moments - moments.min(),
        price=[Decimal(int(each)) / 100 for each in cents],
        truth=pd.array(np.where(cents < 99, None, cents % 2 == 0), "boolean"),
        kind=pd.Categorical(FRAME["colour"]),
        blob=b"x",
        nested=[[1]] * 40_000,
    )
    save_parts(frame)
    long = load("parts", drop="nested", time_column="day")
    monkeypatch.setattr(limits, "LONG_ROWS", 100_000)
    assert long.is_reduced
    assert long.schema.roles == load("parts", drop="nested", time_column="day").schema.roles
    monkeypatch.setattr(limits, "LONG_ROWS", 10_000)
    assert load("parts", drop="nested").schema.roles["day"] == "date"


def test_a_long_arff_file_is_parsed_once(monkeypatch):
    header = "@relation t\n@attribute a numeric\n@attribute label {0,1}\n@data\n"
    Path("t.arff").write_text(header + FRAME[["a", "label"]].to_csv(header=False, index=False))
    calls, parse = [], opening.arff_rows
    monkeypatch.setattr(opening, "arff_rows", lambda *given: calls.append(1) or parse(*given))
    assert load("t.arff").rows.class_totals() == pytest.approx([39_600, 400]) and calls == [1]


@pytest.mark.parametrize(
    ("frame", "given", "message"),
    [
        (FRAME[["number", "label"]], {}, "No column is left to learn from"),
        (FRAME.assign(label=FRAME.index < 3), {}, "3 positive and 39,997 negative rows: too few"),
        (
            FRAME.assign(label=FRAME.index < 300),
            {"time_column": "number"},
            "test split has too few",
        ),
        (FRAME.assign(label=0), {}, "only one class"),
        (FRAME.assign(shop=1), {"group_column": "shop"}, "1 groups, too few"),
        (FRAME.assign(w=1 - FRAME["label"]), {"sample_weight": "w"}, "total weight of 0"),
    ],
)
def test_a_table_that_cannot_be_learnt_from_is_refused_as_a_short_one_is(frame, given, message):
    with pytest.raises(InputError, match=message):
        load(frame, **given)
