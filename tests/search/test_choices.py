from dataclasses import replace

import numpy as np
import pytest

from rarelab.search import choices
from rarelab.stored.trial import Outcome, Trial
from rarelab.training.policy import Policy

JITTER = np.array([0.02, -0.02, 0.01, -0.01, 0.0])


def trial(sampler, classifier="lightgbm", scores=(0.5,) * 5, rows=1_000, **settings):
    folds = [{"pr_auc": score, "train_rows": rows} for score in scores]
    return Trial(0, Policy(sampler, classifier, {}, settings), Outcome("complete", folds=folds), 0)


def test_a_trial_trails_only_in_the_worst_quarter_of_enough_rivals():
    rivals = [[score, 0.9] for score in (0.4, 0.5, 0.6, 0.7, 0.8)]
    assert choices.trails_the_others([0.45], rivals)
    assert not choices.trails_the_others([0.55], rivals)
    assert not choices.trails_the_others([0.1], rivals[:3])


@pytest.mark.parametrize(
    ("gap", "metric", "winner"), [(0.002, "pr_auc", 1), (0.1, "pr_auc", 0), (0.002, "f1", 0)]
)
def test_log_loss_decides_only_between_close_pr_aucs(gap, metric, winner):
    scores = [[0.7] * 5, list(0.7 - gap + JITTER)]
    assert choices.choose_single(scores, [0.3, 0.2], metric, 0.25) == winner


@pytest.mark.parametrize(
    ("single", "log_loss", "metric", "is_as_good"),
    [
        ([0.7] * 5, 0.3, "pr_auc", True),  # a tie, as on a table that any model separates
        (0.699 + JITTER, 0.1, "pr_auc", False),
        (0.701 + JITTER, 0.1, "pr_auc", True),
        (0.701 + JITTER, 0.3, "pr_auc", False),
        (0.701 + JITTER, 0.3, "roc_auc", True),
        (0.8 + JITTER, 0.3, "pr_auc", True),
    ],
)
def test_the_single_trial_wins_only_if_it_is_as_good_as_the_blend(
    single, log_loss, metric, is_as_good
):
    scores = list(single), [0.7] * 5
    assert choices.single_is_as_good(scores, (log_loss, 0.2), metric, 0.25) == is_as_good


def test_only_a_model_that_is_far_behind_on_the_same_folds_is_hopeless():
    leader = [0.2, 0.6, 0.6]
    assert choices.is_hopeless([0.1], leader) and not choices.is_hopeless([0.18], leader)
    assert not choices.is_hopeless([-1.0], [-1.0, -1.0])  # a scorer may give a negated loss


@pytest.mark.parametrize(
    ("is_large", "samplers"), [(True, ["hard_negative"]), (False, ["none", "smote"])]
)
def test_models_get_the_fewest_rows_that_lose_nothing_on_a_large_table_alone(is_large, samplers):
    best_first = [
        trial("smote", scores=[0.7] * 5, rows=2_000),
        trial("none", scores=0.699 + JITTER),
        trial("hard_negative", scores=0.698 - JITTER, rows=90),
        trial("cssmc", scores=0.5 + JITTER, rows=50),
    ]
    found = choices.samplers_for_models(best_first, "pr_auc", 0.25, is_large)
    assert [each.policy.sampler for each in found] == samplers


def test_a_subset_must_save_much_and_lose_little_and_need_not_be_tiny():
    def main(*subsets):
        own = [trial("cssmc", scores=mean + 3 * JITTER, rows=rows) for rows, mean in subsets]
        best_first = [trial("none", scores=[0.7] * 5, rows=200_000), *own]
        return choices.samplers_for_models(best_first, "pr_auc", 0.25, True)[0].rows_kept

    assert main((40_000, 0.699), (5_000, 0.68)) == 200_000
    assert main((19_000, 0.699), (12_000, 0.698)) == 12_000
    assert main((20_000, 0.699), (500, 0.698), (6_000, 0.697)) == 6_000


def test_the_verdict_never_sets_one_classifier_against_another():
    alone, weighted = trial("none", "extra_trees"), trial("class_weight")
    pair = trial("cssmc"), trial("none")
    other_settings = trial("hard_negative", num_leaves=4)
    assert choices.verdict_pair([alone, other_settings, weighted, *pair]) == pair
    assert choices.verdict_pair([alone, other_settings, pair[1]]) is None


def test_a_blends_pool_starts_with_each_classifiers_best():
    best, resampled, tuned = trial("none"), trial("smote"), trial("none", num_leaves=4)
    linear = trial("none", "logistic")
    assert choices.blend_pool([best, resampled, tuned, linear]) == [best, linear, tuned, resampled]


def test_a_blend_is_not_built_on_one_lucky_subset():
    def model(sampler, leaves, proposed_by):
        return replace(trial(sampler, num_leaves=leaves), stage="models", proposed_by=proposed_by)

    lucky = [model("cssmc", leaves, "optuna") for leaves in range(10, 20)]
    learnt = [model("none", leaves, "portfolio") for leaves in range(2, 8)]
    assert choices.blend_pool(lucky + learnt) == learnt
    assert len(choices.blend_pool(lucky + learnt[:3])) == 13


@pytest.mark.parametrize(("lead", "main"), [(0.03, "none"), (0.1, "cssmc")])
def test_the_best_subset_replaces_all_rows_only_with_a_sure_lead(lead, main):
    best_first = [trial("cssmc", scores=0.5 + lead + JITTER, rows=300), trial("none")]
    assert choices.samplers_for_models(best_first, "pr_auc", 0.25, False)[0].policy.sampler == main
