import csv
import io

import pandas as pd
import pytest

from rarelab.sources.write import as_csv, write_table

FORMULAS = [
    "=1+1",
    "+A1",
    "-2+3",
    "@SUM(A1)",
    " =1",
    "\t=1",
    "\r=1",
    "-1+cmd|x!A0",
    "\uff1d1",
]
HARMLESS = ["-1.5", "+3", "-1e-3", "-1.200,5", "-$1,200.50", "-12%", "-inf", "-", "a\r=b", "-.5"]


@pytest.mark.parametrize("dtype", ["str", object, "category"])
@pytest.mark.parametrize(("name", "separator"), [("out.csv", ","), ("out.tsv", "\t")])
def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path, dtype, name, separator):
    cells = pd.Series([*FORMULAS, *HARMLESS, None], dtype=dtype)
    table = pd.DataFrame({"=6*7": cells, "number": -2.5})
    write_table(tmp_path / name, [table[:3], table[3:]])
    with open(tmp_path / name, newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file, delimiter=separator)
    assert header == ["'=6*7", "number"] and {number for _, number in rows} == {"-2.5"}
    assert [text for text, _ in rows] == [*(f"'{cell}" for cell in FORMULAS), *HARMLESS, ""]
    assert table["=6*7"][0] == "=1+1"


def test_a_table_without_rows_keeps_its_header():
    table = pd.DataFrame({"a": pd.Series([], dtype=object), "b": []})
    assert list(pd.read_csv(io.StringIO(as_csv(table)))) == ["a", "b"]
