"""Files in an object store or at a web address. Arrow finds the usual credentials of each store."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPException, IncompleteRead
from pathlib import Path, PurePosixPath
from secrets import token_hex
from urllib.request import urlopen

import pyarrow as pa
from pyarrow.fs import FileInfo, FileSelector, FileSystem, FileType, copy_files

from rarelab.errors import InputError, TableChangedError, first_line
from rarelab.files import lacks_room
from rarelab.locations import Location
from rarelab.process import uninterrupted

_WEB_SECONDS = 60
_CHUNK_BYTES = 16 * 2**20
_DENIED = re.compile("denied|forbidden|credential|authenticat|authoriz|signature|key.?id", re.I)


def file_system(location: Location) -> tuple[FileSystem, str]:
    """Return a store, and the path in it. A key is taken letter for letter, as a path is."""
    place, mark, options = location.address.partition("://")[2].partition("?")
    bucket, _, key = place.partition("/")
    scheme = location.scheme.replace("s3a", "s3")
    store, root = FileSystem.from_uri(f"{scheme}://{bucket}{mark}{options}")
    return store, f"{root.strip('/')}/{key}".strip("/")


@contextmanager
def explained_store_faults(location: Location, verb: str = "read") -> Iterator[None]:
    try:
        yield
    except (OSError, pa.ArrowInvalid, pa.ArrowNotImplementedError, HTTPException) as error:
        if lacks_room(error):
            raise
        # A message about a URL that cannot be parsed may quote any part of it.
        is_of_url = "URI" in str(error) or type(error).__name__ == "InvalidURL"
        words = "the URL is not valid" if is_of_url else first_line(error).rstrip(".")
        fix = "Check the URL, and that its server can be reached."
        if _DENIED.search(words):
            fix = f"Check the credentials, and that they may {verb} there."
        raise InputError(f"Cannot {verb} {location}: {words}. {fix}") from None


def files_below(store: FileSystem, folder: str) -> list[FileInfo]:
    selector = FileSelector(folder, recursive=True, allow_not_found=True)
    return [info for info in store.get_file_info(selector) if info.is_file]


def download(store: FileSystem, files: list[FileInfo], root: str, folder: Path) -> None:
    """Copy files to the same places below a `folder` as they have below their `root`."""
    for info in files:
        if ".." in (relative := PurePosixPath(info.path).relative_to(root)).parts:
            raise InputError(f"The key {info.path!r} has '..' in it. Rename it.")
        (copy := folder / relative).parent.mkdir(parents=True, exist_ok=True)
        copy_files(info.path, str(copy), store, chunk_size=_CHUNK_BYTES, use_threads=False)
        # A file is read in ranges, which could be of two versions.
        if (now := store.get_file_info(info.path)).size != info.size or _changed(info, now):
            raise TableChangedError(info.path)


def _changed(before: FileInfo, now: FileInfo) -> bool:
    """Compare whole seconds, as a listing may give a time more exactly than a file's own header."""
    return bool((before.mtime_ns or 0) // 10**9 != (now.mtime_ns or 0) // 10**9)


def download_from_web(url: str, copy: Path) -> None:
    with urlopen(url, timeout=_WEB_SECONDS) as response, copy.open("wb") as file:
        shutil.copyfileobj(response, file)
        if response.length:
            raise IncompleteRead(b"", response.length)


def check_upload(location: Location) -> bool:
    """Refuse now what would fail after minutes of work. Returns whether the object may exist."""
    if location.is_on_web:
        raise InputError("--output cannot be a web address. Give an s3://, gs:// or abfs:// URL.")
    with explained_store_faults(location, "write"):
        store, path = file_system(location)
        try:
            bucket, target = store.get_file_info([path.partition("/")[0], path])
        except OSError as error:
            if _DENIED.search(str(error)):  # the right to write may come without that to list
                return True
            raise
    if bucket.type == FileType.NotFound:
        raise InputError(f"Cannot write {location}: its bucket does not exist. Check the URL.")
    if target.type == FileType.Directory:
        raise InputError(f"Cannot write {location}: it is a folder. Give a file name.")
    return bool(target.is_file)


def upload(file: Path, location: Location) -> None:
    """Replace an object with a file, whole or not at all."""
    with explained_store_faults(location, "write"):
        store, path = file_system(location)
        if store.type_name != "abfs":
            _write(file, store, path)
            return
        # Only Azure's writer empties the object before it has the new one.
        try:
            _write(file, store, draft := f"{path}.{token_hex(4)}.draft")
            store.copy_file(draft, path)
        finally:
            with suppress(OSError):
                store.delete_file(draft)


def _write(file: Path, store: FileSystem, path: str) -> None:
    """Write in one call, because a stream that is abandoned publishes what it has.

    `copy_files` will not do: it ignores an upload that fails as the stream is closed.
    """
    with (
        uninterrupted(),
        pa.memory_map(str(file)) as source,
        store.open_output_stream(path, compression=None) as stream,
    ):
        stream.write(source.read_buffer())
