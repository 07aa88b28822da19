"""Descriptions for the MLflow UI, which renders Markdown."""

import re
from typing import Any

from rarelab.backtesting.conclusions import Backtest
from rarelab.errors import FLAWS, Notice, flaw_among
from rarelab.evaluation.final_model import FinalModel
from rarelab.evaluation.monitoring import Evaluation
from rarelab.measures.curve import TITLES
from rarelab.report import (
    answer,
    backtest_answer,
    class_tables,
    comparison,
    evaluation_answer,
    model_sentences,
    sentences,
)
from rarelab.report.class_comparison import ClassesFindings
from rarelab.report.findings import Findings
from rarelab.report.ranking import TablesFindings
from rarelab.report.screen import about_table
from rarelab.report.tables import Grid
from rarelab.runtime.model import Model
from rarelab.runtime.predictor import Predictor
from rarelab.settings import SearchSettings
from rarelab.wording import joined

# MLflow holds 8,000 characters of a run's description, and 5,000 of a model version's.
_RUN_LENGTH, _CARD_LENGTH = 7_900, 4_900
# A registered model holds nobody's cells, and neither does its card.
_QUOTING_CELLS = ("read_as_categories", "unread_dates", "shift", "suspect_input")
_TABLE_ROWS, _MOST_WARNINGS, _FEW_CLASSES = 20, 5, 10


def description(findings: Findings, main_pages: dict[str, str], pages: dict[str, str]) -> str:
    """Describe a search or a comparison. The UI folds away all but the first lines."""
    blocks = [
        f"**{text(answer.headline(findings))}** {links(main_pages)}",
        text(" ".join(answer.lead(findings))),
        _bullets(answer.facts(findings)),
        *_warnings(findings.notices),
    ]
    if findings.job == "compare":
        grid = comparison.shown(findings.table, findings.metric, [])
        blocks += [_table(grid), *map(text, findings.reasons[2:] + answer.problems(findings))]
    blocks += _class_scores(findings.models["winner"].predictor.model)
    blocks += [
        f"Compare runs: {links(pages)}",
        *map(text, [*answer.associations(findings), about_table(findings.profile)]),
        text(findings.profile["split_reason"]),
        *_not_tried(findings.skipped),
    ]
    return _fitted(blocks, _RUN_LENGTH, "The report has the rest.")


def tables_description(findings: TablesFindings, report: str) -> str:
    blocks = [
        f"**{text(findings.headline)}** {links({'Report': report})}",
        text(" ".join(findings.lead)),
    ]
    blocks += [*_warnings(findings.notices), _table(findings.shown_ranks()), text(findings.method)]
    return _fitted(blocks, _RUN_LENGTH, "The report has the rest.")


def classes_description(findings: ClassesFindings, report: str) -> str:
    blocks = [f"**{text(findings.headline)}** {links({'Report': report})}"]
    blocks += [*_warnings(findings.notices), _table(findings.shown_classes())]
    return _fitted([*blocks, text(findings.method)], _RUN_LENGTH, "The report has the rest.")


def evaluation_description(evaluation: Evaluation, details: list[str], report: str) -> str:
    headline = text(" ".join(evaluation_answer.headline(evaluation)))
    blocks = [f"**{headline}** {links({'Report': report})}", *map(text, details)]
    blocks += [*_warnings(evaluation.notices), text(evaluation_answer.about(evaluation))]
    return _fitted(blocks, _RUN_LENGTH, "The report has the rest.")


def backtest_description(backtest: Backtest, notices: list[Notice], report: str) -> str:
    headline, *lead = backtest_answer.answer(backtest)
    blocks = [f"**{text(headline)}** {links({'Report': report})}", *map(text, lead)]
    blocks += [_table(backtest_answer.overview(backtest)), *_warnings(notices)]
    blocks += map(text, [*backtest_answer.remarks(backtest), backtest_answer.about(backtest)])
    return _fitted(blocks, _RUN_LENGTH, "The report has the rest.")


def chosen_trial(role: str, uri: str, pages: dict[str, str]) -> str:
    """Describe the run of a trial that was registered."""
    said = f"This is the search's best trial with resampling, and is registered as {uri}."
    if role != "resampled":
        outcome = "won the search" if role == "winner" else "is the search's best single policy"
        said = (
            f"This trial {outcome}, and is registered as {uri}. The finalists were compared "
            "by the metric final_score, which includes any fresh folds. Among PR-AUCs that are too "
            "close to tell apart, the lowest log_loss wins."
        )
    return f"{links(pages)}\n\n{text(said)}"


def model_card(
    title: str,
    model: FinalModel,
    settings: SearchSettings,
    profile: dict[str, Any],
    notices: list[Notice],
    skipped: dict[str, str],
    pages: dict[str, str],
) -> str:
    """Describe a model version. The registry's list shows the first few words, as plain text."""
    metric = settings.metric
    facts = {
        "Policy": model_sentences.policy(model),
        **model_sentences.facts(model, metric, settings),
        "Training": model_sentences.final_fit(model),
        "Data": f"{about_table(profile)} Its digest is {profile['digest']}.",
        **({"Split": said} if (said := profile["split_reason"]) else {}),
        "Scoring cost": model_sentences.scoring_cost(model),
    }
    mean = "mean " if model.test.by_class else ""
    start = f"{title}, {mean}{TITLES[metric]} {model.test.scores[metric]:.3f}: {model.name}."
    if flaw := flaw_among(notices):
        start = f"Do not ship: it {FLAWS[flaw]}. {start}"
    return _card(start, model.predictor, facts, notices, skipped, pages)


def threshold_card(
    predictor: Predictor,
    source: str,
    facts: dict[str, str],
    notices: list[Notice],
    pages: dict[str, str],
) -> str:
    """Describe a version that has only a new threshold."""
    return _card(f"New threshold for {text(source)}.", predictor, facts, notices, {}, pages)


def _card(
    start: str,
    predictor: Predictor,
    facts: dict[str, str],
    notices: list[Notice],
    skipped: dict[str, str],
    pages: dict[str, str],
) -> str:
    if predictor.model.history:
        start += " It needs a history."
    shown = [notice for notice in notices if notice.code not in _QUOTING_CELLS]
    blocks = [
        f"{start} {links(pages)}",
        _bullets({"Needs": model_sentences.inputs(predictor)}),
        _bullets(facts),
        *_class_scores(predictor.model),
        *map(_warning, shown),
        *_confusion(predictor.model),
        *_not_tried(skipped),
    ]
    return _fitted(blocks, _CARD_LENGTH, "The run's summary.json has the rest.")


def _class_scores(model: Model) -> list[str]:
    if not model.stack:
        return []
    count = len(model.labels)
    heading, *rows = class_tables.scores(model, with_expected=count <= _FEW_CLASSES)
    for number, row in enumerate(rows, 1):
        row[0] = f"{number if number <= count else '':>2} {class_tables.shortened(row[0])}"
    heading[:2] = "   class", "rows"
    return [
        _aligned("Each class on the test rows, with its PR-AUC's 95% interval:", [heading, *rows])
    ]


def _confusion(model: Model) -> list[str]:
    if not model.card.confusion:
        return []
    title = "The test rows by the number of their true class, and across by the predicted one:"
    return [_aligned(title, class_tables.confusion_grid(model))]


def _aligned(title: str, grid: Grid) -> str:
    """Set a table as a block of code, which is shorter than a table, and has no markup."""
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    space = " " * (1 if len(grid) > _FEW_CLASSES else 2)
    lines = [
        space.join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in grid
    ]
    # No line can end the block early, as a class's name follows its number.
    return "\n".join([title, "", "```", *lines, "```"])


def links(pages: dict[str, str]) -> str:
    return " · ".join(f"[{text(title)}]({page})" for title, page in pages.items())


def text(plain: str) -> str:
    """Escape text with character references, which no Markdown dialect reads as markup."""
    marks = r"[\\`*\[\]<>&|~!#$@]|(?<!\w)_|_(?!\w)|__|:(?=//)|(?<=www)\."
    return re.sub(marks, lambda m: "".join(f"&#{ord(c)};" for c in m[0]), " ".join(plain.split()))


def _fitted(blocks: list[str], most: int, where_the_rest_is: str) -> str:
    """Join as many of the paragraphs as MLflow has room for, and say so if any is left out."""
    kept: list[str] = []
    blocks = [block for block in blocks if block]
    for block in blocks:
        if len("\n\n".join([*kept, block])) <= most:
            kept.append(block)
    return "\n\n".join(kept if len(kept) == len(blocks) else [*kept, where_the_rest_is])


def _bullets(facts: dict[str, str]) -> str:
    return "\n".join(f"- **{title}:** {text(fact)}" for title, fact in facts.items())


def _table(grid: Grid) -> str:
    # The UI sets a table's cells with no space between them.
    lines = [f"| {' &emsp;| '.join(map(text, row))} |" for row in grid[: _TABLE_ROWS + 1]]
    lines.insert(1, "|" + ":--|" * len(grid[0]))
    if (more := len(grid) - 1 - _TABLE_ROWS) > 0:
        lines.append(f"\nThe report has {more} more.")
    return "\n".join(lines)


def _warning(notice: Notice) -> str:
    return f"**Warning ({text(notice.code)}):** {text(notice.message)}"


def _warnings(notices: list[Notice]) -> list[str]:
    """Give the first warnings, so that many of them leave room for the links."""
    shown = [_warning(notice) for notice in notices[:_MOST_WARNINGS]]
    if codes := [notice.code for notice in notices[_MOST_WARNINGS:]]:
        shown.append(text(f"The report has more warnings: {joined([*dict.fromkeys(codes)])}."))
    return shown


def _not_tried(skipped: dict[str, str]) -> list[str]:
    return [text(sentence) for sentence in sentences.not_tried(skipped)]
