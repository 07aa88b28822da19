"""`search --by`: the winner's scores in each segment of its own test rows."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import QUICK, long_table, mixed_table, refusal, save_table, summary_of

ONE = [*QUICK, "--samplers", "none", "--n-trials", 1, "--refit", "false"]


def test_the_segments_are_those_that_evaluate_finds_on_the_test_rows(store):
    frame = mixed_table(1_200).assign(day=pd.date_range("2024-01-01", periods=1_200, freq="6h"))
    frame = save_table(frame.assign(colour=frame["colour"].replace("red", "<b>red</b>")))
    save_table(frame[900:], "test.csv")
    for by, own in (("colour", ["--drop", "colour"]), ("day", [])):
        found = summary_of("search", *ONE, "--time-column", "day", "--by", by, *own)
        judged = summary_of(
            "evaluate", "--model", found["model_uri"], "--data", "test.csv", "--by", by
        )
        tables = [pd.DataFrame(each["segments"]).drop(columns="model") for each in (found, judged)]
        pd.testing.assert_frame_equal(*tables, atol=1e-5)
        assert tables[0]["rows"].sum() == found["data"]["test_rows"] == 300
        said = f"No segment of {by} is detectably weaker than the others."
        assert said in found["output"] and said in judged["output"]
        page = Path(store.download_artifacts(found["run_id"], "report.html")).read_text()
        assert f"differ by {by}?" in page and 'id="segments"' in page and "<b>red" not in page
        assert len(pd.read_csv(store.download_artifacts(found["run_id"], "segments.csv"))) == len(
            tables[0]
        )
    assert 'id="dependence"' in page


def test_a_test_file_is_divided_too_and_must_have_the_column(store):
    save_table(mixed_table().assign(region="north"))
    test = save_table(mixed_table(300, seed=1), "test.csv")
    found = summary_of("search", *ONE, "--test-data", "test.csv", "--by", "count")
    assert [row["rows"] for row in found["segments"]] == list(np.bincount(test["count"]))
    assert "In --test-data: --by: there is no column" in refusal(
        "search", *ONE, "--test-data", "test.csv", "--by", "region"
    )
    assert "Did you mean 'colour'?" in refusal("search", *ONE, "--by", "color")


def test_a_long_tables_segments_stand_for_all_test_rows(store, small_limits):
    save_table(long_table())
    found = summary_of("search", *ONE, "--by", "colour", "--n-jobs", 1)
    table, data = pd.DataFrame(found["segments"]), found["data"]
    assert table["positives"].sum() == data["test_positives"]
    assert list(table["rows"]) == pytest.approx([data["test_rows"] / 3] * 3, rel=0.1)
