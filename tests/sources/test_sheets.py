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
