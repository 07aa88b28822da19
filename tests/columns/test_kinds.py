"""Columns as people write them, each with the values that it must be read as."""

import unicodedata
from datetime import time

import numpy as np
import pandas as pd
import pytest
from support import model_of, one_signal

from rarelab.errors import InputError
from rarelab.plan.dataset import load_dataset
from rarelab.report.screen import Screen
from rarelab.runtime.columns import Encoder
from rarelab.settings import SplitSettings

RNG = np.random.default_rng(0)
AMOUNTS = RNG.uniform(-3_000, 3_000, 400).round(2)
DATES = pd.Timestamp("2019") + pd.to_timedelta(RNG.integers(700 * 1_440, size=400), "min")
DAYS = (DATES - pd.Timestamp(0)) / pd.Timedelta(days=1)


def load(x, **given):
    return load_dataset(
        SplitSettings.resolve(target="label", **given), one_signal(x, np.arange(len(x)))
    )


def read_as(x, kind, **given):
    data = load(x, **given)
    assert data.schema.roles["x"] == kind
    column = data.schema.columns[1]
    return data.rows.values[:, 1].astype(float) * column.get("scale", 1) + column.get("offset", 0)


@pytest.mark.parametrize(
    ("write", "scale", "given"),
    [
        (lambda n: f"{n:.2f}%", 0.01, {}),
        (lambda n: f"{'-' * bool(n < 0)}${abs(n):,.2f}", 1, {}),
        (lambda n: f"{n:,.2f}" if n > 0 else f"({-n:,.2f})", 1, {}),
        (lambda n: f"{abs(n):.2f}{'-' * bool(n < 0)}", 1, {}),
        (lambda n: f"{n:.2f}".replace("-", "\u2212"), 1, {}),
        (lambda n: f"{n:.2f} %".replace(".", ","), 0.01, {"decimal": ","}),
        (
            lambda n: f"{n:,.2f} €".translate({44: 46, 46: 44}),
            1,
            {"decimal": ",", "thousands": "."},
        ),
    ],
)
def test_numbers_as_a_spreadsheet_formats_them(write, scale, given):
    np.testing.assert_allclose(
        read_as([*map(write, AMOUNTS)], "number", **given), AMOUNTS * scale, rtol=1e-6
    )


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([f"{n % 9 + 1},{n:03d}" for n in range(400)], "--decimal ',' or --thousands ','"),
        (["$5.5", "€6.5"] * 200, "mixes amounts"),
    ],
)
def test_numbers_that_read_two_ways_are_refused(cells, message):
    with pytest.raises(InputError, match=message):
        load(cells)


@pytest.mark.parametrize(
    ("offset", "scale"), [(8.64e10, 0.1), (1.7e18, 1e6), (0, 1e200), (0, 1e-60)]
)
def test_numbers_that_float32_cannot_hold_keep_their_differences(offset, scale):
    found = read_as(offset + AMOUNTS * scale + 0.25 * (offset < 1e12) * scale, "number")
    np.testing.assert_allclose((found - offset) / scale, AMOUNTS, atol=0.3)


def test_one_vast_number_is_large_and_not_missing():
    assert read_as([*AMOUNTS[:-1], 1e300], "number")[-1] > 1e36


@pytest.mark.parametrize("seed", range(4))
def test_a_column_of_codes_is_a_category_whatever_the_split(seed):
    codes = [f"{250 + n % 40}.01" for n in range(395)] + ["V45", "V45", "E88", "V58.6", "V45"]
    assert load(codes, seed=seed).schema.roles["x"] == "category"


@pytest.mark.parametrize(
    "x",
    [
        [f"{d.month}/{d.day}/{d:%y} {d.hour}:{d:%M}" for d in DATES],
        DATES.strftime("%d/%m/%y %I:%M %p"),
        DATES.strftime("%d-%b-%y %H:%M"),
        [
            str(d) if n % 3 else f"{days + 25_569:.6f}"
            for n, (d, days) in enumerate(zip(DATES, DAYS, strict=True))
        ],
        DATES.tz_localize("UTC").tz_convert("Asia/Seoul"),
        DATES.to_period("min"),
        DATES.astype("timestamp[ms][pyarrow]"),
    ],
    ids=["short", "twelve hours", "month names", "some serial", "zone", "period", "arrow"],
)
def test_dates(x):
    np.testing.assert_allclose(read_as(x, "date"), DAYS, atol=0.002)


@pytest.mark.slow
@pytest.mark.parametrize(("first", "last"), [(1940, 2000), (1995, 2024), (2020, 2035)])
def test_years_of_two_digits_keep_their_order_and_are_told(first, last):
    dates = pd.to_datetime([f"{year}-06-21" for year in np.resize(np.arange(first, last + 1), 400)])
    cells = dates.strftime("%m/%d/%y")
    np.testing.assert_array_equal(read_as(cells, "date"), (dates - pd.Timestamp(0)).days)
    assert f"taken as {first} to {last}" in str(load(cells).notices)


def test_an_open_end_comes_after_all_dates_and_serial_days_are_read_when_scoring():
    cells = [*DATES.strftime("%Y-%m-%d")[:-50], *["9999-12-31"] * 50]
    assert set(read_as(cells, "date")[-50:]) == {2_932_896}
    encode = Encoder(load(cells).schema.columns[1:])
    for serial in (43_831, "43831", 43_831.0):
        np.testing.assert_array_equal(
            encode(pd.DataFrame({"x": [serial]})), encode(pd.DataFrame({"x": ["2020-01-01"]}))
        )
    with pytest.raises(ValueError, match="holds dates"):
        encode(pd.DataFrame({"x": [2020]}))


@pytest.mark.parametrize(
    "write",
    [
        lambda m: pd.Timedelta(minutes=m),
        lambda m: time(*divmod(m, 60)),
        lambda m: "{}:{:02d}".format(*divmod(m, 60)),
    ],
)
def test_durations_and_times_of_day(write):
    minutes = RNG.integers(1_440, size=400).tolist()
    np.testing.assert_array_equal(
        read_as([*map(write, minutes)], "duration"), np.multiply(minutes, 60)
    )


def test_unicodes_forms_of_a_level_are_one_level():
    forms = [unicodedata.normalize(form, "Nîmes 위험") for form in ("NFC", "NFD")] + [
        "Nîmes\u00a0위험"
    ]
    (column,) = load([*forms, "Lyon"] * 100).schema.columns[1:]
    assert len(column["levels"]) == 2
    assert set(Encoder([column])(pd.DataFrame({"x": forms}))[:, 0]) == {0}


def test_free_text_is_learnt_from():
    rng, words = (
        np.random.default_rng(0),
        ["box", "late", "our", "main", "parts", "new", "thanks", "with"],
    )
    label = rng.random(800) < 0.1
    notes = [" ".join([*rng.choice(words, 8), *["Refund!"] * bool(hit)]) for hit in label]
    model = model_of(pd.DataFrame({"x": notes, "label": label}))
    assert model.predictor.model.columns[0]["kind"] == "text" and model.test.scores["pr_auc"] > 0.95
    new = model.predictor.predict(
        pd.DataFrame(
            {"x": ["I want a refund for our late box", "late box with new parts, thanks", None]}
        )
    )
    assert list(new["prediction"]) == [True, False, False]


@pytest.mark.parametrize(("name", "role"), [("order_date", "date"), ("salary", "number")])
def test_a_column_of_serial_days_alone_is_known_by_its_name(name, role):
    frame = one_signal(DAYS + 25_569, DAYS).rename(columns={"x": name})
    data = load_dataset(SplitSettings.resolve(target="label"), frame)
    assert data.schema.roles[name] == role and ("serial_days" in str(data.notices)) == (
        role == "date"
    )
    np.testing.assert_allclose(
        data.rows.values[:, 1], DAYS + 25_569 * (role == "number"), atol=0.004
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "marker", "space"),
    [
        (["काम", "कम", "माल", "मिल", "रात", "दिन", "नाम", "लाल"], "कीमा", " "),
        (["கடை", "பணம்", "நாள்", "இரவு", "வங்கி", "மாலை", "பால்", "கால்"], "கோடு", " "),
        (["商品", "客户", "服务", "今天", "物流", "价格", "质量", "我们"], "退款", ""),
        (
            ["これは", "注文", "です", "商品", "ください", "カード", "今日", "届く"],
            "キャンセル",
            "",
        ),
        (["สินค้า", "วันนี้", "ราคา", "ลูกค้า", "บริการ", "ส่ง", "ดี", "มาก"], "คืนเงิน", ""),
    ],
    ids=["Hindi", "Tamil", "Chinese", "Japanese", "Thai"],
)
def test_the_word_that_marks_a_positive_is_learnt_in_any_script(words, marker, space):
    rng = np.random.default_rng(0)
    label = rng.random(600) < 0.1
    rows = [[*rng.choice(words, 7), marker if hit else rng.choice(words)] for hit in label]
    notes = [space.join(rng.permutation(row)) for row in rows]
    model = model_of(pd.DataFrame({"x": notes, "label": label}))
    (column,) = model.predictor.model.columns
    assert column["kind"] == "text" and model.test.scores["pr_auc"] > 0.95
    assert marker in column["words"] or not space


def test_an_id_is_kept_in_the_way_that_the_screen_advises(capsys):
    ids = [f"k{n}" for n in range(400)]
    Screen().table_read(load(ids).profile())
    assert "name it in --categorical" in capsys.readouterr().out
    assert load(ids, categorical="x").schema.roles["x"] == "category"


@pytest.mark.parametrize("classifier", ["logistic", "lightgbm"])
@pytest.mark.parametrize("as_text", [False, True])
def test_infinity_lies_beyond_every_number_and_apart_from_the_gaps(classifier, as_text):
    kind = np.random.default_rng(0).choice(4, 400, p=[0.7, 0.1, 0.1, 0.1])
    x = pd.Series(np.choose(kind, [AMOUNTS, np.inf, -np.inf, np.nan]))
    frame = pd.DataFrame({"x": x.astype("str") if as_text else x, "label": kind == 1})
    model = model_of(
        frame.assign(other=AMOUNTS[::-1]), classifier=classifier, settings={"learning_rate": 0.2}
    )
    assert model.test.scores["pr_auc"] > 0.8  # merged with the gaps, it could reach 0.5
    low, number, high, gap = model.predictor.encode(frame.assign(other=0))[
        [list(kind).index(n) for n in (2, 0, 1, 3)], 0
    ]
    assert low < AMOUNTS.min() < number < AMOUNTS.max() < high < 1e4 and np.isnan(gap)


def test_infinity_is_large_even_if_training_had_none():
    encode = Encoder(load(AMOUNTS).schema.columns[1:])
    assert encode(pd.DataFrame({"x": ["inf"]}))[0, 0] > 1e36
    earlier = Encoder([{"name": "x", "kind": "number", "na_values": []}])
    assert np.isnan(earlier(pd.DataFrame({"x": ["inf"]}))[0, 0])


def test_a_number_that_may_be_either_of_two_levels_is_refused():
    encode = Encoder(load(np.resize(["042", "42", "007"], 400)).schema.columns[1:])
    assert encode(pd.DataFrame({"x": [7]})) == encode(pd.DataFrame({"x": ["007"]}))
    with pytest.raises(ValueError, match="the number 42, which may be the level '042' or '42'"):
        encode(pd.DataFrame({"x": [7, 42]}))


DISTINCT = RNG.permutation(900)[:400] + 100


@pytest.mark.parametrize(
    ("name", "write", "expected"),
    [
        ("loan_amount", int, DISTINCT),
        ("price_index", lambda n: 50 * n, 50 * DISTINCT),
        ("amount", "{:07d}".format, DISTINCT),
        ("x2", "${}".format, DISTINCT),
        ("x2", "EUR {}.50".format, DISTINCT + 0.5),
        ("x2", "1,{}.25 USD".format, DISTINCT + 1_000.25),
        ("x2", "{},5 kg".format, DISTINCT + 0.5),
        ("price", "R$ {}".format, DISTINCT),
    ],
)
def test_an_amount_whose_values_all_differ_is_a_number(name, write, expected):
    frame = one_signal(AMOUNTS, AMOUNTS).assign(**{name: [*map(write, DISTINCT)]})
    data = load_dataset(SplitSettings.resolve(target="label"), frame)
    assert data.schema.roles[name] == "number"
    np.testing.assert_array_equal(data.rows.values[:, -1], expected)


@pytest.mark.parametrize("write", [int, "A{}".format, "E{}.9".format, "ID {}".format])
def test_codes_that_all_differ_stay_ids(write):
    assert load([*map(write, DISTINCT)]).schema.roles["x"] == "left out: id-like"


def test_amounts_in_several_currencies_are_refused():
    cells = [f"{n}.50 {'EUR' if n % 2 else 'USD'}" for n in DISTINCT]
    frame = one_signal(AMOUNTS, AMOUNTS).assign(amount=cells)
    with pytest.raises(InputError, match="mixes amounts in EUR and USD"):
        load_dataset(SplitSettings.resolve(target="label"), frame)


def test_a_level_is_found_with_a_full_stop_or_a_nul_after_it():
    encode = Encoder(load(np.resize(["basic", "plus", "1"], 400)).schema.columns[1:])
    codes = encode(pd.DataFrame({"x": ["plus", "Plus.", "plus\0", "other"]}))[:, 0]
    assert list(codes == codes[0]) == [True, True, True, False]
