"""Where a table is: in a file, an object store or a database, or in a frame of the caller's."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from rarelab.errors import InputError, check_database_url
from rarelab.urls import without_password

if TYPE_CHECKING:
    import pandas as pd

FRAME = "dataframe:"  # begins the address of a frame that a Python function was given
# Each setting that takes a database's URL, with those that name a table or a query in it.
TABLE_SETTINGS = {
    "data": ("table", "query"),
    "test_data": ("test_table", "test_query"),
    "history": ("history_table", "history_query"),
    "output": ("output_table",),
}
LOCATION_SETTINGS = {name for role, names in TABLE_SETTINGS.items() for name in (role, *names)}
_REMOTE_SCHEMES = ("s3", "s3a", "gs", "gcs", "abfs", "abfss", "http", "https")
_FILE_DATABASES = ("sqlite", "duckdb")
_SCHEME = re.compile(r"([A-Za-z]\w+)(\+\w+)?://")
_frames: ContextVar[Mapping[str, "pd.DataFrame"]] = ContextVar("frames")


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


@dataclass(frozen=True, repr=False)
class Location:
    """A path or a URL, which may hold a password. As text, it holds none.

    `role` is the setting that gave the `address`. In a database, a `table` or a `query` says which
    rows are meant.
    """

    address: str
    table: str | None = None
    query: str | None = None
    role: str = "data"

    @classmethod
    def of(cls, values: Mapping[str, Any], role: str) -> "Location | None":
        """Gather a location from some settings, if they have its address."""
        if not values.get(role):
            return None
        table, query, *_ = [*map(values.get, TABLE_SETTINGS[role]), None]
        return cls(str(values[role]), table, query, role)

    def __repr__(self) -> str:
        if self.is_frame:
            return f"the DataFrame {self.address.removeprefix(FRAME)}".strip()
        shown = without_password(self.address)
        if self.query:
            return f"the query on {shown}"
        return f"the table {self.table!r} of {shown}" if self.table else shown

    @property
    def title(self) -> str:
        """The location as the start of a sentence."""
        return re.sub("^the ", "The ", str(self)) if self.scheme or self.is_frame else str(self)

    @property
    def scheme(self) -> str:
        """A URL's scheme without its driver, such as postgresql. A path has none."""
        return match[1].lower() if (match := _SCHEME.match(self.address)) else ""

    @property
    def is_frame(self) -> bool:
        return self.address.startswith(FRAME)

    @property
    def is_remote_file(self) -> bool:
        return self.scheme in _REMOTE_SCHEMES

    @property
    def is_on_web(self) -> bool:
        return self.scheme in ("http", "https")

    @property
    def is_database(self) -> bool:
        return bool(self.scheme) and not self.is_remote_file

    @property
    def path(self) -> Path | None:
        """The file or folder on this machine, which may be a database's."""
        if self.scheme in _FILE_DATABASES:
            name = (self.database_url().database or ":memory:").removeprefix("file:")
            return None if name == ":memory:" else Path(name).expanduser()
        return None if self.scheme or self.is_frame else Path(self.address).expanduser()

    @property
    def key(self) -> str:
        """An object's bucket and path, without the credentials and options of its URL."""
        place = self.address.partition("://")[2].partition("?")[0]
        return re.sub(r"^[^/]*:[^/]*@", "", place).rstrip("/")

    @property
    def name(self) -> str:
        """The name of the file or the table, or that of the table that a query starts from."""
        if self.is_frame:
            return self.address.removeprefix(FRAME) or "dataframe"
        if self.query:
            outer = self.query
            for _ in range(outer.count("(")):
                outer = re.sub(r"\([^()]*\)", " ", outer)
            first = re.search(r'\bfrom\s+(?:"?\w+"?\.)*"?(\w+)', outer, re.IGNORECASE)
            return first[1] if first else "query"
        if self.scheme:
            return self.table or PurePosixPath(self.key).name
        return Path(self.address).name

    @property
    def flags(self) -> list[str]:
        """The flags of its table and of its query."""
        return [*map(flag, TABLE_SETTINGS[self.role])]

    def database_url(self) -> Any:
        """Parse the address. A password that was hidden for a record counts as none."""
        from sqlalchemy import make_url

        check_database_url(self.address)
        try:
            url = make_url(self.address)
        except ValueError:
            raise InputError(f"The port of {self} is not a number. Correct the URL.") from None
        url = url.difference_update_query([k for k, value in url.query.items() if value == "***"])
        return url._replace(password=None) if url.password == "***" else url

    def absolute(self) -> "Location":
        """Return the location as it is found from any folder."""
        if not self.path:
            return self
        path = str(self.path.resolve())
        return replace(self, address=f"{self.scheme}:///{path}" if self.scheme else path)

    def frame(self) -> "pd.DataFrame":
        if (frame := _frames.get({}).get(self.address)) is None:
            raise InputError(
                f"That run's {flag(self.role)} was a DataFrame. Save it, and give the file instead."
            )
        return frame


@contextmanager
def addressable(frames: Mapping[str, "pd.DataFrame"]) -> Iterator[None]:
    """Let settings name these frames by their addresses, as they name files."""
    token = _frames.set(frames)
    try:
        yield
    finally:
        _frames.reset(token)


def is_database(address: Any) -> bool:
    return Location(str(address)).is_database


def with_implied_databases(values: dict[str, Any]) -> dict[str, Any]:
    """Complete the settings where only one database can be meant.

    --history-table alone is in the database of --data. If --data is a file, --table is in the
    database of --history. The same holds for the test rows, and for queries.
    """
    values, of_data = dict(values), TABLE_SETTINGS["data"]
    for role in ("history", "test_data"):
        is_named = any(map(values.get, TABLE_SETTINGS[role]))
        if is_database(values.get("data")):
            if is_named and not values.get(role):
                values[role] = values["data"]
        elif is_database(values.get(role)) and not is_named:
            pairs = zip(of_data, TABLE_SETTINGS[role], strict=True)
            values |= {own: values.pop(name) for name, own in pairs if name in values}
    return values


def without_replaced_tables(earlier: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """Leave out the `earlier` tables and queries in whose place a file or other rows are given."""
    replaced = {
        name
        for role, names in TABLE_SETTINGS.items()
        if new.keys() & set(names) or (role in new and not is_database(new[role]))
        for name in names
    }
    return {name: value for name, value in earlier.items() if name not in replaced}


def check_tables(values: Mapping[str, Any]) -> None:
    """Refuse a table or a query without a database, and both together."""
    for role, names in TABLE_SETTINGS.items():
        given = [flag(name) for name in names if values.get(name)]
        if len(given) > 1:
            raise ValueError(f"{' and '.join(given)} each choose the rows. Give one of them.")
        if given and not is_database(values.get(role)):
            raise ValueError(
                f"{given[0]} needs a database's URL in {flag(role)}, such as "
                "postgresql://USER@HOST/DATABASE, sqlite:///FILE or duckdb:///FILE."
            )
