import io
import json
import logging
from decimal import Decimal

import mlflow
import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from mlflow.models import Model
from mlflow.pyfunc import scoring_server
from scipy.special import logit
from support import command, fitted, mixed_table, model_of, one_signal, prepared

from rarelab.classifiers import CLASSIFIERS
from rarelab.tracking.packaging import save_model

START = pd.Timestamp("2020-01-01")
TYPES = {
    "float": lambda n: n / 7,
    "large": lambda n: 1.7e12 + n / 4,
    "whole": lambda n: n.astype("Int64"),
    "flag": lambda n: (n % 2 == 0).astype("boolean"),
    "percent": lambda n: n.map("{:.1f}%".format),
    "money": lambda n: (n * 77).map("${:,.2f}".format),
    "decimal": lambda n: n.map(lambda k: Decimal(k) / 4),
    "level": lambda n: (n % 3).map(["é", "b c", "=1"].__getitem__),
    "many levels": lambda n: n.map("s{}".format).astype("category"),
    "code": lambda n: (n % 5).map("{:04d}".format),
    "text": lambda n: (
        n.map(lambda k: f"w{k} and x{k % 7} or y") + pd.Series(range(len(n))).map(" z{}".format)
    ),
    "timestamp": lambda n: START + pd.to_timedelta(n * 31, "h"),
    "zoned": lambda n: (START + pd.to_timedelta(n * 31, "h")).dt.tz_localize("Asia/Seoul"),
    "date": lambda n: (START + pd.to_timedelta(n * 9, "D")).dt.date,
    "short date": lambda n: (START + pd.to_timedelta(n * 9, "D")).dt.strftime("%d/%m/%y"),
    "duration": lambda n: pd.to_timedelta(n * 100, "min"),
    "time": lambda n: (START + pd.to_timedelta(n * 13, "min")).dt.time,
}


@settings(max_examples=4, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sets(st.sampled_from(sorted(TYPES)), max_size=8),
    st.sampled_from(["lightgbm", "logistic"]),
    st.integers(0, 99),
)
def test_every_type_gives_the_same_probabilities_by_every_route(
    store, tmp_path_factory, left_out, classifier, seed
):
    rng, folder = np.random.default_rng(seed), tmp_path_factory.mktemp("routes")
    numbers = {
        name: pd.Series(rng.integers(40, size=200)) for name in TYPES if name not in left_out
    }
    rows = pd.DataFrame(
        {name: TYPES[name](n).mask(rng.random(200) < 0.05) for name, n in numbers.items()}
    )
    frame = rows.assign(label=sum(numbers.values()).rank(pct=True) > 0.8)
    model = model_of(frame, "none", classifier, {"learning_rate": 0.2}, refit=False).predictor
    assert model.encode.names == list(rows)
    data = prepared(frame).data
    expected = model.probability(data.rows.values)
    save_model(folder / "model", model, Model(), "open")
    loaded = mlflow.pyfunc.load_model(str(folder / "model"))
    found = [loaded.predict(rows), pd.concat(loaded.predict(rows[n : n + 1]) for n in range(20))]
    as_json = rows.astype(dict.fromkeys({"decimal", "date"} & set(rows), "str")).to_json(
        orient="split", date_format="iso", double_precision=15
    )
    for body, form in (
        (rows.to_csv(index=False), "text/csv"),
        (f'{{"dataframe_split": {as_json}}}', "application/json"),
    ):
        found.append(
            pd.DataFrame(
                json.loads(scoring_server.invocations(body, form, loaded, None).response)[
                    "predictions"
                ]
            )
        )
    for source, write in (("rows.csv", rows.to_csv), ("rows.parquet", rows.to_parquet)):
        write(folder / source, index=False)
        command(
            "predict",
            "--model",
            folder / "model",
            "--data",
            folder / source,
            "--output",
            folder / "o.csv",
        )
        found.append(pd.read_csv(folder / "o.csv"))
    for scores in found:
        np.testing.assert_allclose(scores["probability"], expected[: len(scores)], atol=1e-6)


def test_an_empty_cell_is_not_the_level_na_and_rows_that_have_lost_it_are_refused():
    regions = pd.Series(np.resize(["EU", "AS", "NA", "AF", "SA", "OC"], 600))
    frame = one_signal(regions, regions == "NA", rate=1 / 6)
    model = model_of(frame).predictor
    rows = [{"other": 0, "x": region} for region in ("NA", None, "")]
    assert model.predict(rows)["prediction"].tolist() == [1, 0, 0]
    with pytest.raises(ValueError, match="in place of its level 'NA'.*keep_default_na=False"):
        model.predict(pd.read_csv(io.StringIO(frame.to_csv())))
    kept = pd.read_csv(io.StringIO(frame.to_csv()), keep_default_na=False)
    assert model.predict(kept)["prediction"].sum() == 100


def test_levels_that_read_csv_would_merge_are_warned_of():
    (notice,) = prepared().data.notices
    assert notice.code == "levels_read_as_missing" and "'colour'" in notice.message


def test_the_marks_of_the_training_file_are_stored():
    numbers = np.random.default_rng(0).uniform(0, 5_000, 400).round(2)
    frame = one_signal([f"{n:,.2f}".translate({44: 46, 46: 44}) for n in numbers], numbers)
    model = model_of(frame, decimal=",", thousands=".").predictor
    for plain in (numbers, numbers.astype(str)):
        assert model.predict(frame).equals(model.predict(frame.assign(x=plain)))


def test_whole_and_padded_column_names_and_single_rows():
    frame = mixed_table().rename(columns={"a": 0, "b": " b "})
    model = model_of(frame).predictor
    scores = model.predict(frame)["probability"]
    for row in (frame.iloc[3].to_dict(), [frame.iloc[3].to_dict()], frame[3:4]):
        assert model.predict(row)["probability"].item() == pytest.approx(scores[3])


def test_broken_input_is_logged_with_counts(caplog):
    frame = mixed_table()
    model = model_of(frame).predictor
    with caplog.at_level(logging.WARNING, "rarelab.model"):
        model.predict(frame)
        model.predict(frame[:1].assign(b=None))
        assert caplog.messages == []
        model.predict(frame.assign(colour="mauve", a=frame["a"][:1]))
        model.predict(frame.reindex(range(603)))
    gaps, levels, empty = caplog.messages
    assert "'a' (599 of 600 rows)" in gaps and "'colour' (600 of 600 rows)" in levels
    assert empty == "3 of 603 rows have every cell empty."


@pytest.mark.slow
@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_reasons_name_the_true_cause_as_the_users_own_column_and_value(classifier):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(1_200, 3)).round(2), columns=["amount", "idle", "other"])
    frame["near"] = frame["idle"] + rng.normal(size=1_200)
    frame["shop"] = rng.choice(list("abcdefghijkl"), 1_200)
    frame["day"] = (START + pd.to_timedelta(rng.integers(360, size=1_200), "D")).strftime(
        "%Y-%m-%d"
    )
    causes = pd.DataFrame(
        {
            "amount": frame["amount"] > 1.5,
            "shop": frame["shop"] == "c",
            "day": frame["day"] > "2020-12",
        }
    )
    own = {
        "pairs": True,
        "trees": 30,
        "C": 10,
        "learning_rate": 0.01 if classifier == "mlp" else 0.2,
        "k": 10,
    }
    result = fitted(frame.assign(label=causes.any(axis=1)), "none", classifier, own, refit=False)
    frame, causes = (rows[causes.sum(axis=1) == 1] for rows in (frame, causes))
    found = result.models["winner"].predictor.predict(frame, {"reasons": 2})
    for name in causes:
        rows = causes[name] & found["prediction"]
        assert (
            found["reason_1"] == f"{name} = " + frame[name].astype("str").str.removesuffix(".0")
        )[rows].mean() > 0.8


def test_a_reasons_size_is_the_fall_in_log_odds_at_the_columns_typical_values():
    predictor, rows = model_of().predictor, mixed_table(50, seed=1)
    found = predictor.predict(rows, {"reasons": 4})
    sizes = found.filter(like="_size").to_numpy()
    assert (np.diff(sizes) <= 0).all()
    np.testing.assert_array_equal(sizes > 0, found[[f"reason_{n}" for n in (1, 2, 3, 4)]] != "")
    is_a = found["reason_1"].str.startswith("a = ")
    typical = np.ravel(predictor.model.profile.columns[0].typical)
    usual = [logit(predictor.predict(rows.assign(a=value))["probability"]) for value in typical]
    expected = logit(found["probability"]) - np.mean(usual, axis=0)
    assert is_a.sum() > 5
    np.testing.assert_allclose(found["reason_1_size"][is_a], expected[is_a], atol=1e-4)
