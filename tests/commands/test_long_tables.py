"""Each command on a table that is read in passes."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, precision_score, recall_score
from sklearn.neighbors import KNeighborsClassifier
from support import command, long_table, refusal, save_parts, summary_of

from rarelab import RareLabClassifier
from rarelab.measures import gaussian_kl
from rarelab.scheduling import tasks
from rarelab.scheduling.costs import Costs
from rarelab.search import run
from rarelab.sources import limits

pytestmark = pytest.mark.usefixtures("store", "small_limits")
FRAME, FRESH = long_table(), long_table(seed=1)
TABLE = ["--data", "parts", "--target", "label"]
QUICK = [*TABLE, "--classifiers", "lightgbm", "--folds", 3, "--blend", "false"]
QUICK += ["--params", "num_leaves=6 learning_rate=0.2", "--score-candidates", "none"]
CHAMPION = "models:/rarelab-parts@champion"


def codes(summary):
    return [warning["code"] for warning in summary["warnings"]]


def predicted(path):
    command("predict", "--model", CHAMPION, "--data", path, "--output", "scores.parquet")
    return pd.read_parquet("scores.parquet")


def test_a_search_keeps_its_promises_and_is_resumed_registered_and_retrained(store):
    save_parts(FRAME)
    save_parts(FRESH, "fresh")
    search = ["search", *QUICK, "--samplers", "none,hard_negative", "--study-name", "s"]
    found = summary_of(*search, "--n-trials", 2)
    assert found["data"]["rows"] == 40_000 and found["data"]["trial_rows"] < 4_500
    for title in ("Surveying", "Reducing", "Scoring the test rows"):
        assert re.search(f"{title} .* of [34][09],\\d+ rows", found["output"])
    flags = predicted("fresh")["prediction"]
    assert flags.mean() == pytest.approx(found["expected"]["alert_rate"], rel=0.2)
    assert precision_score(FRESH["label"], flags) == pytest.approx(
        found["expected"]["precision"], abs=0.08
    )
    report = Path(store.download_artifacts(found["run_id"], "report.html")).read_text()
    card = store.get_model_version("rarelab-parts", 1).description
    for text in (found["output"], report, card):
        assert not re.search("(no|without) resampling|all rows", text)
        assert "not even the baseline" in text
    assert "search_sample" in codes(found) and found["smallest_subset"]["share"] in (
        1,
        pytest.approx(0.05, abs=0.05),
    )

    assert "resumed after 2 trials" in command(*search, "--n-trials", 3)
    again = summary_of("register", "--run-id", found["run_id"])
    assert again["test"]["pr_auc"] == pytest.approx(found["test"]["pr_auc"], abs=1e-3)
    retrained = summary_of("retrain", "--model", CHAMPION, "--data", "fresh")
    assert retrained["data"]["rows"] == 40_000
    assert retrained["test"]["pr_auc"] == pytest.approx(found["test"]["pr_auc"], abs=0.12)
    FRESH[:5_000].to_parquet("parts/part.0.parquet", index=False)
    assert "the table: " in refusal(*search, "--n-trials", 4)


@pytest.mark.parametrize("split", [["--test-data", "fresh"], ["--time-column", "number"]])
def test_the_test_scores_are_those_of_all_test_rows(split):
    save_parts(FRAME)
    save_parts(FRESH, "fresh")
    found = summary_of("search", *QUICK, *split, "--n-trials", 1, "--refit", "false")
    frame, path = (FRESH, "fresh") if "fresh" in split else (FRAME, "parts")
    count = found["data"]["test_rows"]
    y, scores = frame["label"][-count:], predicted(path)[-count:]
    assert count > 9_000 and y.sum() == found["data"]["test_positives"]
    test = found["test"]
    assert test["pr_auc"] == pytest.approx(
        average_precision_score(y, scores["probability"]), abs=1e-3
    )
    assert test["precision"] == pytest.approx(precision_score(y, scores["prediction"]))
    assert test["recall"] == pytest.approx(recall_score(y, scores["prediction"]))


def test_the_test_survives_a_worker_that_dies_while_it_scores_the_kept_rows(monkeypatch):
    save_parts(FRAME)
    given = ["search", *QUICK, "--n-trials", 1, "--n-jobs", 1]
    expected = summary_of(*given)["test"]
    monkeypatch.setattr(tasks, "score_rows", lambda *given: tasks.Failure("its worker died"))
    assert summary_of(*given)["test"] == expected


def test_a_budget_that_the_passes_exceed_is_told_before_they_end():
    save_parts(FRAME)
    found = summary_of("search", *QUICK, "--time-budget", 0.01)
    advice = re.search(r"passes_over_budget.*--time-budget (\d+)", found["output"])
    assert advice.start() < found["output"].index("Surveying") and int(advice[1]) >= 30
    assert "passes_over_budget" in codes(found) and found["test"]["roc_auc"] > 0.9


def test_every_sampler_is_compared_with_the_reduced_table():
    save_parts(FRAME)
    found = summary_of("compare", *TABLE, "--classifier", "logistic", "--folds", 2, "--repeats", 1)
    rows = {row["sampler"]: row for row in found["samplers"]}
    assert len(rows) + len(found["skipped"]) == 18
    assert {row["state"] for row in rows.values()} == {"complete"}
    assert "against the reduced table" in found["output"] and "no resampling" not in found["output"]
    # Those that draw evenly are measured against the whole class, and not against its hard rows.
    assert (
        rows["none"]["kl"] == 0 and rows["random_under"]["kl"] < 0.15 < rows["hard_negative"]["kl"]
    )
    # Probabilities are back on the true base rate, and so beat always saying 1%.
    for name in ("none", "hard_negative", "random_under", "cssmc", "entropy_under"):
        assert rows[name]["brier"] < 0.0099


@pytest.mark.parametrize("classifier", ["xgboost", "catboost", "mlp", "random_forest", "knn"])
def test_each_classifier_learns_from_the_weighted_rows(classifier):
    save_parts(FRAME)
    given = ["--classifiers", classifier, "--samplers", "none", "--n-trials", 1, "--folds", 2]
    found = summary_of("search", *TABLE, *given, "--refit", "false")
    assert found["test"]["pr_auc"] > 0.45


def test_evaluate_gives_what_it_would_on_the_table_held_whole(monkeypatch):
    save_parts(FRAME)
    command("search", *QUICK, "--n-trials", 1)
    fresh = FRESH.assign(shop=np.where(FRESH["number"] == 7, "tiny", FRESH["colour"]))
    fresh.loc[::50, "c"] = np.nan
    save_parts(fresh, "fresh")
    save_parts(fresh.drop(columns="label").assign(a=fresh["a"] + 1), "shifted")
    evaluate = ["evaluate", "--model", CHAMPION, "--data"]
    long = summary_of(*evaluate, "fresh", "--by", "shop")
    assert {"shift", "alert_rate", "no_labels"} <= set(codes(summary_of(*evaluate, "shifted")))
    assert "rows_seen_in_training" in codes(summary_of(*evaluate, "parts"))
    monkeypatch.setattr(limits, "LONG_ROWS", 100_000)
    whole = summary_of(*evaluate, "fresh", "--by", "shop")
    assert "Scoring" in long["output"] and "Scoring" not in whole["output"]
    assert long["rows"] == 40_000 and long["warnings"] == whole["warnings"]
    assert "800 of 40,000 rows" in json.dumps(long["warnings"])
    scores, exact = (each["models"][0]["scores"] for each in (long, whole))
    assert scores == pytest.approx(exact, abs=0.02)
    for name in ("pr_auc", "precision", "recall", "alert_rate", "false_alarms"):
        assert scores[name] == pytest.approx(exact[name], rel=1e-3)
    segments = [
        pd.DataFrame(each["segments"])[["segment", "rows", "positives"]] for each in (long, whole)
    ]
    pd.testing.assert_frame_equal(*segments)


@pytest.mark.parametrize("sampler", ["cssmc", "hard_negative", "entropy_under", "random_under"])
def test_resample_writes_a_small_table_that_stands_for_the_long_one(sampler):
    frame = FRAME.drop(columns="colour").fillna(0)
    frame.to_csv("table.csv", index=False)
    given = ["--sampler", sampler, "--sample-size", 1_500, "--weight-column", "weight"]
    found = summary_of(
        "resample", "--data", "table.csv", "--target", "label", *given, "--output", "o.csv"
    )
    written = pd.read_csv("o.csv", engine="pyarrow")
    assert written["label"].value_counts().to_dict() == {0: 1_500, 1: 400}
    expected = frame.iloc[written["number"]].reset_index(drop=True)
    pd.testing.assert_frame_equal(written.drop(columns="weight"), expected)
    assert list(written.groupby("label")["weight"].sum()) == pytest.approx([39_600, 400])
    assert np.average(written["a"], weights=written["weight"]) == pytest.approx(0, abs=0.1)
    whole, kept = (each.loc[each["label"] == 0, ["a", "b", "c"]] for each in (frame, written))
    assert found["kl"] == pytest.approx(gaussian_kl(whole, kept), rel=1e-3)


def test_resample_samples_positives_that_are_too_many():
    save_parts(long_table(rate=0.4))
    given = ["--sample-size", 500, "--weight-column", "weight", "--output", "o.parquet"]
    found = summary_of("resample", *TABLE, *given)
    assert found["positives"] == pytest.approx(12_000, rel=0.03) and "minority_sample" in codes(
        found
    )
    totals = pd.read_parquet("o.parquet").groupby("label")["weight"].sum()
    assert list(totals) == pytest.approx([24_000, 16_000])


def test_a_sampler_that_needs_all_rows_at_once_names_those_that_do_not(monkeypatch):
    save_parts(FRAME)
    monkeypatch.setattr(limits, "memory_limit", lambda: 0.805e9)
    resample = ["resample", *TABLE, "--output", "o.csv", "--sampler"]
    assert "hard_negative, cssmc" in refusal(*resample, "smote")
    assert "Wrote" in command(*resample, "hard_negative", "--weight-column", "w")


@pytest.mark.parametrize("classifier", ["logistic", KNeighborsClassifier(25)])
def test_the_estimator_takes_a_long_frame(classifier):
    model = RareLabClassifier(n_trials=1, classifiers=classifier, samplers="none", folds=2)
    model.fit(FRAME[["a", "b", "colour"]], FRAME["label"])
    probability = model.predict_proba(FRESH[["a", "b", "colour"]])[:, 1]
    assert probability.mean() == pytest.approx(0.01, rel=0.2)
    assert average_precision_score(FRESH["label"], probability) > 0.5
    assert (model.leaderboard_["train_rows"][0] < 3_000) == (classifier == "logistic")


def test_a_file_that_is_sorted_by_its_label_has_batches_of_one_class():
    frame = long_table(rate=0.2).sort_values("label").assign(shop=lambda rows: rows.index // 2_000)
    save_parts(frame)
    for sampler in ("cssmc", "hard_negative"):
        given = ["--sampler", sampler, "--params", "weighted=false", "--output", "o.csv"]
        found = summary_of("resample", *TABLE, *given)
        assert found["positives"] == 8_000
    frame.sort_values("shop").to_csv("table.csv", index=False)  # and batches without a test row
    given = ["--data", "table.csv", "--group-column", "shop", "--n-trials", 1]
    found = summary_of("search", *QUICK[2:], *given)
    assert found["data"]["test_rows"] == 10_000 and found["test"]["roc_auc"] > 0.9


def test_a_winner_that_is_too_slow_for_all_test_rows_says_so(monkeypatch):
    save_parts(FRAME)
    monkeypatch.setattr(Costs, "of_bulk_scoring", lambda self, policy, rows: 1_000)
    found = summary_of("search", *QUICK, "--n-trials", 1, "--time-budget", 300)
    assert "test_sample" in codes(found) and "Scoring the test rows" not in found["output"]
    in_full = summary_of("register", "--run-id", found["run_id"])
    assert "test_sample" not in codes(in_full) and "Scoring the test rows" in in_full["output"]
    assert found["test"]["pr_auc"] == pytest.approx(in_full["test"]["pr_auc"], abs=0.02)


@pytest.mark.parametrize("mode", ["a", "w"])
def test_a_search_outlives_a_change_to_its_table(monkeypatch, mode):
    FRAME.to_csv("table.csv", index=False)
    select = run.select

    def after_a_change(*given):
        FRESH.to_csv("table.csv", mode=mode, header=mode == "w", index=False)
        return select(*given)

    monkeypatch.setattr(run, "select", after_a_change)
    summary = summary_of("search", *QUICK[2:], "--data", "table.csv", "--n-trials", 1)
    assert (summary["data"]["rows"], summary["alias"]) == (40_000, "champion")
    assert ("test_sample" in codes(summary)) == (mode == "w")


@pytest.mark.parametrize("rate", [0.02, 0.4], ids=["all positives are kept", "only some are"])
def test_the_precision_of_each_days_top_scores_is_exact(rate):
    log, rng = long_table(60_000, rate).drop(columns="number"), np.random.default_rng(1)
    log["day"], log["card"] = rng.integers(200, size=len(log)), rng.integers(150, size=len(log))
    log["a"] -= 4 * (log["day"] % 2)  # on these days, even the highest scores are low
    save_parts(log)
    given = ["--time-column", "day", "--entities", "card", "--windows", 2, "--top-k", 4]
    search = summary_of("search", *QUICK, *given, "--n-trials", 1, "--refit", "false")
    model = ["--model", search["model_uri"], "--data", "parts"]
    command("predict", *model, "--output", "scores.parquet")
    by_card = log.assign(p=pd.read_parquet("scores.parquet")["probability"]).groupby(
        ["day", "card"]
    )

    def of_day(cards):
        last = cards["p"].nlargest(4).iloc[-1]
        ahead, tied = cards["label"][cards["p"] > last], cards["label"][cards["p"] == last]
        return (ahead.sum() + (4 - len(ahead)) * tied.mean()) / 4

    by_day = by_card[["p", "label"]].max().groupby("day").apply(of_day)
    evaluated = summary_of("evaluate", *model)["models"][0]["scores"]
    assert evaluated["precision_top_k"] == pytest.approx(by_day.mean(), abs=1e-9)
    rows = log["day"].value_counts().sort_index()[::-1].cumsum()
    test_days = rows.index[rows <= search["data"]["test_rows"]]
    assert search["test"]["precision_top_k"] == pytest.approx(by_day[test_days].mean(), abs=1e-9)
