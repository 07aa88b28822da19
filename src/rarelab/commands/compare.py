"""`compare`: the papers' experiment, on the user's own table."""

import uuid
from typing import Any

from rarelab.data.dataset import load_dataset, settled
from rarelab.errors import InputError
from rarelab.process import Start
from rarelab.report import sentences, tables
from rarelab.report.findings import Findings
from rarelab.report.screen import Screen
from rarelab.scheduling.budget import TimeBudget
from rarelab.scheduling.executors import open_executor
from rarelab.search import comparison
from rarelab.search.problem import Problem
from rarelab.search.run import Listener, Result
from rarelab.search.trial import History, ranked
from rarelab.settings import CompareSettings, SearchSettings
from rarelab.threads import thread_limit
from rarelab.tracking import outputs, reporting, results, store
from rarelab.tracking.run import Run
from rarelab.tracking.trials import TrialLog

_LARGE_CELLS = 2_000_000


def run(settings: CompareSettings, screen: Screen, start: Start) -> None:
    budget = TimeBudget(settings.time_budget, started=start.time)
    budget.keep_for_report(budget.elapsed)
    with (
        store.session(),
        thread_limit(1),
        open_executor(settings.n_jobs, settings.scheduler, True, start.is_young) as executor,
    ):
        settings, problem = _prepare(settings, budget, screen)
        name, total = problem.data.source.name, len({"none", *problem.space.samplers})
        log = TrialLog(
            Run.start("compare", f"compare {name}", settings.experiment), uuid.uuid4().hex, []
        )
        with log.closing():
            log.run.log_settings(settings)
            log.run.log_dataset(problem.data)
            with screen.progress("Comparing") as show:

                def on_tick(history: History) -> None:
                    show(len(history.trials) / total, f"{len(history.trials)} of {total} samplers")

                listener = Listener(lambda trial, _: log.add(trial), on_tick)
                result = comparison.compare(problem, executor, budget, listener)
            _publish(log, result, _findings(problem, result, log), settings, screen)


def _prepare(
    settings: CompareSettings, budget: TimeBudget, screen: Screen
) -> tuple[CompareSettings, Problem]:
    outputs.check_outputs(settings)
    data = load_dataset(settings)
    screen.table_read(data.profile())
    repeats = settings.repeats or (2 if data.train.values.size > _LARGE_CELLS else 3)
    settings = settled(settings, data, repeats=repeats)
    own: dict[str, Any] = {
        "samplers": settings.samplers or "all",
        "classifiers": settings.classifier,
    }
    own |= {"refit": "false", "blend": "false", "score_candidates": "best"}
    as_search = SearchSettings.resolve(**settings.model_dump(exclude={"classifier"}) | own)
    problem = Problem.of(data, as_search, fresh_folds=False)
    if len(problem.space.classifiers) > 1:
        raise InputError("--classifier takes one name, so that only the sampler varies.")
    problem.space.skip_slow_samplers(problem.folds.n_shared, budget.slow_sampler_seconds())
    screen.skipped(problem.space.skipped)
    screen.alarm(problem.space.idle_settings())
    return settings, problem


def _findings(problem: Problem, result: Result, log: TrialLog) -> Findings:
    trials, groups = reporting.log_candidates(log, result)
    metric, ratio, baseline = (
        problem.metric.name,
        problem.folds.held_out_ratio,
        result.selection.baseline,
    )
    assert baseline
    verdict, deciding, level = comparison.overall_verdict(trials, baseline, metric, ratio)
    best = next((trial for trial in ranked(trials, metric) if trial.policy.resamples), None)
    table = tables.comparison(
        trials, metric, comparison.differences(trials, baseline, metric, ratio)
    )
    return Findings(
        job="compare",
        data=problem.data,
        settings=problem.settings,
        verdict=verdict,
        reasons=sentences.comparison_reasons(best, deciding, level, metric),
        winner=result.selection.winner,
        trials=trials,
        table=reporting.with_run_ids(table, log),
        candidates=tables.candidates(trials, log.run_ids),
        groups=groups,
        skipped=problem.space.skipped,
        notices=[*result.notices, *problem.data.notices, *problem.space.idle_settings()],
        models=result.models,
        portrait=result.diagnostics.portrait,
        importance=result.diagnostics.importance,
    )


def _publish(
    log: TrialLog, result: Result, findings: Findings, settings: CompareSettings, screen: Screen
) -> None:
    run, pages = log.run, reporting.comparison_pages(log, findings)
    summary = results.log_winner(run, result)
    run.log(metrics={f"test_{name}": value for name, value in summary["test"].items()})
    for row in findings.table.to_dict("records"):
        gaps = {name: row[name] for name in ("difference", "difference_low", "difference_high")}
        run.related(row["run_id"]).log(metrics=gaps, tags={"verdict": row["verdict"]})
    reporting.log_findings(log, findings, pages)
    summary |= {
        "metric": findings.metric,
        "verdict": findings.verdict,
        "samplers": tables.records(findings.table),
        "associations": reporting.associations(findings),
        "skipped": findings.skipped,
        "n_trials": len(findings.trials),
        "data": findings.data.profile(),
    }
    results.publish(run, summary, settings.summary, findings.notices)
    screen.findings(findings)
    screen.alarm(result.notices)
    results.show_run(run, screen, pages)
