from pathlib import Path

import pytest
from support import QUICK, free_port, refusal, save_table

from rarelab.settings import EvaluateSettings
from rarelab.urls import redact, without_password

SEARCH = ["search", *QUICK, "--n-trials", 1]


@pytest.mark.parametrize("user", ["ada", "ada@server", "ada@example.invalid", ""])
@pytest.mark.parametrize("password", ["s3cret", "s3c@r:t", "s3c%40/t", "s3?c#t"])
def test_a_password_is_hidden_whatever_the_user_name(user, password):
    text = "at mysql+pymysql://{}:{}@host:3306/db now"
    assert redact(text.format(user, password)) == text.format(user, "***")


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ada:two s3cret words@host/db",
        "postgresql://ada:s3cret@host:port/db",
        "postgresql://host/db?user=ada&sslpassword=s3cret",
        "postgresql://ada:x@host/db?password=a@s3cret",
        "mssql+pyodbc:///?odbc_connect=UID%3Dada%3BPWD%3Ds3cret",
    ],
)
def test_a_password_is_hidden_wherever_it_stands(url):
    config = EvaluateSettings.resolve(model=[url], data=url).as_config()
    assert "s3cret" not in without_password(url) + str(config)


@pytest.mark.parametrize(
    "text", ["models:/m@champion", "sqlite:///a@b.db", "postgresql://ada@host:5432/db", "a:b@c"]
)
def test_a_text_without_a_password_is_unchanged(text):
    assert redact(text) == without_password(text) == text


@pytest.mark.parametrize("password", ["s3cret", "x@s3cret", "x@y:s3cret"])
def test_no_refusal_quotes_a_password(store, monkeypatch, password):
    monkeypatch.setattr("mlflow.store.db.utils.MAX_RETRY_COUNT", 1)  # its ten tries take 100 s
    save_table()
    url = f"postgresql://ada@server:{password}@127.0.0.1:{free_port()}/x"
    said = [refusal(*SEARCH, "--storage", url)]
    monkeypatch.setenv("MLFLOW_TRACKING_URI", url)
    said.append(refusal(*SEARCH))
    assert all("ada@server:***@" in text and "s3cret" not in text for text in said)
    assert all(("%40" in text) == ("@" in password) for text in said)


def test_a_password_that_mlflow_run_has_logged_is_refused(store, monkeypatch):
    save_table()
    monkeypatch.setenv("MLFLOW_RUN_ID", run_id := store.create_run("0").info.run_id)
    said = refusal(*SEARCH, "--storage", "sqlite:///optuna.db?password=s3cret")
    assert all(part in said for part in ("logged", run_id, "RARELAB_STORAGE"))
    assert "s3cret" not in said and not Path("optuna.db").exists()


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * FROM dblink('host=h password=s3cret', 'SELECT 1') t(x int) WHERE password=x",
        "SELECT * FROM 'https://h/t.parquet?sv=1&sig=s3cret' WHERE password=x",
    ],
)
def test_a_querys_strings_lose_their_passwords_and_its_columns_stay(query):
    config = EvaluateSettings.resolve(model="m", data="sqlite:///t.db", query=query).as_config()
    assert "s3cret" not in config["query"] and config["query"].endswith("WHERE password=x")
