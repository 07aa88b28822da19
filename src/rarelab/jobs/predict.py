"""`predict`: score a file, a chunk at a time, in the order of its rows."""

from collections.abc import Iterator

import pandas as pd

from rarelab.data.names import find_columns
from rarelab.data.read import read_chunks
from rarelab.data.write import check_output, write_table
from rarelab.errors import InputError, listing
from rarelab.report.screen import Screen
from rarelab.runtime.cells import CellError
from rarelab.runtime.predictor import Predictor
from rarelab.settings import PredictSettings
from rarelab.tracking.packaging import load_predictor
from rarelab.tuning.clock import Clock


def run(settings: PredictSettings, screen: Screen, clock: Clock) -> None:
    check_output(settings.output, settings.data)
    model = load_predictor(settings.model)
    threshold = model.threshold if settings.threshold is None else settings.threshold
    rows = flagged = 0

    def chunks() -> Iterator[pd.DataFrame]:
        nonlocal rows, flagged
        for chunk in read_chunks(settings.data, settings):
            kept = _kept(list(chunk.columns), settings.keep)
            scores = _score(model, chunk, threshold, settings.data)
            rows, flagged = rows + len(chunk), flagged + (scores["probability"] >= threshold).sum()
            yield pd.concat([chunk[kept], scores], axis=1)

    write_table(settings.output, chunks())
    screen.say(
        f"Wrote {rows:,} rows to {settings.output}: {flagged:,} are predicted positive "
        f"at a threshold of {threshold:.3g}."
    )


def _kept(columns: list[str], keep: list[str]) -> list[str]:
    everything = keep == ["all"] and "all" not in columns
    kept = columns if everything else find_columns(keep, columns, "--keep")
    if clashing := {"probability", "prediction"} & set(kept):
        raise InputError(f"--keep {listing(clashing)} would clash with the output. Rename it.")
    return kept


def _score(model: Predictor, chunk: pd.DataFrame, threshold: float, source: str) -> pd.DataFrame:
    needed = [column["name"] for column in model.state["columns"]]
    if missing := [name for name in needed if name not in chunk.columns]:
        raise InputError(
            f"{source} lacks the columns {listing(missing)}, which the model needs. "
            f"It has {listing(chunk.columns)}."
        )
    try:
        return model.predict(chunk, {"threshold": threshold})
    except CellError as error:
        raise InputError(
            f"{error} Mend or empty those cells. For other marks in numbers, "
            "pass --decimal or --thousands."
        ) from None
