from dataclasses import replace

import pytest
from support import long_table, prepared

from rarelab.measures.curve import best_score
from rarelab.scheduling import tasks
from rarelab.scheduling.budget import TimeBudget
from rarelab.scheduling.executors.base import InProcess
from rarelab.search import space
from rarelab.search.choices import subsets_to_confirm
from rarelab.search.run import fit_policies, run_search
from rarelab.stored.trial import Outcome, Trial
from rarelab.training.fit import draw, fit_policy
from rarelab.training.policy import Policy
from rarelab.training.quick import quick_fold, with_quick_classifier


@pytest.fixture(scope="module")
def problem():
    return prepared(long_table(60_000).drop(columns="number"), split="random")


def quick_policy(problem, sampler, **settings):
    policy = problem.space.policy(sampler, "lightgbm", settings)
    return with_quick_classifier(policy, problem.folds.shape.width)


def test_few_weighted_negatives_give_the_score_of_all(problem):
    whole = problem.folds.fold(0)
    few = quick_fold(whole).valid
    assert len(few) < len(whole.valid) / 3 and few.y.sum() == whole.valid.y.sum()
    assert few.class_totals() == pytest.approx(whole.valid.class_totals(), rel=0.05)
    for size in (400, 4_000):
        policy = quick_policy(problem, "random_under", sample_size=size)
        scores = []
        for rows in (few, whole.valid):
            fold = replace(quick_fold(whole), valid=rows)
            probability = fit_policy(fold, policy, draw(fold, policy)).probability
            scores.append(best_score(rows.y, probability, "pr_auc", rows.weights))
        assert scores[0] == pytest.approx(scores[1], abs=0.003)


@pytest.mark.parametrize("sampler", ["none", "hard_negative", "cssmc", "random_over", "smote"])
def test_shared_bins_give_as_good_a_model_as_own_bins_do(problem, sampler):
    policy, fold = quick_policy(problem, sampler), problem.folds.fold(0)
    sharing = replace(quick_fold(fold), valid=fold.valid)
    fits = [fit_policy(own, policy, draw(fold, policy)) for own in (fold, sharing)]
    own, shared = (fit.probability for fit in fits)
    scores = [best_score(fold.valid.y, probability, "pr_auc") for probability in (own, shared)]
    assert scores[1] > scores[0] - 0.03 > 0.4
    assert shared.mean() == pytest.approx(own.mean(), rel=0.1)
    assert fits[0].train_rows == fits[1].train_rows


def test_a_quick_trial_has_each_candidates_measures_beside_its_scores(problem):
    policy = quick_policy(problem, "cssmc", sample_size=500)
    result = tasks.score_fold(problem.folds, policy, 0, None, "quick", True, 60)
    assert len(result.probability) == len(result.sample) < len(problem.folds.held_out[0])
    assert len(result.candidates) == 10
    for candidate in result.candidates:
        assert {"kl", "entropy_10_bins", "f1", "roc_auc"} <= candidate.values.keys()


def test_outside_a_search_a_quick_policy_is_scored_on_all_rows(problem):
    policy = quick_policy(problem, "hard_negative")
    model = fit_policies(problem, [(policy, 1.0)], InProcess(1)).models["winner"]
    assert len(model.held_out) == len(problem.data.rows)


@pytest.mark.slow
def test_quick_trials_explore_a_large_table_and_only_others_are_chosen(monkeypatch):
    monkeypatch.setattr(space, "_LARGE_ROWS", 1_000)
    given = {
        "n_trials": 32,
        "classifiers": "lightgbm",
        "params": "refine=false learning_rate=0.2",
        "blend": False,
        "split": "random",
    }
    problem = prepared(long_table(2_500, 0.05).drop(columns="number"), **given)
    result = run_search(problem, InProcess(1), TimeBudget())
    finished = result.finished
    quick = finished.complete_in("samplers", quick=True)
    assert finished.size == 32 and len(quick) >= 12
    assert {"none", "cssmc", "entropy_under"} <= {trial.policy.sampler for trial in quick}
    assert not {trial.number for trial in quick} & finished.held_out.keys()
    confirmed = [t for t in finished.complete_in("samplers") if t.number > quick[0].number]
    assert confirmed
    for trial in confirmed:
        assert any(trial.policy.has_sampler_of(other.policy) for other in quick)
    for members in result.selection.members.values():
        assert not any(trial.policy.is_quick for trial, _ in members)


def test_small_subsets_are_confirmed_first_and_the_portfolios_before_a_lucky_one():
    def trial(rows, score, proposed_by, sampler="hard_negative"):
        folds = [{"pr_auc": score + step, "train_rows": rows} for step in (-0.01, 0, 0.01)]
        return Trial(
            0,
            Policy(sampler, "lightgbm"),
            Outcome("complete", "", folds),
            0,
            proposed_by=proposed_by,
        )

    best_first = [
        trial(6_000, 0.85, "optuna"),
        trial(300, 0.84, "optuna"),
        trial(2_000, 0.838, "portfolio"),
        trial(900, 0.835, "portfolio"),
        trial(10_000, 0.81, "portfolio", "none"),
        trial(200, 0.81, "optuna"),
        trial(100, 0.5, "portfolio"),
    ]
    chosen = subsets_to_confirm(best_first, "pr_auc", 0.25, 10_000)
    assert [trial.rows_kept for trial in chosen] == [900, 2_000, 200, 300, 6_000]
