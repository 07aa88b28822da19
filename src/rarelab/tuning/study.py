"""The stored study: every finished trial, so that a search can be resumed.

A trial is stored once, whole, when it ends. A search that is killed therefore leaves no
half-written trial behind.
"""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import filelock
import optuna
from sqlalchemy.exc import SQLAlchemyError

from rarelab.errors import InputError, StoreError, first_line, redact
from rarelab.files import machine_lock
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
        self.size = sum(trial.outcome.state != "stopped" for trial in self.earlier)
        self.id: str = study.user_attrs["rarelab"]["id"]

    def add(self, trial: Trial) -> None:
        # Stored choices may never change, so they are all that exist, not just those searched.
        everything = replace(self._space, samplers=list(SAMPLERS), classifiers=list(CLASSIFIERS))
        stored = as_optuna_trial(trial, self._space, self._metric, trial.outcome.state, everything)
        stored.user_attrs = {"rarelab": trial.as_json()}
        with _guarded(self._url):
            self._study.add_trial(stored)
        self.size += trial.outcome.state != "stopped"


@contextmanager
def open_study(
    url: str, name: str, fingerprint: dict[str, Any], space: SearchSpace, metric: str
) -> Iterator[Study]:
    """`fingerprint` names everything that must not change while a study goes on."""
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    with _guarded(url), machine_lock(url):  # two searches may create the same tables at once
        storage = optuna.storages.RDBStorage(url, engine_kwargs={"pool_pre_ping": True})
        study = optuna.create_study(
            storage=storage, study_name=name, direction="maximize", load_if_exists=True
        )
        study_id = _checked_id(study, fingerprint)
    try:
        with machine_lock(study_id).acquire(blocking=False):
            with _guarded(url):
                opened = Study(study, url, space, metric)
            yield opened
    except filelock.Timeout:
        raise InputError(
            f"Another search is running the study {name!r}. Wait, or choose another --study-name."
        ) from None
    finally:
        storage.remove_session()
        storage.engine.dispose()


def _checked_id(study: optuna.Study, fingerprint: dict[str, Any]) -> str:
    stored, advice = study.user_attrs.get("rarelab"), "choose another --study-name"
    if stored is None and not study.get_trials(False):
        stored = {"format_version": FORMAT_VERSION, "id": uuid.uuid4().hex, **fingerprint}
        study.set_user_attr("rarelab", stored)
    elif stored is None or stored["format_version"] > FORMAT_VERSION:
        raise InputError(f"This RareLab did not write the study {study.study_name!r}: {advice}.")
    elif changed := [name for name, value in fingerprint.items() if stored.get(name) != value]:
        details = "; ".join(f"{n}: {stored.get(n)} then, {fingerprint[n]} now" for n in changed)
        raise InputError(
            f"The study {study.study_name!r} cannot be resumed, because something has changed "
            f"({details}). Change it back, or {advice}."
        )
    return str(stored["id"])


@contextmanager
def _guarded(url: str) -> Iterator[None]:
    try:
        yield
    except (SQLAlchemyError, optuna.exceptions.StorageInternalError, ImportError, OSError) as error:
        raise StoreError(
            f"Cannot use the study storage {redact(url)}: {first_line(error)}. "
            "Check that it is reachable and writable and has free space, or set --storage."
        ) from None
