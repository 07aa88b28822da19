import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import scale as scale_of
from support import mixed_table, model_of, prepared, trial_of

from rarelab.cache import Cache
from rarelab.samplers.table import SAMPLERS
from rarelab.training.calibration import CalibratedLoss
from rarelab.training.fit import draw


@pytest.mark.slow
@pytest.mark.parametrize("sampler", SAMPLERS)
def test_every_sampler_takes_categories_and_missing_cells_and_makes_only_valid_rows(sampler):
    problem = prepared(samplers=sampler, classifiers="logistic", score_candidates="none")
    policy = problem.space.policy(sampler, "logistic")
    metrics = trial_of(problem, policy).outcome.metrics
    assert metrics["roc_auc"] > 0.8 and metrics["entropy_10_bins"] > 0
    assert (metrics["kl"] > 0) == policy.resamples
    fold = problem.folds.fold(0)
    values, real = (
        draw(fold, policy).training_set(fold.population)[0],
        fold.population.columns.values,
    )
    assert set(values[:, 3]) <= set(real[:, 3])
    assert real[:, 0].min() <= values[:, 0].min() and values[:, 0].max() <= real[:, 0].max()


@pytest.mark.slow
@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.parametrize("case", ["few positives", "separated", "balanced"])
def test_thin_data_adapts_or_fails_with_a_reason(sampler, case):
    frame = mixed_table(200, {"few positives": 0.045, "separated": 0.2, "balanced": 0.5}[case])
    if case == "separated":
        frame = frame.assign(a=frame["a"] + 1_000 * (frame["label"] == "fraud"))[["a", "label"]]
    problem = prepared(frame, sample_size="100000" if case == "balanced" else None)
    outcome = trial_of(problem, problem.space.policy(sampler, "logistic")).outcome
    if outcome.state == "complete":
        assert outcome.metrics["roc_auc"] > 0.5
    else:
        assert sampler == "adasyn" and outcome.reason and outcome.metrics == {}


@pytest.mark.slow
@pytest.mark.parametrize(
    "sampler", ["random_under", "cssmc", "smote", "class_weight", "hard_negative", "self_paced"]
)
def test_probabilities_are_on_the_true_base_rate(sampler):
    model = model_of(mixed_table(6_000, 0.03), sampler).predictor
    fresh = mixed_table(10_000, 0.03, seed=1)
    assert model.predict(fresh)["probability"].mean() == pytest.approx(0.03, rel=0.2)


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_every_sampler_keeps_the_rows_own_weights(sampler):
    frame = mixed_table().assign(w=lambda rows: np.where(rows["a"] > 0, 3.0, 1.0))
    problem = prepared(frame, sample_weight="w")
    fold, policy = problem.folds.fold(0), problem.space.policy(sampler, "logistic")
    values, y, weights = draw(fold, policy).training_set(fold.population, fold.fit_weights)
    high, low = (weights[(y == 0) & side] for side in (values[:, 0] > 0.5, values[:, 0] < -0.5))
    assert len(weights) == len(y) and (
        sampler in ("hard_negative", "near_miss")
        or np.median(high) / np.median(low) == pytest.approx(3)
    )


def test_lightgbm_uses_a_category_on_the_few_rows_that_an_undersampler_leaves():
    rng = np.random.default_rng(0)
    level = rng.integers(12, size=3_000)
    frame = pd.DataFrame({"shop": [f"s{n}" for n in level], "noise": rng.normal(size=3_000)})
    frame["label"] = rng.random(3_000) < np.where(level == 5, 0.4, 0.003)
    assert model_of(frame, "random_under", "lightgbm").test.scores["roc_auc"] > 0.88


def test_shared_results_have_a_bounded_size():
    cache, calls = Cache(100_000), []
    for key in [*range(200), 199]:
        cache.get(key, lambda key=key: calls.append(key) or np.zeros(500 * (1 + key % 3)))
    assert 50_000 < cache.used_bytes <= 100_000 and len(calls) == 200


def test_a_refit_learns_levels_that_were_drawn_with_the_searchs_own_seed():
    codes = np.random.default_rng(0).integers(30, size=2_000)
    frame = pd.DataFrame({"colour": [f"c{code}" for code in codes], "label": codes % 10 == 3})
    flagged = model_of(frame, trust="colour").predictor.predict(frame)["prediction"]
    assert flagged.equals(frame["label"])


@pytest.mark.slow
@pytest.mark.parametrize("classifier", ["lightgbm", "xgboost"])
def test_smote_is_not_stopped_before_it_has_learnt(classifier):
    """Its rows lie between whole numbers, so a model soon takes every real row for a negative."""
    rng = np.random.default_rng(0)
    counts = pd.DataFrame(rng.integers(0, 4, (4_000, 20))).add_prefix("x")
    risk = counts.iloc[:, :8].sum(axis=1) + 2 * rng.logistic(size=len(counts))
    problem = prepared(counts.assign(label=risk > risk.quantile(0.94)), split="random")
    scores = {
        sampler: trial_of(problem, problem.space.policy(sampler, classifier)).outcome.metrics
        for sampler in ("none", "smote")
    }
    assert scores["smote"]["pr_auc"] > 0.85 * scores["none"]["pr_auc"]


def test_the_calibrated_loss_is_that_of_the_best_line_whatever_came_before():
    rng = np.random.default_rng(0)
    y, weights = rng.random(2_000) < 0.05, rng.uniform(0.5, 2, 2_000)
    loss = CalibratedLoss(y.astype(np.int8), weights)
    for signal, scale, shift in [(0.1, 1, 0), (3, 5, -20), (1, 0.01, 4), (0, 0, 1)]:
        log_odds = scale * (signal * y + rng.normal(size=len(y))) + shift
        line = LogisticRegression(C=np.inf, tol=1e-9).fit(scale_of(log_odds)[:, None], y, weights)
        best = log_loss(y, line.predict_proba(scale_of(log_odds)[:, None]), sample_weight=weights)
        assert loss(log_odds) == pytest.approx(best, rel=1e-3)
