"""Fitting given policies with no search, and registering them, for `register` and `retrain`."""

from contextlib import ExitStack

from rarelab.plan.dataset import Dataset, settled
from rarelab.process import uninterrupted
from rarelab.report.screen import Screen
from rarelab.results import RetrainResult
from rarelab.scheduling.executors.base import InProcess
from rarelab.scheduling.passes import ScheduledPasses
from rarelab.search.problem import Problem
from rarelab.search.run import fit_policies
from rarelab.settings import SearchSettings
from rarelab.threads import thread_limit
from rarelab.tracking import results
from rarelab.tracking.run import Run, closing
from rarelab.training.folds import Kinds
from rarelab.training.policy import Policy


def fit_and_register(
    job: str,
    policies: list[tuple[Policy, float]],
    data: Dataset,
    settings: SearchSettings,
    passes: ScheduledPasses,
    screen: Screen,
    tags: dict[str, str],
    terms: results.Terms,
    kinds: Kinds,
) -> RetrainResult:
    """Fit the given policies with no search, and register them."""
    problem = Problem.for_policies(
        data, settled(settings, data, model_name=terms.name), policies, kinds
    )
    joined = "stack" if problem.parts else "blend"
    title = f"{job} {policies[0][0].name if len(policies) == 1 else joined}"
    with ExitStack() as stack, closing(Run.start(job, title, settings.experiment, tags)) as run:
        run.log_settings(problem.settings)
        run.log_dataset(data)
        # Starting workers takes longer than one policy's fits on a small table do.
        executor = InProcess(1) if problem.is_small and len(policies) == 1 else passes.executor()
        with thread_limit(1):
            result = fit_policies(problem, policies, executor)
        stack.enter_context(uninterrupted())  # until the run has been closed
        return results.register_alone(run, problem, result, screen, terms)
