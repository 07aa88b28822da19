"""The commands as Python functions."""

from pathlib import Path

import mlflow
import numpy as np
import pandas as pd
import polars
import pytest
from servers import load, table_of
from support import command, summary_of

import rarelab
from rarelab.sources.payments_log import payments_log

LOG = payments_log(days=80, cards=100, terminals=100)
IS_NEW = LOG["time"] >= "2025-03-01"
EARLIER, NEW = LOG[~IS_NEW], LOG[IS_NEW]
URI = "models:/cards/1"
QUICK = {
    "samplers": "random_under",
    "classifier": "logistic",
    "folds": 3,
    "repeats": 1,
    "n_jobs": 1,
}


@pytest.fixture(scope="module")
def searched(module_store):
    roles = {"time_column": "time", "entities": ["card"], "time_gap": "3d", "windows": "1d,7d"}
    quick = {"samplers": "none", "classifiers": "lightgbm", "n_trials": 1, "n_jobs": 1}
    EARLIER.to_parquet("earlier.parquet")
    NEW.to_parquet("new.parquet")
    rows, history = EARLIER[500:], EARLIER[:500]
    return rarelab.search(rows, "fraud", history=history, model_name="cards", **roles, **quick)


def test_predict_gives_the_commands_scores_under_the_frames_index(searched):
    files = ["--data", "new.parquet", "--history", "earlier.parquet", "--output", "out.parquet"]
    command("predict", "--model", URI, *files, "--reasons", 1)
    expected = pd.read_parquet("out.parquet")
    rows = NEW.set_index(["card", "terminal"], drop=False)[::-1]
    scores = rarelab.predict(URI, rows, history=EARLIER, reasons=1)
    pd.testing.assert_frame_equal(scores, expected[::-1].set_axis(rows.index))
    for table in (polars.from_pandas(NEW), NEW.to_dict("records"), Path("new.parquet")):
        scores = rarelab.predict(URI, table, history=polars.from_pandas(EARLIER), reasons=1)
        pd.testing.assert_frame_equal(scores, expected)
    assert list(rarelab.predict(URI, NEW[:0], history=EARLIER)) == ["probability", "prediction"]


def test_predict_reads_and_writes_a_database(searched):
    load(url := "duckdb:///lake.db", "new", NEW)
    written = {"output": url, "output_table": "scores", "keep": NEW.columns[1:3]}
    scores = rarelab.predict(URI, url, table="new", history=EARLIER, **written)
    pd.testing.assert_frame_equal(table_of(url, "scores", "rowid"), scores, check_dtype=False)
    expected = rarelab.predict(URI, NEW, history=EARLIER)["probability"]
    np.testing.assert_array_equal(scores["probability"], expected)


def test_a_refusal_or_a_warning_names_parameters(searched):
    with pytest.raises(rarelab.RareLabError, match="Give a `history` .* `cold_start=True`"):
        rarelab.predict(URI, NEW)
    with pytest.warns(UserWarning, match="no history was given"):
        rarelab.predict(URI, NEW, cold_start=True)
    with pytest.raises(rarelab.RareLabError, match="no setting 'reason'. Did you mean 'reasons'"):
        rarelab.predict(URI, NEW, reason=1)
    with pytest.raises(rarelab.RareLabError, match="`every` is required"):
        rarelab.backtest(URI, LOG)
    with pytest.raises(rarelab.RareLabError, match="takes `data` as one of its first arguments"):
        rarelab.evaluate(URI, NEW, data=NEW)


def test_evaluate_gives_the_commands_scores_and_raises_an_alarm(searched):
    files = ["--data", "new.parquet", "--history", "earlier.parquet"]
    expected = summary_of("evaluate", "--model", URI, *files)
    rows = NEW.assign(**{"<b>": np.where(NEW["amount"] > 50, "<i>", "$")})
    result = rarelab.evaluate(URI, rows, history=EARLIER, by="<b>")
    assert result.scores.loc[URI].to_dict() == expected["models"][0]["scores"]
    assert len(result.segments) == 2 and "amount" in set(result.shifts["column"])
    assert not result.promoted and result.answer[0] in repr(result)
    assert mlflow.get_run(result.run_id).info.status == "FINISHED"
    with pytest.raises(rarelab.RareLabError, match="includes shift"):
        rarelab.evaluate(URI, NEW.assign(amount=1e4), history=EARLIER, fail_on="shift")


def test_retrain_registers_a_challenger(searched):
    for settings in ({"threshold_only": True, "alert_rate": 0.02}, {"n_jobs": 1}):
        result = rarelab.retrain(URI, polars.from_pandas(NEW), history=EARLIER, **settings)
        newest = mlflow.MlflowClient().get_model_version_by_alias("cards", result.alias)
        assert result.model_uri == f"models:/cards/{newest.version}" != URI
        assert ("test" in result.scores.index) == ("n_jobs" in settings)
        assert result.model_uri in result._repr_html_()


def test_backtest_has_a_row_for_each_period(searched):
    result = rarelab.backtest(URI, LOG, "30d", n_jobs=1)
    assert result.periods["rows"].sum() == len(LOG) and len(result.periods) == 3
    assert result.verdict in ("helps", "hurts", "no detectable difference")
    assert "frozen_pr_auc" in result._repr_html_()


def test_compare_takes_one_frame_or_several_and_shows_their_text_as_text(store):
    rows = LOG[["amount", "fraud"]]
    one = rarelab.compare(rows[["amount"]], rows["fraud"], **QUICK)
    assert set(one.samplers["sampler"]) == {"none", "random_under"} and "kl" in one.samplers
    tables = {"a": rows[::2], "b": polars.from_pandas(rows[1::2]), "c": rows.add_prefix("<img>")}
    several = rarelab.compare(tables, "fraud", **QUICK)
    assert [table["name"] for table in several.summary["tables"]] == ["a", "b", "c"]
    assert "&lt;img&gt;" in several._repr_html_() and "<img>" not in several._repr_html_()
