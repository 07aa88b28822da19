"""Plain scripts of Optuna, imbalanced-learn and LightGBM, on a search's own folds and sizes.

None of them scores a candidate subset, or logs anything.
"""

import time
import warnings

import numpy as np
import optuna
import pandas as pd
from imblearn.under_sampling import RandomUnderSampler
from lightgbm import LGBMClassifier
from peers import CORES
from sklearn.metrics import average_precision_score

from rarelab import CSSMC, EntropyUnderSampler, HardNegativeSampler
from rarelab.plan.dataset import load_dataset
from rarelab.settings import SearchSettings
from rarelab.training.policy import Policy

SMALL_TREES = {
    "n_estimators": 40,
    "num_leaves": 12,
    "learning_rate": 0.3,
    "max_bin": 63,
    "colsample_bytree": 0.5,
}


def at_random(policy: Policy):
    return RandomUnderSampler(sampling_strategy={0: policy.sampler_params["sample_size"]})


def as_in_the_trial(policy: Policy):
    own = policy.sampler_params
    if policy.sampler == "cssmc":
        return CSSMC(own["clusters"], own["sample_size"], 10, own["allocation"], own["refine"])
    if policy.sampler == "entropy_under":
        size = {0: own["sample_size"]}
        return EntropyUnderSampler(
            own["bins"], own["epsilon"], 30, refine=own["refine"], sampling_strategy=size
        )
    return (
        HardNegativeSampler(own["sample_size"])
        if policy.sampler == "hard_negative"
        else at_random(policy)
    )


SCRIPTS = {
    "script, same samplers": (as_in_the_trial, {}),
    "script, random": (at_random, {}),
    "script, random, small trees": (at_random, SMALL_TREES),
}


def trials_a_minute(
    table: pd.DataFrame, target: str, policies: list[Policy], seconds: float
) -> dict:
    """Let each script repeat the trials, in a random order, for so many seconds."""
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    warnings.simplefilter("ignore")
    data = load_dataset(SearchSettings.resolve(target=target, split="random"), table)
    X, y, rates = data.train.values, data.train.y, {}
    for name, (sampler_of, settings) in SCRIPTS.items():
        study, started = optuna.create_study(direction="maximize"), time.monotonic()
        for place in np.random.default_rng(0).permutation(len(policies)):
            trial, scores = study.ask(), []
            for fold in data.plan.folds.shared:
                model = LGBMClassifier(**settings, reg_lambda=10, n_jobs=CORES, verbose=-1)
                model.fit(*sampler_of(policies[place]).fit_resample(X[fold.train], y[fold.train]))
                probability = model.predict_proba(X[fold.held_out])[:, 1]
                scores.append(average_precision_score(y[fold.held_out], probability))
            study.tell(trial, np.mean(scores))
            if time.monotonic() - started > seconds:
                break
        rates[name] = 60 * len(study.trials) / (time.monotonic() - started)
    return rates
