"""A served model that gets an event together with its entities' earlier rows."""

import json
import re
import urllib.error

import mlflow
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from psycopg.rows import dict_row
from servers import connect, load, served
from support import PROJECT, command, summary_of

from rarelab.sources.payments_log import payments_log

LOG = payments_log(days=70, cards=100, terminals=100)
LOG.insert(0, "payment_id", LOG.index)
LOG["card"] = LOG["card"].map("{:0>6}".format)
LATE = LOG[LOG["time"] > LOG["time"].max() - pd.Timedelta("10D")]
EVENT = LATE[-1:].drop(columns="fraud")
URI = "models:/cards/1"


@pytest.fixture(scope="module")
def model(module_store):
    LOG.to_parquet("log.parquet")
    roles = ["--time-column", "time", "--entities", "card,terminal", "--time-gap", "3d"]
    quick = ["--samplers", "none", "--classifiers", "lightgbm", "--params", "features=all"]
    given = ["--data", "log.parquet", "--target", "fraud", "--model-name", "cards", "--n-trials", 1]
    summary_of("search", *given, *roles, *quick)
    return mlflow.pyfunc.load_model(URI)


def past_of(rows):
    is_own = LOG["card"].isin(rows["card"]) | LOG["terminal"].isin(rows["terminal"])
    return LOG[is_own & (LOG["time"] <= rows["time"].max())]


def request(rows, history):
    return pd.concat([history.assign(is_history=True), rows.assign(is_history=False)])


def by_command(rows, history, *more):
    rows.to_parquet("rows.parquet")
    history.to_parquet("history.parquet")
    files = ["--data", "rows.parquet", "--history", "history.parquet", "--output", "out.parquet"]
    command("predict", "--model", URI, *files, *more)
    return pd.read_parquet("out.parquet")


@given(st.lists(st.integers(0, len(LATE) - 1), min_size=1, max_size=5, unique=True), st.booleans())
def test_a_request_gets_the_scores_of_predict(model, places, is_text):
    rows = LATE.iloc[places].drop(columns="fraud")
    sent = request(rows, past_of(rows)).sample(frac=1, random_state=places[0])
    scores = model.predict(sent.astype({"time": "str"}) if is_text else sent)
    assert scores.index.equals(sent.index[~sent["is_history"]])
    expected = by_command(rows, LOG)["probability"]
    np.testing.assert_allclose(scores["probability"][rows.index], expected, rtol=1e-6)


def test_reasons_name_the_history_features(model):
    scores = model.predict(request(EVENT, past_of(EVENT)), {"reasons": 2}).reset_index(drop=True)
    expected = by_command(EVENT, LOG, "--reasons", 2)
    pd.testing.assert_frame_equal(scores, expected, check_dtype=False)


def test_a_server_without_rarelab_scores_an_event_and_says_what_to_send(model):
    sent, expected = request(EVENT, past_of(EVENT)), by_command(EVENT, LOG)["probability"]
    with served(URI) as post:
        for form in ("dataframe_split", "dataframe_records", "csv"):
            np.testing.assert_allclose(post(sent, form)["probability"], expected, rtol=1e-6)
        with pytest.raises(urllib.error.HTTPError) as answer:
            post(EVENT)
        message = json.load(answer.value)["message"]
    assert answer.value.code == 400 and "of its 'card' or 'terminal' from the " in message
    assert "with is_history true, and with 'fraud' where it is known" in message


@pytest.mark.parametrize("form", ["named", "typed"])
def test_a_signature_lets_the_history_through(model, form):
    given = ["--run-id", model.metadata.run_id, "--signature", form, "--model-name", form]
    again = mlflow.pyfunc.load_model(summary_of("register", *given)["model_uri"])
    sent = request(EVENT, past_of(EVENT)).astype({"time": "str"})
    pd.testing.assert_frame_equal(again.predict(sent), model.predict(sent))


def test_a_new_entity_needs_no_earlier_row(model):
    new = EVENT.assign(card="new", terminal=None)
    scores = model.predict(new.assign(is_history="f"))["probability"]
    np.testing.assert_allclose(scores, by_command(new, LOG)["probability"], rtol=1e-6)


@pytest.mark.parametrize(
    ("sent", "said"),
    [
        (request(EVENT, past_of(EVENT).drop(columns="fraud")), "labels in 'fraud' that are old"),
        (request(EVENT.assign(card=EVENT["card"] + "-"), past_of(EVENT)), "Spell them as"),
        (LATE.assign(is_history=False), "rows comes with a history"),
        (EVENT, "the request has none"),
    ],
)
def test_a_history_that_falls_short_is_refused_unless_the_start_is_cold(model, sent, said):
    with pytest.raises(ValueError, match=said):
        model.predict(sent)
    assert model.predict(sent, {"cold_start": True})["probability"].between(0, 1).all()


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"is_history": True}, "Every row has is_history true"),
        ({"is_history": "maybe"}, "Give true or false"),
        ({"time": None}, "holds the times"),
        ({"time": "2025-03-01T10:00:00+02:00"}, "training times had no zone"),
        ({"fraud": "yes"}, "which the training rows lack"),
        ({"card": 2.0**60}, "long ids as floats"),
    ],
)
def test_cells_that_cannot_be_read_are_named(model, changes, said):
    with pytest.raises(ValueError, match=said):
        model.predict(request(EVENT, past_of(EVENT)).assign(**changes))


def test_the_manuals_query_fetches_the_history(model, postgres):
    (query,) = re.findall(r"```sql\n(.*?)```", (PROJECT / "docs/logs.md").read_text(), re.DOTALL)
    load(postgres, "payments", LOG)
    event = EVENT.to_dict("records")[0]
    with connect(postgres) as connection:
        history = connection.cursor(row_factory=dict_row).execute(query, event).fetchall()
    scores = model.predict(pd.DataFrame([*history, event | {"is_history": False}]))
    np.testing.assert_allclose(scores["probability"], by_command(EVENT, LOG)["probability"], 1e-6)
