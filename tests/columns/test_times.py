"""A time column of epochs, of months such as 202401, or in a spelling that is not known."""

import numpy as np
import pandas as pd
import pytest
from support import panel

from rarelab.columns.times import required_ticks
from rarelab.errors import InputError
from rarelab.plan.dataset import load_dataset
from rarelab.settings import SplitSettings

PANEL = panel(14, customers=60)
STEPS = (PANEL["year"] - 2020).to_numpy()
TIMES = pd.Series(pd.Timestamp("2023-12-20") + pd.to_timedelta(31 * STEPS, "h"))
SECONDS = (TIMES - pd.Timestamp(0)) // pd.Timedelta(seconds=1)


def load(times, gap, **given):
    given |= {"time_column": "year", "entities": "customer", "time_gap": str(gap)}
    return load_dataset(SplitSettings.resolve(target="label", **given), PANEL.assign(year=times))


def assert_alike(data, expected):
    np.testing.assert_array_equal(data.rows.values, expected.rows.values)
    np.testing.assert_array_equal(data.split.held_out, expected.split.held_out)


@pytest.mark.parametrize(
    ("times", "gap"),
    [
        (SECONDS, "2d"),
        (SECONDS.astype(float), 2 * 86_400),
        ((SECONDS * 1_000).astype("str"), "48h"),
        (SECONDS * 1_000, 2 * 86_400_000),
        (SECONDS * 10**9, "2d"),
        (TIMES.dt.strftime("%Y%m%d%H%M%S").astype(int), "2d"),
    ],
    ids=["s", "plain gap in s", "ms", "plain gap in ms", "ns", "digits"],
)
def test_numbers_that_stand_for_dates_give_the_features_of_those(times, gap):
    data = load(times, gap)
    assert_alike(data, load(TIMES, "2d"))
    assert "hour of year" in data.schema.names


@pytest.mark.parametrize(
    ("first", "frequency", "pattern", "gap", "span"),
    [
        ("2023-08-01", "MS", "%Y%m", 2, "2 months"),
        ("2023-08-01", "MS", "%Y%m", "60d", "2 months"),
        ("2020-11-23", "W-MON", "%G%V", "2w", "2 weeks"),
    ],
)
def test_months_and_weeks_go_on_across_the_new_year(first, frequency, pattern, gap, span):
    periods = pd.date_range(first, periods=14, freq=frequency).strftime(pattern)[STEPS]
    data = load(periods.astype(int), gap, windows="1,3")
    assert_alike(data, load(STEPS, 2, windows="1,3"))
    recipe = data.plan.recipe
    assert recipe.clock.span_in_words(recipe.label_delay) == span
    assert recipe.clock.time_in_words(recipe.start) == periods[0]


def test_a_counter_stays_a_number():
    assert load(202_400 + 7 * STEPS, 14).plan.roles.time == {"name": "year", "kind": "number"}


def test_an_unknown_spelling_is_named_and_the_advice_works():
    cells = TIMES.dt.strftime("%Y年%m月%d日%H時")
    with pytest.raises(InputError, match="'2023年12月20日00時'.*--date-format") as refused:
        load(cells, "2d")
    assert "Fix those cells" not in str(refused.value)
    assert_alike(load(cells, "2d", date_format="%Y年%m月%d日%H時"), load(TIMES, "2d"))


@pytest.mark.parametrize(
    ("trained_on", "later", "fault"),
    [
        (TIMES, TIMES.dt.strftime("%d/%m/%Y %H:%M"), "--date-format, such as '%d/%m/%Y'"),
        (TIMES.astype("str") + "-05:00", TIMES, "had an offset from UTC"),
    ],
)
def test_later_times_are_held_to_those_of_training(trained_on, later, fault):
    with pytest.raises(InputError, match=fault):
        required_ticks(load(trained_on, "2d").plan.recipe.clock, later)


def test_a_logs_other_dates_may_have_an_ambiguous_zone():
    given = {"time_column": "year", "entities": "customer"}
    log = PANEL.assign(year=TIMES.astype("str") + " CST", sent=TIMES.dt.strftime("%F 00:00 CST"))
    data = load_dataset(SplitSettings.resolve(target="label", **given), log)
    np.testing.assert_allclose(data.rows.values[:, -1], TIMES.dt.hour / 24, atol=1e-6)
