"""The stored study: every finished trial, so that a search can be resumed and plotted.

A trial is stored once, whole, when it ends. A search that is killed therefore leaves no
half-written trial behind.
"""

import copy
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

import filelock
import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution
from optuna.trial import FrozenTrial
from sqlalchemy.exc import SQLAlchemyError

from rarelab.classifiers import CLASSIFIERS
from rarelab.errors import InputError, StoreError, first_line, redact
from rarelab.files import machine_lock
from rarelab.samplers.table import SAMPLERS
from rarelab.search.study import quiet_optuna
from rarelab.search.trial import FORMAT_VERSION, Trial

_TABLES: dict[str, dict[str, Any]] = {"sampler": SAMPLERS, "classifier": CLASSIFIERS}
_ADVICE = "choose another --study-name"


class StoredStudy:
    def __init__(self, study: optuna.Study, url: str) -> None:
        self._study, self._url, self.name = study, url, study.study_name
        self.header: dict[str, Any] = study.user_attrs["rarelab"]
        self.id: str = self.header["id"]
        stored = study.get_trials(deepcopy=False)
        self.earlier = [Trial.from_json(trial.user_attrs["rarelab"]) for trial in stored]
        self._known = {name: each for trial in stored for name, each in trial.distributions.items()}

    def begin(self, fingerprint: dict[str, Any]) -> None:
        """`fingerprint` names everything that must not change while a study goes on."""
        if "the table" not in self.header:
            with _guarded(self._url):
                self._study.set_user_attr("rarelab", self.header | fingerprint)
        elif changed := [k for k, v in fingerprint.items() if not self._is_as_stored(k, v)]:
            details = "; ".join(
                f"{n}: {self.header.get(n)} then, {fingerprint[n]} now" for n in changed
            )
            raise InputError(
                f"The study {self.name!r} cannot be resumed, because something has changed "
                f"({details}). Change it back, or {_ADVICE}."
            )

    def _is_as_stored(self, name: str, value: Any) -> bool:
        """The default samplers and classifiers, and "all", may have grown since."""
        kind, then = name.removeprefix("--").removesuffix("s"), self.header.get(name)
        if kind not in _TABLES:
            return then == value
        existed = getattr(self._known.get(kind), "choices", then or [])
        return then == [each for each in value if each in existed]

    def add(self, trial: Trial, frozen: FrozenTrial) -> None:
        params = frozen.params | {"sampler": trial.policy.sampler}
        wanted = frozen.distributions | {
            k: CategoricalDistribution([*v]) for k, v in _TABLES.items()
        }
        places = {self._place(name, value, wanted[name]): value for name, value in params.items()}
        stored = copy.copy(frozen)
        stored.params = {name: value for (name, _), value in places.items()}
        stored.distributions = dict(places.keys())
        stored.user_attrs, stored.system_attrs = {"rarelab": trial.as_json()}, {}
        with _guarded(self._url):
            self._study.add_trial(stored)

    def _place(
        self, name: str, value: Any, wanted: BaseDistribution
    ) -> tuple[str, BaseDistribution]:
        """Optuna refuses new choices, or a new scale, under an old name. Those go under NAME#2."""
        for number in count(1):
            numbered = name if number == 1 else f"{name}#{number}"
            known = self._known.setdefault(numbered, wanted)
            if isinstance(known, CategoricalDistribution):
                if value in known.choices:
                    return numbered, known
            elif type(known) is type(wanted) and vars(known)["log"] == vars(wanted)["log"]:
                return numbered, wanted
        raise AssertionError


@contextmanager
def open_study(url: str, name: str) -> Iterator[StoredStudy]:
    # Two searches may create the same tables at once.
    with quiet_optuna(), _guarded(url), machine_lock(url):
        storage = optuna.storages.RDBStorage(url, engine_kwargs={"pool_pre_ping": True})
        study = optuna.create_study(
            storage=storage, study_name=name, direction="maximize", load_if_exists=True
        )
        header = study.user_attrs.get("rarelab")
        if header is None and not study.get_trials(deepcopy=False):
            header = {"format_version": FORMAT_VERSION, "id": uuid.uuid4().hex}
            study.set_user_attr("rarelab", header)
        elif header is None or header["format_version"] > FORMAT_VERSION:
            raise InputError(f"This RareLab did not write the study {name!r}: {_ADVICE}.")
    try:
        with machine_lock(header["id"]).acquire(blocking=False):
            with _guarded(url):
                opened = StoredStudy(study, url)
            yield opened
    except filelock.Timeout:
        raise InputError(
            f"Another search is running the study {name!r}. Wait, or {_ADVICE}."
        ) from None
    finally:
        storage.remove_session()
        storage.engine.dispose()


@contextmanager
def _guarded(url: str) -> Iterator[None]:
    try:
        yield
    except (SQLAlchemyError, optuna.exceptions.StorageInternalError, ImportError, OSError) as error:
        raise StoreError(
            f"Cannot use the study storage {redact(url)}: {first_line(error)}. "
            "Check that it is reachable and writable and has free space, or set --storage."
        ) from None
