"""The short answer of a search or a comparison, with which the screen ends and the pages begin."""

from rarelab.errors import FLAWS, Notice
from rarelab.measures.curve import TITLES
from rarelab.report import (
    comparison,
    evaluation_answer,
    model_sentences,
    sentences,
    setting_sentences,
)
from rarelab.report.findings import Findings


def headline(findings: Findings) -> str:
    if not findings.has_signal:
        verdict = "No model is detectably better than chance"
        return f"{verdict}, so do not ship one." if findings.job == "search" else f"{verdict}."
    if findings.job == "compare":
        said = comparison.headline(findings.table, findings.verdict)
        return f"On the reduced table, {said[0].lower()}{said[1:]}" if findings.is_reduced else said
    if findings.flaw:
        return f"Do not ship a model of this search: each {FLAWS[findings.flaw]}."
    winner = findings.models["winner"]
    if findings.alias == "challenger":
        return f"The best model of this search is {winner.name}."
    if winner.point.shortfall:
        return (
            f"The best model is {winner.name}, but it cannot be promised to meet "
            "the threshold rule."
        )
    return f"Ship {winner.name}."


def lead(findings: Findings) -> list[str]:
    """Return the sentences that follow the headline."""
    if findings.job == "compare":
        return findings.reasons[:2]
    subject = "It"
    if findings.flaw:
        subject = f"The highest-scoring one, {findings.models['winner'].name},"
    return [f"{subject} is registered as {findings.uris['winner']}, the {findings.alias}."]


def facts(findings: Findings) -> dict[str, str]:
    """Return the rest of the answer, by title. A flawed search says nothing of samplers."""
    by_title = {}
    if findings.job == "search":
        by_title = model_sentences.facts(
            findings.models["winner"], findings.metric, findings.settings
        )
        by_title |= _blend_or_single(findings)
    if findings.by_segment and (said := evaluation_answer.weakest_segment(findings.by_segment)):
        by_title["Segments"] = said[0]
    if not findings.has_signal or (findings.flaw and findings.job == "search"):
        return by_title
    if findings.job == "search":
        by_title["Resampling"] = findings.reasons[0]
    if findings.classes:
        return by_title
    by_title["Fewest rows"] = fewest_rows(findings)
    if effects := findings.varied_effects:
        by_title["Settings"] = setting_sentences.in_brief(effects, findings.settings, findings.job)
    return by_title


def fewest_rows(findings: Findings) -> str:
    subset, metric = findings.smallest_subset, findings.metric
    return sentences.smallest_subset(subset, findings.sampler_trials, metric)


def rows_kept(findings: Findings) -> str:
    """Say whose rows the report draws, which need not be the trial with the fewest."""
    assert findings.resampling
    trial = next(
        t for t in findings.trials if t.policy == findings.resampling.policy and t.outcome.folds
    )
    return (
        f"These are the rows of trial {trial.number}, {trial.policy.title}, which learns from "
        f"{trial.rows_kept:,.0f} in a fold."
    )


def associations(findings: Findings) -> list[str]:
    by_measure = findings.associations.items()
    return [
        sentences.association(name, by_score, findings.gains[name], findings.metric)
        for name, by_score in by_measure
        if by_score
    ]


def problems(findings: Findings) -> list[str]:
    """Say why trials gave no full result. A search is expected to leave some unfinished."""
    unfinished = sentences.unfinished(findings.trials) if findings.job == "compare" else []
    return unfinished + sentences.failures(findings.trials)


def last_warnings(findings: Findings) -> list[Notice]:
    """Pick the warnings with which the screen ends.

    Those about the table and the settings were printed before the first trial. Only a leak is
    repeated, because it makes every score meaningless.
    """
    printed = findings.profile["warnings"]
    leaks = [notice for notice in findings.notices if notice.code == "leak"]
    return leaks[:1] + [
        notice
        for notice in findings.notices
        if notice.message not in printed and notice.code != "setting_without_effect"
    ]


def _blend_or_single(findings: Findings) -> dict[str, str]:
    """Say why the blend or the single policy has won, and what the other would give and cost."""
    models, lead, title = findings.models, findings.blend_lead, TITLES[findings.metric]
    winner = models["winner"]
    cost = model_sentences.scoring_cost(winner)
    if not (lead and models["blend"].is_blend) or findings.flaw:
        return {"Scoring cost": cost}
    role = "single" if winner.is_blend else "blend"
    other, folds = models[role], "fresh folds" if lead.on_fresh_folds else "the search's folds"
    described = (
        f"{other.name}, {findings.uris[role]}, with a test {title} of "
        f"{other.test.scores[findings.metric]:.3f}. On {folds}, blending changes {title} by "
        f"{lead.difference}"
    )
    needs = f"needs {model_sentences.milliseconds(other)}."
    if not winner.is_blend:
        return {
            "Blend": f"This policy is as good as {described}.",
            "Scoring cost": f"{cost} The blend {needs}",
        }
    why = ", and lowers the log loss" if lead.difference.mean <= 0 else ""
    return {
        "Blend": f"It is {model_sentences.composition(winner)}.",
        "Single policy": f"The best is {described}{why}.",
        "Scoring cost": f"{cost} The single policy {needs}",
    }
