import json
import sys
import urllib.error
from datetime import date
from decimal import Decimal
from pathlib import Path

import mlflow
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from servers import served
from support import (
    QUICK,
    TABLE,
    command,
    mixed_table,
    refusal,
    save_table,
    summary_of,
)

from rarelab.sources import source

URI = "models:/m@champion"
ROWS = mixed_table(40, seed=5).assign(day="2024-03-05")
CASES = {
    "plain": ROWS,
    "reordered and extra": ROWS.iloc[:, ::-1].assign(extra=1),
    "unseen category": ROWS.assign(colour="mauve"),
    "null among whole numbers": ROWS.astype({"count": "Int64"}).mask(ROWS == 3),
    "an empty column": ROWS.assign(colour=None, b=None),
    "one row": ROWS[:1],
    "no rows": ROWS[:0],
}
every_case = pytest.mark.parametrize("case", CASES)


@pytest.fixture(scope="module")
def model(module_store):
    save_table(mixed_table().assign(day=pd.date_range("2023", periods=600)))
    given = ["--samplers", "cssmc", "--classifiers", "lightgbm", "--n-trials", 1, "--folds", 3]
    summary_of("search", *TABLE, *given, "--model-name", "m", "--score-candidates", "none")
    return mlflow.pyfunc.load_model(URI)


@pytest.fixture(scope="module")
def post(model):
    with served(URI) as send:
        yield send


@every_case
def test_in_process_over_http_and_by_file_agree(model, post, case):
    rows = CASES[case]
    expected = model.predict(rows)
    assert list(expected.columns) == ["probability", "prediction"] and len(expected) == len(rows)
    assert expected["probability"].between(0, 1).all()
    save_table(rows, "rows.csv")
    command("predict", "--model", URI, "--data", "rows.csv", "--output", "scores.csv")
    for found in (post(rows), pd.read_csv("scores.csv")):
        np.testing.assert_allclose(found["probability"].astype(float), expected["probability"])
        assert list(found["prediction"]) == list(expected["prediction"])


@pytest.mark.parametrize("form", ["csv", "dataframe_records", "instances", "inputs"])
def test_every_form_of_request_gives_the_same_scores(model, post, form):
    rows = ROWS.mask(np.eye(*ROWS.shape, dtype=bool))
    assert {"NA", "None"} <= set(rows["colour"]) and rows["colour"].isna().any()
    np.testing.assert_allclose(post(rows, form)["probability"], model.predict(rows)["probability"])


def test_reasons_by_file_and_by_request_agree(model, post):
    save_table(ROWS, "rows.csv")
    command("predict", "--model", URI, "--data", "rows.csv", "--output", "o.csv", "--reasons", 3)
    written = pd.read_csv("o.csv", keep_default_na=False)
    reasons, served = ["reason_1", "reason_2", "reason_3"], post(ROWS, reasons=1)
    assert list(written)[2:] == [*reasons, *(f"{name}_size" for name in reasons)]
    assert list(served["reason_1"]) == list(written["reason_1"])
    assert list(served["reason_1_size"]) == pytest.approx(list(written["reason_1_size"]))


def test_mlflows_own_evaluation_takes_the_model(model):
    rows = ROWS.assign(label=mixed_table(40, 0.3, seed=5)["label"])
    config = {"pos_label": "fraud", "log_model_explainability": False}
    with mlflow.start_run(experiment_id="0"):
        found = mlflow.models.evaluate(
            URI,
            rows,
            targets="label",
            model_type="classifier",
            evaluator_config=config,
            model_config={"output": "prediction"},
        )
    right = (model.predict(rows)["prediction"] == rows["label"]).mean()
    assert found.metrics["accuracy_score"] == pytest.approx(right)


def test_the_docker_image_installs_libgomp(model):
    from mlflow.models.flavor_backend_registry import get_flavor_backend

    get_flavor_backend(URI, docker_build=True, env_manager="local").generate_dockerfile(
        URI, "image"
    )
    assert "libgomp1" in Path("image/Dockerfile").read_text()


@pytest.mark.parametrize(("form", "types"), [("named", {"Any"}), ("typed", {"double", "string"})])
def test_a_signature_can_name_or_type_its_inputs(model, form, types):
    again = summary_of(
        "register", "--run-id", model.metadata.run_id, "--signature", form, "--model-name", form
    )
    loaded = mlflow.pyfunc.load_model(again["model_uri"])
    inputs = loaded.metadata.get_input_schema()
    assert inputs.input_names() == ["a", "b", "count", "colour", "day"]
    assert {str(each).removeprefix("DataType.") for each in inputs.input_types()} == types
    assert loaded.predict(ROWS.astype({"count": float})).equals(model.predict(ROWS))


def test_predict_takes_another_letter_case_and_date_format_and_reports_broken_input(model):
    rows = ROWS.assign(day="03/05/2024", colour="mauve", a=None).rename(columns=str.upper)
    save_table(rows, "rows.csv")
    given = ["predict", "--model", URI, "--data", "rows.csv", "--output", "o.csv"]
    assert "--date-format" in refusal(*given)
    output = command(*given, "--date-format", "%m/%d/%Y")
    assert "'a' (40 of 40 rows)" in output and "never saw in the column 'colour' (40" in output
    expected = model.predict(ROWS.assign(colour="mauve", a=None))["probability"]
    np.testing.assert_allclose(pd.read_csv("o.csv")["probability"], expected)


def test_kept_parquet_columns_keep_their_types_across_chunks(model, monkeypatch):
    monkeypatch.setattr(source, "BATCH_ROWS", 7)
    late = {
        "price": Decimal("12345.67"),
        "when": date(2024, 1, 2),
        "flag": True,
        "raw": b"x",
        "tags": [1],
    }
    rows = ROWS.assign(**{name: [None] * 30 + [value] * 10 for name, value in late.items()})
    rows.loc[0, "price"] = Decimal("1.50")
    rows.to_parquet("rows.parquet")
    command(
        "predict",
        "--model",
        URI,
        "--data",
        "rows.parquet",
        "--output",
        "o.parquet",
        "--keep",
        ",".join(late),
    )
    assert (
        pq.read_table("o.parquet", columns=[*late]).to_pylist()
        == pq.read_table("rows.parquet", columns=[*late]).to_pylist()
    )


def test_column_order_and_dtypes_change_nothing(model):
    typed = ROWS.astype({"colour": "category", "count": "float32", "day": "datetime64[ns]"})
    for rows in (CASES["reordered and extra"], typed):
        assert model.predict(rows).equals(model.predict(ROWS))


def test_scores_keep_the_index_of_their_rows(model):
    assert list(model.predict(ROWS.iloc[[7, 3]]).index) == [7, 3]


def test_a_request_overrides_the_threshold(model, post):
    assert set(post(ROWS)["prediction"]) == {"fine", "fraud"}
    assert set(post(ROWS, threshold=0.0)["prediction"]) == {"fraud"}
    assert set(model.predict(ROWS, params={"threshold": 1.0})["prediction"]) == {"fine"}


def test_a_missing_column_is_named(model, post):
    rows = save_table(ROWS.drop(columns="colour"), "rows.csv")
    with pytest.raises(Exception, match=r"missing inputs \['colour'\]"):
        model.predict(rows)
    with pytest.raises(urllib.error.HTTPError) as answer:
        post(rows)
    assert answer.value.code == 400 and "['colour']" in json.load(answer.value)["message"]
    assert "'colour'" in refusal(
        "predict", "--model", URI, "--data", "rows.csv", "--output", "o.csv"
    )


def test_predict_streams_in_order_and_carries_ids(model, monkeypatch):
    monkeypatch.setattr(source, "BATCH_ROWS", 7)
    ROWS.to_parquet("rows.parquet")
    save_table(ROWS, "rows.csv")
    for name in ("rows.parquet", "rows.csv"):
        command("predict", "--model", URI, "--data", name, "--output", "o.parquet", "--keep", "id")
        scores = pd.read_parquet("o.parquet")
        assert list(scores["id"]) == list(ROWS["id"])
        np.testing.assert_allclose(scores["probability"], model.predict(ROWS)["probability"])


def test_a_late_bad_cell_is_named_and_the_old_output_stays(model, monkeypatch):
    monkeypatch.setattr(source, "BATCH_ROWS", 7)
    save_table(ROWS.assign(a=[*ROWS["a"][:-1], "oops"]), "rows.csv")
    Path("kept.csv").write_text("earlier")
    message = refusal("predict", "--model", URI, "--data", "rows.csv", "--output", "kept.csv")
    assert "'oops' in row 40" in message
    assert Path("kept.csv").read_text() == "earlier" and not list(Path().glob(".rarelab-*"))


def test_an_unknown_model_is_named(model):
    assert "models:/x@champion" in refusal(
        "predict", "--model", "models:/x@champion", "--data", "table.csv", "--output", "o.csv"
    )


def test_a_model_holds_its_fitted_sampler_and_no_pickle(model):
    folder = Path(mlflow.artifacts.download_artifacts(URI))
    (member,) = json.loads((folder / "data/predictor/model.json").read_text())["members"]
    assert member["policy"]["sampler"] == "cssmc" and member["fitted_samplers"][0]["quotas"]
    loaded = []
    sys.addaudithook(lambda event, what: event == "pickle.find_class" and loaded.append(what))
    mlflow.pyfunc.load_model(str(folder)).predict(ROWS)
    assert loaded == [] and "rarelab" not in (folder / "requirements.txt").read_text()


def test_costs_by_row_decide_in_the_served_model_unless_a_threshold_is_given(model):
    frame = save_table(mixed_table().assign(amount=np.resize([1, 10, 1_000], 600)), "costs.csv")
    given = [
        "--data",
        "costs.csv",
        "--cost-miss",
        "amount",
        "--cost-false-alarm",
        10,
        "--drop",
        "amount",
    ]
    found = summary_of("search", *QUICK, *given, "--n-trials", 1)
    loaded = mlflow.pyfunc.load_model(found["model_uri"])
    scores, cut = loaded.predict(frame), loaded.predict(frame, {"threshold": 0.5})
    p = scores["probability"]
    assert (scores["prediction"] == "fraud").equals(p * frame["amount"] >= (1 - p) * 10)
    assert (cut["prediction"] == "fraud").equals(p >= 0.5) and not cut.equals(scores)


def test_a_spark_udf_gives_the_same_scores(model):
    """PySpark is large, so CI does without it."""
    sql = pytest.importorskip("pyspark.sql")
    local = sql.SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
    with local.config("spark.driver.host", "127.0.0.1").getOrCreate() as spark:
        rows = spark.createDataFrame(ROWS)
        udf = mlflow.pyfunc.spark_udf(spark, URI, env_manager="local")
        scores = rows.select(udf(sql.functions.struct(*rows.columns)).alias("s")).select("s.*")
        pd.testing.assert_frame_equal(scores.toPandas(), model.predict(ROWS), check_dtype=False)
