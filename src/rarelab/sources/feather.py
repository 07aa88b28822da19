"""A Feather file, which is Arrow's own format."""

from pathlib import Path

import pyarrow as pa
import pyarrow.dataset

from rarelab.errors import InputError, first_line
from rarelab.settings import FileSettings
from rarelab.sources import limits
from rarelab.sources.arrow_types import plain_schema, to_frame
from rarelab.sources.snapshot import Snapshot
from rarelab.sources.source import Batches, Source, batch_rows
from rarelab.sources.tidy import tidied


def is_feather(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(8) == b"ARROW1\0\0"


class FeatherSource(Source):
    is_typed = True

    def __init__(self, name: str, path: Path, options: FileSettings) -> None:
        self.name, self._file, self._options = name, Snapshot.of(path), options
        table = pyarrow.dataset.dataset(path, format="feather")
        limits.check_columns(name, len(table.schema))
        self._schema, self._rows = plain_schema(table.schema), table.count_rows()

    @property
    def estimated_rows(self) -> int:
        return self._rows

    def check_unchanged(self) -> None:
        self._file.check()

    def _read(self) -> Batches:
        return tidied(self._frames(), 1, self.name, self._options)

    def _frames(self) -> Batches:
        if not self._rows:
            yield to_frame(self._schema.empty_table())
        step = batch_rows(len(self._schema))
        try:
            with pa.OSFile(str(self._file.path)) as raw:
                file = pa.ipc.open_file(raw)
                for batch in map(file.get_batch, range(file.num_record_batches)):
                    batch = batch.select(self._schema.names).cast(self._schema)
                    for start in range(0, len(batch), step):
                        yield to_frame(batch.slice(start, step))
        except (pa.ArrowInvalid, OSError) as error:
            raise InputError(
                f"Cannot read {self.name}: {first_line(error).rstrip('.')}. Write it again."
            ) from None
