"""`compare`: the papers' experiment, on the user's own table."""

import uuid
from typing import Any

from rarelab.columns.rows import Rows
from rarelab.errors import InputError
from rarelab.plan.dataset import load_dataset, settled
from rarelab.process import Start
from rarelab.report import answer, tables
from rarelab.report.comparison import shown
from rarelab.report.findings import Findings
from rarelab.report.screen import Screen
from rarelab.report.settings_notices import idle_settings, unsearched_notices
from rarelab.samplers.own import named_samplers
from rarelab.scheduling.budget import TimeBudget
from rarelab.scheduling.executors import open_executor
from rarelab.scheduling.executors.base import Executor
from rarelab.scheduling.passes import ScheduledPasses
from rarelab.search import comparison, own_samplers
from rarelab.search.finished import FinishedTrials
from rarelab.search.problem import Problem
from rarelab.search.run import Listener, Result
from rarelab.settings import CompareSettings, SearchSettings
from rarelab.sources.passes import Passes
from rarelab.threads import thread_limit
from rarelab.tracking import outputs, reporting, results, store
from rarelab.tracking.run import Run
from rarelab.tracking.trials import TrialLog
from rarelab.training.folds import Kinds

_LARGE_CELLS = 2_000_000
_SHOWN_COLUMNS = ["f1", "roc_auc", "kl", "entropy_gap_10_bins", "train_rows"]


def run(settings: CompareSettings, screen: Screen, start: Start) -> None:
    budget = TimeBudget(settings.time_budget, started=start.time)
    budget.keep_for_report()
    with (
        store.session(),
        thread_limit(1),
        open_executor(settings.n_jobs, settings.scheduler, True, start.is_young) as executor,
    ):
        settings, problem = _prepare(
            settings, budget, ScheduledPasses(lambda: executor, screen, budget), screen
        )
        name, total = problem.data.name.short, len(comparison.policies_to_compare(problem.space))
        log = TrialLog(
            Run.start("compare", f"compare {name}", settings.experiment), uuid.uuid4().hex, []
        )
        with log.closing():
            log.run.log_settings(settings)
            log.run.log_dataset(problem.data)
            with screen.progress("Comparing") as show:

                def on_tick(finished: FinishedTrials) -> None:
                    show(
                        len(finished.trials) / total, f"{len(finished.trials)} of {total} samplers"
                    )

                listener = Listener(log.add, on_tick)
                result = comparison.compare(problem, executor, budget, listener)
            reporting.log_candidates(log, result)
            findings = Findings.of_comparison(problem, result, log.run_ids)
            _publish(log, result, findings, executor, screen)


def _prepare(
    settings: CompareSettings, budget: TimeBudget, passes: Passes, screen: Screen
) -> tuple[CompareSettings, Problem]:
    outputs.check_outputs(settings)
    kinds = Kinds(named_samplers(settings.samplers))
    data = load_dataset(settings, passes=passes, default_repeats=_repeats)
    screen.table_read(data.profile())
    settings = settled(settings, data)
    overrides: dict[str, Any] = {
        "samplers": settings.samplers or "all",
        "classifiers": settings.classifier,
    }
    overrides |= {"refit": "false", "blend": "false", "score_candidates": "best"}
    as_search = SearchSettings.resolve(**settings.model_dump(exclude={"classifier"}) | overrides)
    problem = Problem.of(data, as_search, kinds, fresh_folds=False)
    if len(problem.space.classifiers) > 1:
        raise InputError("--classifier takes one name, so that only the sampler varies.")
    own_samplers.try_out(problem)
    problem.skip_slow_samplers(budget)
    screen.skipped(problem.space.skipped)
    screen.alarm(idle_settings(problem.space))
    screen.alarm(unsearched_notices(problem.space, problem.space.classifiers[0]))
    return settings, problem


def _repeats(train: Rows) -> int:
    return 2 if train.values.size > _LARGE_CELLS else 3


def _publish(
    log: TrialLog, result: Result, findings: Findings, executor: Executor, screen: Screen
) -> None:
    drawing = reporting.start_drawing(executor, findings)
    run = log.run
    summary = results.log_winner(run, result)
    run.log(metrics={f"test_{name}": value for name, value in summary["test"].items()})
    for row in findings.table.to_dict("records"):
        differences = {
            name: row[name] for name in ("difference", "difference_low", "difference_high")
        }
        run.related(row["run_id"]).log(metrics=differences, tags={"verdict": row["verdict"]})
    findings = reporting.log_findings(log, findings, {}, drawing)
    summary |= findings.summary()
    summary |= {"samplers": tables.records(findings.table), "n_trials": len(findings.trials)}
    results.publish(run, summary, findings.settings.summary, findings.notices)
    _show(findings, screen)
    results.show_run(run, screen, has_report=True)


def _show(findings: Findings, screen: Screen) -> None:
    grid = shown(findings.table, findings.metric, _SHOWN_COLUMNS)
    screen.grid(findings.comparison_title, grid, " ".join(findings.reasons[2:]))
    screen.answer(answer.headline(findings), answer.lead(findings), answer.facts(findings))
    screen.alarm(answer.last_warnings(findings))
    for problem in answer.problems(findings):
        screen.warn(problem)
