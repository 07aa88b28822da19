"""Tables whose newest rows have no label yet."""

import numpy as np
import pytest
from support import long_table, mixed_table, panel

from rarelab.errors import InputError, OtherTableError
from rarelab.plan.dataset import load_dataset
from rarelab.settings import SplitSettings
from rarelab.sources.payments_log import payments_log
from rarelab.stored.plan import plan_as_text, plan_from_text

LOG = payments_log(days=60, cards=80, terminals=80).rename(columns={"fraud": "label"})
IS_NEWEST = LOG["time"] >= "2025-02-22"
BY_TIME = {"time_column": "time", "entities": "card,terminal", "time_gap": "2d"}


def loaded(frame, test=None, earlier=None, **given):
    return load_dataset(SplitSettings.resolve(target="label", **given), frame, test, earlier)


def blanked(frame, is_blank, blank=None):
    return frame.assign(label=frame["label"].astype(object).mask(is_blank, blank))


def notice(data):
    (message,) = [n.message for n in data.notices if n.code == "unlabelled"]
    return message


@pytest.mark.parametrize("blank", [None, "", " ", "NA", "null"])
def test_the_newest_rows_change_nothing_that_is_learnt_or_tested(blank):
    shuffled = LOG.sample(frac=1, random_state=0)
    data = loaded(blanked(shuffled, IS_NEWEST, blank), **BY_TIME)
    without = loaded(shuffled[~IS_NEWEST[shuffled.index]], **BY_TIME)
    np.testing.assert_array_equal(data.rows.values, without.rows.values)
    np.testing.assert_array_equal(data.test.y, without.test.y)
    assert data.profile()["unlabelled_rows"] == IS_NEWEST.sum()
    assert f"newest {IS_NEWEST.sum()} rows, from 2025-02-22" in notice(data)


def test_positives_that_are_confirmed_early_are_set_aside_too():
    data = loaded(blanked(LOG, IS_NEWEST & (LOG["label"] == 0)), **BY_TIME)
    assert LOG["label"][IS_NEWEST].any() and data.counts.sum(0)[1] == LOG["label"][~IS_NEWEST].sum()
    assert "seldom typical" in notice(data)


def test_labels_that_arrive_one_by_one():
    age = (LOG["time"].max() - LOG["time"]).dt.total_seconds() / 86_400
    is_blank = age < np.random.default_rng(0).exponential(2, len(LOG))
    assert loaded(blanked(LOG, is_blank), **BY_TIME).counts.sum() == is_blank.argmax()


def test_a_period_that_is_partly_labelled_is_set_aside_whole():
    rows = panel(5)
    is_blank = (rows["year"] == 2024) & (rows["customer"] % 3 == 0)
    assert loaded(blanked(rows, is_blank), time_column="year").counts.sum() == 1_200


@pytest.mark.parametrize(("step", "said"), [(1, "last 50 rows"), (-1, "first 50 rows")])
def test_without_a_time_the_files_order_counts(step, said):
    data = loaded(blanked(table := mixed_table(), table.index >= 550)[::step])
    assert data.counts.sum() == 550 and said in notice(data)


@pytest.mark.parametrize(
    "is_blank",
    [LOG["label"] == 0, LOG.index % 50 == 7, LOG.index == 4_000, IS_NEWEST | (LOG.index == 9)],
    ids=["the negatives", "some", "one", "the newest and an old one"],
)
def test_scattered_blanks_are_refused_with_both_fixes(is_blank):
    with pytest.raises(InputError, match="means .no., write the negative.*remove the rows"):
        loaded(blanked(LOG, is_blank), **BY_TIME)


def test_positives_that_are_sorted_before_blanks_are_refused():
    table = mixed_table().sort_values("label", ascending=False)
    with pytest.raises(InputError, match="write the negative"):
        loaded(blanked(table, table["label"] == "fine"))


def test_they_are_history_for_a_test_file_which_may_end_in_blanks_too():
    log, test = LOG[LOG["time"] < "2025-02-10"], LOG[LOG["time"] >= "2025-02-10"]
    data = loaded(blanked(log, log["time"] >= "2025-02-08"), blanked(test, IS_NEWEST), **BY_TIME)
    whole = loaded(log, test[~IS_NEWEST[test.index]], **BY_TIME | {"time_gap": "0d"})
    counts = [d.test.values[:, d.schema.names.index("card's rows, 7 days")] for d in (data, whole)]
    np.testing.assert_array_equal(*counts)


@pytest.mark.parametrize("dtype", [float, "Int8", "boolean", "category"])
def test_a_long_table_and_its_stored_plan(small_limits, dtype):
    table = long_table()
    rows = blanked(table, table.index >= 29_000).astype({"label": float}).astype({"label": dtype})
    data = loaded(rows, split="random")
    assert data.plan.kept and data.counts.sum(0)[1] == table["label"][:29_000].sum()
    stored = plan_from_text(plan_as_text(data.plan))
    np.testing.assert_array_equal(loaded(rows, earlier=stored).rows.values, data.rows.values)
    with pytest.raises(OtherTableError, match="11,000 rows had no label, and now 0 of 11,000"):
        loaded(table, earlier=stored)
