import sys
from datetime import date
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from servers import PASSWORD, connect, load, relayed, sql
from sqlalchemy import make_url
from support import free_port, mixed_table

from rarelab.errors import InputError
from rarelab.locations import Location
from rarelab.settings import TableSettings
from rarelab.sources.opening import open_source

UUID = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
SERVERS = ["postgresql", "postgresql+psycopg"]
LONG_ID = 2**53 + 1


def read(url, table=None, query=None):
    return open_source(Location(url, table, query)).whole()


def refusal(*location):
    with pytest.raises(InputError) as caught:
        read(*location)
    assert "s3cr3t" not in str(caught.value)
    return str(caught.value)


def cells(column):
    return [None if pd.isna(cell) else cell for cell in column]


def test_a_table_or_a_query_gives_the_rows_of_a_parquet_file(database):
    load(database, "payments", frame := mixed_table())
    frame.to_parquet("t.parquet")
    query = "SELECT * FROM payments WHERE colour LIKE '%' AND id <> ':x' ORDER BY id; -- all\n"
    for rows in (read(database), read(database, "PAYMENTS"), read(database, None, query)):
        pd.testing.assert_frame_equal(rows, read("t.parquet"))


@pytest.mark.parametrize("database", ["duckdb", *SERVERS], indirect=True)
def test_cells_keep_their_types(database):
    sql(
        database,
        "CREATE TABLE t (amount DECIMAL(9, 2), paid TIMESTAMPTZ, day DATE, card UUID, id BIGINT, "
        "account DECIMAL(30, 0), wait INTERVAL, sent BOOLEAN)",
        f"INSERT INTO t VALUES (0.10, '2024-03-01 23:30+02', '2024-02-29', '{UUID}', {LONG_ID}, "
        f"{10**29 + 1}, '1 day 2 hours', true), ({', '.join(['NULL'] * 8)})",
    )
    first = [Decimal("0.10"), pd.Timestamp("2024-03-01 21:30Z"), date(2024, 2, 29), UUID, LONG_ID]
    first += [10**29 + 1, pd.Timedelta(hours=26), True]
    rows = read(database)
    assert [cells(column) for _, column in rows.items()] == [[cell, None] for cell in first]
    assert rows["paid"].iloc[0].hour == 21


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (["1.5", "'NaN'::numeric", "20.125"], [Decimal("1.5"), None, Decimal("20.125")]),
        (["1.5::numeric(4, 2)", "'NaN'::numeric(4, 2)"], [Decimal("1.5"), None]),
        (["1200::numeric(2, -2)"], [1200]),
        (["1.5", "'Infinity'::numeric"], [1.5, np.inf]),
        ([f"{10**50 + 1}"], [str(10**50 + 1)]),
        (["12.34::money"], [Decimal("12.34")]),
        (["'10.0.0.1'::inet"], ["10.0.0.1/32"]),
        (["'ab'::char(5)"], ["ab"]),
        (["'{\"a\": 1}'::jsonb"], ['{"a": 1}']),
        (["'infinity'::date", "'-infinity'::date"], [date(9999, 12, 31), date(1, 1, 1)]),
    ],
)
def test_postgres_types_that_the_driver_alone_misreads(postgres_server, given, expected):
    query = "VALUES " + ", ".join(f"({cell})" for cell in given)
    assert cells(read(postgres_server, None, query)["column1"]) == expected


@pytest.mark.parametrize(
    ("first", "last", "expected"),
    [
        ("NULL", "2.5", [None, 2.5]),
        ("1", "2.5", [1.0, 2.5]),
        ("1", "'n/a'", ["1", "n/a"]),
        (LONG_ID, "2.5", [str(LONG_ID), "2.5"]),
    ],
)
@pytest.mark.parametrize("rows", [2, 9_000])
def test_a_column_whose_type_changes_loses_nothing(
    tmp_path, small_limits, first, last, expected, rows
):
    sql(
        url := f"sqlite:///{tmp_path}/t.db",
        f"CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 2 UNION SELECT i + 1 FROM n WHERE i < "
        f"{rows}) SELECT {first} AS x FROM n UNION ALL SELECT {last}",
    )
    column = read(url)["x"]
    assert len(column) == rows and cells(column.iloc[[0, -1]]) == expected


@pytest.mark.parametrize("name", ['a"; DROP TABLE kept; --', "Order", "a.b", "50% :of é's\\"])
def test_a_name_stays_a_name(database, name):
    load(database, "kept", pd.DataFrame({"x": [1]}))
    load(database, name, pd.DataFrame({name: [2]}))
    assert read(database, name).to_dict("list") == {name: [2]}
    assert "has no table" in refusal(database, "kept; DROP TABLE kept")
    assert sql(database, "SELECT * FROM kept") == [(1,)]


def test_a_table_is_found_in_its_schema(postgres):
    sql(postgres, "CREATE SCHEMA risk", "CREATE VIEW risk.events AS SELECT 1 AS x")
    assert read(postgres, "risk.events")["x"].tolist() == [1]
    assert "Did you mean 'risk.events'?" in refusal(postgres, "events")


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM t",
        "DELETE FROM t RETURNING *",
        "DROP TABLE t",
        "SELECT 1; COMMIT; DELETE FROM t",
        "WITH gone AS (DELETE FROM t RETURNING *) SELECT * FROM gone",
    ],
)
def test_reading_changes_nothing(database, query):
    load(database, "t", pd.DataFrame({"x": [1]}))
    assert "one SELECT statement" in refusal(database, None, query)
    assert sql(database, "SELECT * FROM t") == [(1,)]


def test_a_function_cannot_write_either(postgres):
    sql(postgres, "CREATE SEQUENCE counter")
    assert "read-only" in refusal(postgres, None, "SELECT nextval('counter')")


def test_what_is_missing_is_named(database):
    for name in ("payments", "cards"):
        load(database, name, pd.DataFrame({"x": [1]}))
    assert "Did you mean 'payments'?" in refusal(database, "payment")
    assert "'cards', 'payments'. Choose the rows with --table or --query" in refusal(database)
    assert "has no rows" in refusal(database, None, "SELECT * FROM cards WHERE x > 1")
    assert "absent" in refusal(database, None, "SELECT absent FROM cards")


@pytest.mark.parametrize("scheme", ["sqlite", "duckdb"])
def test_a_missing_file_is_not_created_and_a_bare_path_gets_its_url(tmp_path, scheme):
    url = f"{scheme}:///{(path := tmp_path / 't.db')}"
    assert "There is no database file" in refusal(url, "t") and not path.exists()
    load(url, "t", pd.DataFrame({"x": [1]}))
    assert f"{scheme}:///FILE" in refusal(str(path))
    before = path.read_bytes()
    with connect(url):  # as a notebook may have it open
        assert len(read(url)) == 1
    assert path.read_bytes() == before


def test_a_long_table_is_read_once_and_in_one_state(postgres, small_limits):
    load(postgres, "t", pd.DataFrame({"x": np.arange(30_000)}))
    with relayed(postgres) as (url, sizes):
        source = open_source(Location(url, "t"))
        assert source.if_short() is None
        received = sum(sizes)
        sql(postgres, "UPDATE t SET x = 0")
        parts = [batch for part in source.parts() for batch in part.batches()]
        assert pd.concat(parts)["x"].tolist() == source.whole()["x"].tolist() == [*range(30_000)]
        assert sum(sizes) == received and max(map(len, parts)) <= 5_000


@pytest.mark.parametrize("database", SERVERS, indirect=True)
def test_a_server_that_is_down_refuses_or_drops_the_connection(database):
    load(database, "t", pd.DataFrame({"x": np.arange(100_000)}))
    url = make_url(database)
    down = url.set(port=free_port()).render_as_string(False)
    assert "Check that the server is running" in refusal(down.replace(" ", "%20"), "t")
    wrong = url.set(password=PASSWORD + "x").render_as_string(False)
    assert "password authentication failed" in refusal(wrong, "t")
    with relayed(database, received=500_000) as (cut, _):
        assert "The connection was lost while the table 't'" in refusal(cut, "t")


@pytest.mark.parametrize(
    ("url", "module", "package"),
    [
        ("postgresql://127.0.0.1/db", "adbc_driver_postgresql", "adbc-driver-postgresql"),
        ("duckdb:///t.db", "duckdb", "duckdb"),
        ("mysql+pymysql://127.0.0.1/db", "pymysql", "pymysql"),
        ("mysql://127.0.0.1/db", "MySQLdb", "mysqlclient"),
        ("snowflake://127.0.0.1/db", "snowflake", "snowflake-sqlalchemy"),
    ],
)
def test_a_missing_driver_names_its_package(tmp_path, monkeypatch, url, module, package):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, module, None)
    Path("t.db").touch()
    assert refusal(url, "t").endswith(f"pip install {package}")


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"data": "sqlite:///moved.db"}, Location("sqlite:///moved.db", "t")),
        ({"query": "SELECT 1"}, Location("sqlite:///a.db", None, "SELECT 1")),
        ({"data": "t.csv"}, Location("t.csv")),
    ],
)
def test_a_flag_takes_the_place_of_a_configs_table(tmp_path, given, expected):
    (config := tmp_path / "c.yaml").write_text("data: sqlite:///a.db\ntable: t")
    assert TableSettings.resolve(config, **given).data_location == expected
