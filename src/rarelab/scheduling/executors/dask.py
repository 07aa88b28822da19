"""Scoring on a Dask cluster. Only the driver uses Optuna's and MLflow's stores."""

import uuid
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any, TypeVar

from rarelab import __version__
from rarelab.errors import InputError, StoreError, first_line
from rarelab.scheduling.executors.base import Executor, WorkerLost
from rarelab.threads import thread_limit

try:
    import dask
    import distributed
except ImportError:
    raise InputError("--scheduler needs Dask. Install RareLab with its extra: .[dask]") from None

T = TypeVar("T")
_CONNECT_SECONDS = 10
_WORKER_WAIT_SECONDS = 30
# A job may hold a whole model. Dask's advice about that is nothing that a user could follow.
_LARGE_TASKS = {"distributed.admin.large-graph-warning-threshold": "1TB"}


class _Data(distributed.WorkerPlugin):
    """The scheduler sends a plugin once to each worker, also to one that joins or restarts."""

    def __init__(self, data: Any) -> None:
        self.data = data


def _call(plugin: str, function: Callable[..., T], *args: Any) -> T:
    with thread_limit(1):  # Dask already runs a task on each of the worker's cores
        loaded = distributed.get_worker().plugins.get(plugin)
        return function(getattr(loaded, "data", None), *args)


class DaskCluster(Executor):
    is_remote = True

    def __init__(self, client: distributed.Client) -> None:
        self._client, self._plugin = client, f"rarelab-{uuid.uuid4().hex}"
        self._remote: dict[Future[Any], distributed.Future] = {}
        self.slots = sum(client.nthreads().values())

    def load(self, data: Any, most: int) -> None:
        self._client.register_plugin(_Data(data), name=self._plugin)

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        future: Future[T] = Future()
        try:
            with dask.config.set(_LARGE_TASKS):
                remote = self._client.submit(_call, self._plugin, function, *args, pure=False)
        except (OSError, distributed.client.ClosedClientError) as error:
            raise _scheduler_lost(error) from None
        self._remote[future] = remote
        remote.add_done_callback(lambda _: self._deliver(future))
        return future

    def _deliver(self, future: Future[Any]) -> None:
        with suppress(InvalidStateError, KeyError):  # abandoned meanwhile
            remote = self._remote.pop(future)
            try:
                future.set_result(remote.result())
            except distributed.KilledWorker:
                future.set_exception(WorkerLost("every Dask worker that tried it died"))
            except BaseException as error:
                future.set_exception(_scheduler_lost(error) if remote.cancelled() else error)

    def abandon(self, future: Future[Any]) -> None:
        future.cancel()
        self._remote.pop(future, None)  # Dask forgets a task that nobody holds

    def close(self) -> None:
        if self._client.status == "running":
            with suppress(OSError, ValueError):  # the scheduler is gone, or never had the data
                self._client.unregister_worker_plugin(self._plugin)
        self._client.close()


def _scheduler_lost(error: BaseException) -> StoreError:
    return StoreError(f"The Dask scheduler went away ({first_line(error)}). Start it again.")


def connect(address: str) -> DaskCluster:
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address} ({first_line(error)}). "
            "Start one with `dask scheduler`, and give its address."
        ) from None
    try:
        client.wait_for_workers(1, _WORKER_WAIT_SECONDS)
        # Not a function of ours: a worker without RareLab could not even unpickle that.
        versions = client.run(lambda: __import__("rarelab").__version__, on_error="return")
        if others := [name for name, version in versions.items() if version != __version__]:
            raise InputError(f"Install RareLab {__version__} on the Dask workers {others}.")
    except TimeoutError:
        client.close()
        raise InputError(f"{address} has no workers. Start `dask worker {address}`.") from None
    except InputError:
        client.close()
        raise
    return DaskCluster(client)
