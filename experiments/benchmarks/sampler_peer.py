"""A plain script of Optuna, imbalanced-learn and LightGBM, on a search's own folds and sizes.

It undersamples at random, so it clusters nothing, measures no KL or entropy, and logs nothing.
"""

import time

import numpy as np
import optuna
import pandas as pd
from imblearn.under_sampling import RandomUnderSampler
from lightgbm import LGBMClassifier
from peers import CORES
from sklearn.metrics import average_precision_score

from rarelab.plan.dataset import load_dataset
from rarelab.settings import SearchSettings

CLASSIFIERS = {
    "script": {},
    "script with small trees": {
        "n_estimators": 40,
        "num_leaves": 12,
        "learning_rate": 0.3,
        "max_bin": 63,
        "colsample_bytree": 0.5,
    },
}


def trials_a_minute(table: pd.DataFrame, target: str, sizes: list[int], seconds: float) -> dict:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    data = load_dataset(SearchSettings.resolve(target=target, split="random"), table)
    X, y, rates = data.train.values, data.train.y, {}
    for name, settings in CLASSIFIERS.items():

        def objective(trial: optuna.Trial, settings: dict = settings) -> float:
            size, scores = trial.suggest_int("size", min(sizes), max(sizes)), []
            for fold in data.plan.folds.shared:
                sampler = RandomUnderSampler(sampling_strategy={0: size}, random_state=0)
                model = LGBMClassifier(**settings, reg_lambda=10, n_jobs=CORES, verbose=-1)
                model.fit(*sampler.fit_resample(X[fold.train], y[fold.train]))
                probability = model.predict_proba(X[fold.held_out])[:, 1]
                scores.append(average_precision_score(y[fold.held_out], probability))
            return float(np.mean(scores))

        study = optuna.create_study(direction="maximize")
        for size in np.random.default_rng(0).permutation(sizes):
            study.enqueue_trial({"size": int(size)})
        started = time.monotonic()
        study.optimize(objective, n_trials=len(sizes), timeout=seconds)
        rates[name] = (
            60
            * len(study.get_trials(states=[optuna.trial.TrialState.COMPLETE]))
            / (time.monotonic() - started)
        )
    return rates
