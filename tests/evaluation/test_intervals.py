import numpy as np
import pytest
from scipy.special import expit
from support import fitted, mixed_table

from rarelab.columns.rows import Rows
from rarelab.evaluation import intervals
from rarelab.evaluation.promises import rule_notices, signal_notices
from rarelab.measures.curve import measure
from rarelab.settings import ThresholdSettings


def sample(rows, seed, size=1, signal=1.0):
    """Rows in groups of `size`, which share most of their score and of their luck."""
    rng, group = np.random.default_rng(seed), np.arange(rows) // size
    score = rng.normal(size=rows)[group] + 0.3 * rng.normal(size=rows)
    risk = 1.5 * signal * score + 1.5 * rng.normal(size=rows)[group] - 3.5
    return Rows(score[:, None], (rng.random(rows) < expit(risk)).astype(int)), expit(score), group


def scored(rows, probability, units=()):
    return intervals.Tested.of(
        intervals.Bootstrap(rows, list(units)), probability, probability > 0.75
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "knows_groups", "least", "most"),
    [(1, False, 0.9, 0.99), (10, True, 0.9, 0.99), (10, False, 0, 0.88)],
)
def test_intervals_cover_the_truth_if_they_know_the_groups(size, knows_groups, least, most):
    rows, probability, _ = sample(400_000, 999, size)
    truth, covered = measure(rows.y, probability, 0.75), []
    for seed in range(70):
        rows, probability, group = sample(3_000, seed, size)
        found = scored(rows, probability, [group] * knows_groups).intervals
        covered += [found[k][0] <= truth[k] <= found[k][1] for k in ("pr_auc", "roc_auc", "recall")]
    assert least <= np.mean(covered) <= most


@pytest.mark.slow
@pytest.mark.parametrize(("signal", "least", "most"), [(0, 0.9, 1), (1, 0, 0)])
def test_no_signal_is_said_of_noise_alone(signal, least, most):
    samples = [sample(500, seed, signal=signal) for seed in range(40)]
    assert (
        least
        <= np.mean([len(signal_notices(r, scored(r, p), None)) for r, p, _ in samples])
        <= most
    )


@pytest.mark.slow
def test_copies_of_noise_have_no_signal():
    frame = mixed_table(300).assign(label=mixed_table(300, seed=1)["label"]).drop(columns="id")
    result = fitted(
        frame.iloc[np.arange(1_200) % 300], "none", "random_forest", {"trees": 20}, refit=False
    )
    assert result.models["winner"].test.scores["pr_auc"] < 0.3
    assert [notice.code for notice in result.notices] == ["no_signal"]


@pytest.mark.parametrize(
    ("rule", "warns"),
    [
        ({"min_recall": 0.9}, True),
        ({"min_recall": 0.4}, False),
        ({"min_precision": 0.8}, True),
        ({"alert_rate": 0.02}, True),
        ({"alert_rate": 0.15}, False),
    ],
)
def test_a_rule_that_the_rows_contradict_is_told(rule, warns):
    rows, probability, _ = sample(2_000, 0)
    assert (
        len(
            rule_notices(rows, scored(rows, probability), ThresholdSettings.resolve(**rule), "They")
        )
        == warns
    )


@pytest.mark.parametrize(
    ("positives", "said"),
    [
        (1, "1.000 (too few positives for an interval)"),
        (10, "1.000 (0.69 to 1.00)"),
        (9_000, "1.000 (0.9996 to 1.0000)"),
    ],
)
def test_a_perfect_score_has_no_interval_of_zero_width(positives, said):
    y = np.repeat([0, 1], [1_000, positives])
    tested = scored(Rows(y[:, None], y), y.astype(float))
    assert {tested.describe(name) for name in ("pr_auc", "roc_auc", "recall", "f1")} == {said}
