"""What a user would do instead of RareLab. Each peer returns scores for the test rows."""

import os

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from lightgbm import LGBMClassifier
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OrdinalEncoder

CORES = 2


def pin_to_cores() -> None:
    """Keep this process and its children to the cores that every method gets."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])


def as_numbers_and_categories(X: pd.DataFrame) -> pd.DataFrame:
    names = [f"x{index}" for index in range(X.shape[1])]  # LightGBM refuses some names
    X = X.set_axis(names, axis=1)
    return X.astype(dict.fromkeys(X.select_dtypes(exclude=["number", "bool"]), "category"))


def _lightgbm(seed: int, **params: float) -> LGBMClassifier:
    return LGBMClassifier(n_jobs=CORES, random_state=seed, verbose=-1, **params)


def lightgbm_default(X: pd.DataFrame, y: np.ndarray, test: pd.DataFrame, seed: int, _: float):
    return _lightgbm(seed).fit(X, y).predict_proba(test)[:, 1]


def lightgbm_l2(X: pd.DataFrame, y: np.ndarray, test: pd.DataFrame, seed: int, _: float):
    return _lightgbm(seed, reg_lambda=10).fit(X, y).predict_proba(test)[:, 1]


def smote_lightgbm(X: pd.DataFrame, y: np.ndarray, test: pd.DataFrame, seed: int, _: float):
    codes = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
    pipeline = make_pipeline(
        make_column_transformer(
            (codes, make_column_selector(dtype_include="category")), remainder="passthrough"
        ),
        SimpleImputer(strategy="median", keep_empty_features=True),
        SMOTE(random_state=seed),
        _lightgbm(seed),
    )
    return pipeline.fit(X, y).predict_proba(test)[:, 1]


def catboost_default(X: pd.DataFrame, y: np.ndarray, test: pd.DataFrame, seed: int, _: float):
    from catboost import CatBoostClassifier

    levels = list(X.select_dtypes("category"))
    X, test = (rows.assign(**{name: rows[name].cat.codes for name in levels}) for rows in (X, test))
    model = CatBoostClassifier(
        thread_count=CORES, random_seed=seed, verbose=False, allow_writing_files=False
    )
    return model.fit(X, y, cat_features=levels).predict_proba(test)[:, 1]


def flaml(X: pd.DataFrame, y: np.ndarray, test: pd.DataFrame, seed: int, budget: float):
    from flaml import AutoML

    automl = AutoML()
    automl.fit(
        X,
        y,
        task="classification",
        metric="ap",
        time_budget=budget,
        n_jobs=CORES,
        seed=seed,
        verbose=0,
        mlflow_logging=False,
    )
    return automl.predict_proba(test)[:, 1]


PEERS = {
    peer.__name__: peer
    for peer in (catboost_default, flaml, lightgbm_default, lightgbm_l2, smote_lightgbm)
}
