"""The last steps of a job: models into the registry, and the result into its run and file."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rarelab.data.dataset import Dataset
from rarelab.files import written_whole
from rarelab.model.evaluation import Evaluated
from rarelab.model.folds import FoldSet
from rarelab.model.policy import Trial
from rarelab.report import markdown
from rarelab.report.findings import Findings
from rarelab.report.screen import Screen
from rarelab.tracking import links, registry
from rarelab.tracking.registry import Placement, Standing, Version
from rarelab.tracking.run import FORMAT_VERSION, Run
from rarelab.tracking.trials import policy_tag


@dataclass(frozen=True)
class Shipment:
    version: Version
    blend: Version | None
    placement: Placement

    def summary(self) -> dict[str, Any]:
        return {
            "model_uri": self.version.uri,
            "alias": self.placement.alias,
            "blend_uri": self.blend and self.blend.uri,
        }

    def show(self, screen: Screen) -> None:
        name = self.version.name
        screen.fact("Model", f"{self.version.uri}, now models:/{name}@{self.placement.alias}")
        if self.blend:
            alias = f", now models:/{name}@blend" if self.placement.blend_moved else ""
            screen.fact("Blend", self.blend.uri + alias)
        if self.placement.advice:
            screen.say(self.placement.advice)


def ship(
    run: Run,
    name: str,
    data: Dataset,
    folds: FoldSet,
    winner: Trial,
    metric: str,
    models: dict[str, Evaluated],
) -> Shipment:
    standing = Standing(metric, winner.outcome.metrics[metric], data.train.digest, folds.digest())

    def register(role: str, model: Evaluated, tags: dict[str, Any]) -> Version:
        card = markdown.model_card(data.profile(), model)
        return registry.register(run, name, role, data, model, card, tags)

    policy = {"sampler": winner.policy.sampler, "classifier": winner.policy.classifier}
    version = register("model", models["winner"], policy | registry.standing_tags(standing))
    blend = None
    if "blend" in models:
        is_winner_alone = models["blend"].policies == models["winner"].policies
        blend = version if is_winner_alone else register("blend", models["blend"], {})
    return Shipment(version, blend, registry.place(run.client, version, standing, blend))


def log_winner(run: Run, winner: Trial, models: dict[str, Evaluated]) -> dict[str, Any]:
    """Log the chosen policy on a job's own run, and return its part of the summary."""
    model, baseline = models["winner"], models.get("baseline")
    run.log(
        {"best.sampler": winner.policy.sampler, "best.classifier": winner.policy.classifier},
        {f"cv_{name}": value for name, value in winner.outcome.metrics.items()}
        | {f"baseline_test_{name}": v for name, v in (baseline.test if baseline else {}).items()}
        | {"threshold": model.point.threshold},
        tags=policy_tag(winner.policy),
    )
    return {
        "best": winner.policy.describe(),
        "cv": winner.outcome.metrics,
        "threshold": model.point.threshold,
        "threshold_rule": model.point.rule,
        "threshold_shortfall": model.point.shortfall or None,
        "test": model.test,
        "test_intervals": model.intervals,
        **{f"{role}_test": models[role].test for role in ("baseline", "blend") if role in models},
    }


def log_findings(run: Run, findings: Findings, pages: dict[str, str]) -> None:
    from rarelab.report.page import render  # Matplotlib would delay the first trial

    run.log_text("report.html", render(findings))
    run.log_text(
        f"{'leaderboard' if findings.job == 'search' else 'comparison'}.csv",
        findings.table.to_csv(index=False),
    )
    report = links.run_page(run.experiment_id, run.id, "/artifacts/report.html")
    run.describe(markdown.description(findings, {"Report": report, **pages}))
    run.log(tags={"verdict": findings.verdict})


def publish(run: Run, summary: dict[str, Any], path: Path | None) -> None:
    summary = {"format_version": FORMAT_VERSION, "run_id": run.id, **summary}
    run.log_json("summary.json", summary)
    if path:
        with written_whole(path) as draft:
            draft.write_text(json.dumps(summary, indent=2) + "\n")


def show_run(run: Run, screen: Screen) -> None:
    screen.fact("Run", run.address)
    if command := links.ui_command():
        screen.fact("UI", command)
