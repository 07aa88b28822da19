"""A search from end to end. It writes nothing and prints nothing."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from rarelab.columns.rows import Rows
from rarelab.errors import InputError, Notice
from rarelab.evaluation.candidates import OWN_CLASSIFIER
from rarelab.evaluation.diagnostics import Diagnostics
from rarelab.evaluation.final_model import FinalModel, ModelBuilder
from rarelab.evaluation.stacked_model import StackBuilder
from rarelab.process import without_autologging
from rarelab.scheduling.budget import TimeBudget
from rarelab.scheduling.executors.base import Executor
from rarelab.scheduling.scheduler import Job, Scheduler
from rarelab.search import explanation
from rarelab.search.class_selection import reserve_for_members, select_members, with_members
from rarelab.search.final_fit import FinalFit
from rarelab.search.finished import FinishedTrials
from rarelab.search.full_test import score_in_full
from rarelab.search.model_search import search_models
from rarelab.search.problem import Problem
from rarelab.search.rescoring import resume
from rarelab.search.runner import TrialRunner
from rarelab.search.sampler_search import search_samplers
from rarelab.search.selection import Selection, reserve_later_stages, select, select_given
from rarelab.search.study import quiet_optuna
from rarelab.sources.limits import workers_that_fit
from rarelab.stored.trial import Trial
from rarelab.training.policy import Policy


@dataclass(frozen=True)
class Listener:
    """How a caller hears of the search. MLflow, the stored study and the screen all listen."""

    on_trial: Callable[[Trial], None] = lambda trial: None
    on_tick: Callable[[FinishedTrials], None] = lambda finished: None


@dataclass(frozen=True)
class Result:
    """`models` is by role, as in the `selection`. `test` is what they scored."""

    finished: FinishedTrials
    selection: Selection
    models: dict[str, FinalModel]
    diagnostics: Diagnostics
    timings: dict[str, float]
    test: Rows | None

    @property
    def notices(self) -> list[Notice]:
        return self.models["winner"].notices

    @property
    def trials_with_candidate_scores(self) -> list[Trial]:
        """Every trial, with any scores that its own classifier gave its candidates afterwards."""
        trials = []
        for trial in self.finished.trials:
            if scored := self.diagnostics.candidates.get((trial.number, 0)):
                outcome = replace(trial.outcome, candidates=scored, candidates_by=OWN_CLASSIFIER)
                trial = replace(trial, outcome=outcome)
            trials.append(trial)
        return trials


def run_search(
    problem: Problem,
    executor: Executor,
    budget: TimeBudget,
    listener: Listener | None = None,
    earlier: list[Trial] | None = None,
) -> Result:
    """Run the four stages of a search. `earlier` are the trials of a study that is resumed."""
    finished = FinishedTrials(problem.metric.name)
    with quiet_optuna(), without_autologging():
        runner = start_runner(problem, finished, executor, budget, listener or Listener())
        scheduler = runner.scheduler
        final_fit = FinalFit(problem, scheduler)
        runners = runner.parts or [runner]
        for part in runners:
            of_class = part.problem.space.of_class
            resume(part.problem, part, [t for t in earlier or [] if t.policy.of_class == of_class])

        search_samplers([part for part in runners if part.has_samplers])
        if problem.parts:
            search_models(runners, partial(reserve_for_members, problem, runner, final_fit))
            selection = select_members(problem, runner, final_fit)
        else:
            reserve = partial(reserve_later_stages, problem, finished, scheduler, final_fit)
            search_models(runners, reserve)
            selection = select(problem, finished, scheduler, final_fit)

        best = explanation.best_with_candidates(finished.trials, finished.metric)
        rescored = best if problem.settings.score_candidates == "best" else []
        candidates = explanation.candidate_jobs(rescored, range(1))
        return finish(problem, runner, final_fit, selection, candidates)


def fit_policies(
    problem: Problem, weighted: list[tuple[Policy, float]], executor: Executor
) -> Result:
    """Make one model of the given policies, with no search: for `register` and `retrain`."""
    finished = FinishedTrials(problem.metric.name)
    with without_autologging():
        runner = start_runner(problem, finished, executor, TimeBudget(), Listener())
        runner.run_all([policy for policy, _ in weighted])
        for trial in finished.trials:
            if trial.outcome.state != "complete":
                raise InputError(
                    f"{trial.policy.title} cannot be fitted on these rows "
                    f"({trial.outcome.reason}). Run a new search on them."
                )
        by_policy = {trial.policy.key: trial for trial in finished.trials}
        blend = [(by_policy[policy.key], weight) for policy, weight in weighted]
        if problem.parts:
            selection = with_members(problem, finished, [trial for trial, _ in blend])
        else:
            selection = select_given(problem, finished, blend)
        return finish(problem, runner, FinalFit(problem, runner.scheduler), selection, [])


def start_runner(
    problem: Problem,
    finished: FinishedTrials,
    executor: Executor,
    budget: TimeBudget,
    listener: Listener,
) -> TrialRunner:
    """Hand the rows to the workers, and end the budget's start-up."""
    executor.load(problem.folds, workers_that_fit(problem.data.rows.values.size))
    budget.begin(problem.traits)
    in_order = problem.repeatable and not problem.settings.scheduler
    on_tick = partial(listener.on_tick, finished)
    scheduler = Scheduler(executor, budget, problem.folds, in_order, on_tick)
    return TrialRunner(problem, finished, scheduler, listener.on_trial)


def finish(
    problem: Problem,
    runner: TrialRunner,
    final_fit: FinalFit,
    selection: Selection,
    candidate_jobs: list[Job],
) -> Result:
    """Fit what was selected, set its thresholds, test it, and explain it."""
    data, scheduler, members = problem.data, runner.scheduler, selection.members
    refits = final_fit.run(members)
    if problem.parts:  # the stack is the one model
        members = {"winner": members["winner"]}

    scheduler.begin("threshold")
    explaining: list[Job] = []
    if data.test is not None:  # an estimator has no report to fill
        explaining = explanation.importance_jobs(problem, members, refits)
        resampled = selection.pair or [trial for trial, _ in members.get("resampled", [])]
        explaining += [explanation.resampling_plot_job(trial) for trial in resampled[:1]]
    results = scheduler.run([explaining, *final_fit.threshold_jobs(members), candidate_jobs])
    diagnostics = explanation.diagnostics_of(results)

    threshold_rows, rescored = final_fit.threshold_folds.scores(results)
    data, refits = score_in_full(data, members, refits, scheduler)
    settings, importance = problem.settings, diagnostics.importance
    siblings = final_fit.sibling_fits.scores(results)
    build = StackBuilder if problem.parts else ModelBuilder
    builder = build(data, settings, problem.folds, threshold_rows, importance, siblings)
    models = refits.models(members, runner.finished, rescored, builder)
    return Result(runner.finished, selection, models, diagnostics, scheduler.timings(), data.test)
