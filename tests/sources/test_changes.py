"""A file that changes while it is in use is read in one state, or refused."""

import gzip
from pathlib import Path

import pandas as pd
import pytest
from support import save_parts

from rarelab.errors import TableChangedError
from rarelab.sources import source
from rarelab.sources.opening import open_source

TEXT = "a,b\n" + "".join(f"{n},{n % 7}.25\n" for n in range(100))


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(source, "BATCH_ROWS", 30)


def append(name, content):
    with open(name, "ab") as file:
        file.write(content)


@pytest.mark.parametrize(
    ("name", "first", "more"),
    [
        ("t.csv", TEXT.encode(), b"100,1.5\n101,"),
        ("t.csv", TEXT.strip().encode(), b"\n100,1.5\n"),
        ("t.csv", TEXT.replace("0,0.25", '0,"two\nlines"').encode(), b'100,"unclosed'),
        ("t.csv.gz", gzip.compress(TEXT.encode()), gzip.compress(b"100,1.5\n")),
    ],
    ids=["half a row", "no final line end", "line ends in cells", "gzip"],
)
def test_appended_rows_are_left_out_of_this_read_and_of_later_ones(name, first, more):
    Path(name).write_bytes(first)
    rows = open_source(name)
    batches = rows.batches()
    first_batch = next(batches)
    append(name, more)
    assert pd.concat([first_batch, *batches])["a"].tolist() == [*map(str, range(100))]
    assert len(rows.whole()) == 100


def test_a_row_that_was_half_written_is_not_taken_for_a_whole_one():
    Path("t.csv").write_text(TEXT[:-2])
    rows = open_source("t.csv")
    append("t.csv", b"5\n")
    with pytest.raises(TableChangedError):
        rows.whole()


@pytest.mark.parametrize(
    "text",
    [TEXT.replace("50,1", "50,2"), TEXT.replace("50,1", "50,2") + "100,1\n", TEXT[:40], None],
)
def test_a_file_that_is_rewritten_or_removed_during_a_read_is_refused(text):
    Path("t.csv").write_text(TEXT)
    next(batches := open_source("t.csv").batches())
    Path("t.csv").unlink()
    if text:
        Path("t.csv").write_text(text)
    with pytest.raises(TableChangedError, match="t.csv has changed"):
        list(batches)


def test_a_folder_keeps_the_parts_that_it_had():
    frame = save_parts(pd.DataFrame({"a": range(80)}))
    rows = open_source("parts")
    frame.to_parquet("parts/part.9.parquet")
    assert rows.whole()["a"].tolist() == [*range(80)]
    Path("parts/part.3.parquet").unlink()
    with pytest.raises(TableChangedError, match="part.3.parquet has changed"):
        rows.whole()


def test_a_frame_keeps_the_cells_that_it_had():
    rows = open_source(frame := pd.DataFrame({"a": [1, 2]}))
    frame.loc[0, "a"] = 5
    assert rows.whole()["a"].tolist() == [1, 2]
