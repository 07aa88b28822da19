"""`register`: fit any trial's policy again, on its own table and folds, and register it."""

import time

from rarelab.errors import InputError
from rarelab.jobs import preparing, shipping
from rarelab.model.evaluation import evaluate
from rarelab.model.folds import FoldSet
from rarelab.model.policy import Trial
from rarelab.report import markdown
from rarelab.report.screen import Screen
from rarelab.settings import RegisterSettings, SearchSettings, ThresholdSettings
from rarelab.tracking.origin import Origin, read_origin
from rarelab.tracking.run import Run, closing
from rarelab.tuning.clock import Clock
from rarelab.tuning.finalists import Finalists
from rarelab.tuning.scoring import Task, score_policy
from rarelab.tuning.space import SearchSpace
from rarelab.tuning.workers import open_workers


def run(given: RegisterSettings, screen: Screen, clock: Clock) -> None:
    origin = read_origin(given.run_id)
    settings, policy = _settings(origin, given), origin.policy
    if settings.data is None:
        raise InputError("That search was given a DataFrame. Save it, and give the file to --data.")
    data = preparing.read(settings, screen, {})
    if data.train.digest != origin.data_digest:
        raise InputError(
            f"The table {settings.data} has changed since that run (digest {origin.data_digest} "
            f"then, {data.train.digest} now). Give the same rows to --data, or search again."
        )
    folds = FoldSet.of(data, settings.folds, settings.repeats or 1, 0, settings.seed)
    space = SearchSpace.of(folds.shape, [policy.sampler], [policy.classifier], settings)
    name = settings.model_name or f"rarelab-{data.source.name}"
    started = Run.start(
        "register", f"register {policy.name}", given.experiment, {"trial_run_id": given.run_id}
    )
    with closing(started) as run, open_workers(1, None, timed=False) as workers:
        run.log_settings(preparing.settled(settings, data, settings.repeats or 1, model_name=name))
        run.log_dataset(data)
        preparing.hand_over(folds, workers)
        scored = workers.submit(score_policy, Task(policy, folds.shared)).result()
        trial = Trial(0, policy, scored.outcome, time.time())
        finalists = Finalists(folds, space, settings.metric, False, len(data.test.y))
        finalists.add(trial, scored.fits)
        mixture = finalists.select(workers, clock, 0).mixtures["winner"]
        models = evaluate(data, {"winner": mixture}, folds.shared_labels, settings)
        shipment = shipping.ship(run, name, data, folds, trial, settings.metric, models)
        run.describe(markdown.model_card(data.profile(), models["winner"]))
        summary = shipping.log_winner(run, trial, models) | shipment.summary()
        shipping.publish(run, summary | {"n_trials": 1}, given.summary)
    screen.test_scores(models)
    shipment.show(screen)
    shipping.show_run(run, screen)


def _settings(origin: Origin, given: RegisterSettings) -> SearchSettings:
    """The search's own settings, except for what is given now."""
    values = origin.settings.model_dump(include=set(SearchSettings.model_fields))
    new = given.model_dump(exclude={"run_id"}, exclude_none=True)
    if new.keys() & ThresholdSettings.model_fields:
        values |= dict.fromkeys(ThresholdSettings.model_fields)
    return SearchSettings.resolve(**values | {"summary": None, "experiment": None} | new)
