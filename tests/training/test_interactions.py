import numpy as np
import pandas as pd
import pytest
from support import model_of

from rarelab.runtime.features import short_hashes, with_derived
from rarelab.training.interactions import _value_table

RNG = np.random.default_rng(0)
ROWS = 3_000
QUICK = {"learning_rate": 0.2, "num_leaves": 6}


def labelled(columns, risk):
    noise = pd.DataFrame(RNG.normal(size=(ROWS, 2))).add_prefix("noise")
    return noise.assign(**columns, label=(risk > np.quantile(risk, 0.93)).astype(int))


def unrelated_pair():
    wear, torque = RNG.uniform(1, 3, (2, ROWS))
    return labelled({"wear": wear, "torque": torque}, wear * torque + (wear / torque > 2) * 9)


def unusual_for_its_shop():
    shop, excess = RNG.integers(15, size=ROWS), RNG.normal(size=ROWS)
    amount = RNG.permutation(15)[shop] * 0.8 + excess
    return labelled({"shop": [f"s{n}" for n in shop], "amount": amount}, excess)


@pytest.mark.slow
@pytest.mark.parametrize("make", [unrelated_pair, unusual_for_its_shop])
def test_interactions_show_trees_what_their_splits_miss(make):
    frame = make()
    plain, richer = (
        model_of(frame, "none", "lightgbm", QUICK | {"interactions": on}).test.scores["brier"]
        for on in (False, True)
    )
    assert richer < 0.8 * plain


def test_value_tables_count_and_average_only_common_values():
    keys, amounts = [7.5] * 12 + [0.0] * 10 + [3] * 9, [1] * 12 + [4] * 10 + [9] * 9
    values = np.float32([keys, amounts]).T
    tables = [_value_table(values, 0), _value_table(values, 0, 1)]
    new = np.float32([[7.5, 3], [-0.0, 3], [3, 3], [np.nan, 3]])
    expected = [[12, 2], [10, -1], [0, np.nan], [0, np.nan]]
    np.testing.assert_equal(with_derived(new, {"value_tables": tables})[:, 2:], expected)


def test_round_numbers_get_distinct_hashes():
    assert len(set(short_hashes(np.arange(1_000, dtype=np.float32)))) > 980


def test_nothing_is_derived_from_a_constrained_column_or_stored_by_a_persons_number():
    frame = unrelated_pair().assign(customer=lambda rows: (rows["wear"] * 10).round())
    model = model_of(
        frame, "none", "lightgbm", QUICK | {"interactions": True}, increasing="wear", split="random"
    )
    (fit,), names = model.predictor.model.fits, model.predictor.encode.names
    assert names.index("customer") in fit["pairs"] and names.index("wear") not in fit["pairs"]
    assert fit["value_tables"] == []
