"""How large a table may be, and how many workers its copies leave room for."""

import sys
from pathlib import Path

import psutil

from rarelab.errors import InputError, TooLargeError

# A table of more rows than this is long: it is read in passes, and never held whole.
LONG_ROWS = 400_000
# So is a table that is too large for the memory, if this many of its rows fit.
LEAST_KEPT_ROWS = 40_000
MAX_COLUMNS = 20_000
MAX_CHARACTERS = 8_000_000  # of a line, and so of a cell
MAX_EMPTY_LINES = 2_000_000  # a spreadsheet can leave a million
BYTES_A_CELL, _BYTES_A_MARKUP_BYTE = 40, 5
_KEPT_CELLS, _MOST_KEPT_ROWS = 30_000_000, 1_000_000
_SURVEYED_CELLS, _MOST_SURVEYED_ROWS = 8_000_000, 150_000
_PROCESS_BYTES = 400e6
_CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def memory_limit() -> float:
    """The least of the machine's memory, the container's, and the shell's `ulimit`."""
    limits = [psutil.virtual_memory().total]
    for path in map(Path, _CGROUP_LIMITS):
        if path.exists() and (text := path.read_text().strip()).isdigit():
            limits.append(int(text))
    if sys.platform != "win32":
        import resource

        soft = [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
        limits += [limit for limit in soft if limit > 0]
    return min(limits)


def is_long(name: str, rows: int, columns: int) -> bool:
    """Tell whether a table must be read in passes. Refuses one that is too large even for those."""
    check_size(name, min(rows, LEAST_KEPT_ROWS), columns)
    return rows > LONG_ROWS or _bytes_needed(rows, columns) > memory_limit()


def check_columns(name: object, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"{name} has {columns:,} columns; the limit is {MAX_COLUMNS:,}. Keep fewer columns."
        )


def check_size(name: str, rows: int, columns: int) -> None:
    """Refuse to hold more rows at once than the memory has room for."""
    check_columns(name, columns)
    if (needed := _bytes_needed(rows, columns)) > (limit := memory_limit()):
        raise TooLargeError(
            f"{name} has {columns:,} columns, and at least {rows:,} of its rows must be held at "
            f"once. That needs about {needed / 1e9:.1f} GB of memory, and the limit here is "
            f"{limit / 1e9:.1f} GB. Use fewer rows or columns, or a larger machine."
        )


def check_workbook(name: object, unpacked_bytes: int) -> None:
    """Refuse a workbook that would not fit in memory, where it takes a few times its markup."""
    if unpacked_bytes > (limit := memory_limit() / _BYTES_A_MARKUP_BYTE):
        raise TooLargeError(
            f"{name} unpacks to {unpacked_bytes / 1e9:.1f} GB, and the limit here is "
            f"{limit / 1e9:.1f} GB. Save the table as CSV."
        )


def rows_to_survey(columns: int) -> int:
    """Return the size of each class's first sample, which must be the same on any machine."""
    return min(max(_SURVEYED_CELLS // columns, LEAST_KEPT_ROWS // 2), _MOST_SURVEYED_ROWS)


def rows_to_keep(columns: int) -> int:
    """Return how many rows of a long table may be held, whatever its length."""
    cells = min(_KEPT_CELLS, (memory_limit() - 2 * _PROCESS_BYTES) / BYTES_A_CELL)
    return int(min(max(cells / columns, LEAST_KEPT_ROWS), _MOST_KEPT_ROWS))


def _bytes_needed(rows: int, columns: int) -> float:
    return rows * columns * BYTES_A_CELL + 2 * _PROCESS_BYTES


def workers_that_fit(cells: int) -> int:
    per_worker = _PROCESS_BYTES + cells * BYTES_A_CELL / 2
    return max(int(memory_limit() / per_worker) - 1, 1)
