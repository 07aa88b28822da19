"""`register`: fit any trial's policy again, on its own table and folds, and register it."""

from rarelab.commands import preparation
from rarelab.commands.fitting import fit_and_register
from rarelab.data.dataset import load_as_stored
from rarelab.errors import InputError
from rarelab.report.screen import Screen
from rarelab.settings import RegisterSettings, SearchSettings, with_new_rule
from rarelab.tracking import store
from rarelab.tracking.origin import read_origin


@store.session()
def run(given: RegisterSettings, screen: Screen, started: float) -> None:
    preparation.check_outputs(given)
    origin = read_origin(given.run_id)
    earlier = origin.settings.model_dump(include=set(SearchSettings.model_fields))
    earlier |= dict.fromkeys(["summary", "experiment", "time_budget", "scheduler"])
    settings = SearchSettings.resolve(**with_new_rule(earlier, given.given("run_id")))
    if settings.data is None:
        raise InputError("That search was given a DataFrame. Save it, and give the file to --data.")
    preparation.check_outputs(settings)
    data = load_as_stored(
        settings, lambda data: data.digest == origin.data_digest, origin.table_format
    )
    screen.table_read(data.profile())
    if data.digest != origin.data_digest:
        raise InputError(
            f"The table {settings.data} has changed since that run (digest {origin.data_digest} "
            f"then, {data.digest} now). Give the same rows to --data, or search again."
        )
    fit_and_register(
        "register", [(origin.policy, 1.0)], data, settings, screen, {"trial_run_id": given.run_id}
    )
