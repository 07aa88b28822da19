"""Writing a file whole or not at all, and taking turns with other processes."""

import errno
import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from rarelab.errors import RareLabError, StoreError
from rarelab.scratch import temporary_folder

_SHARED_FOLDER = "/tmp"


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Yield a draft path, which replaces `path` only if the block succeeds."""
    with _drafts_beside(path) as folder:
        draft = folder / path.name
        yield draft
        os.replace(draft, path)


def check_writable(path: Path) -> None:
    """Refuse now what would otherwise fail after minutes of work."""
    with _drafts_beside(path):
        pass


def overlaps(output: Path, other: Path) -> bool:
    """Tell whether writing `output` would replace `other`, or a file inside it."""
    other = other.expanduser()
    is_link = output.exists() and other.exists() and output.samefile(other)
    is_inside = other.is_dir() and output.resolve().is_relative_to(other.resolve())
    return is_link or is_inside or output.resolve() == other.resolve()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with explained_lack_of_room(), temporary_folder() as folder:
        yield folder


@contextmanager
def explained_lack_of_room() -> Iterator[None]:
    """Say so if a write fails because there is no room in the temporary folder."""
    try:
        yield
    except RareLabError:
        raise
    except Exception as error:
        if not lacks_room(error):
            raise
        raise StoreError(
            f"There is no room in the temporary folder {tempfile.tempdir or ''}. Free some space "
            "there, or set TMPDIR to another folder."
        ) from None


def lacks_room(error: Exception) -> bool:
    """Go by the error's text, because MLflow wraps the system's error in one of its own."""
    signs = [*map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)), "No usable temporary"]
    return any(sign in str(error) for sign in signs)


def machine_lock(key: str) -> filelock.BaseFileLock:
    """Return a lock that the system releases when its process dies, however that happens."""
    name = hashlib.sha256(key.encode()).hexdigest()[:16]
    # Not under TMPDIR, which often differs between two jobs of one machine.
    folder = _SHARED_FOLDER if os.access(_SHARED_FOLDER, os.W_OK) else tempfile.gettempdir()
    return filelock.FileLock(Path(folder, f"rarelab-{name}.lock"), mode=0o666)


@contextmanager
def _drafts_beside(path: Path) -> Iterator[Path]:
    if path.is_dir():
        raise StoreError(f"Cannot write {path}: it is a folder. Give a file name.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with temporary_folder(path.parent) as folder:
            yield folder
    except OSError as error:
        raise StoreError(
            f"Cannot write {path}: {error.strerror or error}. "
            "Choose a folder that you can write to and that has free space."
        ) from error
