"""CSV and its kin, as text, cell for cell. Arrow parses; `csv` finds the layout and bad lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from rarelab.errors import InputError
from rarelab.runtime.cells import parse_numbers
from rarelab.settings import FileSettings
from rarelab.sources import limits
from rarelab.sources.text import TextFile

_SEPARATORS = ",;\t|"
_NUMBER = re.compile(r"\s*[-+]?\d+(\.\d+)*(,\d+)?\s*")  # with either decimal mark
_TAIL = 50_000
_HEAD_RECORDS, _HEAD_CHARACTERS = 200, 2_000_000

Record = tuple[int, list[str]]  # the line on which it starts, and its cells


def delimited_cells(
    file: TextFile, options: FileSettings, chunk_rows: int
) -> Iterator[pd.DataFrame]:
    """Read every record from the header on. Lines of only spaces are passed over.

    Arrow gets one block at a time, because its own reader would hold 32 blocks ahead.
    """
    separator, head = _separator_and_head(file, options)
    if not head:
        return
    first_line, first_cells = _top(head, options)
    limits.check_columns(file.path, len(first_cells))
    names, checked = list(map(str, range(len(first_cells)))), False
    for block in _whole_records(file, separator, first_line - 1):
        try:
            table = _parsed(block.encode(), separator, names)
        except pa.ArrowInvalid:
            _check_lines(file, options, separator, first_line, len(names))
            raise
        # Arrow lets an unclosed quote swallow the lines after it.
        if not checked and '"' in block and any(map(_has_line_end, table.columns)):
            _check_lines(file, options, separator, first_line, len(names))
            checked = True
        for start in range(0, len(table), chunk_rows):
            yield table.slice(start, chunk_rows).to_pandas()


def _parsed(text: bytes, separator: str, names: list[str]) -> pa.Table:
    return arrow_csv.read_csv(
        pa.BufferReader(text),
        arrow_csv.ReadOptions(use_threads=False, block_size=len(text) + 1, column_names=names),
        arrow_csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=len(names) > 1,  # with one column, such a line is an empty cell
            invalid_row_handler=lambda row: "error" if row.text.strip() else "skip",
        ),
        arrow_csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
        ),
    )


def _whole_records(file: TextFile, separator: str, skipped_lines: int) -> Iterator[str]:
    """Yield the file's blocks, cut so that none ends within a quoted cell."""
    rest = ""
    for block in file.blocks(skipped_lines):
        block = rest + block
        end = _end_of_records(block, separator) if '"' in block else len(block)
        if len(rest := block[end:]) > limits.MAX_CHARACTERS:
            raise _too_long(file, f"with {rest[:40]!r}")
        if end:
            yield block[:end]
    if rest:
        yield rest


def _end_of_records(block: str, separator: str) -> int:
    """Find where the last whole record ends. Only a quote at a cell's start opens a quoted cell."""
    edges = rf"{re.escape(separator)}\r\n"
    # The groups are atomic, because Python before 3.11.5 matches possessive ones wrongly.
    quoted, literal_quote = rf'(?<![^{edges}])"(?>(?:[^"]++|"")*)"', rf'(?<=[^{edges}])"'
    records = re.compile(rf'(?:(?>(?:[^"\r\n]++|{quoted}|{literal_quote})*)[\r\n])+')
    # After a single quote that follows a letter, no cell is open. So the end alone will often do.
    closed = re.compile(rf'[^{edges}"]"(?!")').search(block, max(len(block) - _TAIL, 0))
    whole = (closed and records.match(block, closed.end())) or records.match(block)
    return whole.end() if whole else 0


def _records(
    file: TextFile, options: FileSettings, separator: str, strict: bool
) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_CHARACTERS))
    skipped = options.skip_rows or 0
    reader = csv.reader(islice(file.lines(), skipped, None), delimiter=separator, strict=strict)
    line = skipped + 1
    try:
        for cells in reader:
            if len(cells) > 1 or "".join(cells).strip():
                yield line, cells
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise _too_long(file, f"in line {line:,}") from None
        raise InputError(
            f"Cannot read {file.path}: line {line} has a stray or unclosed quote ({error}). "
            'Close it, and write a quote within a quoted cell as "".'
        ) from None


def _too_long(file: TextFile, where: str) -> InputError:
    return InputError(
        f"The row of {file.path} that begins {where} has an unclosed quote, or is longer than "
        f"{limits.MAX_CHARACTERS:,} characters, which is the limit for a line and for a cell. "
        "Close the quote, or shorten the cell."
    )


def _head(records: Iterator[Record]) -> list[Record]:
    """Take the first records, and fewer of them if they are very long."""
    head, size = [], 0
    for line, cells in islice(records, _HEAD_RECORDS):
        head.append((line, cells))
        if (size := size + len(cells) + sum(map(len, cells))) > _HEAD_CHARACTERS:
            break
    return head


def _separator_and_head(file: TextFile, options: FileSettings) -> tuple[str, list[Record]]:
    given = {"tab": "\t", "\\t": "\t"}.get(options.separator or "", options.separator)
    if given and not (len(given) == 1 and given.isascii()):
        raise InputError(f"--separator cannot be {given!r}: give one ASCII character, or tab.")
    heads = {
        separator: _head(_records(file, options, separator, False))
        for separator in given or _SEPARATORS
    }

    def fit(separator: str) -> tuple[float, float, int, bool]:
        """Rank by how evenly it splits the lines, and then by the numbers that it leaves whole."""
        head = heads[separator]
        width, count = _usual_width(head)
        if width < 2:
            return 0, 0, 0, separator == ","
        numbers = [bool(_NUMBER.fullmatch(cell)) for _, cells in head for cell in cells[:1_000]]
        return count / len(head), float(np.mean(numbers)), width, separator != ","

    best = max(heads, key=fit)
    if any("\0" in cell for _, cells in heads[best][:1] for cell in cells):
        raise UnicodeError
    return best, heads[best]


def _usual_width(head: list[Record]) -> tuple[int, int]:
    widths = Counter(len(cells) for _, cells in head)
    return max(widths.items(), key=lambda item: item[::-1], default=(0, 0))


def _top(head: list[Record], options: FileSettings) -> Record:
    """The header. Shorter lines above it are a title only if it is plainly names above numbers."""
    if options.skip_rows is not None or not options.header:
        return head[0]
    width = _usual_width(head)[0]
    if width > limits.MAX_COLUMNS:  # it is refused, whichever line is the header
        return max(head, key=lambda record: len(record[1]))
    place = next(n for n, (_, cells) in enumerate(head) if len(cells) == width)
    if all(len(cells) == 1 for _, cells in head[:place]):
        return head[place]
    if any(len(cells) > width for _, cells in head[:place]):
        return head[0]
    numeric = [
        np.isfinite(parse_numbers(pd.Series(cells, dtype="str"))[0]).any()
        for _, cells in head[place : place + 2]
    ]
    return head[place if numeric == [False, True] else 0]


def _has_line_end(column: pa.ChunkedArray) -> bool:
    return any(b"\n" in bytes(chunk.buffers()[2] or b"") for chunk in column.chunks)


def _check_lines(
    file: TextFile, options: FileSettings, separator: str, top: int, width: int
) -> None:
    for line, cells in _records(file, options, separator, strict=True):
        if line > top and len(cells) != width:
            extra = f" (the first is {cells[0][:20]!r})"
            if len(cells) > width:
                extra = f" (the first extra one is {cells[width]!r})"
            raise InputError(
                f"Cannot read {file.path}: line {line} has {len(cells)} cells{extra}, but line "
                f"{top} has {width}. Fix that line. If the lines above it are not part of the "
                "table, give their number to --skip-rows."
            )
