"""A model with history features, from the raw log to tomorrow's scores."""

from pathlib import Path

import mlflow
import numpy as np
import pandas as pd
import polars
import pytest
from sklearn.base import clone
from sklearn.metrics import average_precision_score
from support import children, codes, command, panel, refusal, save_parts, summary_of

import rarelab
from rarelab.sources.payments_log import payments_log

LOG = payments_log(days=100, cards=150, terminals=150)
LOG.insert(0, "payment_id", LOG.index)
IS_NEW = LOG["time"] >= "2025-03-20"
EARLIER, NEW = LOG[~IS_NEW], LOG[IS_NEW]
URI = "models:/cards/1"
QUICK = ["--samplers", "none", "--classifiers", "lightgbm", "--n-trials", 1]
SEARCH = ["search", "--target", "fraud", "--time-column", "time", *QUICK]
CARDS = ["--entities", "card,terminal", "--time-gap", "3d"]
HISTORY = ["--history", "earlier.csv"]


@pytest.fixture(scope="module")
def searched(module_store):
    EARLIER.to_csv("earlier.csv", index=False)
    NEW.to_parquet("new.parquet")
    own = ["--model-name", "cards", "--top-k", 3, "--refit", "false", "--signature", "typed"]
    return summary_of(*SEARCH, *CARDS, "--data", "earlier.csv", *own)


def predicted(*given, data="new.parquet", model=URI):
    said = command("predict", "--model", model, "--data", data, "--output", "out.csv", *given)
    return pd.read_csv("out.csv"), said


def evaluated(*given, data="new.parquet"):
    return summary_of("evaluate", "--model", URI, "--data", data, *given)


def test_the_answer_says_what_history_the_model_needs(searched):
    assert "\nHistory: " in searched["output"]


def test_history_beats_the_raw_columns_and_each_model_gets_its_own(searched):
    plain = summary_of(*SEARCH, "--data", "earlier.csv", "--model-name", "plain")
    assert "history_unused" in codes(plain) and "history_unused" not in codes(searched)
    other = [*CARDS[:3], "10d", "--windows", "1d,7d"]
    summary_of(*SEARCH, *other, "--data", "earlier.csv", "--model-name", "other")
    uris = [URI, "models:/plain/1", "models:/other/1"]
    found = evaluated(*HISTORY, "--model", ",".join(uris[1:]))
    scores = [model["scores"]["pr_auc"] for model in found["models"]]
    alone = [predicted(*HISTORY, model=uri) for uri in uris]
    expected = [average_precision_score(NEW["fraud"], each["probability"]) for each, _ in alone]
    assert scores == pytest.approx(expected) and scores[0] > 1.5 * scores[1]
    assert ["setting_without_effect" in said for _, said in alone] == [False, True, False]
    assert not {"shift", "cold_start"} & codes(evaluated(*HISTORY))


def test_predict_gives_the_test_rows_the_scores_that_the_search_measured(searched):
    test = EARLIER[-searched["data"]["test_rows"] :]
    test.drop(columns="fraud").to_parquet("test.parquet")
    scores, said = predicted(*HISTORY, data="test.parquet")
    found = average_precision_score(test["fraud"], scores["probability"])
    assert found == pytest.approx(searched["test"]["pr_auc"]) and "Warning" not in said
    cards = test.assign(score=scores["probability"].values, day=test["time"].dt.floor("D"))
    days = cards.groupby(["day", "card"])[["score", "fraud"]].max().groupby("day")
    expected = np.mean([day.nlargest(3, "score")["fraud"].mean() for _, day in days])
    assert searched["test"]["precision_top_k"] == pytest.approx(expected, abs=0.02)
    assert "Among each day's 3 highest-scoring values of 'card'" in searched["output"]
    test.to_parquet("test.parquet")
    again = [evaluated(*HISTORY, *k, data="test.parquet") for k in ([], ["--top-k", 50])]
    same, wider = (each["models"][0]["scores"]["precision_top_k"] for each in again)
    assert same == pytest.approx(searched["test"]["precision_top_k"]) and wider < same


def test_add_history_prepares_rows_for_a_stateless_model(searched):
    model, expected = mlflow.pyfunc.load_model(URI), predicted(*HISTORY)[0]["probability"]
    rows = NEW[::-1]
    ready = rarelab.add_history(URI, rows, "earlier.csv")
    pd.testing.assert_frame_equal(ready[list(rows)], rows)
    np.testing.assert_allclose(model.predict(ready)["probability"][::-1], expected)
    from_polars = rarelab.add_history(URI, polars.from_pandas(rows), polars.from_pandas(LOG))
    np.testing.assert_array_equal(
        from_polars.iloc[:, len(rows.columns) :], ready.iloc[:, len(rows.columns) :]
    )
    ready.to_parquet("ready.parquet")
    scores, said = predicted(data="ready.parquet")
    np.testing.assert_allclose(scores["probability"][::-1], expected)
    with pytest.raises(rarelab.RareLabError, match="Give a `history` .* `cold_start=True`"):
        rarelab.add_history(URI, rows[:1].to_dict("records"))
    with pytest.warns(UserWarning, match="no history was given"):
        assert len(rarelab.add_history(URI, rows[:1].to_dict("records"), cold_start=True)) == 1


def test_a_request_without_history_columns_is_told_how_to_get_them(searched):
    summary_of(
        "register", "--run-id", searched["run_id"], "--model-name", "open", "--signature", "open"
    )
    for uri in (URI, "models:/open/1"):
        with pytest.raises(ValueError, match="with is_history true.*rarelab.add_history"):
            mlflow.pyfunc.load_model(uri).predict(NEW)
    requirements = Path(mlflow.pyfunc.get_model_dependencies(URI)).read_text()
    assert "lightgbm" in requirements and "polars" not in requirements


def test_new_and_empty_entities_and_blank_rows_are_scored_with_reasons(searched):
    lines = NEW[:3].assign(card=["new", None, None]).to_csv(index=False).splitlines()
    Path("odd.csv").write_text("\n".join([*lines[:2], "," * 6, *lines[2:]]) + "\n")
    count = "card's rows, 7 days"
    scores, said = predicted(*HISTORY, "--keep", count, data="odd.csv")
    assert scores[count].tolist() == [0] * 4 and scores["probability"].between(0, 1).all()
    scores, said = predicted("--keep", "all", "--reasons", 1, "--cold-start")
    assert list(scores)[:-4] == list(NEW) and "Warning (cold_start)" in said
    reasons = scores.nlargest(20, "probability")["reason_1"]
    assert reasons.str.fullmatch(r"amount / card's mean, \d+ \w+ = [\d.]{1,4}").any()


def test_retrain_keeps_the_recipe_and_register_finds_it_again(searched, module_store):
    again = summary_of("retrain", "--model", URI, "--data", "new.parquet", *HISTORY)
    assert again["data"]["roles"].keys() == searched["data"]["roles"].keys()
    assert again["data"]["rows"] == len(NEW) and "cold_start" not in codes(again)
    assert summary_of("register", "--run-id", again["run_id"])["test"] == again["test"]
    assert "no history was given" in refusal("retrain", "--model", URI, "--data", "new.parquet")
    (trial,) = children(module_store, searched["run_id"])
    assert summary_of("register", "--run-id", trial.info.run_id)["test"] == searched["test"]


def test_load_policy_computes_the_history_itself(searched):
    model = clone(rarelab.load_policy(URI)).fit(EARLIER.drop(columns="fraud"), EARLIER["fraud"])
    soon = NEW[NEW["time"] < "2025-03-23"]
    scores = model.predict_proba(soon.drop(columns="fraud"))[:, 1]
    ready = rarelab.add_history(URI, soon, EARLIER)
    np.testing.assert_allclose(scores, model._predictor.predict(ready)["probability"])
    assert average_precision_score(soon["fraud"], scores) > 10 * soon["fraud"].mean()
    with pytest.raises(ValueError, match="stale.* The rows of `fit` are the history"):
        model.predict(late := NEW[-5:].drop(columns="fraud"))
    assert len(model.set_params(cold_start=True).predict(late)) == 5
    with pytest.raises(ValueError, match="lacks 'card'"):
        model.fit(EARLIER.drop(columns=["fraud", "card"]), EARLIER["fraud"])


def test_bad_input_is_refused_and_nothing_is_written(searched):
    NEW.drop(columns="time").to_csv("timeless.csv", index=False)
    given = ["predict", "--model", URI, "--output", "none.csv"]
    assert "lacks 'time'" in refusal(*given, "--data", "timeless.csv", *HISTORY)
    assert "no history was given" in refusal(*given, "--data", "new.parquet")
    given += ["--data", "new.parquet", "--history"]
    assert "In the history: timeless.csv lacks 'time'" in refusal(*given, "timeless.csv")
    assert "There is no file" in refusal(*given, "absent.csv")
    assert "is the input file (--history)" in refusal(*given, "none.csv")
    assert not Path("none.csv").exists()


def test_a_long_log_is_searched_scored_and_evaluated_in_passes(searched, small_limits):
    save_parts(LOG)
    own = ["--model-name", "long", "--refit", "false", "--n-jobs", 1, "--top-k", 3]
    found = summary_of(*SEARCH, *CARDS, "--data", "parts", *own)
    assert "Computing the history" in found["output"] and "Reducing" in found["output"]
    scores = predicted(data="parts", model="models:/long/1")[0]["probability"]
    test = slice(-found["data"]["test_rows"], None)
    expected = average_precision_score(LOG["fraud"][test], scores[test])
    assert found["test"]["pr_auc"] == pytest.approx(expected, abs=0.01)
    judged = summary_of("evaluate", "--model", "models:/long/1", "--data", "parts")["models"][0]
    expected = average_precision_score(LOG["fraud"], scores)
    assert judged["scores"]["pr_auc"] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("years", [2, 3])
def test_a_panel_learns_from_last_years_labels(years, module_store):
    frame = panel(years + 1, 600)
    is_next = frame["year"] == 2020 + years
    frame[~is_next].to_csv("panel.csv", index=False)
    frame[is_next].drop(columns="label").to_csv("next.csv", index=False)
    given = ["--target", "label", "--entities", "customer", "--time-column", "year"]
    found = summary_of("search", "--data", "panel.csv", *given, "--time-gap", 1, *QUICK)
    scores, said = predicted("--history", "panel.csv", data="next.csv", model=found["model_uri"])
    labels = frame["label"][is_next]
    assert average_precision_score(labels, scores["probability"]) > 2 * labels.mean()
    assert "few_periods" in codes(found) and "Warning" not in said
    frame[is_next].to_csv("next.csv", index=False)
    newest = ["--data", "next.csv", "--history", "panel.csv"]
    again = summary_of("retrain", "--model", found["model_uri"], *newest)
    assert again["test"]["roc_auc"] > 0.6 and codes(again) == {"few_periods"}


def test_one_days_dates_are_read_in_the_order_of_the_training_log(module_store):
    written = {"index": False, "sep": ";", "decimal": ",", "date_format": "%d.%m.%Y %H:%M:%S"}
    day = LOG[LOG["time"].between("2025-04-03", "2025-04-04")]
    LOG[LOG["time"] < "2025-04-03"].to_csv("german.csv", **written)
    day.to_csv("day.csv", **written)
    day.to_parquet("day.parquet")
    uri = summary_of(*SEARCH, *CARDS, "--data", "german.csv", "--decimal", ",")["model_uri"]
    found = [
        predicted("--history", "german.csv", data=d, model=uri)[0]
        for d in ("day.csv", "day.parquet")
    ]
    pd.testing.assert_frame_equal(*found)
    given = ["--data", "day.csv", "--history", "german.csv", "--top-k", 2, "--by", "time"]
    judged = summary_of("evaluate", "--model", uri, *given)
    assert [row["segment"] for row in judged["segments"]] == ["2025-04-03"]
    assert judged["models"][0]["scores"]["mean_probability"] == pytest.approx(
        found[0]["probability"].mean()
    )


def test_no_model_is_promoted_on_its_own_rows_whatever_history_they_come_with(searched):
    summary_of(*SEARCH, "--data", "earlier.csv", "--model-name", "rivals")
    rival = summary_of(*SEARCH, *CARDS, "--data", "earlier.csv", "--model-name", "rivals")
    promote = ["evaluate", "--model", rival["model_uri"], "--promote", "--data"]
    own = EARLIER[EARLIER["time"] > "2025-03-01"]
    own.to_csv("own.csv", index=False)
    EARLIER.assign(amount=EARLIER["amount"].mask(EARLIER.index < own.index[0], 1)).to_csv(
        "other.csv"
    )
    found = summary_of(*promote, "own.csv", "--history", "other.csv")
    assert not found["promoted"] and "learnt from these rows" in found["decision"]
    assert "trained on about 100.0% of these rows" in found["output"]

    assert "no history was given" in refusal(*promote, "new.parquet")
    assert (
        "without their history" in summary_of(*promote, "new.parquet", "--cold-start")["decision"]
    )
    assert summary_of(*promote, "new.parquet", *HISTORY)["promoted"]
