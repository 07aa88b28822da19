"""`rarelab.search`: the `search` command, for a frame in the user's own Python process."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from rarelab.errors import InputError
from rarelab.locations import FRAME, addressable
from rarelab.process import Start
from rarelab.report.screen import Screen
from rarelab.settings import SearchSettings, Settings
from rarelab.summaries import remove_earlier_summary

if TYPE_CHECKING:
    import pandas as pd


S = TypeVar("S", bound=Settings)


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
    start, tables = Start.now(), {"data": frame}
    if hasattr(target, "__len__") and not isinstance(target, str):
        tables["data"], target = _with_labels(frame, target)
    with _command("search", SearchSettings, settings | tables | {"target": target}) as given:
        from rarelab.commands.search import run

        return SearchResult(*run(given, Screen(), start))


def _with_labels(table: Any, labels: Any) -> tuple[pd.DataFrame, str]:
    from rarelab.sources.source import as_frame

    column = as_frame(labels)
    if isinstance(table, str | Path) or column.shape != (len(frame := as_frame(table)), 1):
        raise InputError("Give one label for each row of a frame or array, or a column's name.")
    name = str(getattr(labels, "name", None) or "target")
    return frame.assign(**{name: column.iloc[:, 0].to_numpy()}), name


@contextmanager
def _command(name: str, kind: type[S], values: dict[str, Any]) -> Iterator[S]:
    """Resolve a command's settings, in which each frame has an address."""
    from rarelab.sources.source import as_frame

    frames = {}
    for role in ("data", "test_data", "history"):
        if not isinstance(table := values.get(role), str | Path | None):
            values[role] = FRAME + ("" if role == "data" else role)
            frames[values[role]] = as_frame(table)
    remove_earlier_summary(values)
    with addressable(frames):
        yield kind.resolve(**values)
