"""AutoGluon, in its own environment: reads train.parquet and test.parquet, writes result.json.

python autogluon_peer.py TARGET SECONDS METRIC
"""

import json
import sys
import time
from pathlib import Path

import pandas as pd
from autogluon.tabular import TabularPredictor

if __name__ == "__main__":
    target, budget, metric = sys.argv[1], float(sys.argv[2]), sys.argv[3]
    started = time.monotonic()
    predictor = TabularPredictor(target, eval_metric=metric, verbosity=2).fit(
        pd.read_parquet("train.parquet"),
        time_limit=budget,
        num_cpus=2,
        num_bag_folds=5,
        num_stack_levels=0,
        ag_args_ensemble={"fold_fitting_strategy": "sequential_local"},
    )
    result = {
        "seconds": time.monotonic() - started,
        "trained": list(predictor.leaderboard()["model"]),
        "failed": predictor.model_failures().get("exc_type", pd.Series()).tolist(),
        "probabilities": predictor.predict_proba(pd.read_parquet("test.parquet")).to_dict("list"),
    }
    Path("result.json").write_text(json.dumps(result))
