import gzip
import re
from pathlib import Path

import arff
import numpy as np
import pandas as pd
import pytest
import xlwt
from support import REAL_DATA, mixed_table, needs_real_data

from rarelab.errors import InputError
from rarelab.plan.dataset import load_dataset
from rarelab.settings import FileSettings, SplitSettings
from rarelab.sources import limits
from rarelab.sources.opening import open_source

FRAME = mixed_table(200).replace({"green": "grün"})
CLEAN = FRAME.to_csv(index=False)
HEADER, BODY = CLEAN.split("\n", 1)


def load(path, **given):
    return load_dataset(SplitSettings.resolve(**{"data": path, "target": "label", **given}))


def saved(content, name="table.csv"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def assert_reads_as_clean(path, **given):
    expected, found = (
        load_dataset(SplitSettings.resolve(target="label"), FRAME),
        load(path, **given),
    )
    assert found.schema.roles == expected.schema.roles
    for side in ("train", "test"):
        np.testing.assert_array_equal(getattr(found, side).values, getattr(expected, side).values)
        np.testing.assert_array_equal(getattr(found, side).y, getattr(expected, side).y)


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


SAME = {
    "clean": CLEAN,
    "semicolons": FRAME.to_csv(index=False, sep=";"),
    "tabs": FRAME.to_csv(index=False, sep="\t"),
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "empty rows": CLEAN.replace("\n", "\n\n,,,,,\n", 5),
    "stray spaces": CLEAN.replace(",", " , "),
    "lines of spaces": "  \n" + CLEAN.replace("\n", "\n  \t\n", 3) + " \n",
    "mixed line ends": CLEAN.replace("\n", "\r\n", 50),
    "old line ends": CLEAN.replace("\n", "\r"),
    "two lines of title": "Exported by,Ann\nOn,Monday\n" + CLEAN,
    "title": "Payments in March\n\n" + CLEAN,
    "padded title": "Payments in March,,,,,\n,,,,,\n" + CLEAN,
    "label case": CLEAN.replace("fraud", "FRAUD", 5).replace("fine", "Fine", 5),
    **{f"gap {gap!r}": FRAME.to_csv(index=False, na_rep=gap) for gap in ("?", "N/A", " ")},
}


@pytest.mark.slow
@pytest.mark.parametrize("form", SAME)
def test_a_file_as_people_save_it_reads_as_the_clean_one(form):
    assert_reads_as_clean(saved(SAME[form]), target="LABEL")


def test_every_format_reads_the_same():
    FRAME.to_parquet("t.parquet")
    FRAME.to_excel("t.xlsx", index=False)
    cells = FRAME.astype(object).where(FRAME.notna(), None).to_numpy().tolist()
    book = xlwt.Workbook()
    sheet = book.add_sheet("rows")
    for row, line in enumerate([list(FRAME), *cells]):
        for place, cell in enumerate(line):
            sheet.write(row, place, cell)
    book.save("t.xls")
    kinds = [(name, "STRING" if FRAME[name].dtype == "str" else "NUMERIC") for name in FRAME]
    saved(arff.dumps({"relation": "t", "attributes": kinds, "data": cells}), "t.arff")
    Path("parts").mkdir()
    Path("parts/_SUCCESS").touch()
    for part in range(2):
        FRAME[100 * part : 100 * part + 100].to_parquet(f"parts/part-{part}.parquet")
    for path in (
        "t.parquet",
        "t.xlsx",
        "t.xls",
        "t.arff",
        "parts",
        saved(gzip.compress(CLEAN.encode()), "t [1].csv.gz"),
        saved(gzip.compress(CLEAN.encode()), "T.CSV.GZ"),
    ):
        assert_reads_as_clean(path)


@pytest.mark.parametrize(
    ("content", "option", "given"),
    [
        (FRAME.to_csv(index=False, sep=";", decimal=","), "--decimal", {"decimal": ","}),
        (CLEAN.encode("cp1252"), "--encoding", {"encoding": "cp1252"}),
        (CLEAN.encode("utf-16"), "--encoding", {"encoding": "utf-16"}),
        ("Payments,March,,,,\n" + CLEAN, "--skip-rows", {"skip_rows": 1}),
    ],
    ids=["decimal commas", "cp1252", "utf-16", "title of two cells"],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(content, option, given):
    with pytest.raises(InputError, match=option):
        load(saved(content))
    assert_reads_as_clean("table.csv", **given)


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "t.csv", "empty"),
        (HEADER, "t.csv", "no rows"),
        (CLEAN + "1,2,3,4,5,6,7,8\n" + BODY, "t.csv", "line 202 has 8 cells"),
        (
            HEADER + "\n" + BODY.replace("\n", ",7\n").replace(",7\n", "\n", 10),
            "t.csv",
            "line 12 has 7 cells",
        ),
        (CLEAN.replace(",fine\n", ',"fine\n', 1), "t.csv", "stray or unclosed quote"),
        (CLEAN.replace("id,a,b", "id,a,a"), "t.csv", "several columns named 'a'"),
        (gzip.compress(CLEAN.encode())[:900], "t.csv.gz", "Cannot read"),
        (CLEAN, "t.parquet", "Cannot read"),
        (CLEAN, "t.xlsx", "not an xlsx"),
    ],
    ids=[
        "empty",
        "header-only",
        "ragged",
        "short-first-rows",
        "quote",
        "same-name",
        "cut-gzip",
        "parquet",
        "xlsx",
    ],
)
def test_a_broken_file_is_refused(content, name, message):
    with pytest.raises(InputError, match=message):
        load(saved(content, name))


def test_marks_for_text_leave_a_sheets_real_numbers_alone():
    frame = FRAME.assign(a=(FRAME["a"] + 32).round(3))
    frame.to_excel("t.xlsx", index=False)
    frame.assign(a=[*frame["a"][:-1], f"{frame['a'].iloc[-1]:.3f}".replace(".", ",")]).to_excel(
        "mixed.xlsx", index=False
    )
    for path in ("t.xlsx", "mixed.xlsx"):
        values = load(path, decimal=",", thousands=".").rows.values
        np.testing.assert_array_equal(values[:, 0], frame["a"].astype("float32"))


def test_formulas_without_stored_values_are_called_that():
    FRAME.assign(a="=1+1").to_excel("t.xlsx", index=False)
    with pytest.raises(InputError, match="formulas without stored values, first in B2"):
        load("t.xlsx")


def test_a_binary_column_is_left_out_and_int96_reaches_the_year_9999():
    until = np.where(FRAME.index % 2, "9999-12-31", "2020-01-01").astype("datetime64[us]")
    frame = FRAME.assign(blob=[bytes([200, n]) for n in range(200)], until=until)
    frame.to_parquet("t.parquet", use_deprecated_int96_timestamps=True)
    data = load("t.parquet")
    assert data.schema.roles["blob"] == "left out: binary" and "'blob' is binary" in str(
        data.notices
    )
    assert set(data.rows.values[:, 4]) == {18_262, 2_932_896}


def test_several_sheets_need_a_name():
    with pd.ExcelWriter("t.xlsx") as book:
        FRAME.head(3).to_excel(book, sheet_name="notes")
        FRAME.to_excel(book, sheet_name="rows", index=False)
    with pytest.raises(InputError, match="'notes', 'rows'.*--sheet"):
        load("t.xlsx")
    assert_reads_as_clean("t.xlsx", sheet="rows")


@pytest.mark.parametrize(
    ("rows", "columns", "message"),
    [(10, 20_001, "limit is 20,000"), (40_000_000, 19_000, "GB")],
)
def test_limits(rows, columns, message):
    with pytest.raises(InputError, match=message):
        limits.check_size("t.csv", rows, columns)


@pytest.mark.slow
@needs_real_data
@pytest.mark.parametrize(
    ("name", "given", "rows", "positives", "roles"),
    [
        ("bank.csv", {"target": "y"}, 4_521, 521, {"balance": "number", "job": "category"}),
        (
            "ai4i2020.csv",
            {"target": "Machine failure"},
            10_000,
            339,
            {
                "UDI": "left out: id-like",
                "Product ID": "left out: id-like",
                "Air temperature [K]": "number",
            },
        ),
        (
            "eighthr.data",
            {"target": "column74", "header": False},
            2_534,
            160,
            {"column1": "date", "column2": "number"},
        ),
        (
            "Telco-Customer-Churn.csv",
            {"target": "Churn"},
            7_043,
            1_869,
            {"TotalCharges": "number", "customerID": "left out: id-like"},
        ),
    ],
)
def test_files_as_distributed(name, given, rows, positives, roles):
    profile = load(REAL_DATA / "raw" / name, **given).profile()
    assert (profile["rows"], profile["positives"]) == (rows, positives)
    assert roles.items() <= profile["roles"].items()
    leaks = set(re.findall(r"Column '(\w+)' nearly gives", " ".join(profile["warnings"])))
    assert leaks == ({"TWF", "HDF", "PWF", "OSF"} if name.startswith("ai4i") else set())


@needs_real_data
def test_a_file_without_a_header_says_so():
    with pytest.raises(InputError, match="--header false"):
        load(REAL_DATA / "raw" / "eighthr.data")


def cells_of(path, **given):
    return (
        pd.concat(open_source(path, FileSettings(**given), True).batches())
        .fillna("")
        .values.tolist()
    )


@pytest.mark.parametrize(
    ("line", "cells"),
    [
        ("-1.5,0,0.6,web|card", ["-1.5", "0", "0.6", "web|card"]),
        ("1,web;card", ["1", "web;card"]),
        ("a,b,c|d", ["a", "b", "c|d"]),
        ("1,5;2,25;0", ["1,5", "2,25", "0"]),
        ("1,5;web", ["1,5", "web"]),
        ("Lee, Ann, Dr|40", ["Lee, Ann, Dr", "40"]),
        ("a,b,c\t1", ["a,b,c", "1"]),
    ],
)
def test_without_a_header_the_separator_is_the_one_that_leaves_numbers_whole(line, cells):
    assert cells_of(saved(f"{line}\n" * 5), header=False) == [cells] * 5


def test_a_file_to_be_scored_keeps_its_empty_rows():
    rows = [["1", "2"], ["", ""], ["3", "4"]]
    assert cells_of(saved(",\nx,y\n1,2\n,\n\n3,4\n")) == rows
    assert cells_of(saved('x\n1\n\n""\n3\n')) == [["1"], [""], [""], ["3"]]
    pd.DataFrame(rows, columns=["x", "y"]).replace("", None).to_excel("t.xlsx", index=False)
    assert cells_of("t.xlsx") == rows


@pytest.mark.parametrize(
    "units", [",mm,kg,,,", "-,[mm],[kg],[1/s],-,-", "text,mm,kg,n,text,yes/no"]
)
def test_a_row_of_units_is_called_that(units):
    with pytest.raises(InputError, match="seems to hold units.*mm"):
        load(saved(f"{HEADER}\n{units}\n{BODY}"))


def test_a_first_row_without_its_label_is_not_taken_for_units():
    with pytest.raises(InputError, match="has no label in 1 of"):
        load(saved(f"{HEADER}\nx,oops,2.5,3,red,\n{BODY}"))
