"""`rarelab.search`: the `search` command, for a frame in the user's own Python process."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from rarelab.errors import InputError
from rarelab.process import Start
from rarelab.report.screen import Screen
from rarelab.settings import SearchSettings
from rarelab.summaries import remove_earlier_summary
from rarelab.threads import polars_limit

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
        are given by name, and a sampler of your own as ``"package.module:Class"``.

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
    start, frames = Start.now(), {}
    tables = {"data": frame, "test_data": settings.get("test_data")}
    paths = {
        name: table if isinstance(table, str | Path) else None for name, table in tables.items()
    }
    remove_earlier_summary(settings | paths)
    # Imported only now, so that the time budget covers the libraries' loading too.
    from rarelab.commands.search import run
    from rarelab.sources.source import as_frame

    for name, table in tables.items():
        if table is not None and paths[name] is None:
            frames[name] = as_frame(table)
    if hasattr(target, "__len__") and not isinstance(target, str):
        labels = as_frame(target)
        if "data" not in frames or labels.shape != (len(frames["data"]), 1):
            raise InputError("Give one label for each row of a frame or array, or a column's name.")
        target = str(getattr(target, "name", None) or "target")
        frames["data"] = frames["data"].assign(**{target: labels.iloc[:, 0].to_numpy()})
    resolved = SearchSettings.resolve(target=target, **settings | paths)
    with polars_limit(resolved.n_jobs):
        return SearchResult(*run(resolved, Screen(), start, frames))
