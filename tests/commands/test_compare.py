import re

import pytest
from sklearn.datasets import make_classification
from support import (
    REAL_DATA,
    TABLE,
    children,
    needs_real_data,
    refusal,
    save_table,
    summary_of,
)

from rarelab.evaluation.reproduction import Protocol, card_samples, run_arms
from rarelab.samplers.table import SAMPLERS


def test_compare_scores_every_sampler_against_none(store):
    save_table()
    found = summary_of("compare", *TABLE, "--classifier", "logistic", "--folds", 3, "--repeats", 2)
    rows = {row["sampler"]: row for row in found["samplers"]}
    assert set(rows) == set(SAMPLERS)
    for name in set(SAMPLERS) - {"none"}:
        row = rows[name]
        assert row["difference"] == pytest.approx(row["pr_auc"] - rows["none"]["pr_auc"], abs=1e-8)
        assert row["difference_low"] <= row["difference"] <= row["difference_high"]
    assert found["verdict"] == "no detectable difference"
    assert found["associations"]["kl"]["count"] == 30
    description = store.get_run(found["run_id"]).data.tags["mlflow.note.content"]
    assert "a lower KL" in description and re.search(r"\| smote .*\| no detectable", description)
    assert "Of 17 samplers tried" in description and "Of 17 samplers tried" in found["output"]
    links = dict(re.findall(r"\[(All \w+)[^]]*\]\((\S+)\)", description))
    for title, own, other in (
        ("undersamplers", "tomek", "smote"),
        ("oversamplers", "smote", "cssmc"),
    ):
        assert rows[own]["run_id"] in links[f"All {title}"]
        assert rows[other]["run_id"] not in links[f"All {title}"]
    runs = children(store, found["run_id"])
    assert len(runs) == len(SAMPLERS) and {run.data.metrics["folds"] for run in runs} == {6}
    assert "report.html" in {each.path for each in store.list_artifacts(found["run_id"])}
    assert summary_of("register", "--run-id", rows["smote"]["run_id"])["best"]["sampler"] == "smote"


def test_compare_runs_every_combination_and_spreads_a_range(store):
    save_table()
    given = ["--samplers", "cssmc", "--classifier", "logistic", "--folds", 2, "--repeats", 1]
    found = summary_of("compare", *TABLE, *given, "--clusters", "2:16", "--sample-size", "60,120")
    runs = [run.data.params for run in children(store, found["run_id"])][1:]
    tried = [(int(run.pop("clusters")), int(run.pop("sample_size"))) for run in runs]
    assert all(run.pop("log10_sample_size") for run in runs)
    assert sorted(tried) == [(k, size) for k in (2, 4, 8, 16) for size in (60, 120)]
    assert all(run == runs[0] for run in runs) and "clusters=16" in found["output"]


def test_reproduce_entropy_from_the_generator(store):
    found = summary_of("reproduce", "--study", "entropy", "--repeats", 8)
    rows = {row["arm"]: row for row in found["entropy"]}
    assert len(rows) == len(children(store, found["run_id"])) == 6
    assert (rows["entropy_under"]["rows"], rows["entropy_under"]["published_roc_auc"]) == (
        40,
        0.927,
    )
    assert rows["smote"]["roc_auc"] > rows["none"]["roc_auc"] and rows["smote"]["roc_auc_sd"] > 0


@needs_real_data
def test_reproduce_entropy_meets_the_published_baseline_on_the_real_files(store):
    found = summary_of("reproduce", "--study", "entropy", "--repeats", 2, "--hacide", REAL_DATA)
    assert found["entropy"][0]["roc_auc"] == pytest.approx(0.600, abs=0.001)


def test_reproduce_says_where_to_get_the_card_data(store):
    assert "mlg-ulb/creditcardfraud" in refusal("reproduce", "--study", "cssmc", "--data", "no.csv")


@pytest.mark.slow
def test_every_arm_of_the_card_study_runs():
    protocol = Protocol.read("cssmc", 1)
    X, y = make_classification(4_000, 6, weights=[0.992], class_sep=2.5, flip_y=0, random_state=0)
    rows = list(run_arms(protocol, next(card_samples(X, y, 1)), 0))
    assert [(row["arm"], row["classifier"]) for row in rows] == [
        (arm.name, name) for arm in protocol.arms for name in arm.classifiers
    ]
    assert min(row["roc_auc"] for row in rows) > 0.85
    assert rows[0]["kl"] == 0 < max(row["kl"] for row in rows)
