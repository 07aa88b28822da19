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
    if findings.alias == "challenger":
        return f"The best model of this search is {findings.winner.policy.title}."
    if findings.models["winner"].point.shortfall:
        return (
            f"The best model is {findings.winner.policy.title}, but it cannot be promised to meet "
            "the threshold rule."
        )
    return f"Ship {findings.winner.policy.title}."


def lead(findings: Findings) -> list[str]:
    """Return the sentences that follow the headline."""
    if findings.job == "compare":
        return findings.reasons[:2]
    subject = "It"
    if findings.flaw:
        subject = f"The highest-scoring one, {findings.winner.policy.title},"
    return [f"{subject} is registered as {findings.uris['winner']}, the {findings.alias}."]


def facts(findings: Findings) -> dict[str, str]:
    """Return the rest of the answer, by title. A flawed search says nothing of samplers."""
    by_title = {}
    if findings.job == "search":
        by_title = model_sentences.facts(
            findings.models["winner"], findings.metric, findings.settings
        )
        by_title["Test scores"] += _blend_score(findings)
    if findings.by_segment and (said := evaluation_answer.weakest_segment(findings.by_segment)):
        by_title["Segments"] = said[0]
    if not findings.has_signal or (findings.flaw and findings.job == "search"):
        return by_title
    if findings.job == "search":
        by_title["Resampling"] = findings.reasons[0]
    by_title["Fewest rows"] = fewest_rows(findings)
    if effects := findings.varied_effects:
        by_title["Settings"] = setting_sentences.in_brief(effects, findings.settings, findings.job)
    return by_title


def fewest_rows(findings: Findings) -> str:
    subset, metric = findings.smallest_subset, findings.metric
    return sentences.smallest_subset(subset, findings.sampler_trials, metric)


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


def _blend_score(findings: Findings) -> str:
    blend, metric = findings.models.get("blend"), findings.metric
    if not blend or len(blend.policies) < 2:
        return ""
    return (
        f" A blend of {len(blend.policies)} models has {TITLES[metric]} "
        f"{blend.test.scores[metric]:.3f}."
    )
