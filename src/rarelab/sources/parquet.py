"""A Parquet file, or a folder of Parquet parts."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pandas as pd
import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet as pq

from rarelab.errors import InputError, first_line, listing
from rarelab.sources import limits
from rarelab.sources.arrow_types import plain_schema, to_frame
from rarelab.sources.snapshot import Snapshot

_BUFFER_BYTES = 2**16


@dataclass(frozen=True)
class RowGroups:
    """Some consecutive row groups of a file. `keys` are those of its folders, as in year=2024."""

    file: Snapshot
    numbers: list[int]
    rows: int
    keys: dict[str, Any]

    def frames(self, schema: pa.Schema, most_rows: int) -> Iterator[pd.DataFrame]:
        with _opened(self.file.path) as file:
            for batch in file.iter_batches(most_rows, self.numbers, use_threads=False):
                columns = [self._column(batch, field) for field in schema]
                yield to_frame(pa.RecordBatch.from_arrays(columns, schema.names))

    def where(
        self, field: pa.Field, is_wanted: Callable[[pd.Series], bool], numbers_in_order: bool
    ) -> list[tuple[int, "RowGroups"]]:
        """Choose single row groups by one column. Each comes with the count of rows before it.

        `is_wanted` gets the least and the greatest cell where the footer has those, and else all.
        """
        chosen, rows_before, types = [], 0, pa.types
        is_number = types.is_integer(field.type) or types.is_floating(field.type)
        is_ordered = types.is_temporal(field.type) or (is_number and numbers_in_order)
        with _opened(self.file.path) as file:
            for number in self.numbers:
                rows = file.metadata.row_group(number).num_rows
                cells = _extremes(file.metadata.row_group(number), field) if is_ordered else None
                if cells is None:
                    cells = self._column(file.read_row_group(number, [field.name]), field)
                if rows and is_wanted(to_frame(pa.table({field.name: cells}))[field.name]):
                    chosen.append((rows_before, replace(self, numbers=[number], rows=rows)))
                rows_before += rows
        return chosen

    def _column(self, batch: pa.RecordBatch | pa.Table, field: pa.Field) -> pa.Array:
        if field.name in batch.schema.names:
            return batch[field.name].cast(field.type)
        return pa.repeat(pa.scalar(self.keys.get(field.name), field.type), len(batch))


@dataclass(frozen=True)
class ParquetTable:
    """The columns that all parts share, and the row groups in the table's order."""

    schema: pa.Schema
    row_groups: list[RowGroups]

    @classmethod
    def open(cls, path: Path, most_rows: int) -> "ParquetTable":
        """Read the footers, and join small row groups of a file, up to about `most_rows`."""
        files = _files(path.resolve()) if path.is_dir() else [path.resolve()]
        schemas, sizes, snapshots = {}, {}, {}
        for name in files:
            snapshots[name] = Snapshot.of(name)
            with _opened(name) as file:
                schemas[name] = plain_schema(file.schema_arrow)
                limits.check_columns(name, len(schemas[name]))
                sizes[name] = [
                    file.metadata.row_group(n).num_rows for n in range(file.num_row_groups)
                ]
        filled = {name: schema for name, schema in schemas.items() if any(sizes[name])}
        columns = _common_columns(filled or schemas)
        folders = {name: name.parent.relative_to(path.resolve()) for name in files if path.is_dir()}
        keys = _partition_keys(list(folders.values()), columns)
        partitioning = pyarrow.dataset.partitioning(keys, flavor="hive")
        row_groups = []
        for name in files:
            partition = partitioning.parse(f"{folders.get(name, Path()).as_posix()}/")
            key_values = pyarrow.dataset.get_partition_keys(partition)
            for numbers in in_runs(sizes[name], most_rows):
                rows = sum(sizes[name][number] for number in numbers)
                row_groups.append(RowGroups(snapshots[name], numbers, rows, key_values))
        return cls(pa.schema([*columns, *keys]), [run for run in row_groups if run.rows])

    @property
    def rows(self) -> int:
        return sum(run.rows for run in self.row_groups)

    def without_rows(self) -> pd.DataFrame:
        return to_frame(self.schema.empty_table())


def is_parquet(path: Path) -> bool:
    """Tell by the mark at both ends of a file, because its name may end in .gzip or in nothing."""
    with pa.OSFile(str(path)) as file:
        return file.read(4) == b"PAR1" == file.read_at(4, max(file.size() - 4, 0))


def in_runs(sizes: list[int], least: int) -> Iterator[list[int]]:
    """Divide places into consecutive runs. A run ends once its sizes add up to `least`."""
    run, total = [], 0
    for place, size in enumerate(sizes):
        run.append(place)
        total += size
        if total >= least or place == len(sizes) - 1:
            yield run
            run, total = [], 0


def _extremes(row_group: pq.RowGroupMetaData, field: pa.Field) -> pa.Array | None:
    for column in map(row_group.column, range(row_group.num_columns)):
        statistics = column.statistics
        if column.path_in_schema == field.name and statistics and statistics.has_min_max:
            return pa.array([statistics.min, statistics.max], field.type)
    return None


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    """Open a file to be read page by page, and name it if it turns out to be damaged."""
    try:
        with pq.ParquetFile(
            path,
            buffer_size=_BUFFER_BYTES,
            pre_buffer=False,
            # In nanoseconds, the INT96 times that Spark writes wrap around after the year 2262.
            coerce_int96_timestamp_unit="us",
            page_checksum_verification=True,
        ) as file:
            yield file
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(
            f"Cannot read {path}: {first_line(error).rstrip('.')}. If it is a damaged Parquet "
            "file, write it again. A folder must hold only Parquet parts."
        ) from None


def _files(folder: Path) -> list[Path]:
    names = pyarrow.dataset.dataset(folder, pa.schema([]), "parquet").files
    if not names:
        raise InputError(f"The folder {folder} holds no Parquet parts. Give a table's file.")
    return [Path(name) for name in sorted(names, key=_in_counting_order)]


def _common_columns(schemas: dict[Path, pa.Schema]) -> pa.Schema:
    """Return the widest type of each column. A part that does not fit the others is refused."""
    # The usual columns lead, so that an odd first part is the one that gets named.
    names = {path: frozenset(schema.names) for path, schema in schemas.items()}
    usual = Counter(names.values()).most_common(1)[0][0]
    example = next(path for path in schemas if names[path] == usual)
    common = next(iter(schemas.values()))
    for path, schema in schemas.items():
        if names[path] != usual:
            differences = {"lacks": usual - names[path], "also has": names[path] - usual}
            said = [
                f"{verb} {listing(sorted(differing))}"
                for verb, differing in differences.items()
                if differing
            ]
            raise InputError(
                f"The part {path} has other columns than {example.name}: it {' and '.join(said)}. "
                "Write it again with the same columns, or move it out of the folder."
            )
        try:
            if not schema.equals(common):
                common = pa.unify_schemas([common, schema], promote_options="permissive")
        except pa.ArrowException as error:
            raise InputError(
                f"The part {path} has another type of column than the parts before it "
                f"({first_line(error)}). Write the parts again with the same types."
            ) from None
    return common


def _partition_keys(folders: list[Path], columns: pa.Schema) -> pa.Schema:
    """Type the keys of folders such as year=2024. Polars also keeps them in the parts themselves.

    A key is a whole number only if nothing is lost by that, so zip=00501 stays text.
    """
    values: dict[str, set[str]] = {}
    for folder in dict.fromkeys(part for relative in folders for part in relative.parts):
        key, is_partition, value = folder.partition("=")
        if is_partition and unquote(key) not in columns.names:
            values.setdefault(unquote(key), set()).add(value)
    whole = re.compile(r"0|-?[1-9]\d{0,17}|__HIVE_DEFAULT_PARTITION__")
    return pa.schema(
        {
            key: pa.int64() if all(map(whole.fullmatch, spellings)) else pa.string()
            for key, spellings in values.items()
        }
    )


def _in_counting_order(name: str) -> list[str | int]:
    """Make a sort key that puts part.2 before part.10."""
    return [int(part) if place % 2 else part for place, part in enumerate(re.split(r"(\d+)", name))]
