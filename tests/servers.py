"""Real servers on loopback, and plain ways to fill and read their tables."""

import json
import os
import pwd
import secrets
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import threading
import urllib.request
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

import pandas as pd
import pyarrow as pa
import pyarrow.fs
import pytest
from sqlalchemy import make_url
from support import free_port, running, wait_until

PASSWORD = "s3cr3t p@ss/+%"
SECRET_KEY = "s3cr3t-key"


def program(name, package):
    """Find a server's program. Its tests are skipped without it, except in CI."""
    folders = [os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    if path := shutil.which(name, path=os.pathsep.join(folders)):
        return Path(path).resolve()
    stop = pytest.fail if os.environ.get("RARELAB_REQUIRE_SERVERS") else pytest.skip
    return stop(f"{name} is not on the PATH: install {package}")


@contextmanager
def postgres():
    programs, port = program("initdb", "PostgreSQL").parent, free_port()
    user = pwd.getpwnam("nobody").pw_uid if os.geteuid() == 0 else None  # it refuses to be root
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(PASSWORD)
        os.chown(folder, user or -1, -1)

        def run(name, *arguments):
            command = [programs / name, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "me", "--pwfile", "password", "-A", "md5", "-E", "UTF8", "--no-sync")
        options = f"-p {port} -h 127.0.0.1 -k {folder} -c fsync=off -c timezone=Asia/Tokyo"
        run("pg_ctl", "-l", "log", "-o", options, "start")
        try:
            yield f"postgresql://me:{quote(PASSWORD, safe='')}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


def new_database(server):
    sql(server, f"CREATE DATABASE {(name := 'db' + secrets.token_hex(4))}")
    return server.removesuffix("postgres") + name


def connect(url):
    """Connect through a driver that commits each statement."""
    path = make_url(url).database
    if url.startswith("sqlite"):
        return closing(sqlite3.connect(path, isolation_level=None))
    if url.startswith("duckdb"):
        import duckdb

        return duckdb.connect(path)
    import psycopg

    return psycopg.connect(url.replace("+psycopg", ""), autocommit=True)


def sql(url, *statements):
    """Run statements, and return the rows of the last."""
    with connect(url) as connection:
        for statement in statements:
            result = connection.execute(statement)
        return result.fetchall() if result.description else None


def table_of(url, name, order=1):
    with connect(url) as connection:
        result = connection.execute(f"SELECT * FROM {name} ORDER BY {order}")
        return pd.DataFrame(result.fetchall(), columns=[column[0] for column in result.description])


def load(url, name, frame):
    quoted = '"' + name.replace('"', '""') + '"'
    if url.startswith("postgresql"):
        from adbc_driver_postgresql import dbapi

        with (
            dbapi.connect(url.replace("+psycopg", "")) as connection,
            connection.cursor() as cursor,
        ):
            cursor.adbc_ingest(name, pa.Table.from_pandas(frame, preserve_index=False))
            connection.commit()
        return
    with connect(url) as connection:
        if url.startswith("duckdb"):
            connection.register("new_rows", pa.Table.from_pandas(frame, preserve_index=False))
            connection.execute(f"CREATE TABLE {quoted} AS FROM new_rows")
        else:
            connection.execute("BEGIN")
            frame.to_sql(name, connection, index=False)


@contextmanager
def relay(port, sent=float("inf"), received=float("inf")):
    """Pass connections on to a port, and cut each after so many bytes either way.

    Yields its own port, and a list of the sizes of what the server has sent.
    """
    listener, sizes = socket.create_server(("127.0.0.1", 0)), []

    def copy(source, target, most, counted):
        with suppress(OSError):
            while data := source.recv(2**16):
                if (most := most - len(data)) < 0:
                    break
                counted.append(len(data))
                target.sendall(data)
        for end in (source, target):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
        source.close()

    def accept():
        with suppress(OSError):
            while True:
                client, server = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
                for way in ((client, server, sent, []), (server, client, received, sizes)):
                    threading.Thread(target=copy, args=way, daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()
    with listener:
        yield listener.getsockname()[1], sizes
        listener.shutdown(socket.SHUT_RDWR)


@contextmanager
def relayed(url, **limits):
    with relay(port := make_url(url).port, **limits) as (own, sizes):
        yield url.replace(f":{port}/", f":{own}/"), sizes


@contextmanager
def s3(folder):
    """Yield the environment that names the server and its keys."""
    minio, port = program("minio", "MinIO"), free_port()
    arguments = [minio, "server", folder, "--address", f"127.0.0.1:{port}", "--quiet"]
    keys = {"MINIO_ROOT_USER": "tester", "MINIO_ROOT_PASSWORD": SECRET_KEY}
    quiet = {"MINIO_BROWSER": "off", "MINIO_UPDATE": "off", "HOME": str(folder.parent)}

    def is_ready():
        with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/minio/health/cluster"):
            return True

    with running(arguments, port, folder.parent / "minio.log", **keys, **quiet):
        wait_until(is_ready)
        yield {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
            "AWS_ACCESS_KEY_ID": "tester",
            "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
            "AWS_DEFAULT_REGION": "us-east-1",
        }


def s3_files(environment):
    return pyarrow.fs.S3FileSystem(
        access_key="tester",
        secret_key=SECRET_KEY,
        region="us-east-1",
        endpoint_override=environment["AWS_ENDPOINT_URL"],
        allow_bucket_creation=True,
    )


def new_bucket(environment):
    s3_files(environment).create_dir(name := "bucket" + secrets.token_hex(4))
    return f"s3://{name}"


@contextmanager
def served(uri, probabilities=("probability",)):
    """A real `mlflow models serve`, in which importing RareLab, Polars or scikit-learn fails."""
    for name in ("rarelab", "sklearn", "imblearn", "optuna", "polars"):
        Path("absent", name).mkdir(parents=True)
        Path("absent", name, "__init__.py").write_text(f"raise ModuleNotFoundError('{name}')")
    port = free_port()

    def send(rows, form="dataframe_split", **params):
        orient = "split" if form == "dataframe_split" else "records"
        body = json.dumps(
            {
                form: json.loads(
                    rows.to_json(orient=orient, index=False, date_format="iso", double_precision=15)
                ),
                "params": params,
            }
        )
        request = urllib.request.Request(
            f"http://127.0.0.1:{port}/invocations",
            (rows.to_csv(index=False) if form == "csv" else body).encode(),
            {"Content-Type": "text/csv" if form == "csv" else "application/json"},
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            reasons = ["reason_1", "reason_1_size"] if "reasons" in params else []
            columns = [*probabilities, "prediction", *reasons]
            return pd.DataFrame(json.load(answer)["predictions"], columns=columns)

    serve = ["mlflow", "models", "serve", "-m", uri, "--env-manager", "local", "--port", port]
    with running(serve, port, PYTHONPATH=str(Path("absent").resolve())):
        yield send
