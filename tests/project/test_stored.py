"""What a release stored opens in every later one. The files were written by RareLab: edit none."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import optuna
import pandas as pd
import pytest
import xgboost
from sklearn.metrics import average_precision_score
from support import (
    PROJECT,
    children,
    command,
    refusal,
    stored_trials,
    summary_of,
)

from rarelab.plan.dataset import load_dataset
from rarelab.settings import SplitSettings

READ_OR_SPLIT_DIFFERENTLY = {"v1_a0ac502", "v2", "v2_columns", "v2_groups"}
RELEASES = sorted((PROJECT / "tests" / "stored").iterdir())
OF_CLASSES = [path for path in RELEASES if path.name.endswith("_classes")]


@pytest.fixture(params=[p for p in RELEASES if p not in OF_CLASSES], ids=lambda path: path.name)
def release(request, store):
    shutil.copytree(request.param, ".", dirs_exist_ok=True)
    return store


def test_a_model_of_every_kind_of_classifier_gives_its_old_scores(release):
    command("predict", "--model", "model", "--data", "table.csv", "--output", "now.csv")
    pd.testing.assert_frame_equal(pd.read_csv("now.csv"), pd.read_csv("scores.csv"), atol=1e-6)


def test_an_xgboost_that_would_misread_the_model_is_refused(store, monkeypatch):
    shutil.copytree(PROJECT / "tests" / "stored" / "v1", ".", dirs_exist_ok=True)
    monkeypatch.setattr(xgboost, "__version__", "3.0.5")
    said = refusal("predict", "--model", "model", "--data", "table.csv", "--output", "now.csv")
    assert "Upgrade XGBoost to 3.1" in said and not Path("now.csv").exists()


def restore_study():
    with closing(sqlite3.connect("optuna.db")) as database:
        database.executescript(Path("optuna.sql").read_text())


def test_a_study_resumes_from_its_config(release, request):
    restore_study()
    earlier = stored_trials()
    result = summary_of("search", "--config", "config.yaml", "--n-trials", 4, "--blend", "false")
    assert len(earlier) == 3 and stored_trials()[:3] == earlier
    assert len(children(release, result["run_id"])) == result["n_trials"] == 4
    assert len(optuna.load_study(study_name="stored", storage="sqlite:///optuna.db").trials) == 4
    for run in children(release, result["run_id"]):
        if run.data.tags["state"] == "complete":
            assert "entropy_10_bins" in run.data.metrics and "entropy" not in run.data.metrics
    is_scored_again = request.node.callspec.id in READ_OR_SPLIT_DIFFERENTLY
    assert result["output"].count("scored again on the new folds") == is_scored_again


def test_scores_on_folds_that_cannot_be_rebuilt_choose_nothing(store):
    shutil.copytree(PROJECT / "tests" / "stored" / "v2_groups", ".", dirs_exist_ok=True)
    restore_study()
    fresh = summary_of("search", "--config", "config.yaml", "--study-name", "new", "--n-trials", 1)
    earlier = stored_trials()
    for _ in range(2):
        result = summary_of("search", "--config", "config.yaml", "--n-trials", 3)
        board = pd.read_csv(store.download_artifacts(result["run_id"], "leaderboard.csv"))
        scores = board.set_index("sampler")["pr_auc"]
        assert scores["none"] == pytest.approx(fresh["cv"]["pr_auc"])
        then = [np.mean([fold["pr_auc"] for fold in t["outcome"]["folds"]]) for t in earlier[:3]]
        assert len(board) == 3 and not np.isclose(scores.to_numpy()[:, None], then).any()
    assert stored_trials() == earlier


def restore_run(store):
    """Return the search's run id, and all that is known of its runs."""
    runs = json.loads(Path("runs.json").read_text())
    parent = store.create_run("0", tags=runs["parent"]).info.run_id
    for name in ("config.yaml", "history.json", "plan.json", "summary.json"):
        if Path(name).exists():
            store.log_artifact(parent, name)
    store.set_terminated(parent)
    return parent, runs


def test_a_trials_run_can_be_registered(release, request):
    parent, runs = restore_run(release)
    trial = release.create_run("0", tags=runs["trial"] | {"mlflow.parentRunId": parent})
    result = summary_of("register", "--run-id", trial.info.run_id)
    assert result["best"]["sampler"] == "cssmc"
    has_new_folds = request.node.callspec.id in READ_OR_SPLIT_DIFFERENTLY
    assert ("cannot be rebuilt" in result["output"]) == has_new_folds
    if not has_new_folds:
        assert result["cv"]["pr_auc"] == pytest.approx(runs["trial_pr_auc"], abs=0.02)


def test_a_model_is_evaluated_explained_and_retrained(release):
    given = ["--model", "model", "--data", "table.csv", "--target", "label"]
    found = summary_of("evaluate", *given)
    rows, scores = pd.read_csv("table.csv"), pd.read_csv("scores.csv")
    known = rows["label"].notna()
    expected = average_precision_score(
        rows["label"][known] == "fraud", scores["probability"][known]
    )
    assert found["models"][0]["scores"]["pr_auc"] == pytest.approx(expected, abs=1e-3)
    has_summaries = "profile" in json.loads(Path("model/data/predictor/model.json").read_text())
    assert ("no_summaries" in str(found["warnings"])) != has_summaries
    command("predict", *given[:4], "--output", "why.csv", "--reasons", 1)
    assert pd.read_csv("why.csv").nlargest(5, "probability")["reason_1"].str.contains(" = ").all()
    again = summary_of("retrain", *given, "--model-name", "again", "--refit", "false")
    assert again["test"]["roc_auc"] > 0.7


@pytest.mark.parametrize("folder", OF_CLASSES, ids=lambda path: path.name)
def test_the_model_study_and_run_of_several_classes_open(store, folder):
    shutil.copytree(folder, ".", dirs_exist_ok=True)
    test_a_model_of_every_kind_of_classifier_gives_its_old_scores(store)
    then, (parent, _) = json.loads(Path("summary.json").read_text()), restore_run(store)
    evaluated = summary_of("evaluate", "--model", "model", "--data", "table.csv")
    assert list(evaluated["models"][0]["classes"]) == list(then["classes"])
    again = summary_of("register", "--run-id", parent)
    assert again["test"]["pr_auc"] == pytest.approx(then["test"]["pr_auc"], abs=0.02)
    restore_study()
    assert f"resumed after {then['n_trials']} trials" in command(
        "search", "--config", "config.yaml"
    )


@pytest.mark.slow
def test_a_long_table_keeps_the_digest_of_format_5():
    numbers = np.arange(400_001)
    frame = pd.DataFrame({"a": numbers * 7_919 % 100_003 / 8, "label": numbers % 97 == 0})
    frame["b"] = np.where(numbers % 5, numbers * 31 % 1_009, np.nan)
    frame["colour"] = np.array(["red", "green", "blue"])[numbers % 3]
    data = load_dataset(SplitSettings.resolve(target="label"), frame)
    assert (data.plan.digest, data.profile()["test_rows"]) == ("91adac1f7f6109c2", 100_031)


@pytest.mark.parametrize(
    ("name", "said"),
    [("v8", "had the digest"), *((f"v{n}", "cells differ in 'a'") for n in range(9, 15))],
)
def test_a_stored_study_refuses_another_table_and_then_resumes_on_its_own(store, name, said):
    shutil.copytree(PROJECT / "tests" / "stored" / name, ".", dirs_exist_ok=True)
    restore_study()
    rows = pd.read_csv("table.csv", dtype=str, keep_default_na=False)
    rows.assign(a=rows["a"].to_numpy()[::-1]).to_csv("other.csv", index=False)
    assert said in refusal("search", "--config", "config.yaml", "--data", "other.csv")
    assert "resumed after 3 trials" in command("search", "--config", "config.yaml")


def test_a_study_whose_file_is_now_read_otherwise_is_scored_again(store):
    shutil.copytree(PROJECT / "tests" / "stored" / "v8", ".", dirs_exist_ok=True)
    restore_study()
    pd.read_csv("table.csv").assign(plan=[b"basic", b"plus"] * 450).to_parquet("table.parquet")
    said = command("search", "--config", "config.yaml", "--data", "table.parquet")
    assert "scored again on the new folds" in said
