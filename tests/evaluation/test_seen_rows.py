import numpy as np
import pytest
from support import PROJECT

from rarelab.columns.rows import Rows
from rarelab.evaluation import seen_rows
from rarelab.runtime.model import Model, read_json
from rarelab.stored import migrate

COLUMNS = [{"name": name, "kind": "number"} for name in "abc"]


def rows_of(count, seed):
    values = np.random.default_rng(seed).normal(size=(count, 3)).astype(np.float32)
    return Rows(values, np.zeros(count, int))


def stored(rows):
    return seen_rows.hashes_of(COLUMNS, rows, len(rows))


@pytest.mark.parametrize("count", [300, 60_000])
@pytest.mark.parametrize("share", [0, 0.1, 1])
def test_the_share_of_training_rows_is_found(count, share):
    train, new = rows_of(count, 0), rows_of(3_000, 1)
    known = round(share * len(new))
    new.values[:known] = np.resize(train.values, (known, 3))
    assert seen_rows.seen_share(COLUMNS, stored(train), new) == pytest.approx(
        share, abs=0.03 * (share > 0)
    )


def test_trying_every_possible_row_finds_far_more_strangers_than_training_rows():
    hashes = stored(rows_of(100, 0))
    guesses = seen_rows._hashes(COLUMNS, rows_of(2_000_000, 1)) >> np.uint64(hashes.shift)
    assert np.isin(guesses, hashes.least).sum() > 500


@pytest.mark.parametrize(("release", "can_tell"), [("v1", False), ("v6", False), ("v7", True)])
def test_a_model_without_hashes_or_with_hashes_of_its_history_cannot_tell(release, can_tell):
    rows = Rows(np.zeros((1, 3)), np.zeros(1), event_keys=np.zeros(1, np.uint64))
    stored = read_json(PROJECT / "tests" / "stored" / release / "model" / "data" / "predictor")
    model = Model.from_json(migrate.model(stored, lambda: ({}, {})))
    assert seen_rows.can_tell(model, rows) == can_tell
