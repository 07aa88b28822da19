"""A file as it was when it was opened, so that a table is never read in two states."""

from dataclasses import dataclass
from pathlib import Path

from rarelab.errors import TableChangedError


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
