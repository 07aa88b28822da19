import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rarelab.columns.rows import Rows
from rarelab.evaluation.top_k import TOP_K, top_k_scores


def precision(y, scores, days, entities, k, weights=None):
    rows = Rows(
        np.empty((len(y), 0)), np.array(y), weights, queues=np.column_stack([days, entities])
    )
    return top_k_scores(rows, np.array(scores, dtype=float), k)[TOP_K]


@given(st.integers(0, 999), st.integers(1, 12))
def test_it_is_the_mean_over_days_of_the_top_entities_precision(seed, k):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"y": rng.integers(2, size=60), "score": rng.random(60)})
    frame["day"], frame["card"] = rng.integers(4, size=60), rng.integers(15, size=60)
    cards = [day.groupby("card").max() for _, day in frame.groupby("day")]
    expected = np.mean([own.nlargest(k, "score")["y"].mean() for own in cards])
    assert precision(*frame.to_dict("series").values(), k) == pytest.approx(expected)


def test_ties_share_the_last_places_and_a_weighted_row_fills_several():
    assert precision([1, 1, 0, 0, 0], [9, 5, 5, 5, 1], [0] * 5, range(5), 2) == pytest.approx(2 / 3)
    weights = np.array([1, 10, 1])
    assert precision([1, 0, 1], [9, 5, 1], [0] * 3, range(3), 4, weights) == pytest.approx(1 / 4)
