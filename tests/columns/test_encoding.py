"""The rates by which a category of many levels is encoded."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from support import mixed_table, prepared

from rarelab.columns.encoding import learn_encodings
from rarelab.columns.rows import Rows

COLUMNS = [{"kind": "category", "levels": [str(n) for n in range(40)]}]


def test_a_level_of_one_group_does_not_give_that_groups_label_away():
    customer = np.arange(1_500) // 10
    is_fraud = np.random.default_rng(0).random(150)[customer] < 0.2
    frame = mixed_table(1_500).assign(id=customer, town=[f"t{n}" for n in customer])
    frame = frame.assign(label=is_fraud)[["id", "town", "a", "label"]]
    fold = prepared(frame, group_column="id").folds.fold(0)
    assert roc_auc_score(fold.population.y, fold.population.columns.values[:, 0]) < 0.6


def test_a_levels_rate_is_that_of_the_weighted_rows():
    codes, y = np.arange(8_000) % 2, (np.arange(8_000) // 2 % 4 == 0).astype(np.int8)
    weights = np.where((codes == 0) & (y == 0), 9.0, 1.0)
    rows = Rows(codes[:, None].astype(np.float32), y, weights, weights)
    rates = learn_encodings(rows, COLUMNS, 0)[1]["level_rates"][0]["rates"]
    assert list(rates[:2]) == pytest.approx([1 / 28, 1 / 4], rel=0.03)


def test_in_time_order_an_episode_does_not_give_its_own_labels_away():
    rng = np.random.default_rng(1)
    machine, times = rng.integers(100, size=5_000), np.arange(5_000.0)
    y = (np.abs(times - rng.uniform(0, 15_000, 100)[machine]) < 150).astype(np.int8)
    columns = [{"name": "machine", "kind": "category", "levels": list(map(str, range(100)))}]

    def auc(times):
        rows = Rows(machine[:, None].astype(np.float32), y, times=times)
        return roc_auc_score(y, learn_encodings(rows, columns, 0)[0].values[:, 0])

    assert auc(times) < 0.6 and auc(None) > 0.8
    assert auc(times // 2_500) == auc(None)  # two periods are too few to be the parts
