"""A text file, compressed or not, as blocks of whole lines."""

import io
import zlib
from collections.abc import Generator, Iterator
from pathlib import Path

import pyarrow as pa

from rarelab.errors import InputError, TableChangedError
from rarelab.sources import packed
from rarelab.sources.limits import MAX_CHARACTERS, MAX_EMPTY_LINES
from rarelab.sources.snapshot import Snapshot

BLOCK_CHARACTERS = MAX_CHARACTERS  # no more, so that only a block's last line can be too long
_SMALL_BLOCK = 2**16
_LINE_ENDS = (b"\n", b"\r")
_BLANKS = b' \t\r\n,;|"'
_EMPTY_LINE_CHARACTERS = 200  # a longer run of blanks counts as several lines


class TextFile:
    """The text that a file had when it was opened. Lines that are appended later are not read."""

    def __init__(self, path: Path, encoding: str) -> None:
        self.path, self._encoding = path, "utf-8-sig" if encoding == "utf-8" else encoding
        self._last_checked = Snapshot.of(path)
        self._size = self._last_checked.size
        with pa.OSFile(str(path)) as raw:  # first, so that a file past a limit is refused at once
            head = next(blocks := self._blocks(raw, BLOCK_CHARACTERS), "")
            self.estimated_lines = _lines_in(head) * self._size // raw.tell() if head else 0
            blocks.close()
        self._checksum = self._checksum_now()

    def blocks(self, skipped_lines: int = 0) -> Iterator[str]:
        with self._raw_bytes() as raw:
            for block in self._blocks(raw, BLOCK_CHARACTERS):
                if skipped_lines:
                    lines = io.StringIO(block, newline="")
                    while skipped_lines and lines.readline():
                        skipped_lines -= 1
                    block = lines.read()
                if block:
                    yield block

    def lines(self) -> Iterator[str]:
        with self._raw_bytes() as raw:
            for block in self._blocks(raw, _SMALL_BLOCK):
                yield from io.StringIO(block, newline="")

    def _blocks(self, raw: pa.NativeFile, size: int) -> Generator[str, None, None]:
        lines_before = empty_lines = 0
        text = io.TextIOWrapper(packed.unpacked(raw, self.path), self._encoding, newline="")
        while block := text.read(size):
            last_start = max(block.rfind("\n"), block.rfind("\r")) + 1
            block += text.readline(MAX_CHARACTERS + 1)
            if len(block) - last_start > MAX_CHARACTERS:
                raise InputError(
                    f"Line {lines_before + _lines_in(block[:last_start]) + 1:,} of {self.path} is "
                    f"longer than {MAX_CHARACTERS:,} characters, which is the limit for a line and "
                    "for a cell. Shorten it, or check that the file is a table."
                )
            lines_before += (lines := _lines_in(block))
            # Each line that is not empty has a character of its own, so this never counts too many.
            filled = len(block.encode(errors="replace").translate(None, _BLANKS))
            empty_lines += max(max(lines, len(block) // _EMPTY_LINE_CHARACTERS) - filled, 0)
            if empty_lines > MAX_EMPTY_LINES:
                raise InputError(
                    f"{self.path} has over {MAX_EMPTY_LINES:,} empty lines, which is the limit. "
                    "Remove them, or check that the file is a table."
                )
            yield block

    def _raw_bytes(self) -> pa.NativeFile:
        file = pa.OSFile(str(self.path))
        return file if packed.is_zip(self.path) else file.get_stream(0, self._size)

    def check(self) -> None:
        """Raise `TableChangedError` unless the file still begins with the same lines."""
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
            while block := stream.read(BLOCK_CHARACTERS):
                checksum = zlib.crc32(block, checksum)
        return checksum

    def _ends_within_a_line(self) -> bool:
        """Tell whether the last line has gone on since. In UTF-16, a line's end has a zero byte."""
        with self.path.open("rb") as file:
            file.seek(max(self._size - 2, 0))
            before, after = file.read(2).strip(b"\0"), file.read(2).strip(b"\0")
        is_whole = before.endswith(_LINE_ENDS) or after.startswith(_LINE_ENDS)
        return bool(after) and not (is_whole or packed.is_packed(self.path))


def _lines_in(text: str) -> int:
    return text.count("\n") or text.count("\r")
