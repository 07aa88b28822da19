"""Learn the portfolio, and try selection rules and blends, from what `record.py` stored.

    python experiments/portfolio/learn.py results/zoo [--write]

Policies are added greedily, by how much each improves the test scores of blend and champion,
for its cost. Every figure that is printed is of a table that had no part in its portfolio.
"""

import argparse
import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from rarelab.columns.rows import Rows
from rarelab.evaluation.metrics import Metric
from rarelab.runtime.predictor import calibrate
from rarelab.training.calibration import fit_calibration
from rarelab.training.ensemble import HeldOut, choose_blend, log_loss, select_ensemble

POLICIES = json.loads(Path(__file__).with_name("policies.json").read_text())
PORTFOLIO = Path(__file__).parents[2] / "src" / "rarelab" / "search" / "portfolio.json"
BASELINE = "lgb_full"  # it stands for the sampler search's own LightGBM
SIZE = 16
PR_AUC = Metric("pr_auc")
# One table's gain counts for at most this much, so that no single table picks a policy.
MOST_GAIN = 0.02


@dataclass(eq=False)
class Table:
    name: str
    held_out: pd.DataFrame
    test: pd.DataFrame
    y: np.ndarray
    test_y: np.ndarray
    cv: pd.Series
    log_loss: pd.Series
    seconds: pd.Series

    @classmethod
    def read(cls, folder: Path, name: str) -> "Table":
        held_out, test, cv, losses, seconds = {}, {}, {}, {}, {}
        for policy in POLICIES:
            stored = dict(np.load(folder / f"{name}.{policy}.npz"))
            y, fold = stored["y"], stored["fold"]
            calibration = fit_calibration(y, stored["held_out"].astype(float), None)
            held_out[policy] = own = calibrate(stored["held_out"].astype(float), calibration)
            test[policy], seconds[policy] = (
                calibrate(stored["test"], calibration),
                stored["seconds"],
            )
            cv[policy] = np.mean([score(y[fold == k], own[fold == k]) for k in range(5)])
            losses[policy] = log_loss(Rows(own, y), own)
        frames = map(pd.DataFrame, (held_out, test))
        series = (pd.Series(each, dtype=float) for each in (cv, losses, seconds))
        return cls(name, *frames, y, stored["test_y"], *series)

    @property
    def source(self) -> str:
        """The table's name without its split."""
        return self.name.rpartition("-")[0]

    @cache  # noqa: B019
    def blend(self, policies: frozenset[str]) -> float:
        """Score the blend by log loss alone, which is quick enough to try thousands of times."""
        names = list(self.cv[sorted(policies)].sort_values(ascending=False).index)
        own = self.held_out[names].to_numpy(np.float32).T
        chances = np.ascontiguousarray(np.where(self.y, own, 1 - own))
        weights = select_ensemble(chances, lambda blend: np.log(blend + 1e-12).sum())
        return score(self.test_y, self.test[names].to_numpy() @ weights)

    def products_blend(self, policies: list[str]) -> float:
        names = list(self.cv[policies].sort_values(ascending=False).index)
        held_out = HeldOut.of(Rows(self.y[:, None], self.y), [np.arange(len(self.y))])
        weights = choose_blend(held_out, self.held_out[names].to_numpy().T, "pr_auc")
        return score(self.test_y, self.test[names].to_numpy() @ weights)

    def outcome(self, policies: frozenset[str]) -> float:
        champion = self.log_loss[sorted(policies)].idxmin()
        return (2 * self.blend(policies) + self.test_scores[champion]) / 3

    @cached_property
    def test_scores(self) -> dict[str, float]:
        return {policy: score(self.test_y, own.to_numpy()) for policy, own in self.test.items()}

    def rules(self, names: list[str]) -> dict[str, float]:
        cv, loss = self.cv[names], self.log_loss[names]
        picks = {
            "baseline": [BASELINE],
            "best by PR-AUC": [cv.idxmax()],
            "best by log loss": [loss.idxmin()],
            "mean of the best five": cv.nlargest(5).index,
        }
        found = {
            k: score(self.test_y, self.test[v].mean(axis=1).to_numpy()) for k, v in picks.items()
        }
        blends = {"blend by log loss": self.blend(frozenset(names))}
        return found | blends | {"blend": self.products_blend(names)}


def score(y: np.ndarray, probability: np.ndarray) -> float:
    return PR_AUC(Rows(probability, y), probability)


def greedy(tables: list[Table]) -> list[str]:
    chosen = [BASELINE]

    def worth(policy: str) -> float:
        before, after = frozenset(chosen), frozenset([*chosen, policy])
        gains = [table.outcome(after) - table.outcome(before) for table in tables]
        cost = np.median([table.seconds[policy] / table.seconds[BASELINE] for table in tables])
        gain = np.clip(gains, -MOST_GAIN, MOST_GAIN).mean()
        return gain / (1 + cost) if gain > 0 else gain

    while len(chosen) <= SIZE:
        chosen.append(max((policy for policy in POLICIES if policy not in chosen), key=worth))
    return chosen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the product's portfolio")
    args = parser.parse_args()
    names = sorted(
        {path.name.partition(".")[0] for path in args.folder.glob(f"*.{[*POLICIES][-1]}.npz")}
    )
    tables = [Table.read(args.folder, name) for name in names]
    results, sources = {}, sorted({table.name for table in tables})
    for part in range(4):
        judges = [table for table in tables if table.name in sources[part::4]]
        order = greedy([table for table in tables if table not in judges])
        for size in (4, 8, 12, SIZE):
            results |= {(size, table.name): table.rules(order[: size + 1]) for table in judges}
    results |= {(len(POLICIES) - 1, table.name): table.rules(list(POLICIES)) for table in tables}
    print(
        pd.DataFrame(results).T.groupby(level=0).mean().rename_axis("policies").round(4).to_string()
    )
    print("Learnt from all tables:", order := greedy(tables)[1:])
    if args.write:
        lists = json.loads(PORTFOLIO.read_text()) | {"policies": [POLICIES[n] for n in order]}
        parts = [f' "format_version": {lists.pop("format_version")}']
        for name, policies in lists.items():
            listed = ",\n  ".join(map(json.dumps, policies))
            parts.append(f' "{name}": [\n  {listed}\n ]')
        PORTFOLIO.write_text("{\n" + ",\n".join(parts) + "\n}\n")


if __name__ == "__main__":
    main()
