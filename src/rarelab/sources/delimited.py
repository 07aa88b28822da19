"""CSV and its kin, as text, cell for cell. Arrow parses; `csv` finds the layout and bad lines."""

import csv
import gzip
import io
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
from rarelab.sources.snapshot import TextSnapshot

_SEPARATORS = ",;\t|"
_NUMBER = re.compile(r"\s*[-+]?\d+(\.\d+)*(,\d+)?\s*")  # with either decimal mark
_HEAD_RECORDS = 200
_BLOCK_BYTES = 2**23

Record = tuple[int, list[str]]  # the line on which it starts, and its cells


def delimited_cells(
    file: TextSnapshot, options: FileSettings, chunk_rows: int
) -> Iterator[pd.DataFrame]:
    """Read every record from the header on. Lines of only spaces are passed over."""
    separator, head = _separator_and_head(file, options)
    if not head:
        return
    first_line, first_cells = _top(head, options)
    names, checked = list(map(str, range(len(first_cells)))), False
    try:
        with arrow_csv.open_csv(
            file.open(),
            arrow_csv.ReadOptions(
                use_threads=False,
                block_size=_BLOCK_BYTES,
                skip_rows=first_line - 1,
                column_names=names,
                encoding=options.encoding,
            ),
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
        ) as batches:
            for batch in batches:
                # Arrow lets an unclosed quote swallow the lines after it.
                if not checked and any(map(_has_line_end, batch.columns)):
                    _check_lines(file, options, separator, first_line, len(names))
                    checked = True
                for start in range(0, len(batch), chunk_rows):
                    yield batch.slice(start, chunk_rows).to_pandas()
    except pa.ArrowInvalid:
        _check_lines(file, options, separator, first_line, len(names))
        raise


def estimate_lines(file: TextSnapshot) -> int:
    """Judge the number of a file's lines by its first megabytes."""
    with file.path.open("rb") as raw:
        head = (gzip.GzipFile(fileobj=raw) if file.is_gzip else raw).read(_BLOCK_BYTES)
        lines = max(head.count(b"\n"), head.count(b"\r"), 1)
        return round(lines * file.size / max(raw.tell(), 1))


def _records(
    file: TextSnapshot, options: FileSettings, separator: str, strict: bool
) -> Iterator[Record]:
    encoding = "utf-8-sig" if options.encoding == "utf-8" else options.encoding
    csv.field_size_limit(max(csv.field_size_limit(), _BLOCK_BYTES))
    with io.TextIOWrapper(file.open(), encoding, newline="") as text:
        skipped = options.skip_rows or 0
        reader = csv.reader(islice(text, skipped, None), delimiter=separator, strict=strict)
        line = skipped + 1
        try:
            for cells in reader:
                if len(cells) > 1 or "".join(cells).strip():
                    yield line, cells
                line = skipped + reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"Cannot read {file.path}: line {line} has a stray or unclosed quote ({error}). "
                'Close it, and write a quote within a quoted cell as "".'
            ) from None


def _separator_and_head(file: TextSnapshot, options: FileSettings) -> tuple[str, list[Record]]:
    given = {"tab": "\t", "\\t": "\t"}.get(options.separator or "", options.separator)
    if given and not (len(given) == 1 and given.isascii()):
        raise InputError(f"--separator cannot be {given!r}: give one ASCII character, or tab.")
    heads = {
        separator: list(islice(_records(file, options, separator, False), _HEAD_RECORDS))
        for separator in given or _SEPARATORS
    }

    def fit(separator: str) -> tuple[float, float, int, bool]:
        """Rank by how evenly it splits the lines, and then by the numbers that it leaves whole."""
        head = heads[separator]
        width, count = _usual_width(head)
        if width < 2:
            return 0, 0, 0, separator == ","
        numbers = [bool(_NUMBER.fullmatch(cell)) for _, cells in head for cell in cells]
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


def _has_line_end(column: pa.Array) -> bool:
    return bool((np.frombuffer(column.buffers()[2] or b"", np.uint8) == ord("\n")).any())


def _check_lines(
    file: TextSnapshot, options: FileSettings, separator: str, top: int, width: int
) -> None:
    for line, cells in _records(file, options, separator, strict=True):
        if line > top and len(cells) != width:
            extra = f" (the first extra one is {cells[width]!r})" if len(cells) > width else ""
            raise InputError(
                f"Cannot read {file.path}: line {line} has {len(cells)} cells{extra}, but line "
                f"{top} has {width}. Fix that line. If the lines above it are not part of the "
                "table, give their number to --skip-rows."
            )
