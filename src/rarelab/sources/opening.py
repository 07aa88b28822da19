"""Opening whatever `--data` names as a source of rows."""

import lzma
import weakref
import zipfile
import zlib
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow.fs import FileType, LocalFileSystem

from rarelab.errors import InputError, first_line, name_in_errors
from rarelab.files import explained_lack_of_room
from rarelab.locations import Location
from rarelab.runtime.ids import with_exact_ids
from rarelab.scratch import Scratch
from rarelab.settings import FileSettings
from rarelab.sources import lakes, packed, remote
from rarelab.sources.arff import arff_rows
from rarelab.sources.databases.connecting import database_scheme
from rarelab.sources.databases.source import DatabaseSource
from rarelab.sources.delimited import delimited_cells
from rarelab.sources.feather import FeatherSource, is_feather
from rarelab.sources.header import below_header
from rarelab.sources.json_lines import json_frames, json_keys
from rarelab.sources.parquet import is_parquet
from rarelab.sources.parquet_source import ParquetSource
from rarelab.sources.sheets import sheet_cells
from rarelab.sources.snapshot import Snapshot
from rarelab.sources.source import Batches, FrameSource, Source, batch_rows
from rarelab.sources.text import TextFile
from rarelab.sources.tidy import tidied
from rarelab.sources.totals import refusing_totals

_PARQUET, _FEATHER = (".parquet", ".pq"), (".feather", ".arrow", ".ipc")
_JSON_LINES = (".jsonl", ".ndjson", ".json")
_READ_AT_ONCE = (".arff", ".xlsx", ".xlsm", ".xls")


def open_source(
    table: Location | str | pd.DataFrame,
    options: FileSettings | None = None,
    keeps_blank_rows: bool = False,
) -> Source:
    """Open a table, wherever it is. Its rows are those that it has now.

    A file's rows without a filled cell are left out, unless it `keeps_blank_rows` so that scores
    stay in step with the file.
    """
    options = options or FileSettings()
    if isinstance(table, pd.DataFrame):
        return FrameSource(table, options)
    location = Location(table) if isinstance(table, str) else table
    if location.is_frame:
        return FrameSource(location.frame(), options, location.title)
    if location.is_database:
        return DatabaseSource(location, options)
    if location.is_remote_file:
        with explained_lack_of_room(), remote.explained_store_faults(location):
            return _open_remote(location, options, keeps_blank_rows)
    name, path = str(location), Path(location.address).expanduser()
    if not path.exists():
        raise InputError(f"There is no file {path.resolve()}. Check the path.")
    with _explained_faults(name, path):
        if path.is_dir():
            store, folder = LocalFileSystem(), path.resolve().as_posix()
            if lakes.is_delta_table(store, folder):
                return ParquetSource.spooled(
                    name, lakes.delta_batches(name, store, folder), options
                )
            lakes.plain_files(name, store, folder)
        return _open_file(name, path, options, keeps_blank_rows)


def _open_remote(location: Location, options: FileSettings, keeps_blank_rows: bool) -> Source:
    """Copy a file or a folder to this machine, so that it is fetched once and cannot change."""
    name, scratch = str(location), Scratch()
    copy = scratch.path / (location.name or "table")
    if location.is_on_web:
        remote.download_from_web(location.address, copy)
    else:
        store, path = remote.file_system(location)
        if (info := store.get_file_info(path)).type == FileType.NotFound:
            raise InputError(f"There is no file or folder {name}. Check the URL.")
        if not info.is_file and lakes.is_delta_table(store, path):
            return ParquetSource.spooled(name, lakes.delta_batches(name, store, path), options)
        if not (files := [info] if info.is_file else lakes.plain_files(name, store, path)):
            raise InputError(f"The folder {name} holds no Parquet parts. Give a table's file.")
        remote.download(store, files, path, copy)
    name_in_errors(copy, name)
    with _explained_faults(name, copy):
        source = _open_file(name, copy, options, keeps_blank_rows)
    weakref.finalize(source, Scratch.remove, scratch)
    return source


def _open_file(name: str, path: Path, options: FileSettings, keeps_blank_rows: bool) -> Source:
    if path.is_file() and (scheme := database_scheme(path)):
        raise InputError(
            f"{name} is a database. Give it as {scheme}:///FILE, with the file's path on this "
            "machine."
        )
    if path.is_dir() or is_parquet(path) or path.suffix.lower() in _PARQUET:
        return ParquetSource(name, path, options)
    if is_feather(path) or path.suffix.lower() in _FEATHER:
        return FeatherSource(name, path, options)
    ending = packed.table_ending(path)
    if ending in _JSON_LINES:
        return JsonLinesSource(name, path, options, keeps_blank_rows)
    if ending not in (*_PARQUET, *_FEATHER, *_READ_AT_ONCE):
        return DelimitedSource(name, path, options, keeps_blank_rows)
    if not packed.is_packed(path):
        sheet = FrameSource(_read_at_once(path, options, keeps_blank_rows), options, name, False)
        list(refusing_totals([sheet.whole()], name))
        return sheet
    scratch = Scratch()
    packed.unpack(path, copy := scratch.path / f"{path.name.split('.')[0]}{ending}")
    source = _open_file(name, copy, options, keeps_blank_rows)
    weakref.finalize(source, Scratch.remove, scratch)
    return source


class _TextSource(Source):
    is_typed = False

    def __init__(
        self, name: str, path: Path, options: FileSettings, keeps_blank_rows: bool
    ) -> None:
        self.name, self._file = name, TextFile(path, options.encoding)
        self._options, self._keeps_blank_rows = options, keeps_blank_rows

    @property
    def estimated_rows(self) -> int:
        return self._file.estimated_lines

    def check_unchanged(self) -> None:
        self._file.check()

    def _read(self) -> Batches:
        with _explained_faults(self.name, self._file.path):
            yield from refusing_totals(
                tidied(self._frames(), 1, self.name, self._options), self.name
            )

    @abstractmethod
    def _frames(self) -> Batches: ...


class DelimitedSource(_TextSource):
    """CSV and its kin."""

    def _frames(self) -> Batches:
        cells = delimited_cells(self._file, self._options, batch_rows(1))
        return below_header(cells, str(self._file.path), self._options, not self._keeps_blank_rows)


class JsonLinesSource(_TextSource):
    @cached_property
    def _keys(self) -> list[str]:
        return json_keys(self._file)

    def _frames(self) -> Batches:
        for frame in json_frames(self._file, self._keys, batch_rows(len(self._keys))):
            yield frame if self._keeps_blank_rows else frame.dropna(how="all")


def _read_at_once(path: Path, options: FileSettings, keeps_blank_rows: bool) -> pd.DataFrame:
    """Read a sheet or an ARFF file, which cannot be read in batches."""
    snapshot = Snapshot.of(path)
    if path.suffix.lower() == ".arff":
        frame = arff_rows(path, options)
    else:
        (frame,) = below_header(
            sheet_cells(path, options), str(path), options, not keeps_blank_rows
        )
        frame = with_exact_ids(frame.infer_objects(), lambda: frame)
    snapshot.check()
    return frame


@contextmanager
def _explained_faults(name: str, path: Path) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except UnicodeError:
        raise InputError(
            f"Cannot read {name}: its text is in another encoding. Name it with --encoding, such "
            "as cp1252, cp949 or utf-16; or, if it is not a text file, give it its proper ending."
        ) from None
    except (
        pa.ArrowException,
        OSError,
        EOFError,
        zlib.error,
        lzma.LZMAError,
        zipfile.BadZipFile,
    ) as error:
        raise InputError(
            f"Cannot read {name}: {first_line(error).rstrip('.')}. Check that it is a whole "
            f"{path.suffix} file."
        ) from None
