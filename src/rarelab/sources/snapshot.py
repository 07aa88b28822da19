"""A file as it was when it was opened, so that a table is never read in two states."""

import zlib
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from rarelab.errors import TableChangedError

_BLOCK_BYTES = 2**22
_LINE_ENDS = (b"\n", b"\r")


@dataclass(frozen=True)
class Snapshot:
    """A file's size and its time of change."""

    path: Path
    size: int
    changed_ns: int

    @classmethod
    def of(cls, path: Path) -> "Snapshot":
        status = path.stat()
        return cls(path, status.st_size, status.st_mtime_ns)

    @property
    def is_here(self) -> bool:
        """Whether this machine has the file. A copy of it has another time."""
        return self.path.is_file() and self.path.stat().st_size == self.size

    @property
    def is_current(self) -> bool:
        return self.path.is_file() and Snapshot.of(self.path) == self

    def check(self) -> None:
        if not self.is_current:
            raise TableChangedError(self.path)


class TextSnapshot:
    """The bytes that a text file had. Lines that are appended later are not read."""

    def __init__(self, path: Path) -> None:
        self.path, self.is_gzip = path, path.suffix.lower() == ".gz"
        self._last_checked = Snapshot.of(path)
        self.size = self._last_checked.size
        self._checksum = self._checksum_now()

    def open(self) -> pa.NativeFile:
        """Open the text, which is unpacked if need be."""
        return pa.input_stream(self._raw_bytes(), "gzip" if self.is_gzip else None)

    def _raw_bytes(self) -> pa.NativeFile:
        return pa.OSFile(str(self.path)).get_stream(0, self.size)

    def check(self) -> None:
        if self._last_checked.is_current:
            return
        if not self.path.is_file():
            raise TableChangedError(self.path)
        now = Snapshot.of(self.path)
        if self._checksum_now() != self._checksum or self._ends_within_a_line():
            raise TableChangedError(self.path)
        self._last_checked = now

    def _checksum_now(self) -> int:
        checksum = 0
        with self._raw_bytes() as stream:
            while block := stream.read(_BLOCK_BYTES):
                checksum = zlib.crc32(block, checksum)
        return checksum

    def _ends_within_a_line(self) -> bool:
        """Tell whether the last line has gone on since. In UTF-16, a line's end has a zero byte."""
        with self.path.open("rb") as file:
            file.seek(max(self.size - 2, 0))
            before, after = file.read(2).strip(b"\0"), file.read(2).strip(b"\0")
        is_whole = self.is_gzip or before.endswith(_LINE_ENDS) or after.startswith(_LINE_ENDS)
        return bool(after) and not is_whole
