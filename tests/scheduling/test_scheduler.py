"""Whole searches on a clock that the test drives. The fits are real; only their times are not."""

from concurrent.futures import Future
from dataclasses import replace

import pytest
from support import prepared

from rarelab.errors import InputError
from rarelab.scheduling import tasks
from rarelab.scheduling.budget import TimeBudget
from rarelab.scheduling.executors.base import Executor, WorkerLost
from rarelab.search.run import run_search
from rarelab.stored.trial import CUT_SHORT, Trial
from rarelab.training.fit import FoldFit


class Simulated(Executor):
    """`cost(policy, now)` is a fit's seconds, or None if its worker dies."""

    slots = 2

    def __init__(self, cost, obeys=True):
        self.now, self.cost, self.obeys = 0.0, cost, obeys
        self.pending, self.log, self.abandoned = {}, [], 0

    def load(self, data, most):
        self.data = data

    def submit(self, function, policy, *rest):
        *rest, limit = rest
        wanted, result = self.cost(policy, self.now), function(self.data, policy, *rest, 1e9)
        seconds = min(wanted or 1, limit) if self.obeys else wanted
        if isinstance(result, tasks.FoldResult):
            facts = result.facts | {"fit_seconds": seconds}
            result = replace(
                result, facts=facts, cut_short=seconds < (wanted or 0), candidate_seconds=0
            )
        if isinstance(result, FoldFit):
            result = replace(result, cut_short=seconds < (wanted or 0))
        self.log.append((function, policy, self.now))
        self.pending[future := Future()] = (
            self.now + seconds,
            result if wanted else WorkerLost("it died"),
        )
        return future

    def wait(self, futures, seconds):
        self.now = min([self.now + seconds, *(end for end, _ in self.pending.values())])
        for future, (end, result) in list(self.pending.items()):
            if end <= self.now:
                del self.pending[future]
                (future.set_exception if isinstance(result, WorkerLost) else future.set_result)(
                    result
                )

    def abandon(self, future):
        del self.pending[future]
        self.abandoned += 1

    def close(self):
        pass


def search(cost, seconds=60, obeys=True, frame=None, earlier=None, **given):
    given = {"classifiers": "logistic,decision_tree", "score_candidates": "none", **given}
    problem, executor = prepared(frame, time_budget=seconds, **given), Simulated(cost, obeys)
    budget = TimeBudget(seconds, lambda: executor.now)
    return run_search(problem, executor, budget, earlier=earlier), executor


def states(result):
    return [trial.outcome.state for trial in result.finished.trials]


def codes(model):
    return [notice.code for notice in model.notices]


@pytest.fixture(scope="module")
def even():
    return search(lambda policy, now: 0.35)


@pytest.mark.slow
def test_an_even_search_uses_its_minute_rescores_finalists_and_keeps_every_folds_scores(even):
    result, executor = even
    assert 50 < executor.now <= 63
    assert len(result.selection.scores[result.selection.single.number]) > 3
    for trial in result.finished.trials:
        kept = result.finished.held_out[trial.number]
        assert len(kept) >= len(trial.outcome.folds) and all(len(fold) == 150 for fold in kept)


def test_the_sampler_search_comes_first_has_one_classifier_and_prunes_nothing(even):
    trials = even[0].finished.trials
    first = [trial for trial in trials if trial.stage == "samplers"]
    assert first == trials[: len(first)] and len(first) < len(trials)
    assert all(trial.policy.has_classifier_of(first[0].policy) for trial in first)
    assert {trial.outcome.state for trial in first} == {"complete"}
    proposed = [trial.policy for trial in first if trial.proposed_by == "optuna"]
    for name in ("clusters", "sample_size", "bins", "epsilon"):
        assert len({policy.sampler_params.get(name) for policy in proposed} - {None}) >= 2


def test_the_model_search_keeps_to_what_the_first_stage_found_and_wastes_little_time(even):
    trials = even[0].finished.trials
    found = [(t.policy.sampler, t.policy.sampler_params) for t in trials if t.stage == "samplers"]
    second = [trial for trial in trials if trial.stage == "models"]
    assert all((trial.policy.sampler, trial.policy.sampler_params) in found for trial in second)
    assert {trial.proposed_by for trial in second} == {"portfolio", "optuna"}
    unfinished = sum(t.outcome.seconds for t in trials if t.outcome.state != "complete")
    assert 0 < unfinished < 0.15 * sum(trial.outcome.seconds for trial in trials)


def test_the_verdict_has_the_same_classifier_on_both_sides(even):
    resampled, baseline = (trial.policy for trial in even[0].selection.pair)
    assert resampled.resamples and baseline.sampler == "none"
    assert resampled.has_classifier_of(baseline)


def test_a_timed_search_that_is_resumed_keeps_its_blend(even):
    earlier = [Trial.from_json(trial.as_json()) for trial in even[0].finished.trials]
    result, executor = search(
        lambda policy, now: 0.35, earlier=earlier, n_trials=even[0].finished.size
    )
    assert result.finished.trials == earlier and executor.now <= 63
    assert len(result.models["blend"].policies) > 1


def test_a_slow_first_trial_is_cut_short_and_the_others_go_on():
    def cost(policy, now):
        """A refit has only the rounds that the folds had time for, on twice their rows."""
        return 0.5 if policy.sampler != "none" else 100 if now < 40 else 17

    result, executor = search(cost)
    baseline = result.selection.members["baseline"][0][0].outcome
    assert (baseline.state, baseline.reason) == ("complete", CUT_SHORT)
    assert executor.now <= 66 and states(result).count("complete") >= 3


def test_a_slow_last_trial_is_stopped_in_time():
    result, executor = search(lambda policy, now: 500 if 18 < now < 20 else 1.5, obeys=False)
    assert executor.abandoned >= 1 and executor.now <= 63
    assert "the time budget ran out" in [trial.outcome.reason for trial in result.finished.trials]
    assert result.models["winner"].rows == 600


@pytest.mark.slow
def test_time_is_kept_for_testing_a_slow_baseline_beside_a_quick_winner():
    def cost(policy, now):
        return 0.5 if policy.sampler != "none" else 6 if now < 20 else 10

    result, executor = search(cost, samplers="cssmc", blend=False)
    started = [now for task, policy, now in executor.log if task is tasks.fit_rows][0]
    assert result.models["baseline"].tested and started < 51 and executor.now <= 63


def test_a_budget_that_is_too_small_still_gives_a_model():
    result, executor = search(lambda policy, now: 2.0, seconds=1)
    assert states(result).count("complete") == 2 and executor.now < 10
    assert [notice.code for notice in result.notices] == ["cut_short"]
    assert result.models["winner"].test.scores["roc_auc"] > 0.8


class SlowRefits(Simulated):
    """Folds are quick, and a final fit costs `refit(policy)`."""

    def __init__(self, refit):
        super().__init__(None)
        self.refit = refit

    def submit(self, function, policy, *rest):
        self.cost = lambda *_: self.refit(policy) if function is tasks.fit_rows else 0.8
        return super().submit(function, policy, *rest)


def with_refits(refit):
    problem = prepared(time_budget=40, classifiers="logistic", score_candidates="none")
    executor = SlowRefits(refit)
    return run_search(problem, executor, TimeBudget(40, lambda: executor.now))


def test_a_winner_whose_final_fit_was_cut_short_is_reported():
    result = with_refits(lambda policy: 1_000)
    assert result.selection.single.outcome.reason == "" and "cut_short" in codes(result)


@pytest.mark.slow
def test_a_blend_member_whose_final_fit_failed_is_reported():
    members = with_refits(lambda policy: 0.8).selection.members
    others = [members[role][0][0] for role in ("winner", "baseline", "resampled")]
    doomed = next(trial.policy for trial, _ in members["blend"] if trial not in others)
    result = with_refits(lambda policy: None if policy == doomed else 0.8)
    assert doomed not in [policy for policy, _ in result.models["blend"].policies]
    for told in (result, result.models["blend"]):
        assert codes(told) == ["fit_failed"] and "it died" in told.notices[0].message


@pytest.mark.parametrize("cost", [0.1, 5.0])
def test_a_promise_rests_on_folds_with_fixed_rounds_however_short_the_time(cost):
    given = {"classifiers": "lightgbm", "samplers": "none", "n_trials": 1, "refit": False}
    _, executor = search(lambda *_: cost, 12, min_recall=0.7, **given)
    assert sum(task is tasks.fit_split for task, *_ in executor.log) == 3


@pytest.mark.slow
def test_a_worker_that_dies_fails_its_trial_alone():
    result, _ = search(lambda policy, now: None if policy.sampler == "random_under" else 1.0)
    failed = [trial for trial in result.finished.trials if trial.outcome.state == "failed"]
    assert {(t.policy.sampler, t.outcome.reason) for t in failed} == {("random_under", "it died")}
    assert "complete" in states(result)


def test_if_every_worker_dies_that_is_the_error():
    with pytest.raises(InputError, match="it died"):
        search(lambda policy, now: None)


def test_no_time_goes_on_fresh_folds_that_slow_trials_rule_out():
    result, executor = search(lambda policy, now: 7.0)
    assert {len(scores) for scores in result.selection.scores.values()} == {
        3
    } and executor.now <= 66


def test_later_phases_take_their_time_from_exploring():
    now = [6.0]
    budget = TimeBudget(60, lambda: now[0], started=0)
    budget.keep_for_report()
    now[0] = 10
    budget.begin()
    budget.reserve("selection", 6)
    budget.reserve("final fit", 12)
    now[0] = 20
    assert [budget.left(stage) for stage in ("models", "selection", "final fit")] == [18, 24, 36]
    assert budget.usable == 46
