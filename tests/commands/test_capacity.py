"""`predict` for a team that can review only so many cases."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import QUICK, command, incidents, refusal, save_table, summary_of

from rarelab.scoring import ranks
from rarelab.sources.payments_log import payments_log

LOG = payments_log(days=60, cards=200, terminals=100).sample(frac=1, random_state=0)
ONE_TRIAL = ["--samplers", "none", "--n-trials", 1]


@pytest.fixture(scope="module", autouse=True)
def models(module_store):
    LOG.to_parquet("log.parquet")
    log = ["--data", "log.parquet", "--target", "fraud", "--entities", "card,terminal"]
    by_time = ["--time-column", "time", *ONE_TRIAL, "--classifiers", "decision_tree"]
    command("search", *log, *by_time, "--model-name", "cards")
    save_table(incidents(), "incidents.csv")
    command(
        "search", "--data", "incidents.csv", "--target", "label", *by_time, "--model-name", "days"
    )
    save_table()
    command("search", *QUICK, *ONE_TRIAL, "--model-name", "plain")


@pytest.fixture(params=["one piece", "many pieces"])
def pieces(request, monkeypatch):
    if request.param == "many pieces":
        request.getfixturevalue("small_limits")
        monkeypatch.setattr(ranks, "PIECE_ROWS", 1_000)


def predicted(name, data, *given):
    model = ["--model", f"models:/{name}@champion", "--data", data]
    command("predict", *model, "--output", "out.csv", "--keep", "all", *given)
    return pd.read_csv("out.csv")


def test_each_days_leading_cards_are_flagged_with_all_their_rows(pieces):
    out = predicted("cards", "log.parquet", "--top-k", 5)
    assert list(out["card"]) == list(LOG["card"]) and out["probability"].duplicated().any()
    for _, day in out.groupby(out["time"].str[:10]):
        queue = day.sort_values("probability", ascending=False, kind="stable")["card"].unique()
        assert list(day["rank"]) == [list(queue).index(card) + 1 for card in day["card"]]
        assert set(day["card"][day["prediction"] == 1]) == set(queue[:5])


def test_the_flags_have_the_precision_that_evaluate_reports():
    out = predicted("days", "incidents.csv", "--top-k", 3)
    days = out[out["prediction"] == 1].groupby(out["time"].str[:10])["label"]
    given = ["--model", "models:/days@champion", "--data", "incidents.csv", "--top-k", 3]
    reported = summary_of("evaluate", *given)["models"][0]["scores"]["precision_top_k"]
    assert set(days.size()) == {3} and days.mean().mean() == pytest.approx(reported, abs=0.02)


def test_a_share_is_exact_whatever_the_ties(pieces):
    out = predicted("cards", "log.parquet", "--alert-rate", 0.03)
    expected = out["probability"].rank(method="first", ascending=False)
    np.testing.assert_array_equal(out["rank"], expected)
    np.testing.assert_array_equal(out["prediction"], expected <= round(0.03 * len(LOG)))


@pytest.mark.parametrize("rule", [("--top-k", 2), ("--alert-rate", 0.5)])
def test_an_empty_row_has_no_rank_and_takes_no_place(rule):
    head, *lines = Path("incidents.csv").read_text().splitlines()
    Path("few.csv").write_text("\n".join([head, *lines[:2], ",,", *lines[2:4]]))
    out = predicted("days", "few.csv", *rule)
    assert list(out["rank"].isna()) == [0, 0, 1, 0, 0] and out["prediction"].sum() == 2
    Path("none.csv").write_text(head)
    assert "rank" in predicted("days", "none.csv", *rule)


def test_refusals():
    plain = [
        "predict",
        "--model",
        "models:/plain@champion",
        "--data",
        "table.csv",
        "--output",
        "x.csv",
    ]
    assert "without a time column. To flag a share" in refusal(*plain, "--top-k", 3)
    assert "Give one of them" in refusal(*plain, "--alert-rate", 0.1, "--threshold", 0.5)
    assert (
        predicted("plain", "table.csv", "--alert-rate", 0.1)["prediction"] == "fraud"
    ).sum() == 60
    incidents().drop(columns="time").to_csv("timeless.csv", index=False)
    days = ["--model", "models:/days@champion", "--data", "timeless.csv", "--output", "x.csv"]
    assert "'time'" in refusal("predict", *days, "--top-k", 3) and not Path("x.csv").exists()
