"""The way into a search. It imports little, so that workers start while the rest loads."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from rarelab.report.screen import Screen
from rarelab.settings import SearchSettings
from rarelab.tuning.clock import Clock
from rarelab.tuning.workers import open_workers

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_BUDGET = 110.0


class SearchResult(NamedTuple):
    """`model` is the registered version, as `mlflow.pyfunc.load_model` returns it."""

    leaderboard: pd.DataFrame
    model: Any
    run_id: str


def search(
    frame: pd.DataFrame | str | Path, target: str | None = None, **settings: Any
) -> SearchResult:
    """Search samplers and classifiers for a table, log every trial, and register the best.

    `frame` and `test_data` take a DataFrame or whatever `--data` takes. Every other keyword is
    a setting of `rarelab search`, such as `time_budget=60` or `samplers=["none", "cssmc"]`.
    Bad input raises `RareLabError`.
    """
    frames = {}
    for name, table in (("data", frame), ("test_data", settings.pop("test_data", None))):
        if table is None or isinstance(table, str | Path):
            settings[name] = table
        else:
            frames[name] = table
    return run(SearchSettings.resolve(target=target, **settings), Screen(), Clock(), frames)


def run(
    settings: SearchSettings,
    screen: Screen,
    clock: Clock,
    frames: dict[str, pd.DataFrame] | None = None,
) -> SearchResult:
    if settings.time_budget is None and settings.n_trials is None:
        settings = settings.model_copy(update={"time_budget": DEFAULT_BUDGET})
    if settings.time_budget:
        clock = Clock(settings.time_budget, clock.started)
    with open_workers(settings.n_jobs, settings.scheduler, bool(settings.time_budget)) as workers:
        from rarelab.jobs.searching import Search

        return SearchResult(*Search(settings, screen, clock, workers, frames or {}).run())
