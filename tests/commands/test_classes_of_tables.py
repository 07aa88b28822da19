"""Several classes in each kind of table, and in the commands that register nothing."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score
from support import (
    BIN,
    FAILURES,
    TABLE,
    children,
    codes,
    failures,
    save_parts,
    save_table,
    summary_of,
)

import rarelab
from rarelab.sources.payments_log import payments_log

pytestmark = pytest.mark.usefixtures("store")
FEW = ["--classifiers", "logistic", "--samplers", "none", "--folds", 2, "--repeats", 1]


def test_a_log_has_each_class_in_its_history_and_is_replayed():
    log = payments_log(days=70, cards=150, terminals=150)
    kind = np.where(log["amount"] > log["amount"][log["fraud"] == 1].median(), "large", "small")
    log["label"] = np.where(log.pop("fraud") == 1, kind, "fine")
    first, later = log[log["time"] < "2025-02-15"], log[log["time"] >= "2025-02-15"]
    save_table(first)
    by_time = ["--time-column", "time", "--time-gap", "1d", "--entities", "card,terminal"]
    searched = summary_of("search", *TABLE, *FEW, *by_time, "--n-trials", 3)
    assert searched["split"]["kind"] == "time"
    scores = rarelab.predict(searched["model_uri"], later.drop(columns="label"), history=log)
    for name in ("large", "small"):
        is_class = later["label"] == name
        assert (
            average_precision_score(is_class, scores[f"probability_{name}"]) > 5 * is_class.mean()
        )
    periods = rarelab.backtest(searched["model_uri"], log, "12d").periods
    assert len(periods) >= 2 and periods["retrained_pr_auc"].min() > 0.1


def test_groups_stay_on_one_side():
    machines = failures(400)
    rows = machines.loc[machines.index.repeat(5)].rename_axis("machine").reset_index()
    # Only a model that has seen a machine could tell its class from these.
    save_table(rows.assign(label=machines["label"].to_numpy()[::-1].repeat(5)))
    few = [*FEW[2:], "--classifiers", "extra_trees", "--n-trials", 3, "--blend", "false"]
    searched = summary_of("search", *TABLE, *few, "--group-column", "machine")
    assert searched["test"]["pr_auc"] < 0.3 and len(searched["members"]) == 3


@pytest.mark.usefixtures("small_limits")
def test_a_long_table_is_searched_and_resampled_in_passes():
    frame, fresh = failures(60_000), failures(20_000, seed=1)
    frame = pd.concat(
        [frame[frame["label"] == "fine"][:38_000], frame[frame["label"] != "fine"][:1_500]]
    )
    frame = save_parts(frame.sort_index().assign(number=range(len(frame))))
    table = ["--data", "parts", "--target", "label"]
    searched = summary_of("search", *table, *FEW, "--n-trials", 4)
    assert searched["data"]["trial_rows"] < 10_000
    scores = rarelab.predict(searched["model_uri"], frame)
    for name, share in frame["label"].value_counts(normalize=True).items():
        assert scores[f"probability_{name}"].mean() == pytest.approx(share, rel=0.15)
    assert np.sum(searched["confusion"]) == pytest.approx(searched["data"]["test_rows"])
    # There, failures are four times as common, which is no fault of the model's.
    evaluated = rarelab.evaluate(searched["model_uri"], fresh)
    assert codes(evaluated.summary) == {"alert_rate"}

    summary_of("resample", *table, "--sample-size", 500, "--output", "kept.parquet")
    kept, counts = pd.read_parquet("kept.parquet"), frame["label"].value_counts()
    assert (
        dict(kept["label"].value_counts()) == dict(counts.clip(upper=500)) and counts["hot"] > 500
    )
    pd.testing.assert_frame_equal(
        kept, frame.iloc[kept["number"]].reset_index(drop=True), check_dtype=False
    )


def test_resample_changes_each_class_as_imbalanced_learn_would(store):
    frame = save_table(failures().assign(id=range(900)))
    counts = frame["label"].value_counts()

    def resampled(*given):
        summary = summary_of("resample", *TABLE, "--output", "out.parquet", *given)
        rows = pd.read_parquet("out.parquet")
        assert {name: of_class["rows"] for name, of_class in summary["classes"].items()} == dict(
            rows["label"].value_counts()
        )
        return rows, summary

    rows, summary = resampled("--sample-size", counts.min() + 5)
    assert dict(rows["label"].value_counts()) == dict(counts.clip(upper=counts.min() + 5))
    assert rows["id"].astype(int).is_monotonic_increasing and summary["classes"]["fine"]["kl"] > 0
    runs = children(store, summary["run_id"])
    assert [run.data.params["class"] for run in runs] == sorted(
        counts.index[counts > counts.min() + 5]
    )

    rows, _ = resampled("--sampler", "smote")
    assert set(rows["label"].value_counts()) == {counts["fine"]}
    assert rows[900:].query("label == 'hot'")["heat"].mean() > 1.5 and rows["id"][900:].isna().all()

    rows, _ = resampled("--sampler", "class_weight", "--weight-column", "weight")
    np.testing.assert_allclose(rows.groupby("label")["weight"].sum(), counts.min())


def test_a_class_that_the_locale_cannot_spell_is_printed_with_an_escape():
    save_table(failures().replace({"worn": "usé"}))
    resample = [BIN / "rarelab", "resample", *TABLE, "--sampler", "random_under"]
    printed = subprocess.check_output(
        [*resample, "--output", "out.csv"], env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert rb"us\xe9" in printed and "usé" in set(pd.read_csv("out.csv")["label"])


def test_compare_answers_for_each_class_also_among_several_tables(store):
    save_table(failures())
    save_table(failures(seed=1).replace({"over load": "fine", "worn": "fine"}), "binary.csv")
    few = ["--target", "label", "--samplers", "cssmc", "--classifier", "logistic", *FEW[4:]]
    summary = summary_of("compare", "--data", "table.csv,binary.csv", *few)
    first = summary["tables"][0]
    assert [table["state"] for table in summary["tables"]] == ["complete"] * 2
    by_class = pd.read_csv(store.download_artifacts(first["run_id"], "comparison.csv"))
    assert list(by_class["class"].unique()) == FAILURES[1:]
    assert first["scores"] == pytest.approx(dict(by_class.groupby("label")["pr_auc"].mean()))
    report = Path(store.download_artifacts(first["run_id"], "report.html")).read_text()
    assert "over load" in report and "rare class" in report and "classes measured" in report
    run = children(store, first["run_id"])[0]
    assert "allow for 3 comparisons" in run.data.tags["mlflow.note.content"]
