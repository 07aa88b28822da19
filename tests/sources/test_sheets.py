"""Cells go into a spreadsheet or an ARFF file, and come out of one, unchanged."""

from datetime import datetime, time
from decimal import Decimal
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import xlwt
from support import mixed_table

from rarelab.errors import InputError
from rarelab.plan.dataset import load_dataset
from rarelab.settings import FileSettings, SplitSettings
from rarelab.sources.opening import open_source
from rarelab.sources.write import write_table


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_what_a_sheet_would_round_is_written_as_text():
    frame = pd.DataFrame(
        {
            "id": pd.array([1234567890123456789, None, 7], "Int64"),
            "price": [Decimal("12345678901234567.89"), None, Decimal("1.5")],
            "at": pd.to_datetime(["2024-01-02 03:04+09:00"] * 3),
            "count": [1, 2, 123456789012345],
        }
    )
    write_table(Path("t.xlsx"), [frame])
    _, first, second, third = openpyxl.load_workbook("t.xlsx").active.values
    assert first == ("1234567890123456789", "12345678901234567.89", "2024-01-02 03:04:00+09:00", 1)
    assert not any(second[:2]) and third[3] == 123456789012345


@pytest.mark.parametrize(
    ("cell", "fault"), [("x" * 40_000, "40,000 characters"), ("a\x1b[2J", r"character '\\x1b'")]
)
def test_a_text_that_no_cell_can_hold_is_refused_with_its_place(cell, fault):
    with pytest.raises(InputError, match=f"'note' has .*{fault} in row 2"):
        write_table(Path("t.xlsx"), [pd.DataFrame({"note": ["fine", cell]})])
    assert not Path("t.xlsx").exists()


@pytest.mark.parametrize("ending", ["xlsx", "xls"])
def test_an_error_value_is_refused_as_in_a_csv(ending):
    frame = mixed_table(200).drop(columns="b")
    if ending == "xlsx":
        frame.assign(a=frame["a"].astype(object).mask(frame.index == 4, "#DIV/0!")).to_excel(
            "t.xlsx", index=False, startrow=2
        )
        assert openpyxl.load_workbook("t.xlsx").active["B8"].data_type == "e"
    else:
        sheet = (book := xlwt.Workbook()).add_sheet("rows", cell_overwrite_ok=True)
        for row, line in enumerate([list(frame), *frame.to_numpy().tolist()], 2):
            for place, cell in enumerate(line):
                sheet.write(row, place, cell)
        sheet.row(7).set_cell_error(1, "#DIV/0!")
        book.save("t.xls")
    given = {"data": f"t.{ending}", "target": "label", "skip_rows": 2}
    with pytest.raises(InputError, match="'#DIV/0!' in row 5.*--na-values"):
        load_dataset(SplitSettings.resolve(**given))
    values = load_dataset(SplitSettings.resolve(**given, na_values="#DIV/0!")).rows.values
    assert list(pd.isna(values[:, 0]).nonzero()[0]) == [4]


def test_an_old_sheets_dates_times_and_truth_values_keep_their_types():
    sheet, row = (
        (book := xlwt.Workbook()).add_sheet("rows"),
        [datetime(2024, 3, 21), time(7, 30), True, 7],
    )
    for place, (cell, form) in enumerate(
        zip(row, ["YYYY-MM-DD", "h:mm", "General", "0"], strict=True)
    ):
        sheet.write(0, place, cell, xlwt.easyxf(num_format_str=form))
    book.save("t.xls")
    found = open_source("t.xls", FileSettings(header=False)).whole()
    assert found.values.tolist() == [row] and [t.kind for t in found.dtypes] == ["M", "O", "b", "i"]


def test_arff_keeps_an_integers_fraction_and_digits_and_may_have_a_byte_order_mark():
    header = (
        "@relation t\n@attribute 'an id' INTEGER\n@ATTRIBUTE dose integer\n@attribute y {a,b}\n"
    )
    Path("t.arff").write_text(f"{header}@data\n1234567890123456789,2.75,a\n5,?,b\n", "utf-8-sig")
    rows = open_source("t.arff").whole().fillna("").values.tolist()
    assert rows == [["1234567890123456789", "2.75", "a"], ["5", "", "b"]]


@pytest.mark.parametrize("ending", ["xlsx", "xls"])
def test_merged_cells_have_their_value_unless_they_are_layout(ending):
    ranges = {  # the first and last row, and the first and last column
        (0, 0, 0, 3): "A title",
        **{(1, 2, place, place): name for place, name in enumerate("abcd")},
        (3, 5, 0, 0): "basic",
        (3, 3, 1, 2): 7,
        **{(row, row, 3, 3): row for row in (3, 4, 5)},
        (4, 5, 1, 1): 8,
    }
    if ending == "xls":
        sheet = (book := xlwt.Workbook()).add_sheet("rows")
        for ends, value in ranges.items():
            sheet.write_merge(*ends, value)
    else:
        sheet = (book := openpyxl.Workbook()).active
        for (top, bottom, left, right), value in ranges.items():
            sheet.cell(top + 1, left + 1, value)
            sheet.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    book.save(f"t.{ending}")
    rows = open_source(f"t.{ending}").whole().fillna(0).to_dict("list")
    assert rows == {"a": ["basic"] * 3, "b": [7, 8, 8], "c": [7, 0, 0], "d": [3, 4, 5]}


def test_a_sheet_of_notes_needs_no_choice():
    with pd.ExcelWriter("t.xlsx") as book:
        pd.Series(["Exported on Monday"]).to_excel(book, sheet_name="notes", index=False)
        mixed_table(50).to_excel(book, sheet_name="rows", index=False)
        pd.DataFrame().to_excel(book, sheet_name="Sheet3")
    assert len(open_source("t.xlsx").whole()) == 50


TABLE = mixed_table(60).assign(label=lambda rows: (rows["label"] == "fraud").astype(int))
SUMS = TABLE[["a", "b", "count", "label"]].sum().to_dict()


def with_last_row(row, ending):
    frame = pd.concat([TABLE, pd.DataFrame([row])])
    (frame.to_csv if ending == "csv" else frame.to_excel)(f"t.{ending}", index=False)
    return f"t.{ending}"


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
@pytest.mark.parametrize(
    "row",
    [
        {"id": "Total", **SUMS},
        {"id": "Grand Total", **SUMS, "colour": "all", "label": 1},
        {"colour": "Average", "a": 0.1, "label": 0},
        SUMS,
    ],
)
def test_a_row_of_totals_is_called_that(row, ending):
    with pytest.raises(InputError, match="Row 61 .* is a row of totals"):
        open_source(with_last_row(row, ending)).whole()


@pytest.mark.parametrize(
    "change",
    [
        {"colour": "Total"},
        {"colour": "Average", "a": None},
        {"colour": None, "a": 1e6},
        {"count": SUMS["count"]},
    ],
)
def test_a_last_row_with_one_such_sign_is_a_case(change):
    assert len(open_source(with_last_row(TABLE.iloc[0].to_dict() | change, "csv")).whole()) == 61
