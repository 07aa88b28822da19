"""The last steps of a command: models into the registry, and the result into its run and file."""

import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from rarelab.config import FORMAT_VERSION
from rarelab.errors import FLAWS, Notice, flaw_among
from rarelab.evaluation.final_model import FinalModel
from rarelab.report import class_tables, markdown, model_sentences
from rarelab.report.faults import unless_it_fails
from rarelab.report.screen import Screen
from rarelab.report.tables import ROLES, distinct
from rarelab.results import RetrainResult
from rarelab.search.problem import Problem
from rarelab.search.run import Result
from rarelab.summaries import write_summary
from rarelab.tracking import aliases, links, registry
from rarelab.tracking.aliases import CrossValidatedScore, Placement
from rarelab.tracking.registry import TrainingRecord, Version
from rarelab.tracking.run import SUMMARY_FILE, Run, logged_dataset
from rarelab.tracking.trials import members_tag, policy_tag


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
        return of_winner | {f"{alias}_uri": None for alias in aliases.FOLLOWER_TAGS} | uris

    @property
    def uris(self) -> dict[str, str]:
        """Each version's URI, by its role."""
        return {role: version.uri for role, version in self.versions.items()}

    @property
    def versions(self) -> dict[str, Version]:
        return {"winner": self.version} | self.followers

    @property
    def pages(self) -> dict[str, str]:
        """Each version's page in the UI, by its title. The winner's comes first."""
        pages: dict[str, str] = {}
        for role, version in self.versions.items():
            if version.page not in pages.values():
                note = "" if role == "winner" else f" ({role})"
                pages[f"Model version {version.number}{note}"] = version.page
        return pages


def show_placement(placement: Placement, screen: Screen) -> None:
    # The model's name is long, and once is enough.
    moves = [re.sub(r"^models:/.*(?=@)", "", move) for move in placement.moves[1:]]
    screen.fact("Aliases", "; ".join(placement.moves[:1] + moves) + ".")
    if placement.advice:
        screen.say(placement.advice)


def show_classes(model: FinalModel, screen: Screen) -> None:
    if (stored := model.predictor.model).stack:
        screen.grid("Each class on the test rows", class_tables.scores(stored))


def register(
    run: Run,
    problem: Problem,
    result: Result,
    notices: list[Notice],
    skipped: dict[str, str],
    terms: Terms,
    has_report: bool = True,
) -> Registration:
    """Register each role's model, and move the aliases.

    The winner comes last, because the UI's list of models shows only the newest version.
    """
    name, data, models = terms.name, problem.data, result.models
    digests = data.plan.digest, data.plan.folds.digest
    score = CrossValidatedScore(problem.metric.name, result.selection.cv_score, *digests)
    of_search = [notice for notice in notices if notice not in result.notices]
    by_model: dict[int, Version] = {}
    flawed: set[str] = set()
    pages = {"Run": run.page} | ({"Report": run.report_page} if has_report else {})
    titles = ROLES | {"winner": terms.title}
    for role, model in reversed(distinct(models).items()):
        if role == "baseline":
            continue
        tags = _tags(model, terms) | (score.tags() if role == "winner" else {})
        # A flaw of the winner is one of the whole search.
        if flaw := flaw_among([*notices, *model.notices]):
            tags[aliases.FLAW_TAG] = flaw
        card = markdown.model_card(
            titles[role],
            model,
            problem.settings,
            data.profile(),
            model.notices + of_search,
            skipped,
            pages,
        )
        title, prefix = ("model", "test") if role == "winner" else (role, f"{role}_test")
        scores = {f"{prefix}_{metric}": value for metric, value in model.test.scores.items()}
        trained = TrainingRecord(model.name, data.first_rows, logged_dataset(data, "test"), scores)
        by_model[id(model)] = version = registry.register(
            run, name, title, model.predictor, problem.settings.signature, card, tags, trained
        )
        if flaw:
            flawed.add(version.number)
    followers = {
        role: by_model[id(models[role])] for role in aliases.FOLLOWER_TAGS if role in models
    }
    numbers = {alias: v.number for alias, v in followers.items() if v.number not in flawed}
    for version in by_model.values():
        aliases.link_followers(run.client, name, version.number, numbers)
    winner = by_model[id(models["winner"])]
    placement = aliases.place(run.client, name, winner.number, terms.held_back)
    return Registration(winner, followers, placement)


def _tags(model: FinalModel, terms: Terms) -> dict[str, Any]:
    tags = aliases.rule_tags(model.predictor.model.card, terms.is_rule_given)
    if model.is_blend:
        return tags | {"members": str(len(model.policies))}
    policy = model.policies[0][0]
    return tags | {"sampler": policy.sampler, "classifier": policy.classifier}


def register_alone(
    run: Run,
    problem: Problem,
    result: Result,
    screen: Screen,
    terms: Terms,
) -> RetrainResult:
    """Register and show the one model of `register` or `retrain`, which have no report."""
    model = result.models["winner"]
    notices = [
        replace(notice, message=screen.applicable(notice.message))
        for notice in [*result.notices, *problem.data.notices]
    ]
    registered = register(run, problem, result, notices, {}, terms, has_report=False)
    settings, profile = problem.settings, problem.data.profile()
    run.describe(
        markdown.model_card(terms.title, model, settings, profile, notices, {}, registered.pages)
    )
    summary = (
        log_winner(run, result)
        | registered.summary()
        | {"data": profile, "split": profile["split"]}
    )
    summary = publish(
        run, summary | {"n_trials": len(result.finished.trials)}, settings.summary, notices
    )
    headline = f"Registered {registered.version.uri}, the {registered.placement.alias}."
    if flaw := flaw_among(notices):
        headline = f"Do not ship this model: it {FLAWS[flaw]}. {headline}"
    facts = {"Policy": model_sentences.policy(model)}
    facts |= model_sentences.facts(model, settings.metric, settings)
    facts["Scoring cost"] = model_sentences.scoring_cost(model)
    show_classes(model, screen)
    screen.answer(headline, [model_sentences.final_fit(model)], facts)
    show_placement(registered.placement, screen)
    leaks = [notice for notice in notices if notice.code == "leak"]
    screen.alarm(leaks[:1] + result.notices)
    show_run(run, screen)
    return RetrainResult([headline], summary, run.address)


def log_winner(run: Run, result: Result) -> dict[str, Any]:
    """Log the winner and the best single trial on a command's run, and return their summary."""
    single, models = result.selection.single, result.models
    model, metric = models["winner"], result.finished.metric
    expected = {name: getattr(model.point, name) for name in ("precision", "recall", "alert_rate")}
    tests = {f"{role}_test": models[role].test.scores for role in models if role != "winner"}
    # A version's own scores were logged with it, under the first of its roles.
    with_version = {f"{role}_test" for role in distinct(models) if role != "baseline"}
    run.log(
        {"best.sampler": single.policy.sampler, "best.classifier": single.policy.classifier},
        {f"cv_{name}": value for name, value in single.outcome.metrics.items()}
        | {f"winner_cv_{metric}": result.selection.cv_score}
        | {f"{test}_{k}": v for test in tests.keys() - with_version for k, v in tests[test].items()}
        | {f"expected_{name}": value for name, value in expected.items()}
        | ({} if model.threshold is None else {"threshold": model.threshold})
        | ({"test_saved": model.savings.saved} if model.savings else {})
        | {"final_rows": model.rows, "members": len(model.policies)},
        tags=policy_tag(single.policy) | members_tag(model.policies),
    )
    return (
        tests
        | class_tables.summary(model.predictor.model)
        | {
            "best": single.policy.describe(),
            "members": [
                policy.describe() | {"weight": weight} for policy, weight in model.policies
            ],
            "cv": single.outcome.metrics,
            "threshold": model.threshold,
            "threshold_rule": model.point.rule,
            "threshold_shortfall": model.point.shortfall or None,
            "expected": expected,
            "savings": model.savings and asdict(model.savings),
            "final_rows": model.rows,
            "test": model.test.scores,
            "test_intervals": model.test.intervals,
        }
    )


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


def log_report(
    run: Run, render: Callable[[], str], describe: Callable[[], str], notices: list[Notice]
) -> None:
    """Log a run's report and its description. If either fails, that is added to `notices`."""
    if text := unless_it_fails("The report", render, notices):
        run.log_text("report.html", text)
    if text := unless_it_fails("The run's description", describe, notices):
        run.describe(text)


def show_run(run: Run, screen: Screen, has_report: bool = False) -> None:
    if has_report:
        screen.fact("Report", links.ui_address(run.report_page))
    screen.fact("Run", run.address)
    if command := links.ui_command():
        screen.fact("Start the UI with", command)
