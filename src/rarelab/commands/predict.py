"""`predict`: score a table, a batch at a time, in the order of its rows."""

from rarelab.process import Start
from rarelab.report.screen import Screen
from rarelab.scheduling.executors import usable_cores
from rarelab.scoring.predictions import Predictions
from rarelab.settings import PredictSettings
from rarelab.tracking import outputs, store
from rarelab.tracking.loading import load_model


@store.session()
def run(settings: PredictSettings, screen: Screen, start: Start) -> None:
    output, model = outputs.open_output(settings), load_model(settings.model).model
    predictions = Predictions(model, settings, usable_cores(None), screen.row_progress)
    # A database keeps its rows in no order, so a score needs something that names its row.
    output.write(predictions.batches(needs_key=output.location.is_database), predictions.uuids)
    predicted = "positive" if model.positive else "to be of a rare class"
    screen.say(
        f"Wrote {predictions.rows:,} rows to {output.location}: {predictions.flagged:,} are "
        f"predicted {predicted} {predictions.rule}."
    )
    for fault in predictions.faults:
        screen.warn(fault)
    screen.alarm(predictions.notices)
