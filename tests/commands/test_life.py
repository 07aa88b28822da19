"""A month after the search: evaluate, retrain and promote, on a table whose cause has changed."""

from pathlib import Path

import mlflow
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score
from support import QUICK, codes, mixed_table, refusal, summary_of

CHAMPION, CHALLENGER = "models:/m@champion", "models:/m@challenger"
GERMAN = {"sep": ";", "decimal": ",", "index": False}


def month(seed, drifted=True):
    frame = mixed_table(900, seed=seed).assign(day=pd.date_range("2024", periods=900, freq="2h"))
    return (
        frame.assign(b=-frame["b"], count=frame["count"] + 3, a=frame["a"] + 0.8)
        if drifted
        else frame
    )


@pytest.fixture(scope="module")
def retrained(module_store):
    for name, frame in (("table", month(0, False)), ("new", month(1)), ("newer", month(2))):
        frame.to_csv(f"{name}.csv", **GERMAN)
    given = ["--decimal", ",", "--drop", "day", "--samplers", "cssmc"]
    given += ["--min-recall", 0.8, "--confidence", 0.5]
    first = summary_of("search", *QUICK, *given, "--n-trials", 1, "--model-name", "m")
    return first, summary_of("retrain", "--model", CHAMPION, "--data", "new.csv")


def test_retrain_keeps_the_policy_the_roles_the_reading_and_the_rule(retrained):
    first, second = retrained
    assert (second["alias"], second["final_rows"], second["n_trials"]) == ("challenger", 900, 1)
    assert all(second[key] == first[key] for key in ("best", "threshold_rule"))
    assert second["data"]["roles"]["day"] == "left out: not in the model"
    again = summary_of("register", "--run-id", second["run_id"], "--model-name", "copy")
    assert again["test"] == second["test"]


def test_evaluate_scores_beside_the_card_by_week_and_finds_the_shift(retrained, module_store):
    found = summary_of(
        "evaluate", "--model", f"{CHAMPION},{CHALLENGER}", "--data", "newer.csv", "--by", "day"
    )
    rows, (old, new) = month(2), found["models"]
    probability = mlflow.pyfunc.load_model(CHAMPION).predict(rows)["probability"]
    assert old["scores"]["pr_auc"] == pytest.approx(
        average_precision_score(rows["label"] == "fraud", probability)
    )
    assert old["card"]["recall"] == retrained[0]["expected"]["recall"]
    assert new["difference"]["mean"] == pytest.approx(
        new["scores"]["pr_auc"] - old["scores"]["pr_auc"]
    )
    assert [each["column"] for each in old["shifts"] if each["shifted"]] == ["a", "count"]
    assert not any(each["shifted"] for each in new["shifts"])
    weeks = [(segment["segment"], segment["rows"]) for segment in found["segments"][::2]]
    assert (weeks[0], weeks[-1]) == (("week of 2024-01-01", 84), ("week of 2024-03-11", 60))
    assert codes(found) == {"threshold_contradicted", "worse", "shift", "alert_rate"}
    assert (
        module_store.get_run(found["run_id"]).data.metrics["model2_pr_auc"]
        == new["scores"]["pr_auc"]
    )
    page = Path(module_store.download_artifacts(found["run_id"], "report.html")).read_text()
    assert all(
        part in page for part in ("when tested", "By day", "Shift since training", 'id="curves"')
    )


def test_without_labels_precision_is_an_estimate(retrained):
    rows = month(3)
    rows.drop(columns="label").to_csv("unlabelled.csv", **GERMAN)
    found = summary_of(
        "evaluate", "--model", CHALLENGER, "--data", "unlabelled.csv", "--by", "colour"
    )
    flagged = mlflow.pyfunc.load_model(CHALLENGER).predict(rows)["prediction"] == "fraud"
    scores = found["models"][0]["scores"]
    assert scores["alert_rate"] == pytest.approx(flagged.mean()) and "pr_auc" not in scores
    assert scores["estimated_precision"] == pytest.approx(
        np.mean(rows["label"][flagged] == "fraud"), abs=0.12
    )
    assert "suggest a precision of" in found["output"] and len(found["segments"]) == 4
    assert "needs labels" in refusal(
        "evaluate", "--model", CHALLENGER, "--data", "unlabelled.csv", "--promote"
    )


def test_promotion_takes_a_detectable_lead_on_rows_that_the_rival_never_saw(
    retrained, module_store
):
    promote = ["evaluate", "--model", CHALLENGER, "--promote", "true", "--data"]
    seen = summary_of(*promote, "new.csv")
    assert (
        not seen["promoted"]
        and "rows_seen_in_training" in codes(seen)
        and "learnt from these rows" in seen["decision"]
    )
    month(4, False).to_csv("as_before.csv", **GERMAN)
    assert not summary_of(*promote, "as_before.csv")["promoted"]
    won = summary_of(*promote, "newer.csv")
    assert won["promoted"] and "@champion moved from version 1 to version 2" in won["output"]
    assert {k: str(v) for k, v in module_store.get_registered_model("m").aliases.items()} == {
        "champion": "2",
        "single": "2",
        "blend": "2",
        "resampled": "2",
    }
    assert "900 rows of newer.csv" in module_store.get_model_version("m", "2").tags["promotion"]


def test_a_repeated_flag_adds_a_model_or_is_told_to_be_overruled(retrained):
    models = ["--model", "models:/m/1", "--model", "models:/m/2"]
    found = summary_of("evaluate", *models, "--data", "new.csv", "--data", "newer.csv")
    assert [model["version"] for model in found["models"]] == ["1", "2"]
    assert "--data was given 2 times" in found["output"] and "--model was" not in found["output"]


@pytest.mark.parametrize(
    "fault",
    [
        ["--data", "nowhere.csv"],
        ["--data", "new.csv", "--metric", "accuracy"],
        ["--config", "nowhere.yaml"],
    ],
)
@pytest.mark.parametrize("name", ["nightly.json", "nightly.out"])
def test_a_failed_command_leaves_no_earlier_summary(retrained, fault, name):
    Path(name).write_text(Path("summary.json").read_text())
    refusal("evaluate", "--model", CHAMPION, *fault, "--summary", name)
    assert not Path(name).exists()


def test_an_input_that_is_named_as_the_summary_is_kept(retrained):
    Path("job.json").write_text('{"data": "new.csv", "summary": "job.json"}')
    assert "(--config)" in refusal("evaluate", "--model", CHAMPION, "--config", "job.json")
    assert "(--data)" in refusal(
        "register", "--run-id", retrained[0]["run_id"], "--summary", "table.csv"
    )
    assert Path("job.json").exists() and Path("table.csv").exists()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("keys.json", '{"token": "only copy"}'),
        ("recipe.json", '{\n  "format_version": 7,\n  "recipe": {}\n}'),
        ("rows.json", "[1, 2]"),
        ("notes.txt", "not JSON"),
    ],
)
def test_a_file_that_is_no_summary_is_neither_deleted_nor_replaced(retrained, name, text):
    Path(name).write_text(text)
    given = ["evaluate", "--model", CHAMPION, "--summary", name, "--data"]
    assert "is not a summary" in refusal(*given, "newer.csv")
    refusal(*given, "newer.csv", "--metric", "accuracy")
    assert Path(name).read_text() == text
