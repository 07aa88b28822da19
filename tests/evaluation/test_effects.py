from dataclasses import replace

import numpy as np
import pytest

from rarelab.evaluation.effects import SubsetScores, setting_effects, smallest_subset
from rarelab.report import setting_sentences
from rarelab.settings import SearchSettings

FOLDS = np.array([0.02, -0.02, 0.01, -0.01, 0.0])


def subset(rows, mean, sampler="cssmc", noise=0.0, **params):
    return SubsetScores(sampler, params, rows, list(mean + FOLDS + noise))


def trials(count, size_slope, seed=0):
    """CSSMC trials whose score follows their size, and not their clusters."""
    rng = np.random.default_rng(seed)
    sizes, clusters = rng.integers(100, 3_000, count), rng.integers(2, 40, count)
    return [
        subset(
            size,
            0.5 + size_slope * np.log(size),
            noise=rng.normal(0, 0.01, 5),
            sample_size=int(size),
            clusters=int(k),
        )
        for size, k in zip(sizes, clusters, strict=True)
    ]


def effects_of(subsets, fixed=()):
    return {each.setting: each.effect for each in setting_effects(subsets, set(fixed))}


@pytest.mark.parametrize(("slope", "effect"), [(0.03, "higher"), (-0.03, "lower")])
def test_a_setting_that_matters_is_told_from_one_that_does_not(slope, effect):
    assert effects_of(trials(20, slope)) == {
        "sample_size": f"{effect} is better",
        "clusters": "no detectable effect",
        "bins": "too few trials",
        "epsilon": "too few trials",
    }


def test_noise_is_seldom_taken_for_an_effect():
    found = [effects_of(trials(15, 0, seed)).values() for seed in range(100)]
    assert sum(any("better" in effect for effect in each) for each in found) <= 5


def test_few_trials_and_a_fixed_setting_give_no_verdict():
    assert effects_of(trials(5, 0.03))["sample_size"] == "too few trials"
    assert effects_of(trials(20, 0.03), [("cssmc", "clusters")])["clusters"] == "not varied"


def test_the_smallest_subset_is_the_least_that_loses_nothing():
    jitter = np.array([0.01, -0.01, -0.01, 0.01, 0])
    subsets = [subset(50, 0.6), subset(200, 0.798, "hard_negative", jitter), subset(900, 0.85)]
    found = smallest_subset(subsets, subset(10_000, 0.8, "none"), 0.25)
    assert (found.sampler, found.rows, found.share) == ("hard_negative", 200, 0.02)
    assert found.difference.mean == pytest.approx(-0.002)


def test_where_every_subset_loses_the_smallest_is_all_rows_and_never_more():
    subsets = [subset(50, 0.6), subset(500, 0.797), subset(20_000, 0.9, "smote")]
    found = smallest_subset(subsets, subset(10_000, 0.8, "none"), 0.25)
    assert (found.sampler, found.share) == ("none", 1)


def test_a_wide_interval_cannot_tell_and_the_advised_trials_can():
    def noisy(count, seed):
        rng = np.random.default_rng(seed)
        return [
            replace(s, scores=list(np.add(s.scores, rng.normal(0, 0.04))))
            for s in trials(count, 0, seed)
        ]

    told = []
    for seed in range(20):
        effect = setting_effects(noisy(12, seed), set())[0]
        if effect.effect == "cannot tell":
            assert effect.change.high - effect.change.mean > 0.05
            more = setting_effects(noisy(12 * effect.times_as_many, seed), set())[0]
            told.append(more.effect == "no detectable effect")
    assert len(told) >= 18 and np.mean(told) > 0.75


def test_the_change_is_over_the_range_that_was_tried():
    effect = setting_effects(trials(40, 0.03), set())[1]
    assert effect.change.low < 0.03 * np.log(effect.tried[1] / effect.tried[0]) < effect.change.high


def test_the_settings_line_names_each_sampler_and_a_best_value_only_beside_an_effect():
    few = [subset(99, 0.5, "entropy_under", bins=n, epsilon=0.01) for n in (4, 8, 16)]
    effects = setting_effects(trials(20, 0.03) + few, {("entropy_under", "epsilon")})
    assert setting_sentences.in_brief(effects, SearchSettings(time_budget=110), "search") == (
        f"Higher is better for sample_size (best {effects[1].best:,}) in cssmc. "
        "No effect is detectable for clusters in cssmc. "
        "The trials cannot tell the effect of bins in entropy_under. "
        "You fixed epsilon at 0.01 in entropy_under. "
        "About 10 times the budget might do: --time-budget 1100."
    )
    assert "best" not in setting_sentences.in_full(effects[0], SearchSettings(), "search")
