"""Which labels are several classes, and which are faults."""

import numpy as np
import pandas as pd
import pytest

from rarelab.columns.labels import LabelCounts, Labels
from rarelab.errors import InputError


def fit(counts, positive=None, declared=False):
    column = pd.Series(np.repeat(list(counts), list(counts.values())), name="label")
    return Labels.fit(LabelCounts.of(column), positive, False, declared)


@pytest.mark.parametrize(
    "counts",
    [
        {"none": 900, "heat": 60, "wear": 8},
        {"0": 900, "1": 60, "2": 20},
        {"0": 900, "-1": 60, "1": 20},
        {"no": 500, "maybe": 200, "yes": 300},
        {"A1": 900, "A2": 60, "B1": 20},
        {"healthy": 900, "type I": 60, "type II": 12},
        {"none": 900, "atypical": 20, "typical": 80},
        {"NUC": 400, "ME1": 40, "ME2": 50, "ME3": 160},
        {"A": 500, "A+": 30, "A-": 20},
        {chr(65 + n): 400 - n for n in range(20)},
    ],
)
def test_these_are_classes_with_the_commonest_first(counts):
    labels = fit(counts)
    assert labels.names[0] == max(counts, key=counts.get) and sorted(labels.names) == sorted(counts)
    assert labels.positive is None


@pytest.mark.parametrize(
    ("counts", "stray"),
    [
        ({"no": 900, "yes": 90, "yse": 12}, "yse"),
        ({"no": 900, "yes": 90, "y": 40}, "y"),
        ({"no": 900, "yes": 90, "1": 30}, "1"),
        ({"no": 900, "yes": 90, "unknown": 10}, "unknown"),
        ({"0": 900, "1": 90, "9": 30}, "9"),
        ({"0": 900, "1": 90, "11": 10}, "11"),
        ({"fine": 900, "fraud": 90, "fruad": 20}, "fruad"),
        ({"fine": 900, "fraud": 90, "fraud.": 60}, "fraud."),
        ({"no failure": 900, "failure": 90, "no_failure": 70}, "no_failure"),
        ({"none": 900, "heat": 200, "wear": 50, "haet": 9}, "haet"),
    ],
)
def test_a_stray_value_starts_no_search_unless_it_is_declared_a_class(counts, stray):
    with pytest.raises(InputError, match=f"'{stray}' seems to be .*--categorical label"):
        fit(counts)
    assert stray in fit(counts, declared=True).names


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ({"fine": 900, "fraud": 90, "x": 1}, "at least 8 rows .* 'x' lacks. If that is a stray"),
        ({"a": 900, "heat": 90, "wear": 50, "rust": 7}, "'rust' lacks. Add such rows"),
        ({f"kind {n}": 30 for n in range(21)}, "21 classes .* The limit is 20"),
        ({f"{n / 7:.3f}": 1 for n in range(300)}, "continuous: it has 300 different numbers"),
        ({"A": 900, "B": 90, "b": 20, "C": 30}, "'B', 'b', which differ only in case"),
    ],
)
def test_each_fault_is_named(counts, message):
    with pytest.raises(InputError, match=message):
        fit(counts)


def test_spellings_of_a_binary_label_stay_binary():
    counts = {"No": 900, "Yes": 60, "yes ": 30}
    assert fit(counts).values == ["No", "Yes"]
    (notice,) = LabelCounts.of(pd.Series(list(counts), name="label")).notices
    assert "'Yes' and 'yes '" in notice.message


def test_positive_makes_any_label_binary():
    counts = {f"kind {n}": 3 for n in range(30)}
    assert fit(counts, positive="kind 7").values == ["not kind 7", "kind 7"]
