"""What the Python functions return, and how a notebook shows it."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import pandas as pd

_SHOWN_ROWS, _SHOWN_COLUMNS = 24, 12
_SCORES = ["pr_auc", "roc_auc", "f1", "precision", "recall", "alert_rate"]
_OF_TRIALS = [
    "trial",
    "sampler",
    "classifier",
    *_SCORES[:3],
    "kl",
    "entropy_gap_10_bins",
    "train_rows",
]


class SearchResult(NamedTuple):
    """`model` is the registered version, as `mlflow.pyfunc.load_model` returns it."""

    leaderboard: pd.DataFrame
    model: Any
    run_id: str

    def _repr_html_(self) -> str:
        heading = f"<p><b>The best of {len(self.leaderboard):,} trials</b></p>"
        return heading + _as_html(self.leaderboard.head(10).filter(_OF_TRIALS))


@dataclass(frozen=True, repr=False)
class Result:
    """What a command has found.

    `answer` says it in a few sentences, and `summary` is what ``--summary`` would have written.
    """

    answer: list[str]
    summary: dict[str, Any]
    run_address: str

    @property
    def run_id(self) -> str:
        """The id of the command's MLflow run."""
        return str(self.summary["run_id"])

    @property
    def warnings(self) -> list[dict[str, str]]:
        """Each warning's `code` and `message`."""
        return list(self.summary["warnings"])

    def _table(self) -> pd.DataFrame:
        raise NotImplementedError

    def _warnings_in_words(self) -> list[str]:
        return [f"Warning ({warning['code']}): {warning['message']}" for warning in self.warnings]

    def __repr__(self) -> str:
        table = self._table().to_string(**_LAYOUT)
        return "\n".join(
            [*self.answer, table, *self._warnings_in_words(), f"Run: {self.run_address}"]
        )

    def _repr_html_(self) -> str:
        headline, *rest = map(escape, self.answer)
        warnings = [f"<p>{escape(warning)}</p>" for warning in self._warnings_in_words()]
        link = f'<p><a href="{escape(self.run_address)}">The run in MLflow</a></p>'
        parts = [
            f"<p><b>{headline}</b> {' '.join(rest)}</p>",
            _as_html(self._table()),
            *warnings,
            link,
        ]
        # Or the notebook would set the text between two dollar signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


class EvaluateResult(Result):
    """The result of `evaluate`."""

    @property
    def scores(self) -> pd.DataFrame:
        """A row of scores for each model, by its URI."""
        models = self.summary["models"]
        return _frame([{"model": m["uri"], **m["scores"]} for m in models]).set_index("model")

    @property
    def shifts(self) -> pd.DataFrame:
        """How far each column has moved from each model's training rows."""
        models = self.summary["models"]
        return _frame([{"model": m["uri"], **row} for m in models for row in m["shifts"] or []])

    @property
    def segments(self) -> pd.DataFrame:
        """The scores for each value of `by`. It is empty without that."""
        return _frame(self.summary["segments"] or [])

    @property
    def promoted(self) -> bool:
        """Whether the alias champion has moved."""
        return bool(self.summary["promoted"])

    def _table(self) -> pd.DataFrame:
        return self.scores.filter(_SCORES).reset_index()


class RetrainResult(Result):
    """The result of `retrain`."""

    @property
    def model_uri(self) -> str:
        """The new version, such as ``models:/fraud/7``."""
        return str(self.summary["model_uri"])

    @property
    def alias(self) -> str:
        """The alias that the new version has got: champion or challenger."""
        return str(self.summary["alias"])

    @property
    def scores(self) -> pd.DataFrame:
        """What the model's card expects, and the test's scores unless only the threshold is new."""
        rows = [
            {"scores": name, **self.summary[name]}
            for name in ("expected", "test")
            if name in self.summary
        ]
        return _frame(rows).set_index("scores")

    def _table(self) -> pd.DataFrame:
        return self.scores.filter(_SCORES).reset_index()


class CompareResult(Result):
    """The result of `compare`."""

    @property
    def verdict(self) -> str:
        """Whether resampling helps."""
        return str(self.summary["verdict"])

    @property
    def samplers(self) -> pd.DataFrame:
        """A row for each sampler: its scores and measures on one table, or its rank on several.

        Its scores for a label of several classes are means over the rare ones.
        """
        return _frame(self.summary.get("samplers") or self.summary["ranks"])

    def _table(self) -> pd.DataFrame:
        if self.summary.keys() & {"ranks", "classes"}:
            return self.samplers
        differences = ["difference", "difference_low", "difference_high", "verdict"]
        scores = dict.fromkeys([self.summary["metric"], "f1", "roc_auc"])
        return self.samplers.filter(["sampler", *scores, *differences, "kl", "entropy_gap_10_bins"])


class BacktestResult(Result):
    """The result of `backtest`."""

    @property
    def verdict(self) -> str:
        """Whether retraining `helps`, `hurts`, or makes `no detectable difference`."""
        return str(self.summary["verdict"])

    @property
    def periods(self) -> pd.DataFrame:
        """A row for each period, with the scores of the frozen and of the retrained model."""
        return _frame(self.summary["periods"])

    def _table(self) -> pd.DataFrame:
        scores = [f"{model}_pr_auc" for model in ("frozen", "retrained")]
        differences = ["difference", "difference_low", "difference_high"]
        return self.periods.filter(["period", "start", "rows", "positives", *scores, *differences])


_LAYOUT: dict[str, Any] = {
    "index": False,
    "na_rep": "",
    "float_format": "{:.4g}".format,
    "max_rows": _SHOWN_ROWS,
    "max_cols": _SHOWN_COLUMNS,
}


def _frame(records: list[dict[str, Any]]) -> pd.DataFrame:
    import pandas as pd

    return pd.json_normalize(records, sep="_")


def _as_html(table: pd.DataFrame) -> str:
    return table.to_html(border=0, **_LAYOUT)
