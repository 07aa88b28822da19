"""The last steps of a command: models into the registry, and the result into its run and file."""

import re
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from rarelab.errors import FLAWS, Notice, flaw_among
from rarelab.report import markdown, model_sentences
from rarelab.report.screen import Screen
from rarelab.report.tables import ROLES
from rarelab.search.problem import Problem
from rarelab.search.run import Result
from rarelab.settings import FORMAT_VERSION
from rarelab.summaries import write_summary
from rarelab.tracking import aliases, links, registry
from rarelab.tracking.aliases import CrossValidatedScore, Placement
from rarelab.tracking.registry import Version
from rarelab.tracking.run import SUMMARY_FILE, Run
from rarelab.tracking.trials import policy_tag


@dataclass(frozen=True)
class Terms:
    """How a command's winner enters the registry, under the model `name`.

    Unless `is_rule_given`, its threshold rule is the champion's or the default. `held_back` is a
    reason why it may not unseat a sound champion. Its card begins with `title`.
    """

    name: str
    is_rule_given: bool
    held_back: str = ""
    title: str = ROLES["winner"]


@dataclass(frozen=True)
class Registration:
    """`followers` has the versions that move with this one, by alias."""

    version: Version
    followers: dict[str, Version]
    placement: Placement

    def summary(self) -> dict[str, Any]:
        uris = {f"{alias}_uri": version.uri for alias, version in self.followers.items()}
        of_winner = {"model_uri": self.version.uri, "alias": self.placement.alias}
        return of_winner | {"blend_uri": None, "resampled_uri": None} | uris

    @property
    def uris(self) -> dict[str, str]:
        """Each version's URI, by its role."""
        return {role: version.uri for role, version in self.versions.items()}

    @property
    def versions(self) -> dict[str, Version]:
        return {"winner": self.version} | self.followers


def show_placement(placement: Placement, screen: Screen) -> None:
    # The model's name is long, and once is enough.
    moves = [re.sub(r"^models:/.*(?=@)", "", move) for move in placement.moves[1:]]
    screen.fact("Aliases", "; ".join(placement.moves[:1] + moves) + ".")
    if placement.advice:
        screen.say(placement.advice)


def register(
    run: Run,
    problem: Problem,
    result: Result,
    notices: list[Notice],
    skipped: dict[str, str],
    terms: Terms,
) -> Registration:
    """Register the winner, the blend and the best resampling policy, and move the aliases."""
    name = terms.name
    data, models, metric = problem.data, result.models, problem.metric.name
    mean = result.selection.winner.outcome.metrics[metric]
    score = CrossValidatedScore(metric, mean, data.plan.digest, data.plan.folds.digest)
    versions: dict[str, Version] = {}
    flawed: set[str] = set()
    titles = ROLES | {"winner": terms.title}
    for role in [role for role in ("winner", *aliases.FOLLOWER_TAGS) if role in models]:
        model = models[role]
        if same := next((other for other in versions if models[other] is model), None):
            versions[role] = versions[same]
            continue
        tags = {
            aliases.RULE_TAG: model.point.rule,
            aliases.RULE_GIVEN_TAG: str(terms.is_rule_given),
            aliases.RULE_MET_TAG: str(not model.point.shortfall),
        }
        if role != "blend":
            policy = result.selection.members[role][0][0].policy
            tags |= {"sampler": policy.sampler, "classifier": policy.classifier}
        if role == "winner":
            tags |= score.tags()
        of_models = {notice.code for notice in result.notices}
        model_notices = model.notices + [
            notice for notice in notices if notice.code not in of_models
        ]
        if flaw := flaw_among(
            [*notices, *model_notices]
        ):  # a flaw of the winner is one of the whole search
            tags[aliases.FLAW_TAG] = flaw
        card = markdown.model_card(
            titles[role], model, problem.settings, data.profile(), model_notices, skipped
        )
        versions[role] = registry.register(
            run, name, role, data, model, problem.settings.signature, card, tags
        )
        if flaw:
            flawed.add(versions[role].number)
    followers = {role: version for role, version in versions.items() if role != "winner"}
    numbers = {alias: v.number for alias, v in followers.items() if v.number not in flawed}
    for number in {version.number for version in versions.values()}:
        aliases.link_followers(run.client, name, number, numbers)
    placement = aliases.place(run.client, name, versions["winner"].number, score, terms.held_back)
    return Registration(versions["winner"], followers, placement)


def register_alone(
    run: Run,
    problem: Problem,
    result: Result,
    screen: Screen,
    terms: Terms,
) -> None:
    """Register and show the one model of `register` or `retrain`, which have no report."""
    model = result.models["winner"]
    notices = [
        replace(notice, message=screen.applicable(notice.message))
        for notice in [*result.notices, *problem.data.notices]
    ]
    registered = register(run, problem, result, notices, {}, terms)
    settings, profile = problem.settings, problem.data.profile()
    run.describe(markdown.model_card(terms.title, model, settings, profile, notices, {}))
    summary = (
        log_winner(run, result)
        | registered.summary()
        | {"data": profile, "split": profile["split"]}
    )
    publish(run, summary | {"n_trials": len(result.finished.trials)}, settings.summary, notices)
    headline = f"Registered {registered.version.uri}, the {registered.placement.alias}."
    if flaw := flaw_among(notices):
        headline = f"Do not ship this model: it {FLAWS[flaw]}. {headline}"
    facts = {"Policy": f"{model.name}."} | model_sentences.facts(model, settings.metric, settings)
    screen.answer(headline, [model_sentences.final_fit(model)], facts)
    show_placement(registered.placement, screen)
    leaks = [notice for notice in notices if notice.code == "leak"]
    screen.alarm(leaks[:1] + result.notices)
    show_run(run, screen)


def log_winner(run: Run, result: Result) -> dict[str, Any]:
    """Log the chosen policy on a command's own run, and return its part of the summary."""
    winner, models = result.selection.winner, result.models
    model, baseline = models["winner"], models.get("baseline")
    expected = {name: getattr(model.point, name) for name in ("precision", "recall", "alert_rate")}
    run.log(
        {"best.sampler": winner.policy.sampler, "best.classifier": winner.policy.classifier},
        {f"cv_{name}": value for name, value in winner.outcome.metrics.items()}
        | {f"baseline_test_{k}": v for k, v in (baseline.test.scores if baseline else {}).items()}
        | {f"expected_{name}": value for name, value in expected.items()}
        | ({} if model.threshold is None else {"threshold": model.threshold})
        | ({"test_saved": model.savings.saved} if model.savings else {})
        | {"final_rows": model.rows},
        tags=policy_tag(winner.policy),
    )
    return {
        "best": winner.policy.describe(),
        "cv": winner.outcome.metrics,
        "threshold": model.threshold,
        "threshold_rule": model.point.rule,
        "threshold_shortfall": model.point.shortfall or None,
        "expected": expected,
        "savings": model.savings and asdict(model.savings),
        "final_rows": model.rows,
        "test": model.test.scores,
        "test_intervals": model.test.intervals,
        **{
            f"{role}_test": models[role].test.scores
            for role in ("baseline", "blend", "resampled")
            if role in models
        },
    }


def publish(
    run: Run, summary: dict[str, Any], path: Path | None, notices: list[Notice] | None = None
) -> dict[str, Any]:
    """Log the summary and write it to any `path`. Returns it as it was written."""
    summary = {"format_version": FORMAT_VERSION, "run_id": run.id, **summary}
    summary["warnings"] = [
        {"code": notice.code, "message": notice.message} for notice in notices or []
    ]
    run.log_json(SUMMARY_FILE, summary)
    if path:
        write_summary(path, summary)
    return summary


def show_run(run: Run, screen: Screen, has_report: bool = False) -> None:
    if has_report:
        screen.fact("Report", links.ui_address(run.report_page))
    screen.fact("Run", run.address)
    if command := links.ui_command():
        screen.fact("Start the UI with", command)
