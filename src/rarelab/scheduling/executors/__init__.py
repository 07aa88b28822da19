"""Where folds are fitted: in this process, in local processes, or on a Dask cluster."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from joblib import cpu_count

from rarelab.scheduling.executors.base import Executor, InProcess
from rarelab.scheduling.executors.local import LocalProcesses


def usable_cores(n_jobs: int | None) -> int:
    """joblib's count respects the affinity and a container's CPU limit."""
    return cpu_count() if n_jobs is None or n_jobs < 0 else n_jobs


@contextmanager
def open_executor(
    n_jobs: int | None, scheduler: str | None, timed: bool, may_fork: bool = False
) -> Iterator[Executor]:
    """Start the workers. A `timed` search needs a process even for one job, so as to stop it."""
    jobs = usable_cores(n_jobs)
    executor: Executor
    if scheduler:
        from rarelab.scheduling.executors.dask import connect

        executor = connect(scheduler)
    else:
        executor = LocalProcesses(jobs, may_fork) if timed or jobs > 1 else InProcess(1)
    with closing(executor):
        yield executor
