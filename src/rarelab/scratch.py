"""Temporary folders that do not outlive their command, however it ends.

A process holds a lock on each of its folders. The system releases that when the process dies, so
the next command can tell which folders have been left behind.
"""

import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

_PREFIX = ".rarelab-"
_LOCK, _FILES = "lock", "files"


class Scratch:
    """A new, empty folder at `path`. It is removed with this object, or when the process ends."""

    def __init__(self, parent: Path | None = None) -> None:
        remove_abandoned_folders(parent)
        folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
        lock = filelock.FileLock(folder / _LOCK, thread_local=False)
        self._finalizer = weakref.finalize(self, _remove, folder, lock)
        lock.acquire()
        self.path = folder / _FILES
        self.path.mkdir()  # only now may another process take the folder for abandoned

    def remove(self) -> None:
        self._finalizer()


@contextmanager
def temporary_folder(parent: Path | None = None) -> Iterator[Path]:
    scratch = Scratch(parent)
    try:
        yield scratch.path
    finally:
        scratch.remove()


def remove_abandoned_folders(parent: Path | None = None) -> None:
    """Remove what killed processes have left in a folder, by default the temporary one."""
    with suppress(OSError):
        for files in (parent or Path(tempfile.gettempdir())).glob(f"{_PREFIX}*/{_FILES}"):
            with suppress(OSError):  # it is in use, or is another user's
                (lock := filelock.FileLock(files.parent / _LOCK)).acquire(blocking=False)
                _remove(files.parent, lock)


def _remove(folder: Path, lock: filelock.BaseFileLock) -> None:
    shutil.rmtree(folder / _FILES, ignore_errors=True)
    lock.release()
    shutil.rmtree(folder, ignore_errors=True)
