"""Cells that the training rows did not prepare a model for: gaps, and unseen levels."""

import copy

import numpy as np
import pandas as pd
import pytest
from support import model_of, one_signal

from rarelab.runtime.input_check import InputCheck
from rarelab.runtime.predictor import Predictor

RNG = np.random.default_rng(0)
NUMBERS = RNG.uniform(100, 1_000, 800).round(2)
DATES = pd.Series(pd.Timestamp("2020") + pd.to_timedelta(NUMBERS, "D"))
COLOURS = RNG.choice(["red", "green", "blue"], 800, p=[0.1, 0.6, 0.3])
QUICK = {"learning_rate": 0.2}


def faults_of(model, frame):
    model.score(frame, check := InputCheck(model.model))
    return " ".join(check.faults())


@pytest.mark.slow
@pytest.mark.parametrize("classifier", ["lightgbm", "xgboost"])
@pytest.mark.parametrize(
    ("x", "signal"),
    [(NUMBERS, NUMBERS), (NUMBERS, -NUMBERS), (DATES, -NUMBERS), (COLOURS, COLOURS != "red")],
    ids=["high", "low", "date", "category"],
)
def test_a_gap_in_a_column_that_had_none_scores_as_a_typical_row(classifier, x, signal):
    frame = one_signal(x, signal, rate=0.3 if x is COLOURS else 0.1)
    model = model_of(frame, classifier=classifier, settings=QUICK).predictor
    with_gaps = frame.assign(x=frame["x"].mask(frame.index < 200))
    scores = model.predict(with_gaps)["probability"]
    typical = model.predict(frame.assign(x="green"))["probability"] if x is COLOURS else None
    if typical is None:
        assert scores[:200].mean() < 0.05
    else:
        np.testing.assert_allclose(scores[:200], typical[:200])
    assert "'x' (200 of 800 rows)" in faults_of(model, with_gaps)
    assert faults_of(model, frame) == ""


def test_gaps_that_training_had_are_still_learnt_from():
    frame = one_signal(NUMBERS, NUMBERS)
    frame["x"] = frame["other"].mask(frame["label"] == 1)
    model = model_of(frame, classifier="lightgbm", settings=QUICK)
    assert model.test.scores["pr_auc"] > 0.95 and faults_of(model.predictor, frame) == ""


def test_a_model_of_an_earlier_release_is_told_to_misjudge_such_gaps():
    frame = one_signal(NUMBERS, -NUMBERS)
    model = copy.deepcopy(model_of(frame, classifier="lightgbm", settings=QUICK).predictor.model)
    del model.fits[0]["typical"]
    earlier, empty = Predictor(model), frame[:40].assign(x=np.nan)
    assert earlier.predict(empty)["probability"].mean() > 0.5
    assert "like extreme values" in faults_of(earlier, empty)


def test_unseen_levels_are_counted_unless_new_rows_usually_bring_as_many():
    def shops(seed):
        return [f"s{n}" for n in np.random.default_rng(seed).zipf(1.3, 800)]

    frame = one_signal(NUMBERS, NUMBERS).assign(colour=COLOURS, shop=shops(0))
    model, new = model_of(frame).predictor, frame.assign(shop=shops(1))
    assert faults_of(model, new) == ""
    said = faults_of(model, new.assign(colour=new["colour"].mask(new.index < 160, "mauve")))
    assert "never saw in the column 'colour' (160 of 800 rows)." in said


def test_a_category_of_many_levels_is_told_of_only_if_training_had_no_gap():
    frame = one_signal(NUMBERS, NUMBERS).assign(shop=[f"s{n % 40}" for n in range(800)])
    with_gaps = frame.assign(shop=frame["shop"].mask(frame.index < 3))
    assert faults_of(model_of(with_gaps).predictor, with_gaps) == ""
    assert "'shop' (3 of 800 rows)" in faults_of(model_of(frame).predictor, with_gaps)
