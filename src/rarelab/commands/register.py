"""`register`: fit a trial or a search's winner again, on its own table and folds."""

from dataclasses import replace

from rarelab.errors import InputError, OtherTableError
from rarelab.plan.dataset import Dataset, load_dataset
from rarelab.plan.table import TableName
from rarelab.process import Start
from rarelab.report.screen import Screen
from rarelab.scheduling.passes import ScheduledPasses, open_passes
from rarelab.search.own_samplers import kinds_for
from rarelab.settings import RegisterSettings, SearchSettings, overridden
from rarelab.tracking import outputs, registry, results, store
from rarelab.tracking.fixed_policies import fit_and_register
from rarelab.tracking.kept_rule import with_champions_rule
from rarelab.tracking.origin import Origin, read_origin


@store.session()
def run(given: RegisterSettings, screen: Screen, start: Start) -> None:
    origin = read_origin(given.run_id)
    kinds = kinds_for([policy for policy, _ in origin.policies], given.samplers)
    earlier = origin.settings.model_dump(include=set(SearchSettings.model_fields))
    earlier |= dict.fromkeys(["summary", "experiment", "time_budget", "scheduler", "by"])
    earlier["cold_start"] = True  # whatever its history lacked, the search has had these same rows
    settings = SearchSettings.resolve(**overridden(earlier, given.given("run_id", "samplers")))
    if settings.data is None:
        raise InputError("That search was given a DataFrame. Save it, and give the file to --data.")
    outputs.check_outputs(settings)
    outputs.check_outputs(given)  # which alone knows its config
    name = settings.model_name or f"rarelab-{TableName.of(settings.data_location).short}"
    terms = results.Terms(name, bool(settings.rule), title="From a trial")
    if origin.was_overruled:
        why = "this trial's search chose another model, after scoring its finalists again"
        terms = replace(terms, held_back=why)
    registry.check_name(name)
    settings = with_champions_rule(settings, name, screen)
    with open_passes(screen, settings.n_jobs) as passes:
        data = _stored_table(origin, settings, passes, screen)
        policies, tags = origin.policies, {"trial_run_id": given.run_id}
        fit_and_register("register", policies, data, settings, passes, screen, tags, terms, kinds)


def _stored_table(
    origin: Origin, settings: SearchSettings, passes: ScheduledPasses, screen: Screen
) -> Dataset:
    try:
        data = load_dataset(settings, earlier=origin.plan, passes=passes)
    except OtherTableError as change:
        raise InputError(
            f"{settings.data_location.title} has changed since that run: {change}. Give the same "
            "rows to --data, or search again."
        ) from None
    screen.table_read(data.profile())
    if data.plan.digest != origin.data_digest:
        screen.say(
            "That run's rows or folds cannot be rebuilt, so its policy is scored on new ones."
        )
    return data
