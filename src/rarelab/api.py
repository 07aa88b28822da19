"""The commands as functions, for frames in the user's own Python process."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from rarelab.advice import as_parameters, refusals_in_python
from rarelab.commands import COMMANDS, lacking_flags
from rarelab.config import merged
from rarelab.errors import InputError
from rarelab.locations import FRAME, addressable
from rarelab.process import Start
from rarelab.report.screen import Screen
from rarelab.results import (
    BacktestResult,
    CompareResult,
    EvaluateResult,
    RetrainResult,
    SearchResult,
)
from rarelab.settings import PredictSettings, ScoreSettings, Settings
from rarelab.summaries import remove_earlier_summary

if TYPE_CHECKING:
    import pandas as pd

S = TypeVar("S", bound=Settings)


def search(frame: Any, target: Any = None, **settings: Any) -> SearchResult:
    """Search samplers and classifiers for a table, log every trial, and register the best.

    Parameters
    ----------
    frame : pandas or polars DataFrame, array, or whatever ``--data`` takes
        The table. ``test_data`` and ``history`` take the same.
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
    return SearchResult(*_run("search", _with_target(frame, target), settings))


def compare(frame: Any, target: Any = None, **settings: Any) -> CompareResult:
    """Compare every sampler with no resampling, on one table or on several.

    Parameters
    ----------
    frame : pandas or polars DataFrame, array, or whatever ``--data`` takes
        The table. Several come as a list, or as a dict by their names.
    target : str or array-like
        The label's column, or the labels of one table.
    **settings
        Any setting of ``rarelab compare``, such as ``samplers=["cssmc", "smote"]``.

    Returns
    -------
    result : CompareResult
        With the `verdict`, and the frame `samplers`.

    Raises
    ------
    RareLabError
        For bad input, or a store that cannot be used.

    Examples
    --------
    >>> compare({"2024": last_year, "2025": this_year}, "fraud").samplers  # doctest: +SKIP
    """
    named = frame if isinstance(frame, Mapping) else {}
    if isinstance(frame, list | tuple):
        named = {f"table-{number}": table for number, table in enumerate(frame, 1)}
    if not named or not all(hasattr(t, "columns") or _is_address(t) for t in named.values()):
        return _run("compare", _with_target(frame, target), settings)
    frames = {FRAME + str(name): t for name, t in named.items() if not _is_address(t)}
    tables = [
        {"data": str(t) if _is_address(t) else FRAME + str(name)} for name, t in named.items()
    ]
    return _run("compare", {"tables": tables, "target": target}, settings, frames)


def predict(uri: str, rows: Any, **settings: Any) -> pd.DataFrame:
    """Score rows with a registered model.

    Parameters
    ----------
    uri : str
        Such as ``models:/NAME@champion``.
    rows : pandas or polars DataFrame, list of dicts, or whatever ``--data`` takes
        The rows to score. ``history`` takes the same.
    **settings
        Any setting of ``rarelab predict``, such as ``reasons=3`` or ``table="payments"``. With an
        ``output``, the scores are written there too.

    Returns
    -------
    scores : pandas DataFrame
        `probability` and `prediction` for each row, with the index of a pandas frame. A model of
        several classes gives `probability_CLASS` for each in place of `probability`.

    Raises
    ------
    RareLabError
        For bad input, or a store that cannot be used.

    Examples
    --------
    >>> today.join(predict("models:/fraud@champion", today, history=log))  # doctest: +SKIP
    """
    import pandas as pd

    from rarelab.scheduling.executors import usable_cores
    from rarelab.scoring.predictions import Predictions
    from rarelab.tracking import outputs, store
    from rarelab.tracking.loading import load_model

    kind = (
        PredictSettings if "output" in merged(settings.get("config"), settings) else ScoreSettings
    )
    with (
        _resolved("predict", kind, {"model": uri, "data": rows}, settings) as given,
        store.session(),
    ):
        output = outputs.open_output(given) if isinstance(given, PredictSettings) else None
        predictions = Predictions(load_model(uri).model, given, usable_cores(None))
        batches = list(predictions.batches(needs_key=bool(output and output.location.is_database)))
        if output:
            output.write(batches, predictions.uuids)
    for message in [*predictions.faults, *(notice.message for notice in predictions.notices)]:
        warnings.warn(as_parameters(message), stacklevel=2)
    scores = pd.concat(batches, ignore_index=True)
    return scores.set_axis(rows.index) if isinstance(rows, pd.DataFrame) else scores


def evaluate(uri: str | Sequence[str], rows: Any, **settings: Any) -> EvaluateResult:
    """Check that registered models are sound on new rows, and log that as a run.

    Parameters
    ----------
    uri : str or list of str
        Such as ``models:/NAME@champion``. Further models are compared with the first.
    rows : pandas or polars DataFrame, list of dicts, or whatever ``--data`` takes
        The new rows, with their labels where known. ``history`` takes the same.
    **settings
        Any setting of ``rarelab evaluate``, such as ``by="country"`` or ``promote=True``.

    Returns
    -------
    result : EvaluateResult
        With the frames `scores`, `shifts` and `segments`, the `warnings`, and `promoted`.

    Raises
    ------
    RareLabError
        For bad input, or a store that cannot be used. Also for a warning that ``fail_on`` names.

    Examples
    --------
    >>> evaluate("models:/fraud@champion", last_month).scores  # doctest: +SKIP
    """
    return _run("evaluate", {"model": uri, "data": rows}, settings)


def retrain(uri: str, rows: Any, **settings: Any) -> RetrainResult:
    """Train a registered model's policy again on new rows, and register it as the challenger.

    Parameters
    ----------
    uri : str
        Such as ``models:/NAME@champion``.
    rows : pandas or polars DataFrame, list of dicts, or whatever ``--data`` takes
        The rows to learn from. ``test_data`` and ``history`` take the same.
    **settings
        Any setting of ``rarelab retrain``, such as ``threshold_only=True``.

    Returns
    -------
    result : RetrainResult
        With the new `model_uri`, its `alias`, and the frame `scores`.

    Raises
    ------
    RareLabError
        For bad input, or a store that cannot be used.

    Examples
    --------
    >>> retrain("models:/fraud@champion", this_year).model_uri  # doctest: +SKIP
    """
    return _run("retrain", {"model": uri, "data": rows}, settings)


def backtest(
    uri: str, rows: Any, every: str | float | None = None, **settings: Any
) -> BacktestResult:
    """Replay a log with a frozen and a retrained model, and say whether retraining helps.

    Parameters
    ----------
    uri : str
        Such as ``models:/NAME@champion``. The model needs a time column.
    rows : pandas or polars DataFrame, list of dicts, or whatever ``--data`` takes
        The log. ``history`` takes the same.
    every : str or number
        The length of a period: such as ``"30d"``, or a number for numeric times.
    **settings
        Any other setting of ``rarelab backtest``, such as ``top_k=100``.

    Returns
    -------
    result : BacktestResult
        With the `verdict`, and the frame `periods`.

    Raises
    ------
    RareLabError
        For bad input, or a store that cannot be used.

    Examples
    --------
    >>> backtest("models:/fraud@champion", log, every="30d").periods  # doctest: +SKIP
    """
    own = {"model": uri, "data": rows, "every": every}
    return _run("backtest", own, settings)


def _run(
    name: str, own: dict[str, Any], settings: dict[str, Any], frames: dict[str, Any] | None = None
) -> Any:
    start = Start.now()
    with _resolved(name, COMMANDS[name][0], own, settings, frames) as given:
        # Imported only now, so that a time budget covers the libraries' loading too.
        command = import_module(f"rarelab.commands.{name}")
        return command.run(given, Screen(lacking_flags(name)), start)


@contextmanager
def _resolved(
    name: str,
    kind: type[S],
    own: dict[str, Any],
    settings: dict[str, Any],
    frames: dict[str, Any] | None = None,
) -> Iterator[S]:
    """Join a function's `own` arguments with its further settings. Each frame gets an address."""
    from rarelab.sources.source import as_frame

    if twice := own.keys() & settings.keys():
        raise InputError(
            f"{name}() takes `{twice.pop()}` as one of its first arguments. Give it there."
        )
    values, frames = settings | own, dict(frames or {})
    for role in ("data", "test_data", "history"):
        if (table := values.get(role)) is not None and not _is_address(table):
            values[role] = FRAME + ("" if role == "data" else role)
            frames[values[role]] = table
    # Such as a frame's columns for `keep`, or a NumPy number.
    values = {name: v.tolist() if hasattr(v, "tolist") else v for name, v in values.items()}
    with refusals_in_python(lacking_flags(name)):
        remove_earlier_summary(values)
        with addressable({address: as_frame(table) for address, table in frames.items()}):
            yield kind.resolve(**values)


def _is_address(table: Any) -> bool:
    return isinstance(table, str | Path)


def _with_target(table: Any, target: Any) -> dict[str, Any]:
    """Return a table and its label's column. Labels that came apart become a column."""
    if not hasattr(target, "__len__") or isinstance(target, str):
        return {"data": table, "target": target}
    from rarelab.sources.source import as_frame

    labels = as_frame(target)
    if _is_address(table) or labels.shape != (len(frame := as_frame(table)), 1):
        raise InputError("Give one label for each row of a frame or array, or a column's name.")
    name = str(getattr(target, "name", None) or "target")
    return {"data": frame.assign(**{name: labels.iloc[:, 0].to_numpy()}), "target": name}
