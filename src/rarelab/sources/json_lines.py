"""JSON Lines, with one object a row. As in a CSV, numbers stay text, digit for digit."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pandas as pd

from rarelab.errors import InputError
from rarelab.sources import limits
from rarelab.sources.text import TextFile

_decode = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False).decode


def json_keys(file: TextFile) -> list[str]:
    """List the keys of all rows, because many writers leave out a key whose value is null."""
    keys: dict[str, Any] = {}
    for row in _rows(file):
        keys |= row
        limits.check_columns(file.path, len(keys))
    if not keys:
        raise InputError(f"{file.path} is empty. Give a table with rows.")
    return list(keys)


def json_frames(file: TextFile, keys: list[str], chunk_rows: int) -> Iterator[pd.DataFrame]:
    rows = _rows(file)
    while chunk := list(islice(rows, chunk_rows)):
        frame = pd.DataFrame(chunk, columns=keys, dtype=object)
        flat = [key for key in keys if not {list, dict} & set(map(type, frame[key]))]
        yield frame.astype(dict.fromkeys(flat, "str"))


def _rows(file: TextFile) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(file.lines(), 1):
        if line.isspace():
            continue
        try:
            row = _decode(line)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise InputError(
                f"Cannot read {file.path}: line {number} ({line.strip()[:40]!r}) is not one JSON "
                "object. Write each row as an object on a line of its own, with no commas between "
                "the lines and no brackets around them."
            )
        yield row
