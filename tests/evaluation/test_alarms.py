"""Sound rows seldom raise an alarm, whatever their number, groups and columns."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import mixed_table, model_of, scores_of

from rarelab.columns.rows import Rows
from rarelab.evaluation.alarms import Estimate
from rarelab.evaluation.effective_rows import effective_rows
from rarelab.evaluation.monitoring import Monitor
from rarelab.evaluation.segments import by_segment
from rarelab.scoring.labelled_table import open_labelled
from rarelab.scoring.new_rows import NewRows, score_new_rows
from rarelab.settings import ALARMS, EvaluateSettings, ThresholdSettings
from rarelab.sources.passes import Passes


def alarms_of(model, frame, groups=None):
    y = (frame["label"] == "fraud").to_numpy(np.int8)
    units = [] if groups is None else [groups]
    new = NewRows(Rows(np.empty((len(y), 0)), y, groups=groups), True, units)
    scored = Monitor(new, "pr_auc").judge(
        "m", scores_of(model.predictor, frame), ThresholdSettings()
    )
    return {code for code in ALARMS if scored.raised(code)}


@pytest.fixture(scope="module")
def population():
    """With many columns of noise and a category of many levels, which each invite a false alarm."""
    frame, rng = mixed_table(20_000, 0.05).drop(columns="id"), np.random.default_rng(1)
    flags = {f"flag{n}": rng.random(len(frame)) < 0.3 for n in range(20)}
    return frame.assign(shop=[f"s{n}" for n in rng.zipf(1.3, len(frame)) % 500], **flags)


@pytest.mark.slow
def test_sound_rows_raise_an_alarm_in_under_one_run_of_twenty(population):
    raised = []
    for seed in range(8):
        model = model_of(population[500 * seed :][:500], refit="false" if seed % 2 else "true")
        for rows in (5, 20, 60, 200, 600, 3_000):
            raised.append(alarms_of(model, population[4_000:].sample(rows, random_state=seed)))
    assert np.mean([bool(codes) for codes in raised]) < 0.05


def test_each_fault_raises_its_own_alarm(population):
    model, new = model_of(population[:3_000]), population[4_000:6_000]
    assert alarms_of(model, new.assign(a=new["a"].to_numpy()[::-1])) == {"worse"}
    assert alarms_of(model, new.assign(flag3=True)) == {"shift"}
    assert alarms_of(model, new.assign(a=new["a"] + 2)) == {"shift", "alert_rate"}
    assert alarms_of(model, new.assign(a=np.nan)) == set(ALARMS)


def test_a_few_large_groups_are_not_taken_for_a_shift():
    def customers(count, seed):
        """Each has 40 rows, which share `count` and `colour`."""
        frame, own = mixed_table(40 * count, seed=seed), np.arange(40 * count) // 40
        shared = frame[["count", "colour"]].iloc[own].reset_index(drop=True)
        return frame.assign(id=own, **shared)

    model, new = model_of(customers(60, 0), group_column="id"), customers(12, 1)
    assert alarms_of(model, new, new["id"].to_numpy()) == set()
    assert "shift" in alarms_of(model, new.assign(b=new["b"] + 3), new["id"].to_numpy())


def test_later_dates_are_no_shift_but_earlier_ones_are():
    def dated(start, seed):
        return mixed_table(seed=seed).assign(day=pd.date_range(start, periods=600, freq="D"))

    model = model_of(dated("2020", 0))
    assert alarms_of(model, dated("2022", 1)) == set()
    assert "shift" in alarms_of(model, dated("1970", 1))


def test_a_perfect_score_on_a_few_positives_is_no_bar_that_new_rows_must_meet():
    new = Estimate(0.9, 1_000, (0.88, 0.92))
    assert not new.is_below(Estimate(1.0, 8, (1.0, 1.0)), 0.01)
    assert new.is_below(Estimate(1.0, 800, (1.0, 1.0)), 0.01)


def test_groups_and_weights_lower_the_effective_number_of_rows():
    groups = np.arange(1_000) // 10
    rows = Rows(np.empty((1_000, 0)), groups)
    grouped, halved = replace(rows, groups=groups), replace(rows, weights=1.0 * (groups < 50))
    assert effective_rows(groups % 2, rows) == pytest.approx(1_000)
    assert effective_rows(groups % 2, grouped) == pytest.approx(100)
    assert effective_rows(np.arange(1_000) % 2, grouped) == pytest.approx(1_000)
    assert effective_rows(groups % 2, halved) == pytest.approx(500)


def test_a_segments_interval_is_as_wide_as_its_groups_make_it():
    once = mixed_table(300, seed=1)
    model, frame = model_of(), once.loc[once.index.repeat(20)].reset_index(drop=True)
    y = (frame["label"] == "fraud").to_numpy(np.int8)

    def width(groups):
        rows = Rows(np.empty((len(y), 0)), y, groups=groups)
        monitor = Monitor(NewRows(rows, True, []), "pr_auc")
        scored = monitor.judge("m", scores_of(model.predictor, frame), ThresholdSettings())
        table = by_segment(frame["count"] % 2, rows, True, [scored], "pr_auc")
        return (table["high"] - table["low"]).mean()

    assert width(np.arange(len(y)) // 20) > 3 * width(None)


def test_a_card_tells_how_many_positives_its_test_had():
    whole = mixed_table(4_000)
    sampled = whole[(whole["label"] == "fraud") | (whole.index % 4 == 0)]
    for model in (model_of(whole), model_of(sampled, negative_rate=0.25)):
        assert model.predictor.model.card.test_positives == pytest.approx(100, rel=0.1)


def tied(count, rows_each, seed):
    """Owners whose rows share most of their risk, one row a day."""
    rng, own = np.random.default_rng(seed), np.tile(np.arange(count), rows_each)
    level, x = rng.normal(size=count)[own], rng.normal(size=len(own))
    label = np.where(3 * level + x + rng.logistic(size=len(own)) > 5, "fraud", "fine")
    day = np.repeat(np.arange(rows_each), count)
    return pd.DataFrame({"id": own, "day": day, "level": level, "x": x, "label": label})


@pytest.mark.slow
@pytest.mark.parametrize(
    "given",
    [
        {"group_column": "id", "drop": "day"},
        {"entities": "id", "time_column": "day", "windows": "1", "drop": "id"},
    ],
)
def test_a_few_owners_with_many_rows_seldom_raise_an_alarm(given, tmp_path):
    model, path = model_of(tied(300, 20, 0), **given).predictor.model, tmp_path / "new.parquet"

    def alarms_for(frame):
        frame.to_parquet(path)
        settings = EvaluateSettings.resolve(model="m", data=str(path))
        table = open_labelled(settings, [model], Passes(), True)
        new, (scores,) = score_new_rows(table, None, 1, Passes())
        scored = Monitor(new, "pr_auc").judge("m", scores, ThresholdSettings())
        return {code for code in ALARMS if scored.raised(code)}

    files = [tied(12, 40, seed) for seed in range(1, 41)]
    assert sum(bool(alarms_for(frame) & {"alert_rate", "shift"}) for frame in files) <= 1
    assert "alert_rate" in alarms_for(files[0].assign(level=files[0]["level"] + 3))
