"""What `search` and `compare` both leave in MLflow: candidates, tables, links and the report."""

from dataclasses import replace

import pandas as pd

from rarelab.evaluation.candidates import Candidate
from rarelab.report import markdown
from rarelab.report.findings import Findings
from rarelab.search.explanation import best_drawing
from rarelab.search.run import Result
from rarelab.search.trial import Trial
from rarelab.tracking import links
from rarelab.tracking.trials import TrialLog

_TOP_RUNS = 10
# A description holds 8,000 characters, and each run in a link takes 41.
_MOST_LINKED_RUNS = 45


def log_candidates(
    log: TrialLog, result: Result
) -> tuple[list[Trial], list[tuple[str, list[Candidate]]]]:
    """The trials with all that is known of their candidates, and each fold's set of those."""
    log.flush()
    trials, later = (
        {trial.number: trial for trial in result.history.trials},
        result.diagnostics.candidates,
    )
    for (number, fold), candidates in later.items():
        if fold == 0:
            scored = replace(
                trials[number].outcome,
                candidates=candidates,
                candidates_by="the trial's own classifier",
            )
            log.add_scores(trials[number], updated := replace(trials[number], outcome=scored))
            trials[number] = updated
    for trial in best_drawing([*trials.values()], result.history.metric):
        log.nest_candidates(trial)
    groups = [
        (t.policy.sampler, t.outcome.candidates) for t in trials.values() if t.outcome.candidates
    ]
    groups += [
        (trials[number].policy.sampler, each) for (number, fold), each in later.items() if fold
    ]
    return [*trials.values()], groups


def with_run_ids(table: pd.DataFrame, log: TrialLog) -> pd.DataFrame:
    return table.assign(run_id=table["trial"].map(log.run_ids))


def comparison_pages(log: TrialLog, findings: Findings) -> dict[str, str]:
    log.flush()
    table = findings.table[findings.table["folds"] > 0]
    best = tuple(f"{trial.number}/" for trial in findings.best_drawing)
    runs = {"Compare the samplers": list(table["run_id"])}
    if findings.job == "search":
        runs = {
            "Compare the top trials": list(table["run_id"][:_TOP_RUNS]),
            "Best of each sampler": list(table.drop_duplicates("sampler")["run_id"]),
            "CSSMC trials": list(table["run_id"][table["sampler"] == "cssmc"]),
            "Entropy trials": list(table["run_id"][table["sampler"].str.startswith("entropy_")]),
        }
    runs["Candidates"] = [run for key, run in log.candidate_run_ids.items() if key.startswith(best)]
    return {
        title
        + f" (the best {_MOST_LINKED_RUNS})"
        * (len(ids) > _MOST_LINKED_RUNS): links.comparison_page(
            log.run.experiment_id, ids[:_MOST_LINKED_RUNS]
        )
        for title, ids in runs.items()
        if ids
    }


def log_findings(log: TrialLog, findings: Findings, pages: dict[str, str]) -> None:
    from rarelab.report.page import render  # Matplotlib would delay the first trial

    run, table = log.run, "leaderboard" if findings.job == "search" else "comparison"
    run.log_text(
        "report.html", render(findings, {k: links.ui_address(v) for k, v in pages.items()})
    )
    run.log_text(f"{table}.csv", findings.table.to_csv(index=False))
    run.log_text("candidates.csv", findings.candidates.to_csv(index=False))
    report = links.run_page(run.experiment_id, run.id, "/artifacts/report.html")
    run.describe(markdown.description(findings, {"Report": report, **pages}))
    run.log(
        tags={"verdict": findings.verdict}
        | {f"skipped.{k}": v for k, v in findings.skipped.items()}
    )


def associations(findings: Findings) -> dict[str, dict[str, float] | None]:
    """For the summary: each measure against the metric."""
    found = {
        measure: findings.associations(measure).get(findings.metric)
        for measure in ("kl", "entropy_gap")
    }
    return {measure: vars(each) if each else None for measure, each in found.items()}
