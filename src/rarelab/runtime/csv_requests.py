"""Keeping a CSV request's text as text, so that it gets the scores of the same rows in JSON.

MLflow's server reads a CSV with `pandas.read_csv`, which turns the level NA into a missing cell and
042 into 42. A model gets only the result, and has no setting for it. So the server's reader is
wrapped, for the columns that a loaded model reads as text.
"""

import io
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from .cells import canonical


def keep_text_of(names: Iterable[str]) -> None:
    from mlflow.pyfunc import scoring_server

    if not hasattr(scoring_server.parse_csv_input, "text_columns"):
        scoring_server.parse_csv_input = _Reader(scoring_server.parse_csv_input)
    scoring_server.parse_csv_input.text_columns.update(map(_key, names))  # type: ignore[attr-defined]


class _Reader:
    def __init__(self, parse: Callable[..., pd.DataFrame]) -> None:
        self._parse, self.text_columns = parse, set[str]()

    def __call__(self, csv_input: Any, schema: Any = None) -> pd.DataFrame:
        is_stream = hasattr(csv_input, "read")
        text = csv_input.read() if is_stream else None
        frame = self._parse(io.StringIO(text) if is_stream else csv_input, schema)
        if names := [name for name in frame.columns if _key(name) in self.text_columns]:
            again = io.StringIO(text) if is_stream else Path(csv_input)
            cells = pd.read_csv(again, dtype="str", keep_default_na=False, na_values=[""])
            frame[names] = cells[names]
        return frame


def _key(name: str) -> str:
    return canonical(name).strip().casefold()
