"""Dates in the spellings that people and programs write, each with its right value."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import one_signal

from rarelab.errors import InputError
from rarelab.plan.dataset import load_dataset
from rarelab.runtime import dates
from rarelab.runtime.columns import Encoder, magnitudes
from rarelab.runtime.spellings import few_dates
from rarelab.settings import SplitSettings
from rarelab.sources.opening import open_source
from rarelab.sources.write import as_csv

MINUTES = np.sort(np.random.default_rng(0).integers(700 * 1_440, size=300))
TIMES = pd.Timestamp("2019-05-01") + pd.to_timedelta(MINUTES, "min")  # "May" is short and long
DAYS = TIMES.normalize()
NEW_YORK = (DAYS + pd.Timedelta(hours=14)).tz_localize("America/New_York")
IN_UTC = NEW_YORK.tz_convert(None)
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
    "a zone's name": (TIMES.strftime("%a %b %d %H:%M:%S EST %Y"), TIMES + pd.Timedelta(hours=5)),
    "in brackets": (TIMES.strftime("%Y-%m-%d %H:%M (JST)"), TIMES - pd.Timedelta(hours=9)),
    "a region": (NEW_YORK.strftime("%Y-%m-%d %H:%M:%S America/New_York"), IN_UTC),
    "summer time": (NEW_YORK.strftime("%m/%d/%Y %I:%M %p %Z"), IN_UTC),
    "Db2": (TIMES.strftime("%Y-%m-%d-%H.%M.%S.000000"), TIMES),
    "ISO": (NEW_YORK.astype("str"), IN_UTC),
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
    encode, rows = Encoder([column]), pd.DataFrame({"x": [*cells, None]})
    assert few_dates([*cells, None], column) is not None
    one_by_one = [encode(rows[n : n + 1])[0] for n in range(len(rows))]
    np.testing.assert_array_equal(one_by_one, encode(rows))
    parts = [expected.month, expected.day, expected.day_of_week, expected.hour]
    np.testing.assert_array_equal(encode(rows)[:-1, 1:].T, parts)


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
    ("trained_on", "scored", "hours_or_fault"),
    [
        ("-07:00", "", "had an offset from UTC"),
        ("", "-07:00", "had no zone"),
        ("", " EST", "had no zone"),
        (" UTC", " CST", "CST has no single meaning"),
        (" UTC", " XYZT", "XYZT has no single meaning"),
        (" CST", "+08:00", "only CDT or CST"),
        ("-07:00", "Z", 0),
        ("+00:00", "", 0),
        (" UTC", " EST", 5),
        (" EST", " PDT", 7),
        (" CST", " CDT", 5),
        (" IST", " IST", -5.5),
    ],
)
def test_another_zone_is_converted_or_refused(trained_on, scored, hours_or_fault):
    column, cells = load(TIMES.astype("str") + trained_on).schema.columns[1], TIMES.astype("str")
    if not isinstance(hours_or_fault, str):
        assert_read_as(TIMES + pd.Timedelta(hours=hours_or_fault), cells + scored, column)
        return
    forms = [cells + scored, cells[:1] + scored]
    for later in forms + ([] if " " in scored else [pd.to_datetime(form) for form in forms]):
        with pytest.raises(ValueError, match=hours_or_fault):
            Encoder([column])(pd.DataFrame({"x": later}))


def test_an_ambiguous_name_among_other_zones_is_refused_unless_all_are_american():
    def among(*names):
        return load(TIMES.astype("str") + np.resize(names, 300)).schema.columns[1]

    with pytest.raises(InputError, match="IST in row 2 has no single meaning"):
        among(" GMT", " IST")
    assert_read_as(
        TIMES + pd.Timedelta(hours=6), TIMES.astype("str") + " CST", among(" EST", " CST")
    )


@pytest.mark.parametrize(
    ("name", "years"),
    [
        ("born", (1925, 1944)),
        ("DOB", (1938, 2006)),
        ("birthDate", (2008, 2024)),
        ("due", (2025, 2044)),
    ],
)
def test_two_digit_years_of_births_lie_in_the_past(name, years):
    days = pd.date_range(f"{years[0]}-01-01", f"{years[1]}-12-31", 300).normalize()
    column = load(MINUTES, more={name: days.strftime("%d/%m/%y")}).schema.columns[-1]
    assert_read_as(days, days.strftime("%d/%m/%y"), column)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *[
            (name, "number")
            for name in ("units_per_day", "steps_day", "salesToDate", "salary_at", "births")
        ],
        *[
            (name, "date")
            for name in ("day", "OrderDate", "date_opened", "created_at", "dob", "opened")
        ],
    ],
)
def test_only_a_dates_name_makes_serial_days_of_numbers(name, kind):
    assert load(MINUTES, more={name: 30_000 + MINUTES % 999}).schema.roles[name] == kind


def days_as(kind, per_day, infinity):
    ticks = [*((DAYS[:-2] - pd.Timestamp(0)).days * per_day), -infinity, infinity]
    return pa.array(ticks, pa.int32() if per_day == 1 else pa.int64()).cast(kind)


@pytest.mark.parametrize(
    "cells",
    [
        pa.array([*DAYS[:-2].astype("str"), "-infinity", "infinity"]),
        pa.array([*DAYS[:-2].strftime("%d/%m/%Y"), "01/01/0001", "31/12/9999"]),
        days_as(pa.date32(), 1, 2**31 - 1),
        days_as(pa.timestamp("us"), 86_400 * 10**6, 2**63 - 1),
        days_as(pa.timestamp("ms", "UTC"), 86_400_000, 2**63 - 1),
    ],
    ids=["PostgreSQL", "written", "dates", "times", "zoned times"],
)
def test_open_ends_are_the_ends_of_the_calendar(cells, tmp_path):
    table = pa.table(one_signal(MINUTES, MINUTES)).append_column("ends", cells)
    pq.write_table(table, path := tmp_path / "t.parquet")
    data = load_dataset(SplitSettings.resolve(data=str(path), target="label", split="random"))
    read = open_source(str(path)).whole()["ends"]
    days = magnitudes(read, data.schema.columns[-1])
    assert days.tolist() == [*(DAYS[:-2] - pd.Timestamp(0)).days, -719_162, 2_932_896]
    assert re.search("9999|infinity", as_csv(read.to_frame()))


def test_a_very_long_cell_among_dates_is_refused_in_few_words():
    with pytest.raises(InputError, match="in row 300") as refused:
        load([*DAYS[1:].astype("str"), "1" * 200_000 + "x"])
    assert len(str(refused.value)) < 400


@pytest.mark.parametrize("zones", [{}, {"has_offsets": True}, {"has_offsets": False}])
@pytest.mark.parametrize("dtype", ["str", "datetime64[ns]", "datetime64[us, Asia/Tokyo]"])
@pytest.mark.parametrize(
    "endings", [["", ""], [".5Z", "+00"], ["Z", "+02:00"], ["-0500", "Z"], ["", "+02:00"]]
)
def test_plain_dates_are_read_in_one_step_as_they_would_be_otherwise(zones, dtype, endings):
    cells = pd.Series([f"1969-02-28 23:00:01{ending}" for ending in endings])
    if dtype != "str":
        times = pd.to_datetime(cells, format="ISO8601", utc=True)
        cells = (times if "Tokyo" in dtype else times.dt.tz_localize(None)).astype(dtype)
    reading = {"format": "ISO8601", **zones}
    if (plain := dates.plain_dates(cells, reading)) is None:
        assert zones or endings == ["", "+02:00"]
    else:
        dates.check_zones(cells, reading)
        np.testing.assert_array_equal(plain, dates.parse_dates(cells, reading)[0])
