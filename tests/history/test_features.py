"""The history columns against a plain loop, on small logs that are full of ties and gaps."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rarelab.history import columns, defaults
from rarelab.history.reading import with_history
from rarelab.runtime.clock import DAY, HOUR, Clock
from rarelab.runtime.events import NO_ENTITY, as_events, entity_keys
from rarelab.runtime.live import LiveHistory
from rarelab.runtime.recipe import LabelColumn, Recipe
from rarelab.runtime.windows import Windows
from rarelab.sources.opening import open_source

NUMBERS = Clock({"name": "t", "kind": "number"}, 10**6)
DATES = Clock({"name": "t", "kind": "date", "format": "ISO8601"}, DAY)
ROW = st.fixed_dictionaries(
    {
        "t": st.integers(0, 9),
        "card": st.sampled_from(["a", "b", "c", None]),
        "shop": st.sampled_from([1, 2]),
        "x": st.sampled_from([-4, 0, 0.1, 2.5, 7, 1e30, np.inf, np.nan]),
        "z": st.sampled_from([-0.3, 0.1, 0.2]),
        "y": st.sampled_from([0, 1, np.nan]),
    }
)
LOGS = st.lists(ROW, min_size=1, max_size=40).map(pd.DataFrame)
GAPS = st.sampled_from([None, 0, 1, 3])


def recipe_for(gap, clock=NUMBERS, tick=10**6):
    windows = dict.fromkeys(["card", "shop"], [tick, 4 * tick])
    comparisons = {"x": "ratio", "z": "difference"}
    averaged = dict.fromkeys(windows, ["x", "z"])
    features = defaults.entity_features(clock, windows, averaged, comparisons, gap is not None)
    own = [{"name": name, "kind": "number", "na_values": []} for name in comparisons]
    label, gap = LabelColumn("y", [0.0, 1.0], 1.0), None if gap is None else gap * tick
    return Recipe(clock, list(windows), own, ["id"], [], label, gap, tick, tick, features)


def features_of(log, recipe, *histories):
    reader, *others = (open_source(frame) for frame in (log, *histories))
    return (
        with_history(reader, recipe, others, True).source.whole()[recipe.names].set_axis(log.index)
    )


def by_loop(log, recipe):
    rows = log.replace(np.inf, np.nan).to_dict("records")
    found = [[one_feature(row, rows, each, recipe) for each in recipe.features] for row in rows]
    return pd.DataFrame(found, log.index, recipe.names)


def one_feature(row, rows, feature, recipe):
    window, entity = feature.window / 10**6, row[feature.entity]
    own = [(row["t"] - r["t"], r) for r in rows if pd.notna(entity) and r[feature.entity] == entity]
    past = [(age, r) for age, r in own if 0 < age <= window]
    if feature.uses_labels and recipe.label_delay:
        gap = recipe.label_delay / 10**6
        past = [(age, r) for age, r in own if gap <= age < gap + window]
    labels = [r["y"] for _, r in past if pd.notna(r["y"])]
    values = [r[feature.column] for _, r in past if feature.column and pd.notna(r[feature.column])]
    mean, value = np.mean(values) if values else np.nan, row.get(feature.column, np.nan)
    return {
        "rows": len(past),
        "since previous": min((age for age, _ in past), default=np.nan),
        "mean": mean,
        "ratio": value / mean if mean > 0 else np.nan,
        "difference": value - mean,
        "positives": sum(labels),
        "rate": np.mean(labels) if labels else np.nan,
        "since positive": min((age for age, r in past if r["y"] == 1), default=np.nan),
        "since negative": min((age for age, r in past if r["y"] == 0), default=np.nan),
    }[feature.measure]


def assert_same(found, expected):
    pd.testing.assert_frame_equal(found, expected, check_exact=True)


@pytest.fixture(autouse=True, scope="module")
def many_pieces_and_blocks():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(columns, "PIECE_ROWS", 16)
        patch.setattr(columns, "BLOCK_ROWS", 16)
        yield


@given(LOGS, GAPS)
def test_the_features_are_those_of_a_plain_loop(log, gap):
    recipe = recipe_for(gap)
    np.testing.assert_allclose(features_of(log, recipe), by_loop(log, recipe), 1e-6, 1e-7)


@pytest.mark.slow
@given(LOGS, GAPS, st.integers(0, 99))
def test_the_order_of_the_rows_changes_nothing(log, gap, seed):
    recipe, shuffled = recipe_for(gap), log.sample(frac=1, random_state=seed)
    assert_same(features_of(shuffled, recipe).sort_index(), features_of(log, recipe))


@pytest.mark.slow
@given(LOGS, GAPS, st.data())
def test_a_row_depends_on_no_other_row_of_its_time_or_later_and_on_no_young_label(log, gap, data):
    recipe, place = recipe_for(gap), data.draw(st.integers(0, len(log) - 1))
    age = log["t"][place] - log["t"]
    is_known = (age > 0) & (age >= (np.inf if gap is None else gap))
    changed = log.assign(y=log["y"].where(is_known, 1 - log["y"].fillna(0)))
    changed = changed[(age > 0) | (log.index == place)]
    assert_same(features_of(changed, recipe).loc[[place]], features_of(log, recipe).loc[[place]])


@pytest.mark.slow
@given(LOGS, GAPS, st.integers(0, 9), st.integers(0, 9))
def test_a_history_gives_the_whole_logs_features_however_far_it_overlaps(log, gap, start, more):
    recipe, rows = recipe_for(gap), log[log["t"] >= start]
    history, expected = log[log["t"] < start + more], features_of(log, recipe).loc[rows.index]
    assert_same(features_of(rows, recipe, history), expected)
    assert_same(features_of(rows.drop(columns="y"), recipe, log), expected)
    assert_same(features_of(rows, recipe, history, log[::-1]), expected)


@pytest.mark.slow
@given(LOGS, GAPS)
def test_dates_and_decimals_have_the_same_edges_as_whole_numbers(log, gap):
    counts = [place for place, each in enumerate(recipe_for(gap).features) if each.is_count]
    expected = features_of(log, recipe_for(gap)).iloc[:, counts]
    dates = log.assign(t=pd.Timestamp("2024-02-28 22:07") + log["t"] * pd.Timedelta("1h"))
    for frame, recipe in [
        (dates, recipe_for(gap, DATES, HOUR)),
        (dates.astype({"t": "str"}), recipe_for(gap, DATES, HOUR)),
        (log.assign(t=2020 + log["t"] * 0.1), recipe_for(gap, tick=10**5)),
    ]:
        np.testing.assert_array_equal(features_of(frame, recipe).iloc[:, counts], expected)


def test_equal_rows_with_other_ids_are_two_rows():
    log = pd.DataFrame({"id": [1, 2, 3], "t": [0, 0, 1], "card": "a", "shop": 1, "x": 1, "z": 1})
    counts = [
        features_of(rows[1:], recipe_for(None), rows[:1])["card's rows, window 1"][2]
        for rows in (log, log.drop(columns="id"))
    ]
    assert counts == [2, 1]


def test_an_entity_is_the_same_in_any_type_and_an_empty_one_is_none():
    large = 9_007_199_254_740_993
    columns = [pd.Series([42, None], dtype=kind) for kind in ("Int64", float, object, "category")]
    columns += [pd.Series([text, "NULL"]) for text in ("42", " 42.0", "４２")]
    assert {tuple(entity_keys(cells, [])) for cells in columns} == {(42, NO_ENTITY)}
    assert list(entity_keys(pd.Series([str(large), "", "-1"]), ["-1"])) == [large, *[NO_ENTITY] * 2]
    assert len(set(entity_keys(pd.Series(["042", "42", "a", "A", "9" * 19]), []))) == 5


@pytest.mark.parametrize("large", [5e5, 3e9, 9e17, 3e30])
def test_a_mean_is_the_same_whatever_came_before_its_window(large):
    x = np.random.default_rng(0).lognormal(-8, 2, size=300)
    x[100:110] = 0
    log = pd.DataFrame({"t": np.arange(300), "card": "a", "shop": 1, "x": x, "z": x, "y": 0})
    before = log.assign(x=np.where(log["t"] % 7 == 0, large, x)).where(log["t"] < 90, log)
    found, expected = (features_of(rows, recipe_for(None))[95:] for rows in (before, log))
    assert_same(found, expected)
    assert (found["card's mean x, window 4"].loc[104:110] == 0).all()


def fine_log():
    rng = np.random.default_rng(0)
    times = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.sort(rng.uniform(0, 9e5, 200)), "s")
    cells = {"card": rng.choice([*"abc"], 200), "shop": 1, "z": 1, "y": rng.integers(2, size=200)}
    return pd.DataFrame({"t": times.floor("us"), "x": rng.lognormal(4, 1, 200).round(3), **cells})


@pytest.mark.parametrize(
    "coarsen",
    [
        lambda log: log.assign(t=log["t"].dt.floor("s")),
        lambda log: log.assign(t=log["t"].dt.round("s")),
        lambda log: log.assign(t=log["t"].dt.floor("ms")),
        lambda log: log.assign(t=log["t"].dt.floor("min"), x=log["x"].round(2)),
        lambda log: log.assign(t=log["t"].dt.floor("D")),
        lambda log: log.assign(x=log["x"].round(1)),
    ],
    ids=["cut", "rounded", "milliseconds", "minutes and cents", "days", "numbers"],
)
def test_a_row_counts_once_if_one_file_has_it_at_a_coarser_precision(coarsen):
    fine, recipe = fine_log(), recipe_for(1, DATES, DAY)
    for rows, history in [(fine, coarsen(fine)), (coarsen(fine), fine)]:
        expected = features_of(pd.concat([history[:150], rows[150:]]), recipe)[150:]
        assert_same(features_of(rows[150:], recipe, history), expected)


def test_another_row_of_the_same_second_is_no_copy():
    rows = fine_log()
    history = rows.assign(t=rows["t"].dt.floor("s"), x=rows["x"] + 1)
    recipe = recipe_for(None, DATES, DAY)
    expected = features_of(pd.concat([rows, history], ignore_index=True), recipe)[:200]
    assert_same(features_of(rows, recipe, history), expected)


SPELLINGS = ["42", "42.0", " 42", "042", "４２", "a", "A", "a b", "NULL", "", None]


@given(LOGS, GAPS, st.integers(0, 9), st.integers(0, 3), st.data())
def test_a_request_has_the_features_of_a_table_with_its_history(log, gap, start, more, data):
    cards = data.draw(st.lists(st.sampled_from(SPELLINGS), min_size=3, max_size=3))
    log["card"] = log["card"].map(dict(zip("abc", cards, strict=True))).astype("str")
    recipe, rows, history = recipe_for(gap), log[log["t"] >= start], log[log["t"] < start + more]
    sent = pd.concat([history.assign(marked=True), rows.assign(marked=False)], ignore_index=True)
    sent = sent.sample(frac=1, random_state=start)
    own, live = sent[~sent["marked"]], LiveHistory(recipe)
    features = live.features(sent, sent["marked"].to_numpy(), own, cold_start=True)
    expected = features_of(own.drop(columns="marked"), recipe, history)
    np.testing.assert_array_equal(features, expected[live.names])


def test_windows_so_long_that_all_entities_together_overflow():
    log = pd.DataFrame(
        {"t": np.arange(400) % 4, "card": np.arange(400) // 4, "shop": 1, "x": 1, "z": 1}
    )
    recipe = recipe_for(None, tick=10**17)
    events = as_events(log, log["t"].to_numpy() * 10**17, recipe, ["x", "z"])
    events["row"], events["key"] = log.index, log["card"]
    rows, values = (windows := Windows(recipe, "card", ["x", "z"]))(events)
    counts = values[:, [feature.measure == "rows" for feature in windows.features]]
    assert counts[rows.argsort()].tolist() == [[0, 0], [1, 1], [1, 2], [1, 3]] * 100
