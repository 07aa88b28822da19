"""A search from end to end: explore, select, fit, test. It writes nothing and prints nothing."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from optuna.trial import FrozenTrial

from rarelab.data.limits import workers_that_fit
from rarelab.errors import InputError, Notice
from rarelab.evaluation import drift, promises
from rarelab.process import without_autologging
from rarelab.scheduling.budget import TimeBudget
from rarelab.scheduling.executors.base import Executor
from rarelab.scheduling.scheduler import Scheduler
from rarelab.search import explanation
from rarelab.search.explanation import Diagnostics
from rarelab.search.exploration import CUT_SHORT, Exploration
from rarelab.search.models import FinalModel, ModelBuilder
from rarelab.search.problem import Problem
from rarelab.search.proposals import FixedPolicies, SearchProposer
from rarelab.search.refit import Refitter
from rarelab.search.selection import Selection, Selector
from rarelab.search.study import Study, quiet_optuna
from rarelab.search.trial import History, Trial
from rarelab.training.policy import Policy

logger = logging.getLogger(__name__)
_LIKELY_MEMBERS = 6


@dataclass(frozen=True)
class Listener:
    """How a caller hears of the search. MLflow, the stored study and the screen all listen."""

    on_trial: Callable[[Trial, FrozenTrial], None] = lambda trial, frozen: None
    on_tick: Callable[[History], None] = lambda history: None


@dataclass(frozen=True)
class Result:
    """`models` is by role: winner, baseline and blend."""

    history: History
    selection: Selection
    models: dict[str, FinalModel]
    diagnostics: Diagnostics
    notices: list[Notice]
    seconds: dict[str, float]


def run_search(
    problem: Problem,
    executor: Executor,
    budget: TimeBudget,
    listener: Listener | None = None,
    earlier: list[Trial] | None = None,
    explain: bool = True,
) -> Result:
    """`earlier` are the trials of a study that is being resumed."""
    settings, listener = problem.settings, listener or Listener()
    history = History(problem.metric.name, list(earlier or []))
    scheduler = _scheduler(problem, executor, budget, partial(listener.on_tick, history))
    selector, refitter = Selector(problem, history, scheduler), Refitter(problem, scheduler)

    def rescored() -> list[Trial]:
        is_wanted = explain and settings.score_candidates == "best"
        return explanation.best_drawing(history.trials, history.metric) if is_wanted else []

    def plan() -> float:
        """Keep time for the later phases. Returns the part of it that is for the final fits."""
        if not (budget.is_limited and (likely := selector.varied()[:_LIKELY_MEMBERS])):
            return budget.share("final")
        others = likely[1:] if settings.blend else []
        baseline = next((t for t in history.complete if t.policy.sampler == "none"), None)
        fits = refitter.fit_seconds(likely[0], baseline, others)
        after = refitter.threshold_seconds(likely[0], others)
        after += explanation.candidate_seconds(rescored(), budget, executor.slots)
        budget.plan(selector.seconds_wanted(), fits + after)
        return fits

    def on_trial(trial: Trial, frozen: FrozenTrial) -> None:
        logger.info("Trial %s: %s", trial.name, trial.outcome.metrics.get(history.metric))
        listener.on_trial(trial, frozen)
        plan()

    with quiet_optuna(), without_autologging():
        plan()
        study = Study(problem.space, history.metric, settings.seed, history.trials)
        proposer = SearchProposer(problem, history, study, budget, executor.slots)
        exploration = Exploration(problem, history, study, proposer, scheduler, on_trial)
        exploration.run()
        spare = max(budget.left("explore"), 0)
        selection = selector.select((plan() + spare + budget.share("late")) * executor.slots)
        seconds = {
            "search": budget.elapsed,
            "candidates": exploration.candidate_seconds / executor.slots,
        }
        candidates_of = [(trial, 0) for trial in rescored()]
        result = finish(problem, history, selection, scheduler, candidates_of if explain else None)
    return replace(result, seconds=seconds)


def score_policies(
    problem: Problem,
    policies: list[Policy],
    executor: Executor,
    budget: TimeBudget,
    listener: Listener | None = None,
    essential: int = 0,
) -> tuple[History, Scheduler]:
    """Each on every shared fold, with no pruning. The first `essential` ignore the deadline."""
    history, listener = History(problem.metric.name), listener or Listener()
    scheduler = _scheduler(problem, executor, budget, partial(listener.on_tick, history))
    with quiet_optuna(), without_autologging():
        study = Study(problem.space, history.metric, problem.settings.seed, [])
        proposer = FixedPolicies(policies, study, essential)
        Exploration(problem, history, study, proposer, scheduler, listener.on_trial).run()
    return history, scheduler


def fit_policies(
    problem: Problem, weighted: list[tuple[Policy, float]], executor: Executor, explain: bool = True
) -> Result:
    """One model of the given policies, with no search: for `register` and `retrain`."""
    policies = [policy for policy, _ in weighted]
    history, scheduler = score_policies(
        problem, policies, executor, TimeBudget(), None, len(policies)
    )
    for trial in history.trials:
        if trial.outcome.state != "complete":
            raise InputError(
                f"{trial.policy.title} cannot be fitted on these rows ({trial.outcome.reason}). "
                "Run a new search on them."
            )
    members = [(next(t for t in history.trials if t.policy == p), weight) for p, weight in weighted]
    heaviest = max(members, key=lambda member: member[1])[0]
    selection = Selection(
        heaviest, None, None, None, {}, {"winner": [(heaviest, 1.0)], "blend": members}
    )
    with without_autologging():
        result = finish(problem, history, selection, scheduler, [] if explain else None, "blend")
    return replace(result, models={"winner": result.models["blend"]})


def finish(
    problem: Problem,
    history: History,
    selection: Selection,
    scheduler: Scheduler,
    candidates_of: list[tuple[Trial, int]] | None,
    judged: str = "winner",
) -> Result:
    """Fit and test what was selected. With `candidates_of` None, nothing is explained."""
    data, found, winner = problem.data, Diagnostics(), selection.winner
    portrayed = winner if winner.policy.resamples else selection.resampled
    explain = partial(
        explanation.explaining_jobs, found, problem, scheduler.budget, winner, portrayed
    )
    refits = Refitter(problem, scheduler).fit(
        selection.members, lambda fit: [] if candidates_of is None else explain(candidates_of, fit)
    )
    profile = None
    if candidates_of is not None:
        learnt = data.rows if problem.refits else data.train
        profile = drift.summarise(data.schema.columns, learnt, found.importance) | {
            "rows": len(learnt)
        }
    models = ModelBuilder(problem, history, refits, profile).build(selection.members)
    notices = _notices(problem, models[judged])
    if winner.outcome.reason == CUT_SHORT:
        message = "The winner had no time to train to its end. Raise --time-budget."
        notices.append(Notice("cut_short", message))
    return Result(history, selection, models, found, notices, {})


def _scheduler(
    problem: Problem, executor: Executor, budget: TimeBudget, on_tick: Callable[[], None]
) -> Scheduler:
    executor.load(problem.folds, workers_that_fit(problem.data.rows.values.size))
    budget.begin()
    budget.plan(0, budget.share("final") if budget.is_limited else 0)
    return Scheduler(
        executor, budget, problem.repeatable and not problem.settings.scheduler, on_tick
    )


def _notices(problem: Problem, model: FinalModel) -> list[Notice]:
    data, notices = problem.data, list[Notice]()
    if data.test and model.tested:
        notices += promises.signal_notices(data.test, model.tested)
        whose = "Before the refit, the test rows" if model.refitted else "The test rows"
        notices += promises.rule_notices(data.test, model.tested, problem.settings, whose)
    if model.point.shortfall:
        notices.append(Notice("threshold_shortfall", model.point.shortfall))
    if problem.settings.refit and model.rows < len(data.rows):
        message = (
            f"The model learnt from {model.rows:,} of {len(data.rows):,} rows, as there was no "
            "time for all. Raise --time-budget."
        )
        notices.append(Notice("refit_sample", message))
    return notices
