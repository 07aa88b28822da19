import numpy as np
import pytest
from sklearn.metrics import precision_score, recall_score

from rarelab.columns.rows import Rows
from rarelab.evaluation.operating_points import Savings, alert_rates_to_show, operating_points
from rarelab.report.tables import shown_operating_points
from rarelab.settings import ThresholdSettings

RNG = np.random.default_rng(0)
SCORES = RNG.random(20_000) ** 4
ROWS = Rows(
    np.empty((len(SCORES), 0)),
    (RNG.random(len(SCORES)) < SCORES).astype(int),
    RNG.random(len(SCORES)),
)


@pytest.mark.parametrize("scores", [SCORES, 0.1 + SCORES / 1_000, 1 - (1 - SCORES) / 1_000])
def test_each_printed_threshold_gives_the_figures_beside_it(scores):
    grid = shown_operating_points(operating_points(ROWS, scores, ThresholdSettings()))
    assert [row[0] for row in grid[1:]] == ["0.1%", "0.2%", "0.5%", "1%", "2%", "5%", "10%", "20%"]
    for share, threshold, precision, recall in grid[1:]:
        flagged, weights = scores >= float(threshold), {"sample_weight": ROWS.weights}
        assert 100 * np.average(flagged, weights=ROWS.weights) == pytest.approx(
            float(share[:-1]), rel=0.05
        )
        assert precision == f"{precision_score(ROWS.y, flagged, **weights):.3f}"
        assert recall == f"{recall_score(ROWS.y, flagged, **weights):.3f}"


def test_a_share_that_tied_scores_put_out_of_reach_is_told():
    two_levels = np.where(np.arange(len(ROWS)) % 10 == 0, 0.9, 0.1)
    grid = shown_operating_points(operating_points(ROWS, two_levels, ThresholdSettings()))
    assert grid[1][0].startswith("0.1% (nearest: ") and grid[-2][:2] == ["10%", "0.5"]


def test_savings_are_the_misses_avoided_less_the_false_alarms():
    y, flagged = np.array([1, 1, 0, 0]), np.array([True, False, True, False])
    rows, rule = Rows(np.empty((4, 0)), y), ThresholdSettings(cost_false_alarm=5, cost_miss=100)
    assert Savings.of(rows, flagged, rule) == Savings(95, 200)
    own = Rows(rows.values, y, np.array([1, 1, 10, 10]), costs=np.array([[5, 70], [5, 9]] * 2))
    assert Savings.of(own, flagged, rule) == Savings(20, 79)
    assert Savings.of(rows, flagged, ThresholdSettings()) is None


@pytest.mark.parametrize(("positives", "least"), [(2_000, 0.001), (200, 0.00005), (3, 0.00001)])
def test_the_alert_rates_shown_reach_below_a_very_low_base_rate(positives, least):
    rows = Rows(np.empty((2, 0)), np.array([0, 1]), np.array([1e6 - positives, positives]))
    rates = alert_rates_to_show(rows)
    assert rates[0] == pytest.approx(least) and rates == sorted(set(rates)) and rates[-1] == 0.2
