"""What keeps the UI's table in order, and its plots readable."""

import math
import re
from types import SimpleNamespace

import pytest

from rarelab.search.leaderboard import trial_table
from rarelab.stored.trial import Outcome, Trial
from rarelab.tracking.comparison_links import comparison_pages
from rarelab.tracking.run import Run
from rarelab.tracking.trials import TrialLog
from rarelab.training.policy import Policy

SCORES = [0.80, 0.81, 0.82, 0.83, 0.84, 0.85, 0.86, 0.1]


@pytest.fixture(scope="module")
def logged(module_store):
    """Hard-negative trials, of which one is very poor and one was pruned after a lucky fold."""
    outcomes = [("complete", [score] * 3) for score in SCORES] + [("pruned", [0.99])]
    trials = []
    for number, (state, scores) in enumerate(outcomes):
        policy = Policy("hard_negative", "lightgbm", {"sample_size": 10 ** (number % 5 + 1)})
        outcome = Outcome(state, folds=[{"pr_auc": score} for score in scores], subset={"kl": 100})
        trials.append(Trial(number, policy, outcome, 1e9, "samplers"))
    with TrialLog(Run.start("search", "search", None), "study", []).closing() as log:
        for trial in trials:
            log.add(trial)
    return log, trials


def test_a_pruned_trial_sorts_below_every_complete_one(logged, module_store):
    log, _ = logged
    runs = module_store.search_runs(
        [log.run.experiment_id], "tags.state != ''", order_by=["metrics.pr_auc DESC"]
    )
    assert [run.data.tags["state"] for run in runs] == ["complete"] * 8 + ["pruned"]
    assert runs[-1].data.metrics["partial_pr_auc"] == 0.99
    for run in runs:
        params = run.data.params
        assert float(params["log10_sample_size"]) == math.log10(int(params["sample_size"]))
        assert run.data.metrics["log10_kl"] == 2


def test_hard_negatives_have_a_link_without_very_poor_or_pruned_trials(logged):
    log, trials = logged
    table = trial_table(trials, "pr_auc")
    table = table.assign(run_id=table["trial"].map(log.run_ids))
    findings = SimpleNamespace(
        job="search",
        classes=[],
        metric="pr_auc",
        trials=trials,
        sampler_table=table[:-1],
        best_with_candidates=[],
        table=table,
    )
    page = comparison_pages(log, findings, 40)["Hard-negative trials (the best 7 of 8)"]
    assert re.findall(r"%22(\w{32})", page) == [log.run_ids[n] for n in range(6, -1, -1)]
