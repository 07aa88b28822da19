"""Links to the UI's pages that compare the runs of one search or comparison."""

import pandas as pd

from rarelab.report.findings import Findings
from rarelab.samplers.own import is_class_path
from rarelab.tracking import links
from rarelab.tracking.trials import TrialLog

_TOP_RUNS = 10
_MAIN_SAMPLERS = {
    "cssmc": "CSSMC trials",
    "hard_negative": "Hard-negative trials",
    "entropy_under": "Entropy undersampling trials",
    "entropy_over": "Entropy oversampling trials",
}


def comparison_pages(log: TrialLog, findings: Findings, most_runs: int) -> dict[str, str]:
    """Return the pages by title. Each compares at most `most_runs`, and none that is very poor.

    The UI's axes are linear, so one very poor trial would squeeze all others into a line.
    """
    from rarelab.report.drawing import usual_range  # Matplotlib would delay the first trial

    linked = {}
    for title, rows in _sets_of_trials(findings).items():
        scores = rows[findings.metric]
        best = rows[scores >= usual_range(scores)[0]][:most_runs]
        note = f" (the best {len(best)} of {len(rows)})" if len(best) < len(rows) else ""
        linked[title + note] = list(best["run_id"])
    linked |= _sets_of_candidates(log, findings)
    experiment = log.run.experiment_id
    return {
        title: links.comparison_page(experiment, ids)
        for title, ids in linked.items()
        if len(ids) > 1
    }


def _sets_of_trials(findings: Findings) -> dict[str, pd.DataFrame]:
    """Keep oversamplers apart from undersamplers, and each entropy sampler from the other.

    They have different settings, and the UI draws a missing setting at the top of its axis.
    """
    table = findings.table[findings.table["state"] == "complete"]
    if findings.classes:
        by_class = {f"Trials for {name}": rows for name, rows in table.groupby("class")}
        return {title: rows for title, rows in by_class.items() if len(rows) > 1}
    # The table has the finalists first.
    sampled = findings.sampler_table.sort_values(findings.metric, ascending=False)
    if findings.job == "compare":
        sets, rivals, prefix = {"All samplers": table}, sampled, "All"
    else:
        sets = {"Top trials": table[:_TOP_RUNS]}
        rivals, prefix = sampled.drop_duplicates("sampler"), "The best of the"
    own = [name for name in sampled["sampler"] if is_class_path(name)]
    resampling = [t for t in findings.trials if t.policy.resamples and t.policy.sampler not in own]
    for kind, oversamples in (("undersamplers", False), ("oversamplers", True)):
        numbers = [t.number for t in resampling if t.policy.oversamples == oversamples]
        sets[f"{prefix} {kind}"] = rivals[
            rivals["trial"].isin(numbers) | (rivals["sampler"] == "none")
        ]
    titles = _MAIN_SAMPLERS | {name: f"{name} trials" for name in own}
    sets |= {title: sampled[sampled["sampler"] == name] for name, title in titles.items()}
    return {title: rows for title, rows in sets.items() if len(rows) > 1}


def _sets_of_candidates(log: TrialLog, findings: Findings) -> dict[str, list[str]]:
    return {
        f"Candidates of trial {trial.number} ({trial.policy.sampler})": log.candidate_runs(trial)
        for trial in findings.best_with_candidates
    }
