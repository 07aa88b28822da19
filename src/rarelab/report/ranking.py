"""What `compare` has found over several tables: its table of ranks, and its sentences."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from rarelab.classifiers import CLASSIFIERS
from rarelab.errors import FLAWS, Notice
from rarelab.evaluation.ranks import LEVEL, Ranking
from rarelab.evaluation.verdict import overall_verdict
from rarelab.measures.curve import TITLES
from rarelab.report.comparison import headline, tally
from rarelab.report.tables import Grid, cell, grid_of, records
from rarelab.training.policy import KEEP_ALL_ROWS
from rarelab.wording import counted, joined

_BASELINE = "none"


@dataclass(frozen=True)
class TableResult:
    """The `summary` of one table's own comparison, or else the `error` that ended it."""

    name: str
    data: str
    summary: dict[str, Any] | None = None
    error: str | None = None

    @property
    def scores(self) -> dict[str, float | None]:
        """Each sampler's cross-validated score, if it finished. The test rows have no part."""
        assert self.summary
        metric = self.summary["metric"]
        return {
            row["label"]: row[metric] if row["state"] == "complete" else None
            for row in self.summary["samplers"]
        }

    @property
    def notices(self) -> list[Notice]:
        """Say why it failed, or why its scores may mean little."""
        if not self.summary:
            return [Notice("table_failed", f"{self.name} is left out of the ranks. {self.error}")]
        own = [Notice(**warning) for warning in self.summary["warnings"]]
        return [Notice(n.code, f"In {self.name}: {n.message}") for n in own if n.code in FLAWS]

    def as_json(self) -> dict[str, Any]:
        state = "complete" if self.summary else "failed"
        about = {"name": self.name, "data": self.data, "state": state, "error": self.error}
        if not self.summary:
            return about
        own = {key: self.summary[key] for key in ("run_id", "verdict", "skipped", "samplers")}
        return about | own | {"scores": self.scores}


@dataclass(frozen=True)
class TablesFindings:
    results: list[TableResult]
    metric: str
    classifier_title: str

    @cached_property
    def finished(self) -> list[TableResult]:
        return [result for result in self.results if result.summary]

    @cached_property
    def _samplers(self) -> dict[str, str]:
        """Each label's sampler. One that every table skipped has its own name for a label."""
        summaries = [result.summary for result in self.results if result.summary]
        tried = {row["label"]: row["sampler"] for own in summaries for row in own["samplers"]}
        skipped = [name for own in summaries for name in own["skipped"]]
        return tried | {n: n for n in skipped if n not in tried.values() and n not in CLASSIFIERS}

    @cached_property
    def ranking(self) -> Ranking:
        scores = [result.scores for result in self.finished]
        names = pd.Index([result.name for result in self.finished], name="table")
        return Ranking.of(pd.DataFrame(scores, names, list(self._samplers), float))

    @cached_property
    def ranks(self) -> pd.DataFrame:
        """A row for each sampler, the best first, with its results against no resampling."""
        ranking, rows = self.ranking, []
        for label in dict.fromkeys([*ranking.mean_ranks.index, *self._samplers]):
            changes = (ranking.scores[label] - ranking.scores[_BASELINE]).dropna()
            row = {"sampler": self._samplers[label], "label": label, "tables": len(changes)}
            row |= {"mean_rank": ranking.mean_ranks.get(label)}
            if label == _BASELINE:
                row["verdict"] = "baseline"
            elif pair := ranking.pair(label, _BASELINE):
                row |= {"median_difference": changes.median(), "p_value": pair["p_value"]}
                row |= {"wins": (changes > 0).sum(), "losses": (changes < 0).sum()}
                row["verdict"] = ranking.verdict(label, _BASELINE)
            rows.append({"verdict": "not measured"} | row)
        names = ["sampler", "label", "mean_rank", "tables", "wins", "losses", "median_difference"]
        table = pd.DataFrame(rows).reindex(columns=[*names, "p_value", "verdict"])
        return table.astype({"wins": "Int64", "losses": "Int64"})

    @property
    def verdict(self) -> str:
        resampling = self.ranks[~self.ranks["sampler"].isin(KEEP_ALL_ROWS)]
        return overall_verdict(set(resampling["verdict"]) - {"not measured"})

    @property
    def has_enough_tables(self) -> bool:
        return len(self.finished) >= self.ranking.least_tables

    @property
    def headline(self) -> str:
        tables = counted(len(self.finished), "table")
        if not self.has_enough_tables and self.verdict != "not measured":
            return f"With {tables}, no test can tell whether a sampler helps in general."
        said = headline(self.ranks, self.verdict)
        return f"Over {tables}, {said[0].lower()}{said[1:]}"

    @property
    def lead(self) -> list[str]:
        ranks, pairs = self.ranking.mean_ranks, len(self.ranking.pairs)
        best = [
            "no resampling" if n == _BASELINE else n for n in ranks.index[ranks == ranks.iloc[0]]
        ]
        said = f"The best mean rank, {ranks.iloc[0]:.1f} of {len(ranks)}, goes to {joined(best)}."
        if ranks[_BASELINE] > ranks.iloc[0]:
            said += f" That of no resampling is {ranks[_BASELINE]:.1f}."
        if not pairs:
            return ["No sampler was scored beside the baseline."]
        if self.has_enough_tables:
            return [tally(self.ranks, self.classifier_title), said]
        least = self.ranking.least_tables
        return [said, f"A test of {counted(pairs, 'pair')} of samplers needs {least} tables."]

    @property
    def method(self) -> str:
        said = [
            f"Samplers are ranked by their cross-validated {TITLES[self.metric]} on each table."
        ]
        if (p_value := self.ranking.friedman_p_value) is not None:
            finding = "that they differ" if p_value <= LEVEL else "no difference"
            said.append(f"Friedman's test finds {finding} (p = {p_value:.2g}).")
        said.append(
            "The p-values are of Wilcoxon's signed-rank test against none, with Holm's correction "
            f"for all {counted(len(self.ranking.pairs), 'pair')} of samplers."
        )
        if self.ranking.scores.isna().any(axis=None):
            said.append(
                "A sampler that was skipped or did not finish is ranked on the other tables."
            )
        return " ".join(said)

    @property
    def notices(self) -> list[Notice]:
        return [notice for result in self.results for notice in result.notices]

    def shown_ranks(self) -> Grid:
        rows = []
        for row in self.ranks.to_dict("records"):
            figures = dict.fromkeys(["wins-losses", "median change", "p"], "")
            if pd.notna(row["p_value"]):
                texts = [
                    f"{row['wins']}-{row['losses']}",
                    f"{row['median_difference']:+z.3f}",
                    f"{row['p_value']:.2g}",
                ]
                figures = dict(zip(figures, texts, strict=True))
            rank = "" if pd.isna(row["mean_rank"]) else f"{row['mean_rank']:.1f}"
            leading = {"sampler": row["label"], "mean rank": rank, "tables": str(row["tables"])}
            rows.append(leading | figures | {"result": row["verdict"]})
        return grid_of(rows)

    def shown_scores(self) -> Grid:
        scores = self.ranking.scores[self.ranking.mean_ranks.index]
        rows = [
            [str(name), *(cell(self.metric, score) for score in row)]
            for name, row in scores.iterrows()
        ]
        return [["table", *scores], *rows]

    def summary(self) -> dict[str, Any]:
        return {
            "metric": self.metric,
            "verdict": self.verdict,
            "tables": [result.as_json() for result in self.results],
            "ranks": records(self.ranks),
            "friedman_p_value": self.ranking.friedman_p_value,
            "pairs": records(self.ranking.pairs),
        }
