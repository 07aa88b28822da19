"""Which rows of a history are read, and what is said of one that falls short."""

import re
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

from rarelab.errors import InputError
from rarelab.history.reading import with_history
from rarelab.plan.dataset import load_dataset
from rarelab.settings import SplitSettings
from rarelab.sources.opening import open_source
from rarelab.sources.payments_log import payments_log

LOG = payments_log(days=60, cards=60, terminals=40)
DAYS = (LOG["time"] - pd.Timestamp("2025-01-01")).dt.days
TODAY, EARLIER = LOG[DAYS == 59].drop(columns="fraud"), LOG[DAYS < 59]


@pytest.fixture(scope="module")
def recipe():
    given = {"entities": "card,terminal", "windows": "1d,7d", "time_gap": "3d"}
    return load_dataset(
        SplitSettings.resolve(target="fraud", time_column="time", **given), LOG
    ).plan.recipe


def read(recipe, history, rows=TODAY, cold_start=False):
    histories = [] if history is None else [open_source(history)]
    found = with_history(open_source(rows), recipe, histories, cold_start)
    return found.source.whole()[recipe.names], {each.code: each.message for each in found.notices}


def damage(path, row_group, column):
    chunk = pq.ParquetFile(path).metadata.row_group(row_group).column(list(LOG).index(column))
    with open(path, "r+b") as file:
        file.seek(chunk.dictionary_page_offset or chunk.data_page_offset)
        file.write(b"\xff" * chunk.total_compressed_size)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["datetime64[ns]", "datetime64[ms]", "zoned", "str"])
def test_row_groups_that_no_window_reaches_are_not_read(recipe, tmp_path, kind):
    times = EARLIER["time"]
    times = times.dt.tz_localize("UTC") if kind == "zoned" else times.astype(kind)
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


@pytest.mark.slow
@pytest.mark.parametrize(
    ("history", "said"),
    [
        (None, "the rows of the 10 days before, but .* no history was given"),
        (EARLIER[DAYS[DAYS < 59] >= 53], "begins at 2025-02-23"),
        (EARLIER[:0], "has nothing earlier"),
        (LOG[DAYS < 55], "stale: it has nothing between 2025-02-24"),
        (LOG[DAYS < 20], "from 2025-02-19"),
        (LOG[(DAYS < 52) | DAYS.between(57, 58)], "no rows from about 2025-02-2"),
        (EARLIER.drop(columns="fraud"), "lacks 100% of the labels in 'fraud'"),
        (EARLIER.assign(fraud=EARLIER["fraud"].where(EARLIER["fraud"] == 1)), "of the labels"),
        (EARLIER.assign(card="X" + EARLIER["card"]), "Only 0 of the rows' .* of 'card'"),
        (EARLIER.assign(terminal=EARLIER["terminal"].str.lower()), "have 'T1.* history has 't1"),
    ],
)
def test_a_history_that_falls_short_is_refused_unless_the_start_is_cold(recipe, history, said):
    with pytest.raises(InputError, match=f"{said}.*--cold-start true"):
        read(recipe, history)
    assert re.search(said, read(recipe, history, cold_start=True)[1]["cold_start"])


def test_both_spellings_are_named_even_for_a_single_row(recipe):
    def numbered(rows, width):
        return rows.assign(card=rows["card"].str[-3:].astype(int).astype("str").str.zfill(width))

    (card,) = (row := numbered(TODAY[:1], 0))["card"]
    with pytest.raises(InputError, match=f"have '{card}' where the history has '0+{card}'"):
        read(recipe, numbered(EARLIER, 6), row)


def test_rows_without_any_entity_are_refused(recipe):
    with pytest.raises(InputError, match="No row has a value of 'card'"):
        read(recipe, EARLIER, TODAY.assign(card=None))


@pytest.mark.parametrize(
    ("history", "rows"),
    [
        (EARLIER, TODAY[:1].assign(card="new")),
        (
            EARLIER,
            TODAY.assign(card=TODAY["card"].where(TODAY.index % 3 == 0, "N" + TODAY["card"])),
        ),
        (EARLIER, TODAY[-1:]),  # a history that is brought up to date each night
        (None, LOG),  # there is nothing before the training log
        (LOG[DAYS < 4], LOG[DAYS == 4]),
        (EARLIER.assign(card=EARLIER.index // 3), TODAY.assign(card=TODAY.index // 3)),  # sessions
    ],
)
def test_a_history_that_has_all_there_is_passes(recipe, history, rows):
    assert read(recipe, history, rows)[1] == {}


def test_the_days_that_a_refusal_asks_for_are_enough(recipe):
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
    reader = with_history(open_source(TODAY), recipe, [], True).source
    assert len(list(Path(tmp_path).iterdir())) == 1
    del reader
    assert list(Path(tmp_path).iterdir()) == []


def with_stray(log, time):
    return log.assign(time=log["time"].mask(log.index == log.index[7], pd.Timestamp(time)))


def default_recipe(log, **given):
    given |= {"entities": "card", "time_gap": "3d"}
    settings = SplitSettings.resolve(target="fraud", time_column="time", **given)
    return load_dataset(settings, log).plan.recipe


@pytest.mark.slow
@pytest.mark.parametrize("time", ["1970-01-01", "2000-01-01", "2099-12-31"])
def test_a_stray_time_sets_neither_the_windows_nor_the_usual_pause(time, tmp_path):
    expected, found = default_recipe(LOG), default_recipe(with_stray(LOG, time))
    assert (found.features, found.start) == (expected.features, expected.start)
    assert found.pause < 2 * expected.pause
    later = LOG[DAYS >= 30].assign(fraud=lambda rows: (rows.index % 9 == 0).astype(int))
    with_stray(LOG[DAYS < 30], time).to_parquet(history := tmp_path / "history.parquet")
    assert default_recipe(later, history=str(history)).features == expected.features


def test_a_stray_time_is_scored_and_does_not_pass_for_a_long_history(recipe):
    found = read(recipe, EARLIER, with_stray(TODAY, "1970-01-01"))[0]
    assert len(found) == len(TODAY) and found["card's rows, 7 days"].iloc[7] == 0
    with pytest.raises(InputError, match="no rows from about 2025-02-19"):
        read(recipe, with_stray(LOG[DAYS.between(57, 58)], "1970-01-01"))
    with pytest.raises(InputError, match="no history was given"):
        read(recipe, None, with_stray(TODAY, "1970-01-01"))
