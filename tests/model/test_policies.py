import numpy as np
import pytest
from support import mixed_table, prepared

from rarelab.cache import Cache
from rarelab.model.classifiers import CLASSIFIERS
from rarelab.model.ensemble import Member, choose_blend, predictor
from rarelab.model.fit import draw
from rarelab.model.resampling import SAMPLERS
from rarelab.runtime.predictor import Predictor
from rarelab.tuning.scoring import Task, score_policy


def score(folds, policy):
    return score_policy(folds, Task(policy, folds.shared))


def member(folds, policy):
    fits = score(folds, policy).fits
    return Member.of(policy, fits, folds.shared_labels, fits)


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_every_sampler_takes_categories_and_gaps_and_makes_only_valid_rows(sampler):
    _, folds, space = prepared()
    policy = space.policy(sampler, "logistic")
    metrics = score(folds, policy).outcome.metrics
    assert metrics["roc_auc"] > 0.8 and metrics["entropy"] > 0
    assert (metrics["kl"] > 0) == policy.resamples
    fold = folds.fold(0)
    values, real = draw(fold, policy).training_set(fold.population)[0], fold.train.values
    assert set(values[:, 3]) <= set(real[:, 3])
    assert real[:, 0].min() <= values[:, 0].min() and values[:, 0].max() <= real[:, 0].max()


@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.parametrize("case", ["few positives", "separated", "balanced"])
def test_thin_data_adapts_or_fails_with_a_reason(sampler, case):
    frame = mixed_table(200, {"few positives": 0.045, "separated": 0.2, "balanced": 0.5}[case])
    if case == "separated":
        frame = frame.assign(a=frame["a"] + 1_000 * (frame["label"] == "fraud"))[["a", "label"]]
    _, folds, space = prepared(frame, sample_size="100000" if case == "balanced" else None)
    outcome = score(folds, space.policy(sampler, "logistic")).outcome
    if outcome.state == "complete":
        assert outcome.metrics["roc_auc"] > 0.5
    else:
        assert sampler == "adasyn" and outcome.reason and outcome.metrics == {}


@pytest.mark.parametrize(
    ("classifier", "wishes"),
    [
        *((name, {}) for name in CLASSIFIERS),
        ("logistic", {"kernel": "rbf"}),
        *((name, {"pairs": True}) for name in ("lightgbm", "xgboost")),
    ],
)
def test_a_stored_model_scores_as_it_did_in_training(classifier, wishes, tmp_path):
    frame = mixed_table().rename(columns={"a": "distance, km", "b": "a[0]", "colour": "색깔"})
    frame["shop"] = [f"s{n % 150}" for n in range(600)]
    data, folds, space = prepared(frame)
    policy = space.policy("hard_negative", classifier, {}, wishes)
    fit = score(folds, policy).fits[0]
    predictor(data, [(Member(policy, [fit], [1, 0], [], fit), 1.0)], 0.5).save(tmp_path)
    model = Predictor.load(tmp_path)
    served = model.probability(folds.values[folds.splits[0].held_out])
    np.testing.assert_allclose(served, fit.probability, atol=1e-5)
    scores = model.predict(frame)["probability"]
    assert scores[frame["label"] == "fraud"].mean() > 2 * scores[frame["label"] == "fine"].mean()


@pytest.mark.parametrize(
    "sampler", ["random_under", "cssmc", "smote", "class_weight", "hard_negative"]
)
def test_probabilities_are_on_the_true_base_rate(sampler):
    data, folds, space = prepared(mixed_table(6_000, 0.03))
    model = predictor(data, [(member(folds, space.policy(sampler, "lightgbm")), 1.0)], 0.5)
    assert model.probability(data.test.values).mean() == pytest.approx(0.03, rel=0.2)


def test_a_blend_leans_on_the_good_member():
    _, folds, space = prepared(mixed_table(1_500))
    stump = {"max_depth": 2, "min_samples_leaf": 100}
    good = member(folds, space.policy("none", "logistic", {}, {"C": 3}))
    poor = member(folds, space.policy("near_miss", "decision_tree", {}, stump))
    mixture = choose_blend([good, poor], folds.shared_labels, "pr_auc")
    assert mixture[0][0] is good and mixture[0][1] >= 0.9


def test_shared_results_have_a_bounded_size():
    cache, calls = Cache(100_000), []
    for key in [*range(200), 199]:
        cache.get(key, lambda key=key: calls.append(key) or np.zeros(500 * (1 + key % 3)))
    assert 50_000 < cache.used_bytes <= 100_000 and len(calls) == 200
