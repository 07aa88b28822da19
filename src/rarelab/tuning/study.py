"""The stored study: every finished trial, so that a search can be resumed.

A trial is stored once, whole, when it ends. A search that is killed therefore leaves no
half-written trial behind.
"""

import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import filelock
import optuna
from sqlalchemy.exc import SQLAlchemyError

from rarelab.errors import InputError, StoreError, first_line, redact
from rarelab.model.classifiers import CLASSIFIERS
from rarelab.model.policy import FORMAT_VERSION, Trial
from rarelab.model.resampling import SAMPLERS
from rarelab.tuning.proposals import as_optuna_trial
from rarelab.tuning.space import SearchSpace


class Study:
    def __init__(self, study: optuna.Study, url: str, space: SearchSpace, metric: str) -> None:
        self._study, self._url, self._space, self._metric = study, url, space, metric
        self.name = study.study_name
        self.earlier = [Trial.from_json(t.user_attrs["rarelab"]) for t in study.get_trials(False)]
        self.run_ids: list[str] = study.user_attrs.get("run_ids", [])

    def add(self, trial: Trial) -> None:
        # Stored choices may never change, so they are all that exist, not just those searched.
        everything = replace(self._space, samplers=list(SAMPLERS), classifiers=list(CLASSIFIERS))
        stored = as_optuna_trial(trial, self._space, self._metric, trial.outcome.state, everything)
        stored.user_attrs = {"rarelab": trial.as_json()}
        with _guarded(self._url):
            self._study.add_trial(stored)

    def add_run(self, run_id: str) -> None:
        with _guarded(self._url):
            self._study.set_user_attr("run_ids", [*self.run_ids, run_id])


@contextmanager
def open_study(
    url: str, name: str, fingerprint: dict[str, Any], space: SearchSpace, metric: str
) -> Iterator[Study]:
    """`fingerprint` names everything that must not change while a study goes on."""
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    with _guarded(url), _lock(url):  # two searches may create the same tables at once
        storage = optuna.storages.RDBStorage(url, engine_kwargs={"pool_pre_ping": True})
        study = optuna.create_study(
            storage=storage, study_name=name, direction="maximize", load_if_exists=True
        )
    try:
        with _lock(f"{url} {name}").acquire(blocking=False):
            with _guarded(url):
                _check_unchanged(study, fingerprint)
                opened = Study(study, url, space, metric)
            yield opened
    except filelock.Timeout:
        raise InputError(
            f"Another search is running the study {name!r}. Wait, or choose another --study-name."
        ) from None
    finally:
        storage.remove_session()
        storage.engine.dispose()


def _check_unchanged(study: optuna.Study, fingerprint: dict[str, Any]) -> None:
    stored, advice = study.user_attrs.get("rarelab"), "choose another --study-name"
    if stored is None and not study.get_trials(False):
        study.set_user_attr("rarelab", {"format_version": FORMAT_VERSION, **fingerprint})
    elif stored is None or stored["format_version"] > FORMAT_VERSION:
        raise InputError(f"This RareLab did not write the study {study.study_name!r}: {advice}.")
    elif changed := [name for name, value in fingerprint.items() if stored.get(name) != value]:
        details = "; ".join(f"{n}: {stored.get(n)} then, {fingerprint[n]} now" for n in changed)
        raise InputError(
            f"The study {study.study_name!r} cannot be resumed, because something has changed "
            f"({details}). Change it back, or {advice}."
        )


def _lock(key: str) -> filelock.BaseFileLock:
    name = hashlib.sha256(key.encode()).hexdigest()[:16]
    return filelock.FileLock(Path(tempfile.gettempdir(), f"rarelab-{name}.lock"), mode=0o666)


@contextmanager
def _guarded(url: str) -> Iterator[None]:
    try:
        yield
    except (SQLAlchemyError, optuna.exceptions.StorageInternalError, ImportError, OSError) as error:
        raise StoreError(
            f"Cannot use the study storage {redact(url)}: {first_line(error.__cause__ or error)}. "
            "Check that it is reachable and writable and has free space, or set --storage."
        ) from None
