"""report.html: one page, with no script and nothing fetched."""

from pathlib import Path

import jinja2

from rarelab.model.curve import Curve
from rarelab.report import model_plots, sentences, tables, trial_plots
from rarelab.report.findings import Findings
from rarelab.report.screen import about_table, columns_by_role


def render(findings: Findings) -> str:
    template = jinja2.Template(
        Path(__file__).with_name("page.html").read_text(encoding="utf-8"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    profile, model = findings.data.profile(), findings.models["winner"]
    threshold = model.point.threshold
    counts = Curve.of(findings.data.test.y, model.probability, threshold).confusion(threshold)
    varied = trial_plots.varied_settings(findings)
    return template.render(
        findings=findings,
        profile=profile,
        about=about_table(profile),
        roles=columns_by_role(profile),
        winner_settings=sentences.settings(findings.winner.policy),
        operating_point=sentences.operating_point(model),
        test_scores=tables.shown_test_scores(findings.models),
        blend=tables.distinct(findings.models).get("blend"),
        confusion=[f"{count:,.0f}" for count in counts],
        unvaried=[name.replace("_", " ") for name in trial_plots.SETTINGS if name not in varied],
        plots={
            "differences": trial_plots.differences(findings),
            "cost": trial_plots.cost(findings),
            "measures": trial_plots.measures(findings),
            "candidates": trial_plots.candidates(findings),
            "history": trial_plots.history(findings),
            "settings": trial_plots.settings(findings),
            "kept": model_plots.kept_rows(findings),
            "shift": model_plots.columns(findings, "shift"),
            "curves": model_plots.curves(findings),
            "importance": model_plots.columns(findings, "importance"),
        },
    )
