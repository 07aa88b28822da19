"""Every sampler's rank over the tables of one or more index.json files, by `rarelab compare`.

    python experiments/benchmarks/ranks.py --data FOLDER...

It writes ranks.yaml and ranks.json here, and logs to the usual store. Run it again to resume.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import tables
import yaml


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, nargs="+", required=True, help="holds an index.json")
    entries = [
        {"data": str(entry["path"])}
        | {name: entry[name] for name in ("target", "positive", "drop")}
        for entry in tables.read_index(parser.parse_args().data).values()
    ]
    config = {"split": "random", "repeats": 1, "summary": "ranks.json", "tables": entries}
    Path("ranks.yaml").write_text(yaml.safe_dump(config))
    subprocess.run(
        [sys.executable, "-m", "rarelab", "compare", "--config", "ranks.yaml"], check=True
    )


if __name__ == "__main__":
    main()
