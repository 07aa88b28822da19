"""The stack of several classes, and the decision that follows it."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.metrics import f1_score, precision_score, recall_score

from rarelab.columns.rows import Rows
from rarelab.settings import ThresholdSettings
from rarelab.training.decision import choose_decision
from rarelab.training.ensemble import HeldOut
from rarelab.training.stacking import Stacker

NAMES = ["none", "a", "b", "c"]


def drawn(seed, rows=20_000):
    """Held-out rows, and their true probabilities."""
    rng = np.random.default_rng(seed)
    truth = softmax(1.3 * rng.normal(size=(rows, 4)) - [0, 3, 4, 5], axis=1)
    y = (np.log(truth) + rng.gumbel(size=truth.shape)).argmax(axis=1)
    return HeldOut(Rows(np.zeros((rows, 0)), y), np.zeros(rows, int), np.arange(rows)), truth


def test_the_stack_calibrates_its_members_and_ignores_a_useless_one():
    held_out, truth = drawn(0)
    as_if_balanced = truth * [1, 20, 50, 100] / (truth * [1, 20, 50, 100]).sum(1, keepdims=True)
    scores = [as_if_balanced, drawn(1)[1], truth[:, 2]]
    stack = Stacker(held_out, scores, [None, None, 2]).stack
    probabilities = stack.probabilities(scores)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert np.abs(probabilities - truth).mean() < 0.005 < np.abs(as_if_balanced - truth).mean()
    assert max(stack.coefficients[1]) < 0.1
    assert not np.delete(stack.coefficients[2], 2).any()


def test_the_decision_beats_the_likeliest_class_in_macro_f1_on_new_rows():
    decision, points = choose_decision(*drawn(0), ThresholdSettings(), NAMES)
    fresh, truth = drawn(1)
    y, predicted = fresh.rows.y, decision.predict(truth)
    likeliest = f1_score(y, truth.argmax(axis=1), average="macro")
    assert f1_score(y, predicted, average="macro") > likeliest + 0.02
    recalls = recall_score(y, predicted, average=None)
    assert recalls == pytest.approx([point.recall for point in points], abs=0.08)


@pytest.mark.parametrize(
    ("rule", "score", "least"),
    [
        ({"min_recall": "b=0.8"}, recall_score, {2: 0.8}),
        ({"min_recall": "0.55"}, recall_score, {1: 0.55, 2: 0.55, 3: 0.55}),
        ({"min_precision": "A=0.65"}, precision_score, {1: 0.65}),
    ],
)
def test_a_minimum_holds_on_new_rows(rule, score, least):
    decision, points = choose_decision(*drawn(0), ThresholdSettings.resolve(**rule), NAMES)
    fresh, truth = drawn(1, rows=200_000)
    reached = score(fresh.rows.y, decision.predict(truth), average=None)
    assert not any(point.shortfall for point in points)
    for code, minimum in least.items():
        assert minimum - 0.01 <= reached[code] < minimum + 0.15


def test_a_minimum_recall_takes_no_row_that_cannot_be_of_its_class():
    rng = np.random.default_rng(0)
    truth = np.tile([1.0, 0, 0], (10_000, 1))
    truth[:1_000] = np.column_stack([np.zeros(1_000), rng.dirichlet([2, 1], 1_000)])
    y = (rng.random(10_000)[:, None] > truth.cumsum(axis=1)).sum(axis=1)
    held_out = HeldOut(Rows(np.zeros((len(y), 0)), y), np.zeros(len(y), int), np.arange(len(y)))
    rule = ThresholdSettings.resolve(min_recall="b=0.95")
    predicted = choose_decision(held_out, truth, rule, NAMES[:3])[0].predict(truth)
    assert recall_score(y == 2, predicted == 2) >= 0.95 and not predicted[1_000:].any()


def test_minimums_that_exclude_each_other_are_not_promised():
    _, points = choose_decision(*drawn(0), ThresholdSettings.resolve(min_recall=0.97), NAMES)
    assert any("cannot be met together" in point.shortfall for point in points)
