import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from support import model_of

from rarelab.columns.rows import Rows
from rarelab.settings import ThresholdSettings
from rarelab.training.ensemble import HeldOut
from rarelab.training.threshold import choose_threshold


def point_of(y, probability, weights=None, **rule):
    held_out = HeldOut.of(Rows(probability[:, None], y, weights), [np.arange(len(y))])
    return choose_threshold(held_out, probability, ThresholdSettings.resolve(**rule))


def population(rows, seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 3)), columns=list("abc"))
    frame["amount"] = rng.lognormal(3, 1.5, rows)
    return frame.assign(
        label=(rng.random(rows) < expit(2.5 * frame["a"] - 1.5 * frame["b"] - 6)).astype(int)
    )


FRESH = population(100_000, 999)


def in_production(model):
    flagged, positive = model.predictor.predict(FRESH)["prediction"] == 1, FRESH["label"] == 1
    return {
        "recall": flagged[positive].mean(),
        "precision": positive[flagged].mean(),
        "flagged": flagged,
    }


Y = np.array([0, 1, 1, 1, 0, 0, 0, 0, 1, 0])
PROBABILITY = np.linspace(0.95, 0.05, 10)


@pytest.mark.parametrize(
    ("rule", "flagged", "is_met"),
    [
        ({}, 4, True),
        ({"beta": 3}, 9, True),
        ({"min_recall": 0.5, "confidence": 0.5}, 4, True),
        ({"min_recall": 0.9, "confidence": 0.5}, 9, True),
        ({"min_precision": 0.4, "confidence": 0.5}, 9, True),
        ({"min_precision": 0.7, "confidence": 0.5}, 4, True),
        ({"min_precision": 0.9, "confidence": 0.5}, 4, False),
        ({"alert_rate": 0.3}, 3, True),
        ({"min_recall": 0.5}, 9, True),
        ({"min_recall": 0.9}, 9, False),
        ({"cost_false_alarm": 1, "cost_miss": 3}, 4, True),
        ({"cost_false_alarm": 1, "cost_miss": 5}, 9, True),
        ({"cost_false_alarm": 9, "cost_miss": 1}, 0, False),
    ],
)
def test_operating_points(rule, flagged, is_met):
    point = point_of(Y, PROBABILITY, **rule)
    assert (point.threshold <= PROBABILITY).sum() == flagged
    assert (point.shortfall == "") == is_met


def test_too_few_positives_for_the_confidence_are_counted():
    assert (
        "takes 22 independent held-out positives, and there are 4"
        in point_of(Y, PROBABILITY, min_recall=0.9, confidence=0.9).shortfall
    )
    assert (
        "takes at least 33 positives"
        in point_of(Y, PROBABILITY, min_precision=0.9, confidence=0.9).shortfall
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", ["recall", "precision"])
def test_a_minimum_holds_in_nine_runs_of_ten_by_default(name):
    true, met = expit(2.5 * FRESH["a"] - 1.5 * FRESH["b"] - 6).to_numpy(), []
    for seed in range(100):
        rng = np.random.default_rng(seed)
        probability = rng.choice(true, 5_000)
        point = point_of(
            (rng.random(5_000) < probability).astype(int),
            probability,
            **{f"min_{name}": 0.6},
        )
        flagged = true[true >= point.threshold]
        met.append((flagged.sum() / true.sum() if name == "recall" else flagged.mean()) >= 0.6)
    assert 0.88 <= np.mean(met) < 1


@pytest.mark.slow
@pytest.mark.parametrize("classifier", ["decision_tree", "logistic"])
def test_the_recall_on_the_card_is_that_of_the_registered_model(classifier):
    models = [
        model_of(population(5_000, seed), "none", classifier, min_recall=0.6) for seed in range(10)
    ]
    assert abs(np.mean([in_production(m)["recall"] - m.point.recall for m in models])) < 0.035


def test_an_alert_rate_holds_on_new_rows():
    models = [model_of(population(8_000, seed), alert_rate=0.02) for seed in range(4)]
    assert np.mean([in_production(m)["flagged"].mean() for m in models]) == pytest.approx(
        0.02, rel=0.1
    )


def test_costs_by_row_catch_more_of_the_value_than_a_flat_cost():
    frame, cost = population(8_000, 0), {}
    for miss in ("amount", frame["amount"].mean()):
        flagged = in_production(
            model_of(frame, drop="amount", cost_miss=miss, cost_false_alarm=20)
        )["flagged"]
        cost[miss == "amount"] = np.where(
            FRESH["label"], FRESH["amount"] * ~flagged, 20 * flagged
        ).sum()
    assert cost[True] < 0.85 * cost[False]


@pytest.mark.parametrize("given", [{"negative_rate": 0.1}, {"sample_weight": "w"}])
def test_a_sampled_table_gives_the_real_populations_probabilities_and_precision(given):
    frame = population(60_000, 0)
    frame = frame[(frame["label"] == 1) | (frame.index % 10 == 0)]
    frame = frame.assign(
        **{name: 10 - 9 * frame["label"] for name in given.values() if name == "w"}
    )
    model = model_of(frame, min_precision=0.7, confidence=0.5, **given)
    probability = model.predictor.predict(FRESH)["probability"]
    assert probability.mean() == pytest.approx(FRESH["label"].mean(), rel=0.1)
    assert in_production(model)["precision"] == pytest.approx(0.7, abs=0.08)
    assert model.test.scores["precision"] == pytest.approx(0.7, abs=0.15)


def test_an_alert_rate_in_time_order_goes_by_the_newest_rows():
    old = population(6_000, 0)
    frame = pd.concat([old.assign(a=old["a"] - 1), population(6_000, 1)], ignore_index=True)
    frame["label"] &= frame["a"] > 0.5
    model = model_of(frame.assign(day=frame.index), alert_rate=0.02, time_column="day")
    assert in_production(model)["flagged"].mean() == pytest.approx(0.02, rel=0.25)


def test_one_positive_among_the_newest_rows_sets_no_calibration():
    frame = population(8_000, 0).assign(day=range(8_000))
    newest = frame.index[6_000:][frame["label"][6_000:] == 1]
    frame.loc[newest[1:], "label"] = 0
    refitted, tested = (
        model_of(frame, alert_rate=0.02, time_column="day", refit=refit) for refit in (True, False)
    )
    (own,), (earlier,) = (model.predictor.model.members for model in (refitted, tested))
    assert own.calibration == earlier.calibration
    assert refitted.point.threshold != tested.point.threshold


def flagged_share(model, rows):
    return model.predictor.predict(rows)["prediction"].mean()


def weak_log(rows, seed):
    """Little signal, so the scores lie close together, and positives that are rarer at first."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 5)), columns=list("abcde"))
    day = rng.uniform(0, 100, rows)
    risk = 0.5 * frame["a"] - 3.2 + 1.2 * ((day > 50) & (day < 65))
    return frame.assign(day=day, label=(rng.random(rows) < expit(risk)).astype(int))


@pytest.mark.slow
@pytest.mark.parametrize("refit", [True, False])
@pytest.mark.parametrize("classifier", ["lightgbm", "xgboost"])
def test_in_time_order_the_registered_model_flags_the_share_on_its_card(classifier, refit):
    for seed in range(2):
        own, given = weak_log(10_000, seed), {"time_column": "day", "refit": refit}
        model = model_of(own, "none", classifier, alert_rate=0.02, **given)
        on_new, on_own = (flagged_share(model, rows) for rows in (weak_log(20_000, 99), own))
        assert model.point.alert_rate == pytest.approx(0.02, rel=0.05)
        assert 0.02 / 1.5 < on_new < 0.02 * 1.5 and 0.01 < on_own < 0.04


def test_a_model_with_few_distinct_scores_has_the_share_that_it_reaches_on_its_card():
    for seed in range(4):
        given = {"time_column": "day", "alert_rate": 0.05}
        shallow = {"max_depth": 3, "min_samples_leaf": 300}
        model = model_of(weak_log(10_000, seed), "none", "decision_tree", shallow, **given)
        on_new = flagged_share(model, weak_log(20_000, 99))
        assert on_new == pytest.approx(model.point.alert_rate, rel=0.25)


@pytest.mark.parametrize("name", ["recall", "precision"])
def test_eight_rows_of_each_customer_promise_no_more_than_one(name):
    rng = np.random.default_rng(0)
    probability = expit(2 * rng.normal(size=1_500) - 3)
    y, rule = (rng.random(1_500) < probability).astype(int), {f"min_{name}": 0.5}
    customer = np.repeat(np.arange(1_500), 8)
    rows = Rows(probability[customer, None], y[customer], groups=customer)
    held_out = HeldOut.of(rows, [np.arange(len(rows))])
    point = choose_threshold(held_out, probability[customer], ThresholdSettings.resolve(**rule))
    assert point.threshold == pytest.approx(point_of(y, probability, **rule).threshold)
