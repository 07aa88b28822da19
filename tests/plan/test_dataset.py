import gzip
import hashlib
import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ks_2samp
from support import REAL_DATA, mixed_table, needs_real_data, prepared

from rarelab.errors import InputError
from rarelab.plan.dataset import load_dataset
from rarelab.runtime.columns import Encoder
from rarelab.settings import SplitSettings
from rarelab.sources import builtin


def load(frame, **given):
    return load_dataset(SplitSettings.resolve(**{"target": "label", **given}), frame)


def test_roles():
    frame = mixed_table().assign(
        same=1,
        blank=np.nan,
        row=range(600),
        postcode=np.resize(["01234", "20095", "04109"], 600),
        day=pd.date_range("2021-01-01", periods=600).strftime("%d/%m/%Y"),
        flag=np.resize([True, False], 600),
    )
    data = load(frame, categorical="COUNT", drop="b")
    assert data.schema.roles == {
        "id": "left out: id-like",
        "a": "number",
        "b": "left out: dropped",
        "count": "category",
        "colour": "category",
        "label": "target",
        "same": "left out: constant",
        "blank": "left out: empty",
        "row": "left out: id-like",
        "postcode": "category",
        "day": "date",
        "flag": "number",
    }
    columns = {column["name"]: column for column in data.schema.columns}
    assert set(columns["colour"]["levels"]) == {"red", "green", "NA", "None"}
    # 2 January 2021 was a Saturday, 18,629 days after 1970 began.
    assert Encoder([columns["day"]])(frame[1:2]).tolist() == [[18_629, 1, 2, 5, 0]]


@pytest.mark.parametrize("row", range(4))
def test_an_odd_cell_among_numbers_is_named_wherever_the_split_puts_it(row):
    frame = mixed_table().astype({"a": "str"})
    frame.loc[row, "a"] = "12 kg"
    with pytest.raises(InputError, match=f"'a'.*'12 kg' in row {row + 1}.*--na-values"):
        load(frame)
    assert load(frame, na_values="12 kg").schema.roles["a"] == "number"


def test_a_date_that_reads_two_ways_needs_its_format():
    frame = mixed_table().assign(day=np.resize(["01/02/2024", "03/04/2024"], 600))
    with pytest.raises(InputError, match="--date-format"):
        load(frame)
    assert load(frame, date_format="%d/%m/%Y").schema.roles["day"] == "date"


def test_a_comma_in_a_dropped_name():
    frame = mixed_table().rename(columns={"a": "distance, km"})
    roles = load(frame, drop="distance, km,b").schema.roles
    assert roles["distance, km"] == roles["b"] == "left out: dropped"


@pytest.mark.parametrize(
    "pair", [("no", "yes"), (False, True), (1, 2), (2, 1), (-1, 1), (1.0, 0.0)]
)
def test_the_rarer_label_is_positive(pair):
    frame = mixed_table()
    frame["label"] = np.where(frame["label"] == "fraud", pair[1], pair[0])
    data = load(frame)
    assert tuple(data.plan.labels.values) == pair
    assert data.profile()["positives"] == 60
    assert load(frame, positive=pair[0]).profile()["positives"] == 540


@pytest.mark.parametrize(
    ("labels", "given", "message"),
    [
        (["a"], {}, "only one class.*'a': 600"),
        (["a", "b", None], {}, "no label in 200 of 600 rows, first in row 3"),
        (["a", "b"], {"positive": "z"}, "'z' is not a label"),
        (["a"] * 199 + ["b"], {}, "3 positive and 597 negative"),
    ],
)
def test_unusable_labels_are_refused_with_their_counts(labels, given, message):
    with pytest.raises(InputError, match=message):
        load(mixed_table().assign(label=np.resize(labels, 600)), **given)


def test_one_of_several_classes():
    data = load(mixed_table().assign(label=np.resize(["a", "b", "c"], 600)), positive="B")
    assert (*data.plan.labels.values, data.profile()["positives"]) == (
        "not b",
        "b",
        200,
    )


def warnings_of(frame, **given):
    return {
        n.code: n.message
        for n in load(frame, **given).notices
        if n.code != "levels_read_as_missing"
    }


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda y, a, some: 5 * y + a / 9, "ROC AUC"),
        (lambda y, a, some: a.where(y & some), "is filled in only for positives"),
        (lambda y, a, some: a.mask(y & some), "is empty only for positives"),
        (lambda y, a, some: a * (y & some), "differs from 0 only for positives"),
        (lambda y, a, some: a.where(~y & some), "is filled in only for negatives"),
    ],
)
def test_warns_of_a_column_that_is_written_after_the_outcome(make, reason):
    frame = mixed_table(1_000)
    assert warnings_of(frame) == {}
    refund = make(frame["label"] == "fraud", frame["a"], frame.index % 3 == 0)
    message = warnings_of(frame.assign(refund=refund))["leak"]
    assert "'refund' nearly gives the label away" in message and reason in message


@pytest.mark.parametrize("given", [{}, {"group_column": "shop"}])
def test_copies_stay_on_one_side_of_every_split(given):
    frame = pd.concat([mixed_table().assign(a=np.arange(600) + 0.5)] * 3).drop(columns="id")
    frame = frame.assign(**{name: np.arange(1_800) // 2 for name in given.values()})
    assert "1,200 rows are duplicates" in warnings_of(frame, **given)["copies"]
    assert not any(set(train) & set(held_out) for train, held_out in sides(load(frame, **given)))


def test_equal_rows_of_a_few_categories_are_different_people():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({name: rng.choice(list("abcd"), 3_000) for name in "uvwx"})
    data = load(frame.assign(label=rng.random(3_000) < 0.1))
    assert data.notices == [] and data.splitter.copies is None


def test_groups_in_time_report_the_rows_that_they_leave_out():
    frame = mixed_table(2_000).assign(day=np.arange(2_000), who=np.arange(2_000) % 1_200)
    data = load(frame, group_column="who", time_column="day")
    profile = data.profile()
    assert profile["rows"] == len(data.rows) == 2_000
    assert profile["left_out_rows"] == 2_000 - profile["train_rows"] - profile["test_rows"] > 0
    assert f"leaves out {profile['left_out_rows']:,} of 2,000" in str(profile["warnings"])


def test_a_time_gap_keeps_training_rows_that_far_from_held_out_ones():
    days = np.arange(600)
    frame = mixed_table().assign(
        day=pd.Timestamp("2022") + pd.to_timedelta(days, "D"), a=days + 0.5
    )
    pairs = sides(load(frame, time_column="day", time_gap="30d"))
    assert {held_out.min() - train.max() for train, held_out in pairs} == {30}
    with pytest.raises(InputError, match="such as 30d"):
        load(frame, time_column="day", time_gap="30")


def sides(data):
    """The first column's values on each side of the test split and of every fold."""
    train = data.train.values[:, 0]
    folds = [
        (train[s.train], train[s.held_out]) for s in data.train_splitter.folds(None, range(2), 0)
    ]
    return [(train, data.test.values[:, 0]), *folds]


def test_groups_govern_the_test_split_and_the_folds():
    frame = mixed_table().assign(customer=np.arange(600) // 6, a=np.arange(600) // 6 + 0.5)
    pairs = sides(load(frame, group_column="customer"))
    assert len(pairs) == 11
    assert not any(set(train) & set(held_out) for train, held_out in pairs)


def uneven_groups(count):
    frame = mixed_table(3_000)
    sizes = np.random.default_rng(0).lognormal(size=count)
    return frame.assign(who=np.random.default_rng(1).choice(count, 3_000, p=sizes / sizes.sum()))


@pytest.mark.parametrize("groups", [25, 400])
def test_each_repeat_and_each_seed_deals_the_groups_anew_and_evenly(groups):
    frame = uneven_groups(groups)
    folds = prepared(frame, group_column="who", folds=5).folds
    held_out = [set(split.held_out) for split in folds.splits]
    overlaps = [max(len(a & b) / len(a) for b in held_out[:5]) for a in held_out[5:]]
    assert len(held_out) == 15 and np.mean(overlaps) < (0.7 if groups == 25 else 0.4)
    positives = np.array([rows.y.sum() for rows in folds.held_out])
    assert positives.min() > 0.5 * positives.mean()
    tests = [set(load(frame, group_column="who", seed=seed).split.held_out) for seed in range(4)]
    assert np.mean([len(tests[0] & other) / len(other) for other in tests[1:]]) < 0.6


def test_groups_that_can_be_split_in_one_way_give_no_second_repeat():
    frame = mixed_table().assign(site=np.arange(600) % 4)
    folds = prepared(frame, group_column="site", folds=3, repeats=3).folds
    assert len(folds.splits) == folds.n_shared == 3


def test_time_governs_the_test_split_and_the_folds():
    days = np.random.default_rng(0).integers(200, size=600)
    dates = (pd.Timestamp("2022") + pd.to_timedelta(days, "D")).strftime("%d.%m.%Y")
    pairs = sides(load(mixed_table().assign(day=dates, a=days + 0.5), time_column="day"))
    assert len(pairs) > 3
    assert all(train.max() < held_out.min() for train, held_out in pairs)


def test_the_built_in_table_is_rare_mixed_and_marked_as_generated():
    profile = load_dataset(SplitSettings.resolve()).profile()
    assert profile["generated"] and profile["warnings"] == []
    assert 0.008 < profile["positives"] / profile["rows"] < 0.012
    assert set(profile["roles"].values()) == {"number", "category", "target"}


@needs_real_data
@pytest.mark.parametrize("label", [0, 1])
def test_generated_hacide_matches_the_real_files(label):
    real = pd.concat(pd.read_csv(REAL_DATA / f"hacide_{part}.csv") for part in ("train", "test"))
    made = builtin.hacide(50_000, 0)
    for column in ("x1", "x2"):
        samples = [frame.loc[frame["cls"] == label, column] for frame in (real, made)]
        assert ks_2samp(*samples).pvalue > 0.01


def test_openml_through_scikit_learns_cache(tmp_path, monkeypatch):
    rows = "".join(f"{n / 7},{'yes' if n % 10 == 0 else 'no'}\n" for n in range(200))
    arff = f"@relation t\n@attribute x numeric\n@attribute Class {{no,yes}}\n@data\n{rows}"
    about = {"id": "7", "name": "t", "version": "1", "status": "active", "format": "ARFF"}
    about |= {
        "url": "https://openml.invalid/data/v1/download/7/t.arff",
        "file_id": "7",
        "description": "",
    }
    about |= {"md5_checksum": hashlib.md5(arff.encode()).hexdigest()}
    flags = {"is_ignore": "false", "is_row_identifier": "false", "number_of_missing_values": "0"}
    features = [
        {"index": "0", "name": "x", "data_type": "numeric", "is_target": "false", **flags},
        {"index": "1", "name": "Class", "data_type": "nominal", "is_target": "true", **flags},
    ]
    answers = {
        "api/v1/json/data/7": json.dumps({"data_set_description": about}),
        "api/v1/json/data/features/7": json.dumps({"data_features": {"feature": features}}),
        "api/v1/json/data/qualities/7": json.dumps({"data_qualities": {"quality": []}}),
        "data/v1/download/7/t.arff": arff,
    }
    for address, text in answers.items():
        path = tmp_path / "openml" / "openml.org" / f"{address}.gz"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(text.encode()))
    monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path))
    monkeypatch.setattr("socket.getaddrinfo", lambda *_, **__: pytest.fail("the cache was missed"))
    profile = load_dataset(SplitSettings.resolve(data="openml:7")).profile()
    assert (profile["target"], profile["rows"], profile["positives"]) == ("Class", 200, 20)


@pytest.mark.parametrize("risky", [[0], [0, 59], [17]])
def test_a_count_with_a_risky_value_is_not_called_an_id(risky):
    count = np.random.default_rng(0).integers(60, size=3_000)
    count[::8] = np.resize(risky, 375)
    frame = mixed_table(3_000, 0.02).assign(count=count)
    frame["label"] = frame["label"].mask(np.isin(count, risky) & (frame.index % 5 > 0), "fraud")
    assert load(frame).plan.split_choice.kind == "random"


def test_the_same_warning_for_many_columns_is_given_once_and_names_them_all():
    frame = mixed_table().drop(columns="colour")
    leaks = {f"refund{n}": (frame["label"] == "fraud") * (n + 1.0) for n in range(41)}
    (notice,) = load(frame.assign(**leaks)).notices
    assert notice.code == "leak" and all(repr(name) in notice.message for name in leaks)


@pytest.mark.parametrize(
    ("heavy", "is_refused"),
    [({7: 1e6}, True), ({7: 1e6, 8: 1e6, 9: 1e6}, True), ({7: 300}, False)],
)
def test_weights_that_outweigh_all_others_are_named(heavy, is_refused):
    frame = mixed_table().assign(w=1.0)
    frame.loc[list(heavy), ["w", "label"]] = [[weight, "fine"] for weight in heavy.values()]
    settings = SplitSettings.resolve(target="label", sample_weight="w")
    if not is_refused:
        assert load_dataset(settings, frame).rows.weights.max() == 300
        return
    with pytest.raises(InputError, match="'w' gives row 8 a weight of 1,000,000"):
        load_dataset(settings, frame)
