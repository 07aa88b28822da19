"""Reading 10 million rows from PostgreSQL and writing a million scores, beside ADBC alone.

python experiments/benchmarks/databases.py --url postgresql://USER@HOST/SCRATCH_DATABASE

It replaces the tables benchmark_payments and benchmark_scores.
"""

import argparse
import json
import resource
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from adbc_driver_postgresql import dbapi

from rarelab.locations import Location
from rarelab.settings import OutputSettings
from rarelab.sources.opening import open_source
from rarelab.sources.source import BATCH_ROWS
from rarelab.sources.write import Output

TABLE, SCORES, REPEATS = "benchmark_payments", "benchmark_scores", 3
NUMBERS = ", ".join(f"random() AS x{number}" for number in range(8))
CREATE = f"""
CREATE TABLE {TABLE} AS SELECT *, (random() < 0.002 + 0.5 * (x0 * x1) ^ 20)::int AS fraud FROM (
    SELECT n AS id, gen_random_uuid() AS reference, '2024-01-01Z'::timestamptz + n * '3 s'::interval
    AS paid, (random() * 500)::numeric(9, 2) AS amount, 'shop ' || floor(random() * 200) AS shop,
    random() < 0.3 AS online, {NUMBERS} FROM generate_series(1, {{rows}}::bigint) n
) payments"""


def execute(url: str, *statements: str) -> None:
    with dbapi.connect(url, autocommit=True) as connection, connection.cursor() as cursor:
        for statement in statements:
            cursor.executescript(statement)


def read_by_driver(url: str) -> int:
    with dbapi.connect(url) as connection, connection.cursor() as cursor:
        return sum(map(len, cursor.execute(f"SELECT * FROM {TABLE}").fetch_record_batch()))


def read_by_rarelab(url: str) -> int:
    return sum(map(len, open_source(Location(url, TABLE)).batches()))


def write_by_driver(url: str, scores: pd.DataFrame, if_exists: str) -> None:
    with dbapi.connect(url) as connection, connection.cursor() as cursor:
        mode = "append" if if_exists == "append" else "create"
        cursor.adbc_ingest(SCORES, pa.Table.from_pandas(scores), mode)
        connection.commit()


def write_by_rarelab(url: str, scores: pd.DataFrame, if_exists: str) -> None:
    output = Output(OutputSettings(output=url, output_table=SCORES, if_exists=if_exists), [])
    output.write(scores[start : start + BATCH_ROWS] for start in range(0, len(scores), BATCH_ROWS))


def seconds(work, *arguments) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def report(title: str, times: dict[str, list[float]]) -> None:
    driver, ours = (statistics.median(runs) for runs in times.values())
    print(
        f"{title}: ADBC {driver:.2f} s, RareLab {ours:.2f} s, {ours / driver:.2f} times", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", required=True)
    parser.add_argument("--rows", type=int, default=10_000_000)
    args = parser.parse_args()
    execute(url := args.url, f"DROP TABLE IF EXISTS {TABLE}", CREATE.format(rows=args.rows))
    execute(url, f"VACUUM {TABLE}", "CHECKPOINT")

    times = {"driver": [], "rarelab": []}
    for _ in range(REPEATS):
        times["driver"].append(seconds(read_by_driver, url))
        times["rarelab"].append(seconds(read_by_rarelab, url))
    report("read", times)
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB")

    probability = np.random.default_rng(0).random(1_000_000)
    scores = pd.DataFrame({"id": range(len(probability)), "probability": probability})
    scores["prediction"] = (probability > 0.99).astype(int)
    for if_exists in ("fail", "append", "replace"):
        times = {"driver": [], "rarelab": []}
        for _ in range(2 * REPEATS + 1):
            for name, write in zip(times, (write_by_driver, write_by_rarelab), strict=True):
                execute(url, f"DROP TABLE IF EXISTS {SCORES}")
                if if_exists == "append" or (if_exists, name) == ("replace", "rarelab"):
                    write_by_driver(url, scores[:1_000], "fail")
                times[name].append(seconds(write, url, scores, if_exists))
        report(f"write, --if-exists {if_exists}", times)

    from growth import RARELAB, measured  # only now, as its imports would count as memory

    data = ["--data", url, "--table", TABLE]
    search = ["search", *data, "--target", "fraud", "--model-name", "m"]
    predict = ["predict", *data, "--model", "models:/m@single", "--keep", "id", "--output", url]
    with tempfile.TemporaryDirectory() as folder:
        for command in (search, [*predict, "--output-table", SCORES, "--if-exists", "replace"]):
            print(command[0], json.dumps(measured([*RARELAB, *command], Path(folder))), flush=True)


if __name__ == "__main__":
    main()
