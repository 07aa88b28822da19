"""Opening whatever `--data` names as a source of rows."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import pandas as pd
import pyarrow as pa

from rarelab.errors import InputError, first_line
from rarelab.settings import FileSettings
from rarelab.sources.arff import arff_rows
from rarelab.sources.delimited import delimited_cells, estimate_lines
from rarelab.sources.header import below_header
from rarelab.sources.parquet_source import ParquetSource
from rarelab.sources.sheets import sheet_cells
from rarelab.sources.snapshot import Snapshot, TextSnapshot
from rarelab.sources.source import Batches, FrameSource, Source, batch_rows
from rarelab.sources.tidy import tidied


def open_source(
    table: str | pd.DataFrame, options: FileSettings | None = None, keeps_blank_rows: bool = False
) -> Source:
    """Open a file, a folder or a frame. Its rows are those that it has now.

    A file's rows without a filled cell are left out, unless it `keeps_blank_rows` so that scores
    stay in step with the file.
    """
    options = options or FileSettings()
    if isinstance(table, pd.DataFrame):
        return FrameSource(table, options)
    path = Path(table).expanduser()
    if not path.exists():
        raise InputError(f"There is no file {path.resolve()}. Check the path.")
    if path.suffix.lower() in (".parquet", ".pq") or path.is_dir():
        return ParquetSource(table, path, options)
    with _explained_faults(table, path):
        if path.suffix.lower() in (".arff", ".xlsx", ".xlsm", ".xls"):
            frame = _read_at_once(path, options, keeps_blank_rows)
            return FrameSource(frame, options, table, is_typed=False)
        return DelimitedSource(table, path, options, keeps_blank_rows)


class DelimitedSource(Source):
    """CSV and its kin."""

    is_typed = False

    def __init__(
        self, name: str, path: Path, options: FileSettings, keeps_blank_rows: bool
    ) -> None:
        self.name, self._file = name, TextSnapshot(path)
        self._options, self._keeps_blank_rows = options, keeps_blank_rows

    @cached_property
    def estimated_rows(self) -> int:
        with _explained_faults(self.name, self._file.path):
            return estimate_lines(self._file)

    def check_unchanged(self) -> None:
        self._file.check()

    def _read(self) -> Batches:
        path, options = self._file.path, self._options
        with _explained_faults(self.name, path):
            cells = delimited_cells(self._file, options, batch_rows(1))
            frames = below_header(cells, str(path), options, not self._keeps_blank_rows)
            yield from tidied(frames, 1, self.name, options)


def _read_at_once(path: Path, options: FileSettings, keeps_blank_rows: bool) -> pd.DataFrame:
    """Read a sheet or an ARFF file, which cannot be read in batches."""
    snapshot = Snapshot.of(path)
    if path.suffix.lower() == ".arff":
        frame = arff_rows(path, options)
    else:
        (frame,) = below_header(
            sheet_cells(path, options), str(path), options, not keeps_blank_rows
        )
        frame = frame.infer_objects()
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
    except (pa.ArrowException, OSError, EOFError, zlib.error) as error:
        raise InputError(
            f"Cannot read {name}: {first_line(error).rstrip('.')}. Check that it is a whole "
            f"{path.suffix} file."
        ) from None
