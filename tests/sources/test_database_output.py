import signal
from decimal import Decimal
from pathlib import Path
from uuid import UUID

import numpy as np
import pandas as pd
import pytest
from servers import load, relayed, sql
from support import running, wait_until

from rarelab.errors import InputError
from rarelab.locations import Location
from rarelab.settings import OutputSettings
from rarelab.sources.opening import open_source
from rarelab.sources.write import Output

SCORES = pd.DataFrame({"id": [1, 2], "probability": [0.25, 0.5], "prediction": ["no", "yes"]})
ROWS = [(1, 0.25, "no"), (2, 0.5, "yes")]


def output(url, if_exists="fail", table="scores", reads=None):
    settings = OutputSettings.resolve(output=url, output_table=table, if_exists=if_exists)
    return Output(settings, [reads] if reads else [])


def stored(url, table="scores"):
    return sql(url, f"SELECT * FROM {table} ORDER BY 1")


def test_a_table_is_created_and_then_kept_appended_to_or_replaced(database):
    output(database).write([SCORES[:1], SCORES[1:]])
    assert stored(database) == ROWS
    with pytest.raises(InputError, match="exists. Pass --if-exists append"):
        output(database, table="SCORES")
    output(database, "append").write([SCORES.iloc[:, ::-1]])
    assert stored(database) == sorted(ROWS * 2)
    output(database, "replace").write([SCORES[:1]])
    assert stored(database) == ROWS[:1]
    output(database, "replace").write([SCORES[["id"]].astype("str")])
    assert stored(database) == [("1",), ("2",)]


def test_a_replaced_table_keeps_its_key_and_views(database):
    sql(
        database,
        "CREATE TABLE scores (id INTEGER PRIMARY KEY, probability REAL, prediction VARCHAR(3))",
        "CREATE VIEW alerts AS SELECT id FROM scores WHERE prediction = 'yes'",
    )
    for _ in range(2):
        output(database, "replace").write([SCORES])
    assert stored(database, "alerts") == [(2,)]
    with pytest.raises(InputError, match="The database is as it was"):
        output(database, "replace").write([SCORES.assign(id=3)])
    assert stored(database) == ROWS


@pytest.mark.parametrize(
    ("columns", "said"),
    [
        ("id INTEGER, probability REAL", "lacks the columns 'prediction'"),
        ("id INTEGER, probability INTEGER, prediction TEXT", "would round the fractions"),
    ],
)
def test_rows_that_do_not_fit_are_not_appended(database, columns, said):
    sql(database, f"CREATE TABLE scores ({columns})")
    with pytest.raises(InputError, match=said):
        output(database, "append").write([SCORES])
    assert stored(database) == []


def test_postgres_converts_to_the_types_of_a_table_and_cuts_nothing_off(postgres):
    columns = "id TEXT, probability NUMERIC, prediction BOOLEAN, at DATE DEFAULT '2024-01-01'"
    sql(postgres, f"CREATE TABLE scores ({columns})", "CREATE TABLE short (prediction VARCHAR(2))")
    output(postgres, "append").write([SCORES.assign(prediction=[0, 1])])
    assert stored(postgres)[1][:3] == ("2", Decimal("0.5"), True)
    with pytest.raises(InputError, match="too long"):
        output(postgres, "append", "short").write([SCORES[["prediction"]]])


def test_kept_columns_go_back_as_they_came_and_names_stay_names(database):
    types = "card UUID, amount DECIMAL(9, 2), paid TIMESTAMPTZ, id BIGINT, day DATE, sent BOOLEAN"
    cells = f"'{UUID(int=2**100)}', 0.10, '2024-03-01 23:30:00+02', {2**53 + 1}, '2024-02-29', true"
    sql(database, f"CREATE TABLE t ({types})", f"INSERT INTO t VALUES ({cells})")
    sql(database, f"INSERT INTO t VALUES ({', '.join(['NULL'] * 6)})")
    source, name = open_source(Location(database, "t")), 'x"; DROP TABLE t; -- 5% :a'
    rows = source.whole().assign(**{name: 1})
    output(database, table=name).write([rows], source.uuids)
    output(database, "append", name).write([rows[:0]], source.uuids)
    again = open_source(Location(database, name))
    pd.testing.assert_frame_equal(again.whole(), rows, check_dtype=False)
    assert again.uuids == source.uuids


@pytest.mark.parametrize(
    ("if_exists", "table", "query"),
    [
        ("replace", "EVENTS", None),
        ("append", "events", None),
        ("replace", "recent", None),
        ("replace", None, 'SELECT * FROM other JOIN "events" USING (id)'),
        ("replace", None, "SELECT * FROM recent"),
        ("append", None, "SELECT * FROM events"),
    ],
)
def test_the_source_is_never_changed(database, if_exists, table, query):
    load(database, "events", SCORES)
    sql(database, "CREATE VIEW recent AS SELECT * FROM events", "CREATE TABLE other (id INTEGER)")
    Path("link.db").symlink_to("my data.db")
    spelt_otherwise = database.replace("127.0.0.1", "localhost").replace("my data", "link")
    with pytest.raises(InputError, match="holds rows that --data reads"):
        output(database, if_exists, "events", Location(spelt_otherwise, table, query))


def test_a_query_for_the_rows_without_a_score_may_be_appended(database):
    load(database, "events", SCORES)
    load(database, "scores", SCORES[:1])
    query = "SELECT * FROM events WHERE id NOT IN (SELECT id FROM scores)"
    reads = Location(database, None, query)
    output(database, "append", reads=reads).write(open_source(reads).batches())
    assert stored(database) == ROWS


def test_a_failure_while_scoring_writes_nothing(database):
    def chunks():
        yield SCORES
        raise InputError("A cell is broken.")

    load(database, "scores", SCORES[:1])
    for table in ("scores", "new"):
        with pytest.raises(InputError, match="A cell is broken"):
            output(database, "replace", table).write(chunks())
    assert stored(database) == ROWS[:1]
    output(database, table="new")


@pytest.mark.parametrize("columns", [[*SCORES], ["id"]])
def test_a_connection_that_drops_leaves_the_old_table(postgres, columns):
    load(postgres, "scores", SCORES)
    many = SCORES.iloc[np.arange(100_000) % 2][columns]
    with (
        relayed(postgres, sent=500_000) as (url, _),
        pytest.raises(InputError, match="connection was lost"),
    ):
        output(url, "replace").write([many])
    assert stored(postgres) == ROWS


@pytest.mark.slow
def test_a_kill_leaves_the_old_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    load(url := "sqlite:///t.db", "scores", SCORES)
    code = f"""if True:
        import pandas as pd
        from rarelab.settings import OutputSettings
        from rarelab.sources.write import Output
        settings = OutputSettings(output={url!r}, output_table="scores", if_exists="replace")
        Output(settings, []).write([pd.DataFrame({{"x": range(100_000)}})] * 200)"""
    with running(["python", "-c", code], TMPDIR=str(tmp_path)) as process:
        wait_until(lambda: Path("t.db").stat().st_size > 10**6)
    assert process.returncode == -signal.SIGKILL and stored(url) == ROWS
