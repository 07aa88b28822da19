from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from support import TABLE, command, mixed_table, refusal, save_table, summary_of

from rarelab.samplers.table import SAMPLERS


@pytest.fixture(scope="module", autouse=True)
def table(module_store):
    return save_table()


def test_kept_rows_are_the_files_own_lines_and_the_measures_are_logged(module_store):
    found = summary_of(
        "resample", *TABLE, "--output", "out.csv", "--sample-size", 100, "--clusters", 4
    )
    lines, original = (Path(name).read_text().splitlines() for name in ("out.csv", "table.csv"))
    assert len(lines) == 161 and lines == [line for line in original if line in set(lines)]
    assert (found["negatives"], found["positives"]) == (100, 60)
    logged = module_store.get_run(found["run_id"]).data
    assert logged.metrics["kl"] == found["kl"] > 0
    assert (logged.params["used.sampler"], logged.params["used.sample_size"]) == ("cssmc", "100")


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_every_sampler_writes_a_typed_table(sampler):
    given = ["--sampler", sampler, "--output", "out.parquet", "--weight-column", "w"]
    found, rows = summary_of("resample", *TABLE, *given), pd.read_parquet("out.parquet")
    assert rows["label"].value_counts().to_dict() == {
        "fine": found["negatives"],
        "fraud": found["positives"],
    }
    assert rows["id"].dropna().str.fullmatch(r"00\d{3}").all()
    assert rows["a"].dtype.kind == "f" and set(rows["count"]) <= set(range(6))
    assert set(rows["colour"]) == {"red", "green", "NA", "None"} and (rows["w"] > 0).all()


def test_weights_go_with_their_rows():
    command(
        "resample", *TABLE, "--sampler", "random_under", "--output", "o.csv", "--weight-column", "w"
    )
    weights = pd.read_csv("o.csv").groupby("label")["w"].unique()
    assert (list(weights["fine"]), list(weights["fraud"])) == ([9], [1])


def test_new_rows_have_no_id():
    command("resample", *TABLE, "--sampler", "smote", "--output", "o.csv")
    rows = pd.read_csv("o.csv", dtype={"id": "str"})
    assert rows["id"][:600].notna().all() and rows["id"][600:].isna().all() and len(rows) == 1_080


def test_text_in_a_sheet_is_never_a_formula():
    save_table(mixed_table().replace({"red": "=1+1"}), "formula.csv")
    command("resample", *TABLE, "--data", "formula.csv", "--sampler", "none", "--output", "o.xlsx")
    cells = [row[4] for row in openpyxl.load_workbook("o.xlsx").active.iter_rows()]
    assert {cell.data_type for cell in cells if cell.value == "=1+1"} == {"s"}


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["--output", "table.csv"], "is the input file"),
        (["--output", "out.json"], "must end in"),
        (["--output", "o.csv", "--sampler", "class_weight"], "--weight-column"),
        (["--output", "o.csv", "--sampler", "hard_negative"], "biased sample"),
        ([], "--output is required"),
    ],
)
def test_refusals(arguments, named):
    assert named in refusal("resample", *TABLE, *arguments)
