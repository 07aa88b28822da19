"""The fraud handbook's log: its own protocol, the cost of the features, and one day's scores.

python experiments/benchmarks/handbook.py --log handbook.parquet
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from growth import RARELAB, measured
from logs import predict, search
from sklearn.metrics import average_precision_score

ABOUT = {"target": "TX_FRAUD", "time": "TX_DATETIME", "time_gap": "7d"}
ENTITIES = ["CUSTOMER_ID", "TERMINAL_ID"]
SETTINGS = {"target": "TX_FRAUD", "time_column": "TX_DATETIME", "time_gap": "7d"}
SETTINGS |= {"entities": ",".join(ENTITIES)}
FLAGS = [text for name, value in SETTINGS.items() for text in (f"--{name}", value)]
TRAIN_FROM, TEST_FROM = pd.Timestamp("2018-07-25"), pd.Timestamp("2018-08-08")
DAY, WEEK = pd.Timedelta(days=1), pd.Timedelta(weeks=1)


def protocol(log: pd.DataFrame, folder: Path) -> dict:
    """Train on one week, and test on the week after next, without cards known to be compromised."""
    days = log["TX_DATETIME"].dt.floor("D")
    test = log[days.between(TEST_FROM, TEST_FROM + WEEK, "left")]
    log[days.between(TRAIN_FROM, TRAIN_FROM + WEEK, "left")].to_parquet(folder / "train.parquet")
    log[days < TEST_FROM].to_parquet(folder / "earlier.parquet")
    test.to_parquet(folder / "test.parquet")
    # One week cannot hold a test after a week's gap. Test rows choose nothing, so these will do.
    files = ["--history", "earlier.parquet", "--test-data", "test.parquet"]
    search(folder, ABOUT, 60, "--entities", SETTINGS["entities"], *files)
    frauds = log[(log["TX_FRAUD"] == 1) & (days >= TRAIN_FROM)]
    known_from = days[frauds.index].groupby(frauds["CUSTOMER_ID"]).min() + WEEK + DAY
    is_new = ~(known_from.reindex(test["CUSTOMER_ID"]).to_numpy() <= days[test.index].to_numpy())
    found = {"rows": int(is_new.sum()), "positives": int(test["TX_FRAUD"][is_new].sum())}
    for alias in ("champion", "single"):
        scores = predict(folder, alias, "--history", "earlier.parquet")
        found[alias] = average_precision_score(test["TX_FRAUD"][is_new], scores[is_new])
    return found


def growth(log: pd.DataFrame, folder: Path, copies: int) -> dict:
    """Time the features alone, and then a default search. Each copy has new cards and terminals."""
    with pq.ParquetWriter(
        folder / "log.parquet", pa.Schema.from_pandas(log, preserve_index=False)
    ) as writer:
        for _, day in log.groupby(log["TX_DATETIME"].dt.floor("D")):
            own = [day.assign(**{e: day[e] + 10**6 * n for e in ENTITIES}) for n in range(copies)]
            writer.write_table(pa.Table.from_pandas(pd.concat(own), preserve_index=False))
    alone = measured([sys.executable, str(Path(__file__).resolve()), "--features"], folder)
    own = ["--model-name", f"copies{copies}", "--summary", "summary.json"]
    whole = measured([*RARELAB, "search", "--data", "log.parquet", *FLAGS, *own], folder)
    summary = json.loads((folder / "summary.json").read_text())
    return {
        "features": alone | json.loads((folder / "features.json").read_text()),
        "search": whole | {"trials": summary["n_trials"], "pr_auc": summary["test"]["pr_auc"]},
        "warnings": [warning["code"] for warning in summary["warnings"]],
    }


def time_features() -> None:
    """Run the one step of a search that chooses the recipe and computes the features."""
    from rarelab.columns.schema import ColumnOptions
    from rarelab.plan.entities import Log
    from rarelab.plan.roles import Roles
    from rarelab.plan.table import Table
    from rarelab.settings import SplitSettings
    from rarelab.sources.passes import Passes, silent

    settings = SplitSettings.resolve(data="log.parquet", **SETTINGS)
    table, started = Table.load(settings, passes=Passes()), time.monotonic()
    roles = Roles.of(table.frame, settings)
    kinds = table.kinds(
        ColumnOptions.of(settings), dict.fromkeys(roles.entities, "entity") | roles.reserved, []
    )
    Log(table, roles, kinds, None, False, silent).with_new_recipe(
        settings.windows, settings.test_size, settings.seed
    )
    Path("features.json").write_text(json.dumps({"seconds": time.monotonic() - started}))


def one_day(log: pd.DataFrame, folder: Path) -> dict:
    """Score the last day with six months of history, and with the 37 days that the model needs."""
    last = log["TX_DATETIME"].max().floor("D")
    log[log["TX_DATETIME"] >= last].drop(columns="TX_FRAUD").to_parquet(folder / "today.parquet")
    earlier, found = log[log["TX_DATETIME"] < last], {}
    earlier.to_parquet(folder / "all.parquet", row_group_size=50_000)
    earlier.to_csv(folder / "all.csv", index=False)
    earlier[earlier["TX_DATETIME"] >= last - 37 * DAY].to_parquet(folder / "needed.parquet")
    given = ["predict", "--model", "models:/copies1@champion", "--data", "today.parquet"]
    for history in ("needed.parquet", "all.parquet", "all.csv"):
        command = [*RARELAB, *given, "--history", history, "--output", "scores.parquet"]
        found[history] = measured(command, folder)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--log", type=Path)
    parser.add_argument("--features", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.features:
        return time_features()
    log = pd.read_parquet(args.log)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print("protocol", json.dumps(protocol(log, folder)), flush=True)
        for copies in (1, 10):
            print(f"{copies} times the rows", json.dumps(growth(log, folder, copies)), flush=True)
        print("one day", json.dumps(one_day(log, folder)), flush=True)
    return None


if __name__ == "__main__":
    main()
