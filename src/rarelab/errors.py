"""RareLab's own errors and warnings. Each message names the cause and the fix."""

import difflib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from rarelab.urls import is_misread, redact, without_password

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

_NO_MEMORY = re.compile(
    r"bad_alloc|[Cc]annot allocate memory|[Oo]ut of memory|can't start new thread"
    r"|failed to map segment|Failed to launch worker thread"
)

_MOST_NOTICES_ALIKE, _LISTED = 4, 60
# The warnings that keep a model from being shipped, each with what it says of that model.
FLAWS = {
    "leak": "learnt from a column that gives the label away",
    "no_signal": "is not detectably better than chance",
}
ID_ROLE = "left out: id-like"
UNSHARED_ROLE = "left out: personal or rare values"
KEEP_AN_ID = "To keep a column that looks like an id, name it in --categorical."


_originals: dict[str, str] = {}


def name_in_errors(copy: Path, original: str) -> None:
    """Have every error name a file's original, where it would name its temporary copy."""
    _originals[str(copy.resolve())] = _originals[str(copy)] = original.rstrip("/")


class RareLabError(Exception):
    """The command prints the message without a traceback, and exits 2."""

    def __init__(self, message: str) -> None:
        for copy, original in _originals.items():
            message = message.replace(copy, original)
        super().__init__(redact(message))


class InputError(RareLabError, ValueError):
    """A file, column or setting cannot be used."""


class TooLargeError(InputError):
    """More rows must be held at once than the memory has room for."""


class TableChangedError(InputError):
    """A file is no longer as it was when it was opened."""

    def __init__(self, path: object) -> None:
        super().__init__(
            f"{path} has changed while it was being read. Run the command again once nothing "
            "writes to it, or give a copy of it."
        )


class OtherTableError(InputError):
    """A table is not the one that a stored plan was made for. The message says how it differs."""


class ColdStartError(InputError):
    """A history lacks what a model looks back on. `fault` says what, and then how to mend it."""

    def __init__(self, fault: str) -> None:
        super().__init__(f"{fault} To go on without it, pass --cold-start true.")
        self.cause = fault.rpartition(". ")[0] + "."


class StoreError(RareLabError):
    """MLflow, the study's storage or the disk refused a read or a write."""


class AlarmError(RareLabError):
    """A warning that `--fail-on` names was raised. The command has done its work, and exits 3."""


@dataclass(frozen=True)
class Notice:
    """A warning for the screen, the report, the card and the summary. Programs go by `code`.

    `column` names the one column that it is about, if there is one.
    """

    code: str
    message: str
    column: str | None = None


def flaw_among(notices: Iterable[Notice]) -> str | None:
    """Return the code of the first warning that keeps a model from being shipped."""
    codes = {notice.code for notice in notices}
    return next((code for code in FLAWS if code in codes), None)


def grouped(notices: list[Notice]) -> list[Notice]:
    """Where many columns have the same warning, keep the first and have it name the others."""
    columns: dict[str, list[str]] = {}
    for notice in notices:
        if notice.column is not None:
            columns.setdefault(notice.code, []).append(notice.column)
    kept = []
    for notice in notices:
        first, *others = columns.get(notice.code, [None])
        if notice.column is None or len(others) < _MOST_NOTICES_ALIKE:
            kept.append(notice)
        elif notice.column == first:
            more = f"The same holds for {len(others):,} more columns: {listing(others, _LISTED)}."
            kept.append(Notice(notice.code, f"{notice.message} {more}"))
    return kept


def require_cells(cells: "pd.Series", unusable: "np.ndarray", fault: str) -> None:
    """Refuse a column that has `unusable` cells, and name the first of them."""
    if unusable.any():
        row = cells.index[unusable.argmax()]
        raise InputError(
            f"Column {cells.name!r} {fault} in {unusable.sum():,} rows, first in row {row} "
            f"({str(cells[row])[:100]!r}). Fix those cells, or remove the rows."
        )


def is_out_of_memory(error: BaseException | None) -> bool:
    """Libraries in C and C++ each say so in their own way."""
    if error is None:
        return False
    quotes_the_user = isinstance(error, ValueError)
    is_itself = isinstance(error, MemoryError) or (
        not quotes_the_user and bool(_NO_MEMORY.search(str(error)))
    )
    return is_itself or is_out_of_memory(error.__cause__ or error.__context__)


def check_database_url(url: str) -> None:
    if is_misread(url):
        raise InputError(
            f"The URL {without_password(url)} cannot be read. Write each @ in its password as "
            "%40, and its port as a number."
        )


@contextmanager
def needing(package: str, purpose: str) -> Iterator[None]:
    """Say which package to install, if an import in the block fails."""
    try:
        yield
    except ImportError as error:
        raise InputError(
            f"{purpose} needs a package that is not installed ({first_line(error)}). Install it "
            f"with: pip install {package}"
        ) from None


def described(error: BaseException) -> str:
    """Name an error that is none of RareLab's, with the start of its message."""
    return f"{type(error).__name__}: {first_line(error).rstrip('.')}"


def first_line(error: BaseException) -> str:
    """Where a database driver refused, its own words: SQLAlchemy's can lead with an aside."""
    cause: BaseException | None = error
    while cause:
        error, cause = getattr(cause, "orig", None) or error, cause.__cause__
    return redact((str(error).strip() or type(error).__name__).splitlines()[0])[:400]


def listing(names: Iterable[object], most: int = 12) -> str:
    quoted = [repr(name) for name in names]
    if len(quoted) > most:
        return f"{', '.join(quoted[: most - 1])} … {quoted[-1]} ({len(quoted)} in all)"
    return ", ".join(quoted)


def suggestion(name: str, choices: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, list(choices), n=1)
    return f" Did you mean {close[0]!r}?" if close else ""
