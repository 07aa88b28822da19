"""`register`: fit any trial's policy again, on its own table and folds, and register it."""

from contextlib import ExitStack

from rarelab.data.dataset import Dataset, load_as_stored, settled
from rarelab.errors import InputError
from rarelab.process import Start, uninterrupted
from rarelab.report.screen import Screen
from rarelab.scheduling.executors.base import InProcess
from rarelab.scheduling.passes import ScheduledPasses, open_passes
from rarelab.search.problem import Problem
from rarelab.search.run import fit_policies
from rarelab.settings import RegisterSettings, SearchSettings, overridden
from rarelab.threads import thread_limit
from rarelab.tracking import outputs, registry, results, store
from rarelab.tracking.origin import Origin, read_origin
from rarelab.tracking.run import Run, closing
from rarelab.training.policy import Policy

_CARD_TITLES = {"register": "From a trial", "retrain": "Retrained"}


@store.session()
def run(given: RegisterSettings, screen: Screen, start: Start) -> None:
    origin = read_origin(given.run_id)
    earlier = origin.settings.model_dump(include=set(SearchSettings.model_fields))
    earlier |= dict.fromkeys(["summary", "experiment", "time_budget", "scheduler", "by"])
    settings = SearchSettings.resolve(**overridden(earlier, given.given("run_id")))
    if settings.data is None:
        raise InputError("That search was given a DataFrame. Save it, and give the file to --data.")
    outputs.check_outputs(settings)
    outputs.check_outputs(given)  # which alone knows its config
    with open_passes(screen, settings.n_jobs) as passes:
        _register(origin, given.run_id, settings, passes, screen)


def _register(
    origin: Origin, run_id: str, settings: SearchSettings, passes: ScheduledPasses, screen: Screen
) -> None:
    data = load_as_stored(
        settings,
        lambda data: data.digest == origin.data_digest,
        origin.table_format,
        passes=passes,
        recipe=origin.recipe,
    )
    screen.table_read(data.profile())
    if data.digest != origin.data_digest:
        raise InputError(
            f"The table {settings.data} has changed since that run (digest {origin.data_digest} "
            f"then, {data.digest} now). Give the same rows to --data, or search again."
        )
    tags, held_back = {"trial_run_id": run_id}, ""
    if origin.was_overruled:
        held_back = "this trial's search chose another trial, after scoring its finalists again"
    fit_and_register(
        "register", [(origin.policy, 1.0)], data, settings, passes, screen, tags, held_back
    )


def fit_and_register(
    job: str,
    policies: list[tuple[Policy, float]],
    data: Dataset,
    settings: SearchSettings,
    passes: ScheduledPasses,
    screen: Screen,
    tags: dict[str, str],
    held_back: str,
) -> None:
    """Fit the given policies with no search, and register them. `retrain` does so too."""
    registry.check_name(name := settings.model_name or f"rarelab-{data.source.name}")
    problem = Problem.for_policies(data, settled(settings, data, model_name=name), policies)
    title = f"{job} {policies[0][0].name if len(policies) == 1 else 'blend'}"
    with ExitStack() as stack, closing(Run.start(job, title, settings.experiment, tags)) as run:
        run.log_settings(problem.settings)
        run.log_dataset(data)
        # Starting workers takes longer than a small table's fits do.
        executor = InProcess(1) if problem.is_small else passes.executor()
        with thread_limit(1):
            result = fit_policies(problem, policies, executor)
        stack.enter_context(uninterrupted())  # until the run has been closed
        results.register_alone(run, name, problem, result, screen, held_back, _CARD_TITLES[job])
