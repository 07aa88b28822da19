"""Whole searches on a clock that the test drives. The fits are real; only their times are not."""

from concurrent.futures import Future
from dataclasses import replace

import pytest
from support import mixed_table, prepared

from rarelab.errors import InputError
from rarelab.scheduling import tasks
from rarelab.scheduling.budget import TimeBudget
from rarelab.scheduling.executors.base import Executor, WorkerLost
from rarelab.search.exploration import CUT_SHORT
from rarelab.search.run import run_search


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
        self.log.append((function, policy, self.now))
        self.pending[future := Future()] = (
            self.now + seconds,
            result if wanted else WorkerLost("it died"),
        )
        return future

    def wait(self, futures, seconds):
        self.now = min(self.now + seconds, *(end for end, _ in self.pending.values()))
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


def search(cost, seconds=60, obeys=True, rows=600, **given):
    given = {"classifiers": "logistic,decision_tree", "score_candidates": "none", **given}
    problem, executor = (
        prepared(mixed_table(rows), time_budget=seconds, **given),
        Simulated(cost, obeys),
    )
    result = run_search(problem, executor, TimeBudget(seconds, lambda: executor.now), explain=False)
    return result, executor


def states(result):
    return [trial.outcome.state for trial in result.history.trials]


def test_an_even_search_uses_its_minute_rescores_finalists_and_keeps_every_folds_scores():
    result, executor = search(lambda policy, now: 0.9)
    assert 45 < executor.now <= 63 and {"complete", "pruned"} <= set(states(result))
    assert len(result.selection.scores[result.selection.winner.number]) > 3
    for trial in result.history.trials:
        kept = result.history.held_out[trial.number]
        assert len(kept) >= len(trial.outcome.folds) and all(len(fold) == 150 for fold in kept)
    for name in ("clusters", "sample_size", "bins", "epsilon"):
        assert len({t.policy.sampler_params.get(name) for t in result.history.trials} - {None}) >= 3


def test_a_slow_first_trial_is_cut_short_and_the_others_go_on():
    def cost(policy, now):
        """A refit has only the rounds that the folds had time for, on twice their rows."""
        return 0.5 if policy.sampler != "none" else 100 if now < 40 else 17

    result, executor = search(cost)
    baseline = result.selection.baseline.outcome
    assert (baseline.state, baseline.reason) == ("complete", CUT_SHORT)
    assert executor.now <= 66 and states(result).count("complete") >= 3


def test_a_slow_last_trial_is_stopped_in_time():
    result, executor = search(lambda policy, now: 500 if 18 < now < 20 else 1.5, obeys=False)
    assert executor.abandoned >= 1 and executor.now <= 63
    assert "the time budget ran out" in [trial.outcome.reason for trial in result.history.trials]
    assert result.models["winner"].rows == 600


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


def test_a_worker_that_dies_fails_its_trial_alone():
    result, _ = search(lambda policy, now: None if policy.sampler == "random_under" else 1.0)
    failed = [trial for trial in result.history.trials if trial.outcome.state == "failed"]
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
    now = [10.0]
    budget = TimeBudget(60, lambda: now[0], started=0)
    budget.keep_for_report(import_seconds=6)
    budget.begin()
    budget.plan(select=6, final=12)
    now[0] = 20
    assert [budget.left(phase) for phase in ("explore", "select", "final")] == [18, 24, 36]
    assert budget.usable == 46
