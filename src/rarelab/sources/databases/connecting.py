"""Choosing the driver for a URL, and wording what a driver refuses."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from rarelab.errors import InputError, RareLabError, first_line, is_out_of_memory, needing
from rarelab.locations import Location, flag
from rarelab.sources.databases.base import Database
from rarelab.sources.databases.duck import Duck
from rarelab.sources.databases.postgres import Postgres

# Where the package's name is not that of SQLAlchemy's driver, or of the URL's scheme.
_PACKAGES = {
    "psycopg": "'psycopg[binary]'",
    "psycopg2": "psycopg2-binary",
    "mysqldb": "mysqlclient",
    "mysqlconnector": "mysql-connector-python",
    "mariadbconnector": "mariadb",
    "snowflake": "snowflake-sqlalchemy",
    "bigquery": "sqlalchemy-bigquery",
    "redshift": "sqlalchemy-redshift",
    "databricks": "databricks-sqlalchemy",
    "clickhouse": "clickhouse-sqlalchemy",
    "trino": "'trino[sqlalchemy]'",
}
_DRIVERS_PREAMBLE = re.compile(
    r"^(?:[A-Z_]+: |\[libpq\] |Failed to [\w ]+: |could not [\w ]+: |ERROR:|FATAL:| "
    r"|Execution error \[\w+\]:)+"
)
_DROPPED = re.compile(
    r"server closed the connection|terminating connection|no connection to the server|gone away"
    r"|lost connection|connection (?:is |was )?(?:closed|reset|lost|timed out)|SSL SYSCALL",
    re.IGNORECASE,
)
_DENIED = re.compile("password|authentication|access denied|login failed", re.IGNORECASE)


@contextmanager
def connected(location: Location, writes: bool = False) -> Iterator[Database]:
    """Connect for one transaction. Unless it `writes`, the database is told to refuse changes."""
    database = _connect(location, writes)
    try:
        yield database
    except RareLabError:
        raise
    except Exception as error:  # each driver has errors of its own
        if is_out_of_memory(error):
            raise
        raise _refusal(location, error, writes) from None
    finally:
        with suppress(Exception):  # a lost connection cannot be closed, and its server rolls back
            database.close()


def _connect(location: Location, writes: bool) -> Database:
    url, path = location.database_url(), location.path
    if path and not (writes or path.is_file()):
        raise InputError(
            f"There is no database file {path.resolve()}. Check the path, which follows three "
            f"slashes, as in {location.scheme}:///here.db or {location.scheme}:////from/root.db."
        )
    if not path and (location.scheme == "sqlite" or location.scheme == "duckdb" and writes):
        raise InputError(f"{location.address} names no file. Give {location.scheme}:///FILE.")
    try:
        return _open(url.set(database=str(path)) if path else url, location.scheme, writes)
    except RareLabError:
        raise
    except Exception as error:
        words = _words(error)
        fix = "Check that the server is running, and the host, port and database in the URL."
        if path:
            fix = "Check that it is such a database, and that no other program holds it."
        elif _DENIED.search(words):
            fix = (
                f"Check the user and the password in {flag(location.role)}. A run stores no "
                "password, so a later command needs it again."
            )
        raise InputError(
            f"Cannot connect to {Location(location.address)}: {words}. {fix}"
        ) from None


def _open(url: Any, scheme: str, writes: bool) -> Database:
    from sqlalchemy.exc import NoSuchModuleError

    from rarelab.sources.databases.alchemy import Alchemy, Sqlite

    if scheme == "sqlite":
        return Sqlite(url, writes)
    if scheme == "duckdb":
        with needing("duckdb", "DuckDB"):
            return Duck(url, writes)
    # Only ADBC reads PostgreSQL at its full speed, so a named driver is the second choice.
    takes_adbc = "+" not in url.drivername or find_spec("adbc_driver_postgresql")
    if scheme in ("postgresql", "postgres") and takes_adbc:
        with needing("adbc-driver-postgresql", "PostgreSQL"):
            return Postgres(url, writes)
    try:
        driver = url.get_dialect().driver
    except NoSuchModuleError:
        fix = (
            "Give a file by its path, an object as s3://, gs:// or abfs://, or a database by its "
            "SQLAlchemy URL. For another kind of database, pip install its SQLAlchemy dialect."
        )
        if scheme in _PACKAGES:
            fix = f"Install it with: pip install {_PACKAGES[scheme]}"
        raise InputError(f"No driver for {url.drivername}:// is installed. {fix}") from None
    with needing(_PACKAGES.get(driver, driver), f"{url.drivername}://"):
        return Alchemy(url, writes)


def _refusal(location: Location, error: Exception, writes: bool) -> InputError:
    words, kept = _words(error), " The database is as it was." * writes
    if _DROPPED.search(str(getattr(error, "orig", error))):
        doing = "written" if writes else "read"
        return InputError(
            f"The connection was lost while {location} was being {doing}: {words}.{kept} Run the "
            "command again once the server is back."
        )
    if writes:
        return InputError(
            f"Cannot write {location}: {words}.{kept} Check the user's rights and the table's "
            "columns and constraints, or name another --output-table."
        )
    fix = "Check the user's rights, and that the database is whole."
    if location.query:
        fix = f"Correct {location.flags[1]}: it must be one SELECT statement that changes nothing."
    return InputError(f"Cannot read {location}: {words}. {fix}")


def _words(error: Exception) -> str:
    return _DRIVERS_PREAMBLE.sub("", first_line(error)).rstrip(".")


def database_scheme(path: Path) -> str | None:
    """Tell by its first bytes whether a file is a database, and of which kind."""
    with path.open("rb") as file:
        start = file.read(16)
    return (
        "sqlite" if start == b"SQLite format 3\0" else "duckdb" if start[8:12] == b"DUCK" else None
    )
