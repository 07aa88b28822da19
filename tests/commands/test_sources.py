"""The commands on a database and on a bucket."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from servers import load, new_database, sql, table_of
from support import QUICK, RARELAB, command, mixed_table, refusal, running, summary_of, wait_until

ROWS, NEW = mixed_table(), mixed_table(200, seed=1)
ONE_TRIAL = [*QUICK[2:], "--samplers", "none", "--n-trials", 1]
URI = "models:/rarelab-payments/1"


@pytest.fixture(scope="module")
def url(postgres_server):
    load(url := new_database(postgres_server), "payments", ROWS)
    load(url, "new", NEW)
    sql(url, "ALTER TABLE new ADD PRIMARY KEY (id)")
    return url


@pytest.fixture(scope="module")
def searched(module_store, url):
    ROWS.to_parquet("payments.parquet")
    NEW.to_parquet("new.parquet")
    tables = ["--data", url, "--table", "payments", "--test-query", "SELECT * FROM new"]
    return summary_of("search", *tables, *ONE_TRIAL, "--study-name", "s")


def by_file():
    command("predict", "--model", URI, "--data", "new.parquet", "--output", "out.parquet")
    return pd.read_parquet("out.parquet")


def test_a_search_finds_what_it_finds_in_files(searched):
    files = ["--data", "payments.parquet", "--test-data", "new.parquet", "--model-name", "files"]
    expected = summary_of("search", *files, *ONE_TRIAL)
    assert searched["test"] == expected["test"]
    assert searched["data"]["digest"] == expected["data"]["digest"]


def test_scores_go_back_with_the_primary_key_or_the_rows_number(searched, url):
    given = ["predict", "--model", URI, "--data", url, "--output", url, "--output-table"]
    assert "Wrote 200 rows to the table 'scores'" in command(*given, "scores", "--table", "new")
    pd.testing.assert_frame_equal(table_of(url, "scores"), NEW[["id"]].join(by_file()))
    assert "--if-exists append" in refusal(*given, "scores", "--table", "new")
    assert "never changed" in refusal(*given, "new", "--table", "new", "--if-exists", "replace")
    command(*given, "scores", "--query", "SELECT * FROM new ORDER BY id", "--if-exists", "replace")
    assert table_of(url, "scores")["row"].tolist() == [*range(1, 201)]


def test_scores_that_are_the_only_table_of_their_schema_can_be_replaced(searched, postgres):
    load(postgres, "new", NEW)
    sql(postgres, "CREATE SCHEMA risk", "ALTER TABLE new SET SCHEMA risk")
    given = ["--data", postgres, "--table", "risk.new", "--output", postgres, "--output-table", "s"]
    for _ in range(2):
        command("predict", "--model", URI, *given, "--if-exists", "replace")
    assert len(table_of(postgres, "s")) == len(NEW)


def test_a_label_that_is_a_decimal_is_predicted_as_a_number(searched, url):
    query = "SELECT a::numeric, b, (label = 'fraud')::int::numeric(1) AS label FROM payments"
    found = summary_of("search", "--data", url, "--query", query, *ONE_TRIAL, "--model-name", "n")
    assert found["data"]["positive"] == 1 and found["data"]["roles"]["a"] == "number"


def test_one_file_can_hold_the_rows_and_their_scores_but_not_a_store(searched):
    load(url := "sqlite:///both.db", "new", NEW)
    given = ["predict", "--model", URI, "--data", url, "--table", "new", "--output-table", "runs"]
    command(*given, "--output", url)
    np.testing.assert_array_equal(table_of(url, "runs")["probability"], by_file()["probability"])
    assert "a store's database" in refusal(*given, "--output", "sqlite:///mlflow.db")
    assert "needs a database's URL" in refusal(*given, "--output", "scores.csv")


def test_a_bucket_takes_scores_but_not_in_place_of_its_input(searched, bucket):
    rows, scores = f"{bucket}/in/rows.csv", f"{bucket}/scores.parquet"
    resample = ["resample", "--data", "new.parquet", "--target", "label", "--sampler", "none"]
    command(*resample, "--output", rows)
    command("predict", "--model", URI, "--data", rows, "--output", scores)
    np.testing.assert_allclose(pd.read_parquet(scores)["probability"], by_file()["probability"])
    for output in (scores, "out.parquet"):
        given = ["--data", rows, "--output", output, "--if-exists", "fail"]
        assert "exists. Pass --if-exists replace" in refusal("predict", "--model", URI, *given)
    said = refusal("predict", "--model", URI, "--data", f"{bucket}/in/", "--output", rows)
    assert "is the input file (--data), or in it" in said


def test_runs_record_the_source_and_its_digest_but_no_password(searched, url, module_store):
    new = ["--model", URI, "--data", url, "--table", "new"]
    resample = ["--target", "label", "--sampler", "random_under", "--output-table", "sample"]
    done = [
        searched,
        summary_of("evaluate", *new),
        summary_of("retrain", *new, "--threshold-only"),
        summary_of("resample", *new[2:], *resample, "--output", url),
        summary_of("retrain", *new),
        summary_of("register", "--run-id", searched["run_id"], "--data", url),
    ]
    assert "needs it again" in refusal("register", "--run-id", searched["run_id"])
    for summary in done:
        dataset = module_store.get_run(summary["run_id"]).inputs.dataset_inputs[0].dataset
        source = json.loads(dataset.source)
        assert source["uri"].startswith("postgresql://me:***@") and dataset.digest
        assert source["table"] in ("payments", "new") and "s3cr3t" not in json.dumps(summary)
    files = [path for path in Path().rglob("*") if path.is_file()]
    assert {"optuna.db", "mlflow.db", "model.json", "config.yaml"} <= {f.name for f in files}
    assert [path for path in files if b"s3cr3t" in path.read_bytes()] == []


@pytest.mark.parametrize("copies", [1, 60])
def test_a_runs_digest_changes_with_any_cell(searched, module_store, small_limits, copies):
    rows = pd.concat([NEW] * copies, ignore_index=True)
    changed = rows.assign(id=rows["id"].mask(rows.index == len(rows) - 1, "other"))
    digests = []
    for name, frame in {"a": rows, "b": rows, "c": changed}.items():
        frame.to_parquet(f"{name}.parquet")
        run = module_store.get_run(
            summary_of("evaluate", "--model", URI, "--data", f"{name}.parquet")["run_id"]
        )
        assert run.data.params["data.rows"] == str(len(rows))
        digests.append(run.data.tags["rarelab.data_digest"])
    assert digests[0] == digests[1] != digests[2]


def test_a_stop_cancels_a_slow_query(store, url):
    query = "SELECT pg_sleep(600)::text AS a, 1 AS label"
    sleeping = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
    resample = ["resample", "--data", url, "--query", query, "--output", "out.csv"]
    with running([*RARELAB, *resample]) as process:
        wait_until(lambda: sql(url, sleeping) == [(1,)])
        process.terminate()
        assert process.wait(60) == 143 and sql(url, sleeping) == [(0,)]
