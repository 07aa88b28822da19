"""Whether what `evaluate` has found moves the alias `champion`."""

from mlflow.entities.model_registry import ModelVersion

from rarelab.errors import FLAWS
from rarelab.evaluation.monitoring import Evaluation, Scored
from rarelab.measures.curve import TITLES
from rarelab.tracking import aliases
from rarelab.tracking.aliases import Placement
from rarelab.tracking.loading import LoadedModel
from rarelab.tracking.lock import registry_lock
from rarelab.tracking.run import Run
from rarelab.tracking.store import guarded
from rarelab.wording import joined, percent


def promote_best(
    run: Run, models: list[LoadedModel], evaluation: Evaluation, fail_on: list[str]
) -> tuple[str, Placement | None]:
    """Promote the best rival that has earned it. Returns the decision, and what was moved.

    The first of the `models` is the champion.
    """
    if any(notice.code == "cold_start" for notice in evaluation.notices):
        return "The champion stays, because the rows were scored without their history.", None
    client, name = run.client, models[0].name
    assert name
    with guarded(), registry_lock(client, name):
        champion, *versions = (aliases.read_version(client, name, str(m.version)) for m in models)
        if aliases.aliases_of(client, name).get("champion") != str(champion.version):
            return "No rival is promoted, because the champion has changed in the meantime.", None
        rivals = zip(versions, evaluation.models[1:], strict=True)
        reasons = []
        leads = {label: difference.mean for label, difference in evaluation.differences.items()}
        for version, rival in sorted(rivals, key=lambda r: -leads.get(r[1].label, 0)):
            if obstacle := _obstacle(champion, version, rival, evaluation, fail_on):
                reasons.append(f"{rival.label} {obstacle}")
                continue
            evidence = (
                f"{_evidence(rival, evaluation)}, on {evaluation.rows.table_rows:,} rows of "
                f"{evaluation.table} (run {run.id})."
            )
            placement = aliases.promote(client, name, str(version.version), evidence)
            return f"{rival.label} is promoted to champion.", placement
    return f"The champion stays, because {joined(reasons)}.", None


def _evidence(rival: Scored, evaluation: Evaluation) -> str:
    first = evaluation.models[0]
    if evaluation.has_same_scores(rival):
        rates = [percent(model.scores["alert_rate"]) for model in (rival, first)]
        return (
            f"{rival.label} flagged {rates[0]} and kept its rule. {first.label} flagged {rates[1]}"
        )
    return (
        f"{rival.label} differed from {first.label} by {evaluation.differences[rival.label]} in "
        f"{TITLES[evaluation.metric]}"
    )


def _obstacle(
    champion: ModelVersion,
    version: ModelVersion,
    rival: Scored,
    evaluation: Evaluation,
    fail_on: list[str],
) -> str:
    """Say what keeps a rival from being promoted, if anything does."""
    first = evaluation.models[0]
    if flaw := aliases.flaw_of(version):
        return FLAWS[flaw]
    if aliases.flaw_of(champion):  # its scores mean nothing, and so neither does the difference
        return ""
    if evaluation.has_same_scores(rival):
        return _obstacle_to_threshold(champion, version, rival, first, fail_on)
    if rival.has_seen_the_rows:
        return "learnt from these rows"
    if rival.has_seen_the_rows is None:
        return "cannot tell whether it learnt from these rows, as one from `rarelab retrain` can"
    if evaluation.differences[rival.label].verdict != "helps":
        return "is not detectably better"
    if rival.raised(*fail_on):
        return "raised a warning that --fail-on includes"
    if rival.raised("threshold_contradicted") and not first.raised("threshold_contradicted"):
        return "breaks its threshold rule on these rows"
    return aliases.broken_rule(champion, version)


def _obstacle_to_threshold(
    champion: ModelVersion, version: ModelVersion, rival: Scored, first: Scored, fail_on: list[str]
) -> str:
    """Judge a rival that differs only in its threshold, by which of the two keeps to its card."""
    faults = ("alert_rate", "threshold_contradicted")
    if rival.raised(*faults):
        return "does not keep to its card on these rows"
    if rival.raised(*fail_on):
        return "raised a warning that --fail-on includes"
    if not (first.raised(*faults) or aliases.changes_rule(champion, version)):
        return "has the champion's scores, and the champion's threshold still keeps to its card"
    return aliases.broken_rule(champion, version)
