"""Links to the UI's pages that compare the runs of one search or comparison."""

from rarelab.report.findings import Findings
from rarelab.tracking import links
from rarelab.tracking.trials import TrialLog

_TOP_RUNS = 10
_OWN_SAMPLERS = {
    "cssmc": "CSSMC trials",
    "entropy_under": "Entropy undersampling trials",
    "entropy_over": "Entropy oversampling trials",
}


def comparison_pages(log: TrialLog, findings: Findings, most_runs: int) -> dict[str, str]:
    """Return the pages by title. Each compares the best `most_runs` of its runs."""
    pages = {}
    for title, ids in (_sets_of_trials(findings) | _sets_of_candidates(log, findings)).items():
        if len(ids) > most_runs:
            title += f" (the best {most_runs} of {len(ids)})"
        if len(ids) > 1:
            pages[title] = links.comparison_page(log.run.experiment_id, ids[:most_runs])
    return pages


def _sets_of_trials(findings: Findings) -> dict[str, list[str]]:
    """Keep oversamplers apart from undersamplers, and each entropy sampler from the other.

    They have different settings, and the UI draws a missing setting at the top of its axis.
    """
    table = findings.table[findings.table["folds"] > 0]
    sampled = table[table["stage"] != "models"]  # these all have the same classifier
    if findings.job == "compare":
        sets, rivals, prefix = {"All samplers": table}, sampled, "All"
    else:
        sets = {"Top trials": table[:_TOP_RUNS]}
        rivals, prefix = sampled.drop_duplicates("sampler"), "The best of the"
    resampling = [trial for trial in findings.trials if trial.policy.resamples]
    for kind, oversamples in (("undersamplers", False), ("oversamplers", True)):
        numbers = [t.number for t in resampling if t.policy.oversamples == oversamples]
        sets[f"{prefix} {kind}"] = rivals[
            rivals["trial"].isin(numbers) | (rivals["sampler"] == "none")
        ]
    sets |= {title: sampled[sampled["sampler"] == name] for name, title in _OWN_SAMPLERS.items()}
    return {title: list(rows["run_id"]) for title, rows in sets.items()}


def _sets_of_candidates(log: TrialLog, findings: Findings) -> dict[str, list[str]]:
    return {
        f"Candidates of trial {trial.number} ({trial.policy.sampler})": log.candidate_runs(trial)
        for trial in findings.best_with_candidates
    }
