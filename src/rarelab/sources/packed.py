"""Compressed files, which are known by their endings."""

import bz2
import gzip
import lzma
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any

import pyarrow as pa

from rarelab.errors import InputError, listing

_BLOCK_BYTES = 2**22
_MOST_GROWTH = 200  # a workbook or a Parquet file is compressed already


def _only_member(archive: zipfile.ZipFile, path: object) -> str:
    """Return the name of a zip's one table. macOS adds hidden files of its own."""
    names = [
        member.filename
        for member in archive.infolist()
        if not member.is_dir() and not PurePath(member.filename).name.startswith(".")
    ]
    if len(names) != 1:
        raise InputError(
            f"{path} holds {listing(names) or 'no file'}, and not just one table. Unpack it, and "
            "give the table's file."
        )
    return names[0]


def _open_zip(raw: IO[bytes]) -> IO[bytes]:
    archive = zipfile.ZipFile(raw)
    try:
        return archive.open(_only_member(archive, "The zip"))
    except RuntimeError as error:  # it has a password, or an unknown method of compression
        raise zipfile.BadZipFile(error) from None


_UNPACKERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys([".gz", ".gzip"], gzip.open),
    **dict.fromkeys([".zst", ".zstd"], partial(pa.CompressedInputStream, compression="zstd")),
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _open_zip,
}


def is_packed(path: Path) -> bool:
    return path.suffix.lower() in _UNPACKERS


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def unpacked(raw: Any, path: Path) -> Any:
    """Return a stream of what a file holds, given the stream of its `raw` bytes."""
    return _UNPACKERS[path.suffix.lower()](raw) if is_packed(path) else raw


def table_ending(path: Path) -> str:
    """Return the ending of the table's own file, such as .csv for table.csv.gz."""
    if is_zip(path):
        with zipfile.ZipFile(path) as archive:
            return PurePath(_only_member(archive, path)).suffix.lower()
    return (path.with_suffix("") if is_packed(path) else path).suffix.lower()


def unpack(path: Path, copy: Path) -> None:
    """Write what a file holds to `copy`, for a format that cannot be read as a stream."""
    with pa.OSFile(str(path)) as raw, unpacked(raw, path) as stream, copy.open("wb") as file:
        while block := stream.read(_BLOCK_BYTES):
            if file.tell() > _MOST_GROWTH * raw.size():
                raise InputError(
                    f"{path} unpacks to over {_MOST_GROWTH} times its size, which is the limit. "
                    "Unpack it yourself, and give that file."
                )
            file.write(block)
