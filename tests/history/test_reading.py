"""Which rows of a history are read, and what is said of one that falls short."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

from rarelab.data.dataset import load_dataset
from rarelab.data.payments_log import payments_log
from rarelab.errors import InputError
from rarelab.history.reading import with_history
from rarelab.io.read import Reader
from rarelab.settings import FileSettings, SplitSettings

LOG = payments_log(days=60, cards=60, terminals=40)
DAYS = (LOG["time"] - pd.Timestamp("2025-01-01")).dt.days
TODAY, EARLIER = LOG[DAYS == 59].drop(columns="fraud"), LOG[DAYS < 59]


@pytest.fixture(scope="module")
def recipe():
    given = {"entities": "card,terminal", "windows": "1d,7d", "time_gap": "3d"}
    return load_dataset(
        SplitSettings.resolve(target="fraud", time_column="time", **given), LOG
    ).recipe


def read(recipe, history, rows=TODAY):
    histories = [] if history is None else [Reader(history, FileSettings())]
    reader, notices = with_history(Reader(rows, FileSettings()), recipe, histories)
    return reader.whole()[recipe.names], {notice.code: notice.message for notice in notices}


def damage(path, row_group, column):
    chunk = pq.ParquetFile(path).metadata.row_group(row_group).column(list(LOG).index(column))
    with open(path, "r+b") as file:
        file.seek(chunk.dictionary_page_offset or chunk.data_page_offset)
        file.write(b"\xff" * chunk.total_compressed_size)


@pytest.mark.parametrize("kind", ["datetime64[ns]", "datetime64[ms]", "zoned", "str"])
def test_row_groups_that_no_window_reaches_are_not_read(recipe, tmp_path, kind):
    times = EARLIER["time"]
    times = (
        times.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")
        if kind == "zoned"
        else times.astype(kind)
    )
    EARLIER.assign(time=times).to_parquet(path := str(tmp_path / "log.parquet"), row_group_size=300)
    for column in ["amount"] if kind == "str" else ["amount", "time"]:
        damage(path, 0, column)
    found, notices = read(recipe, path)
    pd.testing.assert_frame_equal(found, read(recipe, EARLIER)[0])
    assert notices == {}
    damage(path, pq.ParquetFile(path).num_row_groups - 1, "amount")
    with pytest.raises(InputError, match="damaged"):
        read(recipe, path)


def test_a_csv_and_a_folder_by_day_are_the_same_history_as_a_frame(recipe, tmp_path):
    LOG.to_csv(text := tmp_path / "log.csv", index=False)
    LOG.assign(day=DAYS).to_parquet(folder := tmp_path / "days", partition_cols=["day"])
    for history in (text, folder):  # both hold today's rows too
        pd.testing.assert_frame_equal(read(recipe, str(history))[0], read(recipe, EARLIER)[0])


@pytest.mark.parametrize(
    ("history", "code", "said"),
    [
        (None, "no_history", "the rows of the 10 days before"),
        (EARLIER[DAYS[DAYS < 59] >= 53], "short_history", "begins at 2025-02-23"),
        (EARLIER[:0], "short_history", "has nothing earlier"),
        (LOG[DAYS < 55], "history_ends_early", "nothing between 2025-02-24"),
        (LOG[DAYS < 20], "history_ends_early", "from 2025-02-19"),
        (EARLIER.drop(columns="fraud"), "history_without_labels", "column 'fraud'"),
        (EARLIER.assign(fraud=np.nan), "history_without_labels", "column 'fraud'"),
    ],
)
def test_a_history_that_falls_short_is_warned_of(recipe, history, code, said):
    notices = read(recipe, history)[1]
    assert list(notices) == [code] and said in notices[code]


def test_the_days_that_a_warning_asks_for_are_enough(recipe):
    found, notices = read(recipe, LOG[DAYS.between(49, 58)])
    pd.testing.assert_frame_equal(found, read(recipe, EARLIER)[0])
    assert notices == {}


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda log: log.drop(columns="card"), "In the history: .* lacks 'card'"),
        (lambda log: log.rename(columns={"amount": "sum"}), "lacks 'amount'"),
        (lambda log: log.assign(fraud="maybe"), "the label 'maybe' in row"),
        (lambda log: log.assign(amount="much"), "In the history: Column 'amount' holds numbers"),
        (
            lambda log: log.assign(time=log["time"].astype("str").mask(log.index == 4, "soon")),
            r"no date in 1 rows, first in row 5 \('soon'\)",
        ),
    ],
)
def test_a_history_that_cannot_be_read_is_refused(recipe, change, said):
    with pytest.raises(InputError, match=said):
        read(recipe, change(EARLIER))


def test_the_working_files_go_with_the_reader(recipe, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    reader = with_history(Reader(TODAY, FileSettings()), recipe, [])[0]
    assert len(list(Path(tmp_path).iterdir())) == 1
    del reader
    assert list(Path(tmp_path).iterdir()) == []
