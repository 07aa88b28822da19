"""Descriptions for the MLflow UI, which renders Markdown."""

import re
from typing import Any

from rarelab.errors import Notice
from rarelab.evaluation.final_model import FinalModel
from rarelab.evaluation.monitoring import Evaluation
from rarelab.measures.curve import TITLES
from rarelab.report import evaluation_answer, sentences
from rarelab.report.findings import Findings
from rarelab.report.screen import about_table

# The registry holds 5,000 characters of a description.
_CARD_LENGTH = 4_900


def description(findings: Findings, pages: dict[str, str]) -> str:
    """Links first: the UI folds away all but the first lines."""
    model = findings.models["winner"]
    return "\n\n".join(
        [
            f"**{findings.headline}. {text(findings.choice)}.** {links(pages)}",
            text(f"{findings.reasons[0]} {_test_scores(model)}"),
            "\n".join(f"- {text(answer)}" for answer in findings.answers),
            text(about_table(findings.profile)),
            *_cautions(findings.notices, findings.skipped),
        ]
    )


def evaluation_description(found: Evaluation, details: list[str], report: str) -> str:
    headline = text(" ".join(evaluation_answer.headline(found)))
    return "\n\n".join(
        [
            f"**{headline}** {links({'Report': report})}",
            *map(text, [*details, evaluation_answer.about(found)]),
            *_cautions(found.notices, {}),
        ]
    )


def links(pages: dict[str, str]) -> str:
    return " · ".join(f"[{title}]({page})" for title, page in pages.items())


def model_card(
    profile: dict[str, Any], model: FinalModel, notices: list[Notice], skipped: dict[str, str]
) -> str:
    policy = model.name
    if len(model.policies) == 1:
        policy += f" ({sentences.settings(model.policies[0][0])})"
    parts = {
        "Data": f"{about_table(profile)} Digest {profile['digest']}.",
        "Policy": policy,
        "Threshold": sentences.operating_point(model),
        "Scores": f"{_test_scores(model)} {sentences.final_fit(model)}",
        "Scoring cost": sentences.scoring_cost(model),
    }
    lines = [f"- **{title}:** {text(part)}" for title, part in parts.items()]
    for line in (cautions := _cautions(notices, skipped)):
        if sum(map(len, lines)) + len(line) + 100 > _CARD_LENGTH:
            lines.append(
                f"- {len(parts) + len(cautions) - len(lines)} more are in the run's summary."
            )
            break
        lines.append(line)
    return "\n".join(lines)


def _cautions(notices: list[Notice], skipped: dict[str, str]) -> list[str]:
    lines = [f"- **Warning ({text(notice.code)}):** {text(notice.message)}" for notice in notices]
    return lines + [
        f"- **Never ran:** {text(f'{name}, as {why}.')}" for name, why in skipped.items()
    ]


def _test_scores(model: FinalModel) -> str:
    scores = (f"{title} {model.test.describe(name)}" for name, title in TITLES.items())
    return f"Test scores: {', '.join(scores)}."


def text(plain: str) -> str:
    """As character references, which no Markdown dialect reads as markup."""
    marks = r"[\\`*\[\]<>&|~!#$@]|(?<!\w)_|_(?!\w)|__|:(?=//)|(?<=www)\."
    return re.sub(marks, lambda m: "".join(f"&#{ord(c)};" for c in m[0]), " ".join(plain.split()))
