"""The life of a model of several classes, from its search to its promotion."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from servers import served
from sklearn.metrics import average_precision_score, confusion_matrix, recall_score
from support import FAILURES, TABLE, children, codes, command, failures, refusal, summary_of

import rarelab

CHAMPION = "models:/rarelab-table@champion"
COLUMNS = [f"probability_{name}" for name in FAILURES]
SEARCH = ["search", *TABLE, "--classifiers", "logistic", "--samplers", "none,cssmc"]
SEARCH += ["--folds", 3, "--repeats", 1]
FRAME, FRESH = failures(1_500), failures(6_000, seed=1)


@pytest.fixture(scope="module", autouse=True)
def searched(module_store):
    FRAME.to_csv("table.csv", index=False)
    FRESH.to_csv("fresh.csv", index=False)
    return summary_of(*SEARCH, "--n-trials", 9, "--study-name", "s")


def evaluated(frame, model=CHAMPION, *more):
    frame.to_csv("new.csv", index=False)
    return summary_of("evaluate", "--model", model, "--data", "new.csv", *more)


def test_one_model_keeps_its_card_on_new_rows(searched, module_store):
    scores = rarelab.predict(CHAMPION, FRESH)
    assert list(scores) == [*COLUMNS, "prediction"]
    assert len(module_store.search_model_versions("name = 'rarelab-table'")) == 1
    np.testing.assert_allclose(scores[COLUMNS].sum(axis=1), 1)
    for name, column in zip(FAILURES, COLUMNS, strict=True):
        card, is_class = searched["classes"][name], FRESH["label"] == name
        low, high = card["test_intervals"]["pr_auc"]
        assert low <= average_precision_score(is_class, scores[column]) <= high
        assert scores[column].mean() == pytest.approx(is_class.mean(), rel=0.2)
        recall = recall_score(is_class, scores["prediction"] == name)
        assert recall == pytest.approx(card["expected"]["recall"], abs=0.12)
    rare = [searched["classes"][name]["test"]["pr_auc"] for name in FAILURES[1:]]
    assert searched["test"]["pr_auc"] == pytest.approx(np.mean(rare))
    assert np.sum(searched["confusion"]) == searched["data"]["test_rows"]


def test_each_class_has_its_trials_and_its_verdict(searched, module_store):
    for name in FAILURES[1:]:
        query = f"params.class = '{name}' and params.sampler = 'cssmc' and tags.state = 'complete'"
        (trial,) = module_store.search_runs(["1"], query)
        assert {"kl", "entropy_10_bins", "f1", "roc_auc", "candidate/kl"} <= set(trial.data.metrics)
        assert searched["classes"][name]["resampled"]["sampler"] == "cssmc"
        assert searched["classes"][name]["verdict"] != "not measured"
    assert len(children(module_store, searched["run_id"])) == searched["n_trials"] == 9
    card = module_store.get_model_version("rarelab-table", 1).description
    report = Path(module_store.download_artifacts(searched["run_id"], "report.html")).read_text()
    for text in (card, report):
        assert "over load" in text and "macro mean" in text and "true class" in text
    assert "report_incomplete" not in codes(searched)


def test_reasons_speak_of_the_predicted_class_and_the_server_agrees():
    rows = FRESH.drop(columns="label")[:400]
    scores = rarelab.predict(CHAMPION, rows, reasons=1)
    for name, cause in zip(FAILURES[1:], ["heat", "load", "wear"], strict=True):
        assert scores["reason_1"][scores["prediction"] == name].str.startswith(cause).mean() > 0.9
    with served(CHAMPION, COLUMNS) as send:
        pd.testing.assert_frame_equal(send(rows, reasons=1), scores, check_dtype=False)


def test_an_alert_rate_flags_rows_with_their_likeliest_failure():
    predicted = rarelab.predict(CHAMPION, FRESH, alert_rate=0.02)["prediction"]
    assert (is_flagged := predicted != "fine").sum() == 120
    assert (predicted == FRESH["label"])[is_flagged].mean() > 0.85


def test_evaluate_raises_its_alarms_by_class():
    sound = evaluated(FRESH)
    predicted = rarelab.predict(CHAMPION, FRESH)["prediction"]
    assert not codes(sound)
    assert sound["models"][0]["confusion"] == confusion_matrix(FRESH["label"], predicted).tolist()
    broken = evaluated(FRESH.assign(wear=FRESH["wear"].to_numpy()[::-1]))
    worse = " ".join(w["message"] for w in broken["warnings"] if w["code"] == "worse")
    assert "'worn'" in worse and "'hot'" not in worse
    without_one = evaluated(FRESH[FRESH["label"] != "hot"])
    assert "worse" not in codes(without_one) and "alert_rate" in codes(without_one)
    FRESH.replace({"worn": "rust"}).to_csv("new.csv", index=False)
    assert "['rust'], which the training" in refusal(
        "evaluate", "--model", CHAMPION, "--data", "new.csv"
    )


def test_the_search_is_resumed_and_its_runs_are_registered_again(searched, module_store):
    resumed = summary_of(*SEARCH, "--n-trials", 12, "--study-name", "s", "--model-name", "resumed")
    assert "resumed after 9 trials" in resumed["output"] and resumed["n_trials"] == 12
    again = summary_of("register", "--run-id", searched["run_id"], "--model-name", "again")
    assert again["test"]["pr_auc"] == pytest.approx(searched["test"]["pr_auc"], abs=1e-3)
    trial = module_store.search_runs(["1"], "params.class = 'hot' and tags.state = 'complete'")[0]
    of_trial = summary_of("register", "--run-id", trial.info.run_id, "--model-name", "trial")
    policy = json.loads(trial.data.tags["rarelab.policy"])
    (member,) = [member for member in of_trial["members"] if member.get("class") == "hot"]
    assert member["sampler"] == policy["sampler"] and len(of_trial["classes"]) == 4


def test_a_retrained_model_is_promoted_when_the_causes_have_changed(searched):
    command("register", "--run-id", searched["run_id"], "--model-name", "m")
    swap = {"heat": "load", "load": "heat"}
    FRESH[:3_000].rename(columns=swap).to_csv("swapped.csv", index=False)
    new = summary_of("retrain", "--model", "models:/m@champion", "--data", "swapped.csv")
    assert new["alias"] == "challenger" and len(new["members"]) == len(searched["members"])
    later = FRESH[3_000:].rename(columns=swap)
    assert evaluated(later, new["model_uri"], "--promote", "true")["promoted"]
    FRESH[FRESH["label"] != "hot"].to_csv("new.csv", index=False)
    assert "fewer of 'hot'" in refusal("retrain", "--model", "models:/m/1", "--data", "new.csv")


def test_a_minimum_recall_is_set_for_one_class_without_a_new_fit():
    only = ["--threshold-only", "true", "--min-recall", "over load=0.95"]
    new = summary_of("retrain", "--model", CHAMPION, "--data", "fresh.csv", *only)
    later = failures(20_000, seed=2)
    before, after = (rarelab.predict(uri, later) for uri in (CHAMPION, new["model_uri"]))
    pd.testing.assert_frame_equal(before[COLUMNS], after[COLUMNS])
    is_class = later["label"] == "over load"
    recalls = [recall_score(is_class, s["prediction"] == "over load") for s in (before, after)]
    assert recalls[0] < 0.9 and recalls[1] >= 0.94


def test_the_policy_is_a_scikit_learn_classifier():
    X, y = FRESH.drop(columns="label"), FRESH["label"]
    model = rarelab.load_policy(CHAMPION).fit(X[:2_000], y[:2_000])
    assert list(model.classes_) == FAILURES and model.score(X[2_000:], y[2_000:]) > 0.85


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (["--min-recall", "cold=0.9"], "names 'cold', but the classes are 'fine', 'hot'"),
        (["--min-recall", "hot=0.9", "--positive", "hot"], "the label is binary"),
        (["--alert-rate", 0.01], "--alert-rate needs a binary label"),
    ],
)
def test_rules_that_do_not_suit_the_label_are_refused(given, message):
    assert message in refusal(*SEARCH, *given)
