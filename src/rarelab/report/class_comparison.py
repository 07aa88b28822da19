"""What `compare` has found for a label of several classes, from the comparison of each rare one."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from rarelab.errors import Notice
from rarelab.evaluation.verdict import Difference
from rarelab.measures.curve import TITLES
from rarelab.report import class_verdicts
from rarelab.report.ranking import TableResult
from rarelab.report.tables import Grid, cell, cells, grid_of, records
from rarelab.wording import counted

_OF_BEST_SAMPLER = ["kl", "entropy_gap_10_bins", "f1", "roc_auc"]
_COUNTS = {"measured_for": "classes measured", "helps_for": "helped", "hurts_for": "hurt"}


@dataclass(frozen=True)
class ClassesFindings:
    """`results` has a comparison for each rare class against the rest, named after that class.

    `profile` and `table_notices` are of the table with all its classes.
    """

    results: list[TableResult]
    metric: str
    classifier_title: str
    profile: dict[str, Any]
    table_notices: list[Notice]

    @cached_property
    def _summaries(self) -> dict[str, dict[str, Any]]:
        return {result.name: result.summary for result in self.results if result.summary}

    @cached_property
    def _verdicts(self) -> dict[str, str]:
        unknown = dict.fromkeys((r.name for r in self.results), class_verdicts.NOT_MEASURED)
        return unknown | {name: summary["verdict"] for name, summary in self._summaries.items()}

    @property
    def verdict(self) -> str:
        return class_verdicts.overall(self._verdicts)

    @property
    def headline(self) -> str:
        said = class_verdicts.sentence(self._verdicts)
        if unfinished := int((self.samplers["state"] != "complete").sum()):
            said += f" {counted(unfinished, 'sampler')} did not finish for every class."
        return said

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each class and sampler."""
        by_class = self._summaries.items()
        return pd.DataFrame({"class": c, **row} for c, own in by_class for row in own["samplers"])

    @cached_property
    def samplers(self) -> pd.DataFrame:
        """A row for each sampler, with its mean scores if it finished for every class."""
        by_sampler = self.table.groupby(["sampler", "label"], sort=False)
        finished = by_sampler["state"].agg(lambda states: (states == "complete").sum())
        is_complete = finished == len(self._summaries)
        means = by_sampler[list(TITLES)].mean().where(is_complete, axis=0)
        means["state"] = is_complete.map({True: "complete", False: "stopped"})
        means["measured_for"] = finished
        for verdict in ("helps", "hurts"):
            means[f"{verdict}_for"] = by_sampler["verdict"].agg(
                lambda v, to=verdict: (v == to).sum()
            )
        return means.reset_index().sort_values(self.metric, ascending=False, kind="stable")

    @property
    def method(self) -> str:
        return (
            f"Each rare class is compared against the rest, with {self.classifier_title} "
            "throughout. The intervals are paired over the folds, and widened from 95% to allow "
            "for every sampler of every class."
        )

    @property
    def notices(self) -> list[Notice]:
        """Only the whole table says what is a leak, as one column may well mark one class."""
        notices = list(self.table_notices)
        for result in self.results:
            if result.error:
                message = f"The class {result.name!r} is left out. {result.error}"
                notices.append(Notice("table_failed", message))
        return notices

    def shown_classes(self) -> Grid:
        """Show each class's verdict, and its best sampler."""
        rows = []
        for name, verdict in self._verdicts.items():
            samplers = self._summaries.get(name, {}).get("samplers", [])
            best = next((row for row in samplers if row["difference"] is not None), None)
            leading = {
                "class": name,
                "verdict": verdict,
                "best sampler": best["label"] if best else "",
            }
            change = str(Difference.from_metrics(best)) if best else ""
            figures = cells(best or dict.fromkeys(_OF_BEST_SAMPLER), _OF_BEST_SAMPLER)
            rows.append(leading | {f"change in {TITLES[self.metric]}": change} | figures)
        return grid_of(rows)

    def shown_samplers(self) -> Grid:
        """Show each sampler's means over the classes, and how many of those it helps or hurts."""
        return grid_of(
            [
                {"sampler": row["label"]}
                | {f"mean {title}": cell(score, row[score]) for score, title in TITLES.items()}
                | {title: str(row[count]) for count, title in _COUNTS.items()}
                for row in self.samplers.to_dict("records")
            ]
        )

    def summary(self) -> dict[str, Any]:
        skipped = {k: v for own in self._summaries.values() for k, v in own["skipped"].items()}
        return {
            "metric": self.metric,
            "verdict": self.verdict,
            "samplers": records(self.samplers),
            "classes": {result.name: result.as_json() for result in self.results},
            "skipped": skipped,
            "n_trials": len(self.table),
            "data": self.profile,
        }
