"""A history in a database, which sends only the rows that are needed."""

import numpy as np
import pandas as pd
import pytest
from servers import load, sql

from rarelab.errors import InputError
from rarelab.history import defaults, server
from rarelab.history.reading import earliest_time, with_history
from rarelab.locations import Location
from rarelab.runtime.clock import DAY, Clock
from rarelab.runtime.recipe import LabelColumn, Recipe
from rarelab.sources.opening import open_source

HOURS = np.arange(0, 200 * 24, 3)
TIMES = pd.Series(pd.Timestamp("2024-01-01") + pd.to_timedelta(HOURS, "h"))
EPOCH = TIMES.astype("datetime64[s]").astype("int64")
MONTHS = pd.Series(HOURS // 48).map(lambda n: 201001 + n // 12 * 100 + n % 12)
# The cells, how they are read, and whether the server can place them.
SPELLINGS = {
    "typed": (TIMES, {"format": "ISO8601"}, True),
    "zoned": (TIMES.dt.tz_localize("-11:00"), {"format": "ISO8601"}, True),
    "days": (TIMES.dt.date, {"format": "ISO8601"}, True),
    "text": (TIMES.dt.strftime("%Y-%m-%dT%H:%M+13:00"), {"format": "ISO8601"}, True),
    "milliseconds": (EPOCH * 1_000, {"format": "epoch"}, True),
    "digits": (TIMES.dt.strftime("%Y%m%d").astype(int), {"format": "%Y%m%d"}, True),
    "numbers": (pd.Series(HOURS / 24), {}, True),
    "months": (MONTHS, {"period": "month"}, True),
    "day first": (TIMES.dt.strftime("%d/%m/%Y %H:%M"), {"format": "%d/%m/%Y %H:%M"}, False),
    "two units": (EPOCH.where(HOURS % 2 == 0, EPOCH * 1_000), {"format": "epoch"}, False),
}
SERVERS = ["sqlite", "duckdb", "postgresql"]


def recipe_for(reading):
    kind, unit = ("date", DAY) if "format" in reading else ("number", 10**6)
    clock = Clock({"name": "At", "kind": kind, "na_values": [], **reading}, unit)
    features = defaults.entity_features(clock, {"card": [7 * unit]}, {"card": []}, {}, True)
    label = LabelColumn("y", [0.0, 1.0], 1.0)
    return Recipe(clock, ["card"], [], [], [], label, unit, unit, unit, features)


def log_of(times):
    rng = np.random.default_rng(0)
    return pd.DataFrame({"At": times, "card": HOURS % 5, "y": rng.integers(2, size=len(HOURS))})


def features_of(rows, recipe, history):
    return with_history(open_source(rows), recipe, [history]).source.whole()[recipe.names]


def stored(database, log):
    load(database, "log", log)
    return open_source(Location(database, "log", role="history"))


@pytest.mark.parametrize("database", SERVERS, indirect=True)
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_the_server_sends_the_needed_times_and_the_features_are_the_same(database, spelling):
    times, reading, is_placed = SPELLINGS[spelling]
    log, recipe = log_of(times), recipe_for(reading)
    rows, history = log[1_200:1_216], stored(database, log)
    expected = features_of(rows, recipe, open_source(log))
    pd.testing.assert_frame_equal(features_of(rows, recipe, history), expected)
    first, *_, last = recipe.clock.ticks_or_none(rows["At"]).tolist()
    assert earliest_time(history, recipe, range(first, last + 30 * recipe.clock.unit)) == (
        recipe.clock.ticks_or_none(times).min()
    )
    assert ("_copy" not in vars(history)) == is_placed
    sent = server.rows_for(history, "At", recipe.clock, range(first - recipe.reach, last))
    assert (sent.estimated_rows < len(log) / 5) == is_placed


@pytest.mark.parametrize("database", SERVERS, indirect=True)
@pytest.mark.parametrize(
    ("kept", "said"),
    [
        (slice(0, 800), "nothing between 2024-04-09 21:00"),
        (slice(1_190, None), "begins at 2024-05-28"),
    ],
)
def test_a_stale_or_short_history_is_refused_as_a_file_is(database, kept, said):
    log, recipe = log_of(TIMES), recipe_for({"format": "ISO8601"})
    with pytest.raises(InputError, match=said):
        features_of(log[1_200:1_216], recipe, stored(database, log[kept]))


@pytest.mark.parametrize("database", SERVERS, indirect=True)
def test_a_time_in_another_spelling_is_read_and_an_empty_one_refused(database):
    log = log_of(TIMES.astype("str").mask(HOURS == 3_597, "2024/05/29 21:00"))
    log.loc[len(log)] = ["2025-01-01", 0, 0]
    rows, recipe, history = (
        log[1_200:1_216],
        recipe_for({"format": "ISO8601"}),
        stored(database, log),
    )
    expected = features_of(rows, recipe, open_source(log))
    pd.testing.assert_frame_equal(features_of(rows, recipe, history), expected)
    sql(database, "INSERT INTO log VALUES (NULL, 1, 1)")
    with pytest.raises(InputError, match="holds the times, but has no date"):
        features_of(rows, recipe, history)
