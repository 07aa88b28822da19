"""Descriptions for the MLflow UI, which renders Markdown."""

import re
from typing import Any

from rarelab.model.curve import TITLES
from rarelab.model.evaluation import Evaluated
from rarelab.report import sentences
from rarelab.report.findings import Findings
from rarelab.report.screen import about_table


def description(findings: Findings, pages: dict[str, str]) -> str:
    """Short, and links first: the UI folds away all but the first lines."""
    model = findings.models["winner"]
    return "\n\n".join(
        [
            f"**{findings.headline}. {_text(findings.choice)}.** "
            + " · ".join(f"[{title}]({page})" for title, page in pages.items()),
            _text(f"{findings.reasons[0]} {_test_scores(model)}"),
            _text(f"{about_table(findings.data.profile())} {model.point.shortfall}"),
        ]
    )


def model_card(profile: dict[str, Any], model: Evaluated) -> str:
    policy = model.name
    if len(model.policies) == 1:
        policy += f" ({sentences.settings(model.policies[0][0])})"
    parts = {
        "Data": f"{about_table(profile)} Digest {profile['digest']}.",
        "Policy": policy,
        "Threshold": sentences.operating_point(model),
        "Scores": _test_scores(model),
    }
    return "\n".join(f"- **{title}:** {_text(text)}" for title, text in parts.items())


def _test_scores(model: Evaluated) -> str:
    scores = ", ".join(
        "{} {:.3f} ({:.2f} to {:.2f})".format(title, model.test[name], *model.intervals[name])
        for name, title in TITLES.items()
    )
    return f"Test scores: {scores}."


def _text(text: str) -> str:
    """As character references, which no Markdown dialect reads as markup."""
    marks = r"[\\`*\[\]<>&|~!#$@]|(?<!\w)_|_(?!\w)|__|:(?=//)|(?<=www)\."
    return re.sub(marks, lambda m: "".join(f"&#{ord(c)};" for c in m[0]), " ".join(text.split()))
