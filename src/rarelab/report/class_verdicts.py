"""What resampling does for each of several classes, in sentences and as a table."""

from dataclasses import asdict, dataclass
from typing import Any

from rarelab.evaluation.verdict import Difference, overall_verdict
from rarelab.measures.curve import TITLES
from rarelab.report.tables import Grid, cell, grid_of
from rarelab.stored.trial import Trial
from rarelab.wording import joined, percent

NOT_MEASURED = "not measured"
_CLAUSES = {
    "helps": "helps for",
    "hurts": "hurts for",
    "no detectable difference": "makes no detectable difference for",
    NOT_MEASURED: "was not measured for",
}


@dataclass(frozen=True)
class ClassVerdict:
    """The `difference` is between the `resampled` trial and the same classifier on all rows."""

    trials: int
    resampled: Trial | None
    difference: Difference | None

    @property
    def verdict(self) -> str:
        return self.difference.verdict if self.difference else NOT_MEASURED

    def as_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "difference": self.difference and asdict(self.difference),
            "resampled": self.resampled and self.resampled.policy.describe(),
            "n_trials": self.trials,
        }


def overall(verdicts: dict[str, str]) -> str:
    return overall_verdict(set(verdicts.values()) - {NOT_MEASURED})


def sentence(verdicts: dict[str, str]) -> str:
    """Say for which classes resampling helps, and for which it does not."""
    clauses = []
    for verdict, clause in _CLAUSES.items():
        names = [repr(name) for name in verdicts if verdicts[name] == verdict]
        if len(names) == len(verdicts):
            every = "every" if verdict in ("helps", "hurts") else "any"
            clauses.append(f"{clause} {every} rare class")
        elif names:
            clauses.append(f"{clause} {joined(names, len(names) if verdict == 'helps' else 6)}")
    return f"Resampling {'. It '.join(clauses)}."


def reasons(classes: dict[str, ClassVerdict]) -> list[str]:
    """Give the verdicts, and say how they were measured."""
    said = sentence(verdicts := {name: of_class.verdict for name, of_class in classes.items()})
    if NOT_MEASURED in verdicts.values():
        said += " A verdict takes two trials of its class, so raise --time-budget or --n-trials."
    return [
        said,
        "Each class's best trial with resampling is set against the same classifier without, "
        f"paired over the folds. The brackets hold {percent(1 - 0.05 / len(classes))} intervals, "
        f"widened from 95% to allow for {len(classes)} classes. The best of many trials may be "
        "partly luck.",
    ]


def shown(classes: dict[str, ClassVerdict], metric: str) -> Grid:
    """Show each verdict, with the measures of the subset that it rests on."""
    rows = []
    for name, of_class in classes.items():
        trial = of_class.resampled
        figures = trial.outcome.metrics if trial else {}
        rows.append(
            {
                "class": name,
                "verdict": of_class.verdict,
                f"change in {TITLES[metric]}": str(of_class.difference or ""),
                "sampler": trial.policy.sampler if trial else "",
                "classifier": trial.policy.classifier_title if trial else "",
                "KL": cell("kl", figures.get("kl")),
                "entropy gap": cell("entropy_gap_10_bins", figures.get("entropy_gap_10_bins")),
                **{TITLES[score]: cell(score, figures.get(score)) for score in TITLES},
                "trials": f"{of_class.trials:,}",
            }
        )
    return grid_of(rows)
