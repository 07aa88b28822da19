"""Folders of Parquet parts, as Spark, Dask, Polars and the table formats write them."""

from pathlib import Path

import pandas as pd
import polars
import pytest

from rarelab.errors import InputError
from rarelab.settings import FileSettings
from rarelab.sources.opening import open_source

FRAME = pd.DataFrame({"n": range(24), "zip": ["00501", "10001"] * 12, "month": [*range(1, 13)] * 2})


def read(path):
    return open_source(str(path), FileSettings()).whole().reset_index(drop=True)


def test_parts_are_read_in_the_order_of_their_numbers(tmp_path):
    for part in range(12):
        FRAME[2 * part : 2 * part + 2].to_parquet(tmp_path / f"part.{part}.parquet")
    assert list(read(tmp_path)["n"]) == list(range(24))


@pytest.mark.parametrize("writer", ["pandas", "polars"])
def test_partitions_keep_their_values(tmp_path, writer, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if writer == "pandas":
        FRAME.to_parquet("table", partition_cols=["month", "zip"])
    else:
        polars.from_pandas(FRAME).write_parquet("table", partition_by=["month", "zip"])
    for path in ("table", "./table/", tmp_path / "table"):
        found = read(path)
        assert found.sort_values("n")[[*FRAME]].values.tolist() == FRAME.values.tolist()
        assert found["month"].is_monotonic_increasing


@pytest.mark.parametrize(
    ("log", "given"),
    [
        ("_delta_log/00000000000000000000.json", "month=1"),
        ("_delta_log/00000000000000000000.json", ".."),
        ("metadata/v1.metadata.json", ""),
        (".hoodie/hoodie.properties", ""),
    ],
)
def test_a_table_whose_log_says_which_files_count_is_refused(tmp_path, log, given):
    FRAME.to_parquet(table := tmp_path / "table", partition_cols=["month"])
    Path(table, log).parent.mkdir()
    Path(table, log).write_text("{}")
    with pytest.raises(InputError, match="rows that have been replaced"):
        read(table / given)


@pytest.mark.parametrize("odd", [0, 2])
@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (FRAME.drop(columns="zip"), "part.{odd}.parquet has other columns .* it lacks 'zip'"),
        (FRAME.assign(more=1), "part.{odd}.parquet has other columns .* it also has 'more'"),
        (FRAME.astype({"n": "str"}), r"part.[12].parquet has another type of column .*Field n"),
    ],
)
def test_a_part_with_other_columns_is_refused_by_name(tmp_path, odd, frame, message):
    for part in range(3):
        (frame if part == odd else FRAME).to_parquet(tmp_path / f"part.{part}.parquet")
    with pytest.raises(InputError, match=message.format(odd=odd)):
        read(tmp_path)


def test_parts_may_differ_in_the_order_and_width_of_their_columns(tmp_path):
    FRAME.to_parquet(tmp_path / "part.0.parquet")
    FRAME[["month", "zip", "n"]].astype({"n": "float32"}).to_parquet(tmp_path / "part.1.parquet")
    pd.DataFrame().to_parquet(tmp_path / "part.2.parquet")
    assert read(tmp_path).values.tolist() == 2 * FRAME.values.tolist()


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-20], lambda b: b[:4] + bytes(60) + b[64:], lambda b: b""]
)
def test_a_damaged_part_is_refused_by_name(tmp_path, damage):
    for part in range(3):
        FRAME.to_parquet(tmp_path / f"part.{part}.parquet")
    (path := tmp_path / "part.1.parquet").write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match="Cannot read .*part.1.parquet.*damaged"):
        read(tmp_path)
