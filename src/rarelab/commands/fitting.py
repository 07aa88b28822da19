"""What `register` and `retrain` share: fit given policies, with no search, and register them."""

from contextlib import ExitStack

from rarelab.commands import preparation, publication
from rarelab.data.dataset import Dataset
from rarelab.executors import open_executor
from rarelab.process import uninterrupted
from rarelab.report.screen import Screen
from rarelab.settings import SearchSettings
from rarelab.threads import thread_limit
from rarelab.tracking import registry
from rarelab.tracking.run import Run, closing
from rarelab.training.policy import Policy
from rarelab.tuning.problem import Problem
from rarelab.tuning.run import fit_policies


def fit_and_register(
    job: str,
    policies: list[tuple[Policy, float]],
    data: Dataset,
    settings: SearchSettings,
    screen: Screen,
    tags: dict[str, str],
) -> None:
    registry.check_name(name := settings.model_name or f"rarelab-{data.source.name}")
    problem = Problem.for_policies(
        data, preparation.settled(settings, data, model_name=name), policies
    )
    title = f"{job} {policies[0][0].name if len(policies) == 1 else 'blend'}"
    # Starting workers takes longer than a small table's fits do.
    jobs = 1 if problem.is_small else settings.n_jobs
    with ExitStack() as stack, closing(Run.start(job, title, settings.experiment, tags)) as run:
        run.log_settings(problem.settings)
        run.log_dataset(data)
        with thread_limit(1), open_executor(jobs, None, timed=False) as executor:
            result = fit_policies(problem, policies, executor)
        stack.enter_context(uninterrupted())  # until the run has been closed
        publication.register_alone(
            run, name, problem, result, screen, settings.summary, job == "register"
        )
