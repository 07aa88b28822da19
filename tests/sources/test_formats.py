"""Every format and compression gives the same rows, and a file past a limit is refused."""

import bz2
import csv
import gzip
import io
import lzma
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import mixed_table

from rarelab.errors import InputError
from rarelab.plan.dataset import load_dataset
from rarelab.settings import FileSettings, SplitSettings
from rarelab.sources import limits, text
from rarelab.sources.opening import open_source
from rarelab.sources.source import as_frame

FRAME = mixed_table(200)
CSV = FRAME.to_csv(index=False).encode()
JSON_LINES = FRAME.to_json(orient="records", lines=True).encode()


@pytest.fixture(autouse=True, scope="module")
def in_scratch(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("formats"))
        yield


def zipped(**members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def written(write):
    write(file := io.BytesIO())
    return file.getvalue()


def saved(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def values_of(data=None, frame=None, **given):
    settings = SplitSettings.resolve(data=data, target="label", split="random", **given)
    return load_dataset(settings, frame).rows.values


OF_POLARS = pl.from_pandas(FRAME).cast({"colour": pl.Categorical})
FILES = {
    "t.csv.bz2": bz2.compress(CSV),
    "t.csv.xz": lzma.compress(CSV),
    "t.csv.zst": pa.compress(CSV, "zstd", asbytes=True),
    "t.zip": zipped(**{"export/t.csv": CSV, "__MACOSX/export/._t.csv": b"\0"}),
    "t.jsonl": JSON_LINES,
    "without_nulls.ndjson.gz": gzip.compress(JSON_LINES.replace(b'"b":null,', b"")),
    "lines.zip": zipped(**{"t.jsonl": JSON_LINES}),
    "t.feather": written(FRAME.to_feather),
    "of_polars.arrow": written(OF_POLARS.write_ipc),
    "of_polars.parquet": written(OF_POLARS.write_parquet),
    "t.parquet.gzip": FRAME.to_parquet(compression="gzip"),
    "part-00000": FRAME.to_parquet(),
    "t.parquet.gz": gzip.compress(FRAME.to_parquet()),
    "workbook.zip": zipped(**{"t.xlsx": written(lambda file: FRAME.to_excel(file, index=False))}),
}


@pytest.mark.parametrize("name", FILES)
def test_a_format_gives_the_rows_of_the_frame(name):
    np.testing.assert_array_equal(values_of(saved(name, FILES[name])), values_of(frame=FRAME))


def test_a_polars_frame_with_a_category_gives_the_same_rows():
    np.testing.assert_array_equal(values_of(frame=as_frame(OF_POLARS)), values_of(frame=FRAME))


def test_json_lines_keep_long_ids_and_keys_that_come_late():
    lines = '{"id": 9007199254740993}\n\n{"id": null, "late": true}\n{"id": "042", "late": 1.50}'
    rows = open_source(saved("t.jsonl", lines)).whole().fillna("")
    assert rows.to_dict("list") == {
        "id": ["9007199254740993", "", "042"],
        "late": ["", "True", "1.50"],
    }


def test_parquet_columns_of_json_and_tensors_are_read():
    notes = pa.array(['{"a": 1}', '{"a": 2}'] * 100, pa.json_())
    tensors = pa.FixedShapeTensorArray.from_numpy_ndarray(np.ones((200, 2, 2)))
    table = pa.table(FRAME).append_column("note", notes).append_column("tensor", tensors)
    pq.write_table(table, "t.parquet")
    assert open_source("t.parquet").whole()["note"].tolist() == notes.to_pylist()
    with pytest.raises(InputError, match="'tensor' holds nested values.*--drop"):
        values_of("t.parquet")
    assert values_of("t.parquet", drop="tensor").shape == (200, 5)


BROKEN = {
    "two.zip": (zipped(**{"a.csv": CSV, "b.csv": CSV}), "holds 'a.csv', 'b.csv'"),
    "cut.zip": (FILES["t.zip"][:900], "whole .zip file"),
    "cut.csv.xz": (FILES["t.csv.xz"][:900], "whole .xz file"),
    "cut.csv.bz2": (FILES["t.csv.bz2"][:900], "whole .bz2 file"),
    "cut.csv.zst": (FILES["t.csv.zst"][:900], "whole .zst file"),
    "cut.feather": (FILES["t.feather"][:900], "whole .feather file"),
    "cut.jsonl": (JSON_LINES[:-9], "line 200 .* is not one JSON object"),
    "array.json": (FRAME.to_json(orient="records"), "no brackets around them"),
    "grows.parquet.gz": (gzip.compress(bytes(10**7)), "200 times its size"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_file_is_refused_with_the_cause(name):
    content, cause = BROKEN[name]
    with pytest.raises(InputError, match=cause):
        open_source(saved(name, content)).whole()


@given(st.lists(st.tuples(*[st.text('ab",\n\r ', max_size=6)] * 2), min_size=1, max_size=12))
def test_a_block_may_end_anywhere(rows):
    rows = [["x", '5" nail'], *(["x" + first, second + "x"] for first, second in rows)]
    csv.writer(content := io.StringIO()).writerows(rows[1:])
    name = saved("t.csv", 'x,5" nail\n' + content.getvalue())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "BLOCK_CHARACTERS", 7)
        options = FileSettings(header=False, separator=",")
        assert open_source(name, options).whole().to_numpy().tolist() == rows


LONG, WIDE = limits.MAX_CHARACTERS + 1, [f"c{n}" for n in range(limits.MAX_COLUMNS + 1)]
PAST_A_LIMIT = {
    "empty.csv.gz": (lambda: gzip.compress(CSV + b"\n" * 10**7, 1), "2,000,000 empty lines"),
    "commas.csv": (lambda: CSV + b",\r\n" * 3 * 10**6, "2,000,000 empty lines"),
    "line.csv": (lambda: CSV + b"1," * LONG, "Line 202 .* 8,000,000 characters"),
    "line.jsonl": (lambda: b"x" * 2 * LONG, "Line 1 .* 8,000,000 characters"),
    "cell.csv": (lambda: CSV + b'"' + b"some words\n" * 2 * 10**6, "8,000,000 characters"),
    "cell.parquet": (lambda: pd.DataFrame({"a": ["", "x" * LONG]}).to_parquet(), "in row 2"),
    "wide.csv": (lambda: ",".join(WIDE) + "\n" + ",".join(WIDE), "20,001 columns"),
    "wide.jsonl": (lambda: "{" + ",".join(f'"{name}": 1' for name in WIDE) + "}", "20,001 col"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused_by_any_read(name):
    content, limit = PAST_A_LIMIT[name]
    with pytest.raises(InputError, match=limit):
        list(open_source(saved(name, content()), keeps_blank_rows=True).batches())


def test_the_empty_rows_that_a_spreadsheet_leaves_are_within_the_limit():
    assert len(open_source(saved("t.csv", CSV + b",,,,,\n" * 1_048_375)).whole()) == 200


def test_too_many_windows_are_refused_before_any_reading():
    given = {"data": "absent.csv", "time_column": "time", "entities": "card"}
    with pytest.raises(InputError, match="7,000 windows.* limit is 100"):
        SplitSettings.resolve(**given, windows=",".join(f"{n}h" for n in range(1, 7_001)))
