import numpy as np
import pytest

from rarelab.columns.rows import Rows
from rarelab.evaluation import seen_rows

COLUMNS = [{"name": name, "kind": "number"} for name in "abc"]


def rows_of(count, seed):
    values = np.random.default_rng(seed).normal(size=(count, 3)).astype(np.float32)
    return Rows(values, np.zeros(count, int))


def stored(rows):
    return {"columns": COLUMNS, "profile": seen_rows.summarise(COLUMNS, rows, len(rows))}


@pytest.mark.parametrize("count", [300, 60_000])
@pytest.mark.parametrize("share", [0, 0.1, 1])
def test_the_share_of_training_rows_is_found(count, share):
    train, new = rows_of(count, 0), rows_of(3_000, 1)
    known = round(share * len(new))
    new.values[:known] = np.resize(train.values, (known, 3))
    assert seen_rows.seen_share(stored(train), new) == pytest.approx(share, abs=0.03 * (share > 0))


def test_trying_every_possible_row_finds_far_more_strangers_than_training_rows():
    profile = stored(rows_of(100, 0))["profile"]
    guesses = seen_rows._hashes(COLUMNS, rows_of(2_000_000, 1)) >> np.uint64(profile["hash_shift"])
    assert np.isin(guesses, profile["hashes"]).sum() > 500


def test_a_log_model_of_an_earlier_format_cannot_tell():
    rows = Rows(np.zeros((1, 3)), np.zeros(1), event_keys=np.zeros(1, np.uint64))
    state = stored(rows_of(100, 0)) | {"history": {"entities": ["card"]}}
    assert seen_rows.can_tell(state, rows)
    del state["profile"]["hash_shift"]
    assert not seen_rows.can_tell(state, rows) and not seen_rows.can_tell({}, rows)
