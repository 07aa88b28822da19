"""Marking, among the trials' runs, what a search chose and the figures by which it chose."""

from statistics import fmean

from rarelab.report import markdown
from rarelab.report.tables import ROLES
from rarelab.search.selection import Selection
from rarelab.tracking.registry import Version
from rarelab.tracking.store import guarded
from rarelab.tracking.trials import CHOSEN_TAG, MODEL_TAG, TrialLog


def mark_choices(log: TrialLog, selection: Selection, versions: dict[str, Version]) -> None:
    """Log the finalists' figures, and link each registered trial and its version both ways."""
    for number, scores in selection.scores.items():
        figures = {"final_score": fmean(scores), "log_loss": selection.log_losses[number]}
        log.run.related(log.run_ids[number]).log(metrics=figures)
    log.clear_marks()
    marked = set()
    for role, version in versions.items():
        (trial, _), *others = selection.members[role]
        if others or role == "blend" or trial in marked:
            continue
        marked.add(trial)
        run = log.run.related(log.run_ids[trial.number])
        run.rename(f"{trial.name} ({ROLES[role].lower()})")
        run.log(tags={CHOSEN_TAG: role, MODEL_TAG: version.uri})
        pages = {
            f"Model version {version.number}": version.page,
            "Report": log.run.report_page,
        }
        run.describe(markdown.chosen_trial(role, version.uri, pages))
        with guarded():
            run.client.set_model_version_tag(version.name, version.number, "trial_run_id", run.id)
