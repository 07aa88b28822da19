"""What a user would write by hand for a log: the published history features and one LightGBM."""

import numpy as np
import pandas as pd
import polars as pl
from lightgbm import LGBMClassifier
from peers import CORES

_HOURS = (1, 24, 7 * 24, 30 * 24)
_PERIODS = (1, 2, 3, 4)
_AVERAGED = 3


def hand_made(
    log: pd.DataFrame, about: dict, gap, is_train: pd.Series, is_test: pd.Series
) -> np.ndarray:
    """Score the test rows. The means are of the three numbers that have the most values."""
    target, times = about["target"], log[about["time"]]
    X = log.drop(columns=[target, about["time"]])
    X = X.drop(columns=[name for name in about["entities"] if X[name].nunique() > 1_000])
    numbers = X.select_dtypes("number").drop(columns=about["entities"], errors="ignore")
    averaged = list(numbers.nunique().nlargest(_AVERAGED).index)
    X = X.astype(dict.fromkeys(X.select_dtypes("datetime"), "int64"))
    X = X.astype(dict.fromkeys(X.select_dtypes("str"), "category"))
    windows = _PERIODS
    if times.dtype.kind == "M":
        X = X.assign(hour=times.dt.hour, weekday=times.dt.day_of_week)
        times, gap = times.dt.as_unit("s").astype("int64"), gap.total_seconds()
        windows = tuple(3_600 * hours for hours in _HOURS)
    events = pl.from_pandas(log[[*about["entities"], *averaged, target]].assign(_time=times))
    parts = [_history(events, e, averaged, target, windows, int(gap)) for e in about["entities"]]
    X = pd.concat([X, *parts], axis=1, ignore_index=True)
    model = LGBMClassifier(n_estimators=200, reg_lambda=10, n_jobs=CORES, verbose=-1)
    return model.fit(X[is_train], log[target][is_train]).predict_proba(X[is_test])[:, 1]


def _history(
    events: pl.DataFrame, entity: str, averaged: list[str], target: str, windows: tuple, gap: int
) -> pd.DataFrame:
    events, columns = events.with_row_index("_row").sort(entity, "_time"), []
    for window in windows:
        past = events.rolling("_time", period=f"{window}i", closed="left", group_by=entity).agg(
            pl.len(), pl.col(averaged).mean(), previous=pl.col("_time").max()
        )
        known = events.rolling(
            "_time", period=f"{window}i", offset=f"-{window + gap}i", group_by=entity
        ).agg(positives=pl.col(target).sum(), rate=pl.col(target).mean())
        columns += [past["len"], known["positives"], known["rate"], *past.select(averaged)]
        columns += [events[name] / past[name] for name in averaged]
    columns.append(events["_time"] - past["previous"])
    values = np.column_stack([column.cast(pl.Float32).to_numpy() for column in columns])
    return pd.DataFrame(values[np.argsort(events["_row"].to_numpy())])
