"""Where trials run: in this process, in local processes, or on a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from joblib import cpu_count

from rarelab.tuning.workers.base import InProcess, Workers
from rarelab.tuning.workers.local import LocalProcesses


@contextmanager
def open_workers(n_jobs: int | None, scheduler: str | None, timed: bool) -> Iterator[Workers]:
    """A `timed` job needs processes even for one job: only a process can be stopped."""
    cores = cpu_count()
    jobs = cores if n_jobs in (None, -1) else n_jobs
    workers: Workers
    if scheduler:
        from rarelab.tuning.workers.dask import connect

        workers = connect(scheduler)
    else:
        workers = LocalProcesses(jobs, cores) if timed or jobs > 1 else InProcess(cores)
    try:
        yield workers
    finally:
        workers.close()
