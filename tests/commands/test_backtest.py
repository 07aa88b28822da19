"""Replaying a log with `backtest`."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score
from support import (
    PROJECT,
    codes,
    command,
    free_port,
    panel,
    refusal,
    running,
    save_table,
    summary_of,
)

from rarelab.backtesting import known_rows
from rarelab.sources.payments_log import payments_log

START = pd.Timestamp("2025-01-01")
ONE_TRIAL = ["--samplers", "none", "--n-trials", 1, "--classifiers", "logistic"]
CARDS = payments_log(days=100, cards=150, terminals=150)


def shifting(seed=0, changes=True, rows=9_000):
    """Fifty days. If the log `changes`, from day 25 on a new shop is risky, and `a` is not."""
    rng = np.random.default_rng(seed)
    day, (a, b) = np.sort(rng.uniform(0, 50, rows)), rng.normal(size=(2, rows))
    is_late = changes & (day >= 25)
    shop = np.where(is_late & (rng.random(rows) < 0.1), "new", rng.choice(["x", "y", "z"], rows))
    risk = np.where(is_late, 5.0 * (shop == "new"), 2 * a) + b + rng.logistic(size=rows)
    time = START + pd.to_timedelta(day, "D").round("s")
    return pd.DataFrame({"time": time, "a": a, "b": b, "shop": shop, "label": (risk > 4.5) * 1})


@pytest.fixture(scope="module", autouse=True)
def models(module_store):
    log = shifting()
    log[log["time"] < "2025-01-21"].to_parquet("first.parquet")
    by_time = ["--time-column", "time", "--time-gap", "2d", *ONE_TRIAL]
    costs = ["--cost-miss", 5, "--cost-false-alarm", 1, "--top-k", 5]
    command(
        "search",
        "--data",
        "first.parquet",
        "--target",
        "label",
        *by_time,
        *costs,
        "--model-name",
        "m",
    )
    CARDS[CARDS["time"] < "2025-02-10"].to_parquet("cards.parquet")
    cards = ["--data", "cards.parquet", "--target", "fraud", "--entities", "card,terminal"]
    command("search", *cards, *by_time, "--windows", "7d", "--model-name", "cards")


def given(log, name="m", every="10d"):
    log.to_parquet("log.parquet")
    return [
        "backtest",
        "--model",
        f"models:/{name}@champion",
        "--data",
        "log.parquet",
        "--every",
        every,
    ]


def replayed(*arguments, **more):
    return summary_of(*given(*arguments, **more))


@pytest.fixture(scope="module")
def changed(models):
    return replayed(shifting())


def test_retraining_helps_once_the_rule_has_changed(changed):
    assert changed["verdict"] == "helps" and changed["decay"]["high"] < 0
    assert "Retraining every 10 days helps" in changed["output"]
    last = changed["periods"][-1]
    assert last["retrained"]["pr_auc"] > 2 * last["frozen"]["pr_auc"]  # it has learnt the new shop


def test_a_log_that_does_not_change_gives_no_verdict_either_way():
    assert replayed(shifting(1, changes=False))["verdict"] == "no detectable difference"


def test_each_model_has_only_what_was_known(changed):
    log, periods = shifting(), changed["periods"]
    assert [period["frozen"] is None for period in periods] == [True, True, False, False, False]
    assert [period["difference"] is None for period in periods] == [True, True, True, False, False]
    for period in periods:
        is_known = log["time"] <= pd.Timestamp(period["start"]) - pd.Timedelta(days=2)
        assert period["training_rows"] == is_known.sum()
        assert period["rows"] == log["time"].between(period["start"], period["end"], "left").sum()


def test_the_frozen_scores_are_those_of_evaluate(changed):
    log = shifting()
    log[log["time"].between("2025-01-31", "2025-02-10", "left")].to_parquet("one.parquet")
    found = summary_of("evaluate", "--model", "models:/m@champion", "--data", "one.parquet")
    (model,), frozen = found["models"], changed["periods"][3]["frozen"]
    for name in ("pr_auc", "precision", "recall", "alert_rate", "precision_top_k", "saved"):
        assert frozen[name] == pytest.approx(model["scores"][name])
    assert [frozen["pr_auc_low"], frozen["pr_auc_high"]] == pytest.approx(
        model["intervals"]["pr_auc"]
    )


def test_it_is_one_run_with_the_periods_as_steps(changed, module_store):
    run = module_store.get_run(changed["run_id"])
    steps = module_store.get_metric_history(run.info.run_id, "frozen_pr_auc")
    assert {m.step: m.value for m in steps} == {
        p["period"]: p["frozen"]["pr_auc"] for p in changed["periods"][2:]
    }
    assert (
        run.data.tags["verdict"] == "helps" and run.data.metrics["gain"] == changed["gain"]["mean"]
    )
    report = Path(module_store.download_artifacts(run.info.run_id, "report.html")).read_text()
    assert report.count("<img") == 7 and codes(changed) == {"suspect_input"}  # the new shop
    assert len(module_store.search_model_versions("name = 'm'")) == 1


@pytest.mark.parametrize("is_reduced", [False, True])
def test_later_rows_and_labels_change_no_earlier_period(is_reduced, monkeypatch):
    if is_reduced:
        monkeypatch.setattr(known_rows, "_MOST_ROWS", 3_000)
    rng, log = np.random.default_rng(0), CARDS.sample(frac=1, random_state=0)
    before = replayed(log, "cards", "20d")["periods"]
    is_later = log["time"] >= before[4]["start"]
    other = log.assign(
        amount=log["amount"].mask(is_later, rng.permutation(log["amount"])),
        fraud=log["fraud"].mask(is_later, rng.permutation(log["fraud"])),
    )[~is_later | (rng.random(len(log)) < 0.7)]
    after = replayed(other, "cards", "20d")["periods"]
    assert after[:4] == before[:4] and after[4] != before[4] and before[3]["difference"] is not None


def test_labels_that_have_not_arrived_change_no_retrained_model(changed):
    log = shifting()
    is_due_later = log["time"].between("2025-02-08 00:00:01", "2025-02-10", "left")
    after = replayed(log.assign(label=log["label"].mask(is_due_later, 1)))["periods"]
    assert after[4] == changed["periods"][4] and after[3] != changed["periods"][3]


def test_a_long_log_is_reduced_and_gives_much_the_same(small_limits, monkeypatch):
    log = shifting(rows=30_000)
    whole = replayed(log)["periods"][-1]
    monkeypatch.setattr(known_rows, "_MOST_ROWS", 6_000)
    monkeypatch.setattr("rarelab.backtesting.periods._ROWS_A_FRAME", 2_000)
    reduced = replayed(log)["periods"][-1]
    assert (
        reduced["frozen"] == whole["frozen"] and reduced["training_rows"] == whole["training_rows"]
    )
    for name in ("pr_auc", "recall"):
        assert reduced["retrained"][name] == pytest.approx(whole["retrained"][name], abs=0.06)


def test_periods_without_rows_positives_or_labels_are_reported():
    log = shifting()
    day = (log["time"] - START).dt.days
    log = log.assign(label=log["label"].mask(day.between(25, 29), 0).mask(day >= 45))
    log.loc[0, "time"] = pd.Timestamp("1970")
    found = replayed(log[~day.between(30, 34)], every="5d")
    assert len(found["periods"]) == 9 and codes(found) > {"unlabelled", "rows_left_out"}
    assert (
        "no positives in period 6," in found["output"] and "no rows in period 7." in found["output"]
    )
    assert set(found["periods"][5]["frozen"]) >= {"alert_rate", "saved"}
    assert found["gain"] and "NaN" not in json.dumps(found)


def test_a_model_that_learnt_from_the_whole_log_gets_a_stand_in():
    found = replayed(pd.read_parquet("first.parquet"), every="4d")
    assert found["reference"] == "stand_in" and not any(p["frozen"] for p in found["periods"])
    third, fourth = found["periods"][2:4]
    assert third["stand_in"] == third["retrained"] and third["difference"] is None
    assert fourth["difference"] == fourth["retrained"]["pr_auc"] - fourth["stand_in"]["pr_auc"]


def test_later_rows_need_their_history():
    later = given(CARDS[CARDS["time"] >= "2025-02-10"], "cards", "20d")
    assert "--history" in refusal(*later)
    found = summary_of(*later, "--history", "cards.parquet")
    first = found["periods"][0]
    assert "had fewer rows than the frozen one" in found["output"]
    model = ["--model", "models:/cards@champion", "--history", "cards.parquet"]
    command("predict", *model, "--data", "log.parquet", "--output", "out.csv", "--keep", "fraud")
    scores = pd.read_csv("out.csv")[: first["rows"]]
    expected = average_precision_score(scores["fraud"], scores["probability"])
    assert first["frozen"]["pr_auc"] == pytest.approx(expected) and first["retrained"] is None


def test_years_as_numbers():
    save_table((years := panel(8))[years["year"] < 2024])
    table = ["--data", "table.csv", "--target", "label", "--time-column", "year", "--time-gap", 1]
    command("search", *table, "--entities", "customer", *ONE_TRIAL, "--model-name", "years")
    periods = replayed(years, "years", 1)["periods"]
    assert [p["start"] for p in periods if p["frozen"]] == ["2024", "2025", "2026", "2027"]
    assert [p["training_rows"] for p in periods] == [*range(0, 2_400, 300)]


def test_a_model_whose_card_lacks_its_last_time_knows_its_rows_by_their_hashes():
    shutil.copytree(PROJECT / "tests" / "stored" / "v11", "old")
    log = pd.read_csv("old/table.csv", parse_dates=["time"])
    span = log["time"].max().ceil("D") - log["time"].min().floor("D")
    pd.concat([log, log.assign(time=log["time"] + span)]).to_csv("old.csv", index=False)
    found = summary_of(
        "backtest", "--model", "old/model", "--data", "old.csv", "--every", f"{span.days}d"
    )
    assert [period["frozen"] is None for period in found["periods"]] == [True, False]


def test_dask_and_local_workers_give_the_same_periods(changed):
    pytest.importorskip("distributed")
    address, local = (
        f"tcp://127.0.0.1:{(port := free_port())}",
        ["--host", "127.0.0.1", "--no-dashboard"],
    )
    local += ["--dashboard-address", "127.0.0.1:0"]
    with (
        running(["dask", "scheduler", "--port", port, *local], port),
        running(["dask", "worker", address, "--nthreads", 2, "--no-nanny", *local]),
    ):
        for workers in (["--scheduler", address], ["--n-jobs", 2]):
            assert summary_of(*given(shifting()), *workers)["periods"] == changed["periods"]


def test_refusals():
    log = shifting()
    assert "1,200 periods; the limit is 200" in refusal(*given(log, every="1h"))
    assert "as long as the labelled rows" in refusal(*given(log, every="60d"))
    assert "such as 30d" in refusal(*given(log, every="monthly"))
    assert "cannot be 0" in refusal(*given(log, every="0d"))
    assert "no column 'time'" in refusal(*given(log.drop(columns="time")))
    assert "has no labels" in refusal(*given(log.drop(columns="label")))
    assert "has no rows" in refusal(*given(log[:0]))
    assert "write the negative label" in refusal(
        *given(log.assign(label=log["label"].where(log["label"] == 1)))
    )
    table = ["--data", "first.parquet", "--target", "label", "--split", "random"]
    command("search", *table, *ONE_TRIAL, "--model-name", "timeless")
    assert "searched without a time column" in refusal(*given(log, "timeless"))
