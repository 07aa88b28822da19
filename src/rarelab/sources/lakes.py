"""Tables whose folders also hold replaced rows, and whose log says which files count."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
from pyarrow.fs import FileInfo, FileSystem, FileType, SubTreeFileSystem

from rarelab.errors import InputError, first_line, listing, needing
from rarelab.files import scratch_folder
from rarelab.sources.arrow_types import at_least_one
from rarelab.sources.remote import download, files_below
from rarelab.sources.source import batch_rows

_DELTA_LOG = "_delta_log"
_LOG_FILES = {
    "Delta Lake": re.compile(f"/{_DELTA_LOG}/"),
    "Iceberg": re.compile(r"/metadata/[^/]*\.metadata\.json$"),
    "Hudi": re.compile(r"/\.hoodie/"),
}
_READABLE_FEATURES = {"timestampNtz", "vacuumProtocolCheck", "v2Checkpoint"}
_EXPORT = "Write its current rows to a Parquet file with a reader such as Spark, and give that."


def is_delta_table(store: FileSystem, folder: str) -> bool:
    return bool(store.get_file_info(f"{folder}/{_DELTA_LOG}").type == FileType.Directory)


def plain_files(name: str, store: FileSystem, folder: str) -> list[FileInfo]:
    """List a folder's files, unless it holds a table with a log, or is a partition of one."""
    files, root = files_below(store, folder), PurePosixPath(folder)
    while "=" in root.name:
        root = root.parent
    logs = [] if root == PurePosixPath(folder) else [root / _DELTA_LOG, root / ".hoodie"]
    logs += [root.parent / "metadata"] if root.name == "data" else []
    paths = [info.path for info in files]
    for log in logs:
        with suppress(OSError):  # a user may have no rights above the folder
            paths += [info.path for info in files_below(store, str(log))]
    for kind, log_file in _LOG_FILES.items():
        if any(map(log_file.search, paths)):
            fix = f"Give the table's own folder, which holds {_DELTA_LOG}."
            raise InputError(
                f"{name} holds files of a table of {kind}, which include rows that have been "
                f"replaced or deleted. {fix if kind == 'Delta Lake' else _EXPORT}"
            )
    return files


def delta_batches(name: str, store: FileSystem, folder: str) -> Iterator[pa.RecordBatch]:
    """Yield the rows of a Delta table's current version, the oldest files first."""
    with needing("deltalake", "A Delta table"):
        from deltalake import DeltaTable
        from deltalake.exceptions import DeltaError

    # The log is read from a copy, so that one library alone needs the store's credentials.
    with scratch_folder() as copy:
        download(store, files_below(store, f"{folder}/{_DELTA_LOG}"), folder, copy)
        try:
            table = DeltaTable(copy)
            _check_features(name, table)
            dataset = table.to_pyarrow_dataset(filesystem=SubTreeFileSystem(folder, store))
            added = pa.table(table.get_add_actions()).select(["path", "modification_time"])
        except (DeltaError, FileNotFoundError) as error:
            words = first_line(error).replace(str(copy), name).rstrip(".")
            raise InputError(f"Cannot read the Delta table {name}: {words}. {_EXPORT}") from None
    times = {unquote(file["path"]): file["modification_time"] for file in added.to_pylist()}
    files = sorted(dataset.get_fragments(), key=lambda file: (times[file.path], file.path))
    options = {"batch_size": batch_rows(len(dataset.schema)), "use_threads": False}
    batches = (batch for file in files for batch in file.to_batches(dataset.schema, **options))
    yield from at_least_one(pa.RecordBatchReader.from_batches(dataset.schema, batches))


def _check_features(name: str, table: Any) -> None:
    """Refuse what would give deleted rows, or empty columns, if only the files were read."""
    features = set(table.protocol().reader_features or []) - _READABLE_FEATURES
    if table.metadata().configuration.get("delta.columnMapping.mode", "none") != "none":
        features.add("columnMapping")
    if features:
        raise InputError(
            f"The Delta table {name} uses {listing(sorted(features))}, which RareLab cannot read "
            f"rightly. {_EXPORT}"
        )
