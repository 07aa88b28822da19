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
from rarelab.wording import joined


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
        for version, rival in sorted(
            rivals, key=lambda r: -evaluation.differences[r[1].label].mean
        ):
            if obstacle := _obstacle(champion, version, rival, evaluation, fail_on):
                reasons.append(f"{rival.label} {obstacle}")
                continue
            evidence = (
                f"{rival.label} differed from {evaluation.models[0].label} by "
                f"{evaluation.differences[rival.label]} in {TITLES[evaluation.metric]}, on "
                f"{evaluation.rows.table_rows:,} rows of {evaluation.table} (run {run.id})."
            )
            placement = aliases.promote(client, name, str(version.version), evidence)
            return f"{rival.label} is promoted to champion.", placement
    return f"The champion stays, because {joined(reasons)}.", None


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
