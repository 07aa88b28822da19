"""Dates in the spellings that people and programs write, each with its right value."""

import re

import numpy as np
import pandas as pd
import pytest
from support import model_of, one_signal

from rarelab.errors import InputError
from rarelab.plan.dataset import load_dataset
from rarelab.runtime.columns import Encoder, magnitudes
from rarelab.runtime.input_check import InputCheck
from rarelab.settings import SplitSettings

MINUTES = np.sort(np.random.default_rng(0).integers(700 * 1_440, size=300))
TIMES = pd.Timestamp("2019-05-01") + pd.to_timedelta(MINUTES, "min")  # "May" is short and long
DAYS = TIMES.normalize()
EARLY = pd.to_datetime(
    [f"2024-{n % 11 + 1:02d}-{n % 12 + 1:02d} 08:{n % 60:02d}" for n in range(300)]
)


def load(x, **given):
    frame = one_signal(x, np.arange(len(x))).assign(**given.pop("more", {}))
    return load_dataset(SplitSettings.resolve(target="label", **given), frame)


def assert_read_as(expected, cells, column):
    days = (expected - pd.Timestamp(0)) / pd.Timedelta(days=1)
    np.testing.assert_allclose(magnitudes(pd.Series(cells), column), days, rtol=0, atol=1e-7)


SPELLINGS = {
    "from May on": (DAYS.strftime("%d-%b-%Y"), DAYS),
    "whole names": (DAYS.strftime("%B %d, %Y"), DAYS),
    "upper case": (DAYS.strftime("%d-%b-%y").str.upper(), DAYS),
    "SAS": (TIMES.strftime("%d%b%Y:%H:%M:%S").str.upper(), TIMES),
    "UTC": (TIMES.strftime("%Y-%m-%d %H:%M:%S UTC"), TIMES),
    "a zone's name": (TIMES.strftime("%a %b %d %H:%M:%S EST %Y"), TIMES),
    "mail": (TIMES.strftime("%a, %d %b %Y %H:%M:%S +0200"), TIMES - pd.Timedelta(hours=2)),
    "JavaScript": (
        TIMES.strftime("%a %b %d %Y %H:%M:%S GMT+0100 (CET)"),
        TIMES - pd.Timedelta(hours=1),
    ),
    "web log": (TIMES.strftime("%d/%b/%Y:%H:%M:%S +0000"), TIMES),
    "twelve hours": (TIMES.strftime("%m/%d/%Y, %I:%M %p").str.lower(), TIMES),
    "Go": (TIMES.strftime("%Y-%m-%d %H:%M:%S +0100 CET"), TIMES - pd.Timedelta(hours=1)),
    "Oracle": (TIMES.strftime("%d-%b-%Y %I.%M.%S.000000 %p").str.upper(), TIMES),
    "time first": (TIMES.strftime("%H:%M %d/%m/%Y"), TIMES),
    "Arrow's dates": (pd.Series(DAYS.date).astype("date32[pyarrow]").array, DAYS),
    "year first": (TIMES.strftime("%Y.%m.%d %H:%M"), TIMES),
    "ordinals": ([f"{day.day}th {day:%B %Y}" for day in DAYS], DAYS),
    "months": (DAYS.strftime("%b-%Y"), DAYS.to_period("M").start_time),
    "some without a time": (
        [f"{t:%d.%m.%Y %H:%M}" if n % 3 else f"{t:%d.%m.%Y}" for n, t in enumerate(TIMES)],
        TIMES.where(np.arange(300) % 3 > 0, DAYS),
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", SPELLINGS)
def test_a_spelling_is_read_as_its_dates_in_training_and_one_row_at_a_time(name):
    cells, expected = SPELLINGS[name]
    data = load(cells)
    column = data.schema.columns[1]
    assert column["kind"] == "date" and ("first_year" in column) == (name == "upper case")
    assert_read_as(expected, list(cells), column)
    assert_read_as(expected[4:5], list(cells)[4:5], column)


@pytest.mark.parametrize(
    "write",
    ["1.{}.10".format, "SEP-{:04d}".format, "10.1.{}.4".format, "{}-24".format, "A{} 2020".format],
)
def test_codes_that_a_library_could_take_for_dates_are_not(write):
    data = load([write(n % 12 + 1) for n in range(300)])
    assert data.schema.roles["x"] == "category" and data.notices == []


def test_the_advised_format_settles_every_ambiguous_column():
    x, more = EARLY.strftime("%d/%m/%Y %H:%M"), {"booked": EARLY.strftime("%d.%m.%y")}
    with pytest.raises(InputError, match="read two ways") as refused:
        load(x, more=more)
    advised = re.search(r"--date-format '(\S+)' if the day", str(refused.value))[1]
    _, with_time, without = load(x, more=more, date_format=advised).schema.columns
    assert_read_as(EARLY, x, with_time)
    assert_read_as(EARLY.normalize(), more["booked"], without)


def test_a_date_in_the_other_order_is_refused_and_not_turned_round():
    for trained_on in (DAYS.strftime("%d/%m/%Y"), DAYS.strftime("%d %b %Y")):
        encode = Encoder(load(trained_on).schema.columns[1:])
        with pytest.raises(ValueError, match="'03/21/2020'"):
            encode(pd.DataFrame({"x": ["03/21/2020"]}))
    with pytest.raises(ValueError, match="holds dates"):
        encode(pd.DataFrame({"x": ["3 May 2020 10:00 +9900"]}))
    with pytest.raises(ValueError, match="'03/04/2020'"):  # month names gave no order to go by
        encode(pd.DataFrame({"x": ["03/04/2020"]}))


def test_dates_that_cannot_be_read_are_told_and_the_advice_works():
    cells = DAYS.strftime("%Y年%m月%d日")
    assert [notice.code for notice in load(cells).notices] == ["unread_dates"]
    assert_read_as(DAYS, cells, load(cells, date_format="%Y年%m月%d日").schema.columns[1])


@pytest.mark.parametrize(
    ("trained_on", "scored", "said"),
    [
        ("-07:00", "", "had one in training"),
        ("", "-07:00", "had none in training"),
        ("-07:00", "Z", ""),
        ("+00:00", "", ""),
    ],
)
def test_an_offset_that_comes_or_goes_is_told(trained_on, scored, said):
    frame = one_signal(TIMES.astype("str") + trained_on, MINUTES)
    model, later = model_of(frame).predictor, frame.assign(x=TIMES.astype("str") + scored)
    for rows in (later, later.assign(x=pd.to_datetime(later["x"]))):
        model.score(rows, check := InputCheck(model.model))
        assert [said in fault for fault in check.faults()] == ([True] if said else [])
