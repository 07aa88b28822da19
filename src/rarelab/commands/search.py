"""The way into `search`. It imports little, so that the workers can start first."""

from __future__ import annotations

import time
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from rarelab.errors import InputError
from rarelab.executors import open_executor
from rarelab.report.screen import Screen
from rarelab.settings import SearchSettings
from rarelab.tuning.budget import DEFAULT_SECONDS, TimeBudget

if TYPE_CHECKING:
    import pandas as pd


class SearchResult(NamedTuple):
    """`model` is the registered version, as `mlflow.pyfunc.load_model` returns it."""

    leaderboard: pd.DataFrame
    model: Any
    run_id: str


def search(frame: Any, target: Any = None, **settings: Any) -> SearchResult:
    """Search samplers and classifiers for a table, log every trial, and register the best.

    Parameters
    ----------
    frame : pandas or polars DataFrame, array, or whatever ``--data`` takes
        The table. ``test_data`` takes the same.
    target : str or array-like
        The label's column, or the labels themselves.
    **settings
        Any setting of ``rarelab search``, such as ``time_budget=60``. Samplers and classifiers
        are given by name: `RareLabClassifier` takes your own, but those cannot be registered.

    Returns
    -------
    leaderboard : DataFrame
    model : the registered version, loaded by ``mlflow.pyfunc``
    run_id : str

    Raises
    ------
    RareLabError
        For bad input, or a store that cannot be used.

    Examples
    --------
    >>> leaderboard, model, run_id = search("table.csv", "fraud", n_trials=8)  # doctest: +SKIP
    """
    started, frames = time.monotonic(), {}
    from rarelab.data.read import as_frame

    for name, table in (("data", frame), ("test_data", settings.pop("test_data", None))):
        if table is None or isinstance(table, str | Path):
            settings[name] = table
        else:
            frames[name] = as_frame(table)
    if hasattr(target, "__len__") and not isinstance(target, str):
        labels = as_frame(target)
        if "data" not in frames or labels.shape != (len(frames["data"]), 1):
            raise InputError("Give one label for each row of a frame or array, or a column's name.")
        target = str(getattr(target, "name", None) or "target")
        frames["data"] = frames["data"].assign(**{target: labels.iloc[:, 0].to_numpy()})
    return run(SearchSettings.resolve(target=target, **settings), Screen(), started, frames)


def run(
    settings: SearchSettings,
    screen: Screen,
    started: float,
    frames: dict[str, pd.DataFrame] | None = None,
) -> SearchResult:
    if settings.time_budget is None and settings.n_trials is None:
        settings = settings.model_copy(update={"time_budget": DEFAULT_SECONDS})
    budget = TimeBudget(settings.time_budget, started=started)
    with open_executor(settings.n_jobs, settings.scheduler, budget.is_limited) as executor:
        from rarelab.commands.searching import search_and_register

        return SearchResult(*search_and_register(settings, frames, executor, budget, screen))
