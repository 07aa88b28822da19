"""The stored study: every finished trial, so that a search can be resumed and plotted.

A trial is stored once, whole, when it ends. A search that is killed therefore leaves no
half-written trial behind.
"""

import shlex
import uuid
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from itertools import accumulate, count, takewhile
from typing import Any

import filelock
import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution
from optuna.trial import TrialState
from sqlalchemy.exc import SQLAlchemyError

from rarelab.columns.classes import ALL_CLASSES
from rarelab.config import FORMAT_VERSION
from rarelab.dimensions import Params
from rarelab.errors import InputError, StoreError, check_database_url, first_line
from rarelab.files import machine_lock
from rarelab.plan.plan import Plan, Precedent
from rarelab.search.problem import Problem
from rarelab.search.study import OBJECTIVES, distribution, quiet_optuna
from rarelab.stored import migrate
from rarelab.stored.plan import plan_as_text, plan_from_text
from rarelab.stored.trial import Trial
from rarelab.urls import without_password

_STATES = {"complete": TrialState.COMPLETE, "pruned": TrialState.PRUNED}
_ADVICE = "choose another --study-name"
# MySQL holds 65,535 bytes in one attribute, and JSON's escapes can double a text.
_PIECE_LENGTH = 32_000
Distributions = dict[str, BaseDistribution]


class StoredStudy:
    """The study NAME is the record of all trials, and has the score as its one objective.

    NAME-samplers repeats the sampler search with both of its objectives, for Optuna's plots.
    """

    def __init__(self, study: optuna.Study, storage: optuna.storages.RDBStorage, url: str) -> None:
        self._study, self._storage, self._url, self.name = study, storage, url, study.study_name
        self.header: dict[str, Any] = study.user_attrs["rarelab"]
        self.id: str = self.header["id"]
        self._number = storage.get_study_id_from_name(self.name)
        stored = study.get_trials(deepcopy=False)
        self.earlier = [
            Trial.from_json(migrate.trial(trial.user_attrs["rarelab"], self.header))
            for trial in stored
        ]
        self._known = {
            name: stored_range
            for trial in stored
            for name, stored_range in trial.distributions.items()
        }

    @cached_property
    def plan(self) -> Plan | Precedent | None:
        """The study's plan, or what is known of it. None if the study has not begun."""
        if "plan_id" not in self.header:
            return migrate.precedent_of_study(self.header)
        with _guarded(self._url):
            pieces = self._storage.get_study_system_attrs(self._number)
        names = _piece_names(self.header["plan_key"])
        return plan_from_text(
            "".join(pieces[name] for name in takewhile(pieces.__contains__, names))
        )

    def begin(self, problem: Problem, fingerprint: dict[str, Any]) -> None:
        """Start or resume. `fingerprint` has the settings, beside the plan's, that must stay."""
        if self.plan:
            self.refuse_changes(
                {
                    name: (self.header.get(name), now)
                    for name, now in fingerprint.items()
                    if not self._is_as_stored(name, now)
                }
            )
        if not isinstance(self.plan, Plan):
            self._store(problem.data.plan, fingerprint)
        self._problem = problem
        with quiet_optuna(), _guarded(self._url):
            self._open_sampler_study()

    def refuse_changes(self, changes: Mapping[str, tuple[object, object]]) -> None:
        """Refuse to resume if any setting has changed. Each has its value then and now."""
        if said := [f"{name}: {then} then, {now} now" for name, (then, now) in changes.items()]:
            raise self.refusal("; ".join(said))

    def refusal(self, change: str) -> InputError:
        return InputError(
            f"The study {self.name!r} cannot be resumed, because something has changed "
            f"({change}). Change it back, or {_ADVICE}."
        )

    def _store(self, plan: Plan, fingerprint: dict[str, Any]) -> None:
        """Store the plan before the header that names it, so that none is ever read in part."""
        text, names = plan_as_text(plan), _piece_names(key := uuid.uuid4().hex)
        with _guarded(self._url):
            for name, start in zip(names, range(0, len(text), _PIECE_LENGTH), strict=False):
                self._storage.set_study_system_attr(
                    self._number, name, text[start : start + _PIECE_LENGTH]
                )
            stored = {"format_version": FORMAT_VERSION, "plan_id": plan.id, "plan_key": key}
            self._study.set_user_attr("rarelab", fingerprint | self.header | stored)

    def _is_as_stored(self, name: str, value: Any) -> bool:
        """The default samplers and classifiers, and "all", may have grown since."""
        kind, then = name.removeprefix("--").removesuffix("s"), self.header.get(name)
        if kind not in ("sampler", "classifier"):
            return then == value
        existed = getattr(self._known.get(kind), "choices", then or [])
        return then == [choice for choice in value if choice in existed]

    def add(self, trial: Trial) -> None:
        metric, outcome = self._problem.metric.name, trial.outcome
        space = self._problem.part_for(trial.policy).space
        dimensions = space.dimensions(trial.policy)
        ranges = {name: distribution(dimension) for name, dimension in dimensions.items()}
        kinds = space.kinds
        ranges |= self._classes
        ranges["sampler"] = CategoricalDistribution(list(kinds.samplers))
        ranges["classifier"] = CategoricalDistribution(list(kinds.classifiers))
        names = {"sampler": trial.policy.sampler, "classifier": trial.policy.classifier}
        params = trial.policy.class_param | names | space.within(trial.policy)
        params, ranges = _placed(params, ranges, self._known)
        totals = accumulate(outcome.per_fold(metric))
        frozen = optuna.create_trial(
            state=_STATES.get(outcome.state, TrialState.FAIL),
            value=outcome.metrics[metric] if outcome.state in _STATES else None,
            params=params,
            distributions=ranges,
            user_attrs={"rarelab": trial.as_json()},
            intermediate_values={step: total / (step + 1) for step, total in enumerate(totals)},
        )
        frozen.datetime_start = datetime.fromtimestamp(trial.finished_at - outcome.seconds)
        with _guarded(self._url):
            self._study.add_trial(frozen)
            self._add_to_sampler_study(trial)

    @property
    def _classes(self) -> Distributions:
        return {"class": CategoricalDistribution([*self._problem.folds.classes, ALL_CLASSES])}

    def _open_sampler_study(self) -> None:
        name = f"{self.name}-samplers"
        study = optuna.create_study(
            storage=self._storage, study_name=name, directions=OBJECTIVES, load_if_exists=True
        )
        stored = study.get_trials(deepcopy=False)
        if (stored or study.user_attrs) and study.user_attrs.get("rarelab_study_id") != self.id:
            raise InputError(
                f"The study {name!r} belongs to another search: delete it, or {_ADVICE}."
            )
        study.set_user_attr("rarelab_study_id", self.id)
        with warnings.catch_warnings(action="ignore"):  # Optuna calls this experimental
            study.set_metric_names([self._problem.metric.name, "rows"])
        self._sampler_study = study
        self._known_to_samplers = {k: v for trial in stored for k, v in trial.distributions.items()}
        present = {trial.user_attrs["trial"] for trial in stored}
        for trial in self.earlier:  # a search may have been killed between its two writes
            if trial.number not in present:
                self._add_to_sampler_study(trial)

    def _add_to_sampler_study(self, trial: Trial) -> None:
        """Samplers share their settings' names here, so that one axis shows them all."""
        if trial.stage != "samplers" or trial.outcome.state != "complete":
            return
        policy = trial.policy
        space = self._problem.part_for(policy).space.spaces[policy.sampler]
        ranges = {
            name: distribution(dimension)
            for name, dimension in space.items()
            if not dimension.is_fixed
        }
        settings = {name: value for name, value in policy.sampler_params.items() if name in ranges}
        ranges["sampler"] = CategoricalDistribution(list(self._problem.space.kinds.samplers))
        settings["sampler"] = policy.sampler
        params, ranges = _placed(
            settings | policy.class_param, ranges | self._classes, self._known_to_samplers
        )
        frozen = optuna.create_trial(
            values=[trial.outcome.metrics[self._problem.metric.name], trial.rows_kept],
            params=params,
            distributions=ranges,
            user_attrs={"trial": trial.number},
        )
        self._sampler_study.add_trial(frozen)


def _piece_names(key: str) -> Iterator[str]:
    return (f"rarelab:plan:{key}:{number}" for number in count())


def _placed(
    params: Params, wanted: Distributions, known: Distributions
) -> tuple[Params, Distributions]:
    """Name the params for storing, and add any new names to `known`.

    Optuna refuses new choices, or a new scale, under an old name. Those go under NAME#2.
    """
    placed, ranges = {}, {}
    for name, value in params.items():
        for number in count(1):
            numbered = name if number == 1 else f"{name}#{number}"
            old, new = known.setdefault(numbered, wanted[name]), wanted[name]
            if isinstance(old, CategoricalDistribution):
                suits, new = value in old.choices, old
            else:
                suits = type(old) is type(new) and vars(old)["log"] == vars(new)["log"]
            if suits:
                placed[numbered], ranges[numbered] = value, new
                break
    return placed, ranges


@contextmanager
def open_study(url: str, name: str) -> Iterator[StoredStudy]:
    check_database_url(url)
    # Two searches may create the same tables at once.
    with quiet_optuna(), _guarded(url), machine_lock(url):
        try:
            storage = optuna.storages.RDBStorage(url, engine_kwargs={"pool_pre_ping": True})
        except RuntimeError as error:  # another version made its tables, and Optuna names the fix
            shown = without_password(url)
            fix = str(error).replace("`$ ", "`").replace("$STORAGE_URL", shlex.quote(shown))
            raise StoreError(f"Cannot use the study storage {shown}. {fix}") from None
        study = optuna.create_study(
            storage=storage, study_name=name, direction="maximize", load_if_exists=True
        )
        header = study.user_attrs.get("rarelab")
        if not study.user_attrs and not study.get_trials(deepcopy=False):
            header = {"format_version": FORMAT_VERSION, "id": uuid.uuid4().hex}
            study.set_user_attr("rarelab", header)
        elif header is None or header["format_version"] > FORMAT_VERSION:
            raise InputError(f"This RareLab did not write the study {name!r}: {_ADVICE}.")
    try:
        with machine_lock(header["id"]).acquire(blocking=False):
            with _guarded(url):
                opened = StoredStudy(study, storage, url)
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
            f"Cannot use the study storage {without_password(url)}: {first_line(error)}. "
            "Check that it is reachable and writable and has free space, or set --storage."
        ) from None
