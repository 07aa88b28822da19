"""The policies that a search may try: the tables' ranges, narrowed by the user."""

from dataclasses import dataclass, field
from typing import Any

from rarelab.errors import InputError, suggestion
from rarelab.model.classifiers import CLASSIFIERS
from rarelab.model.dimensions import Dimension, Params, Shape, Space
from rarelab.model.policy import Policy
from rarelab.model.resampling import SAMPLERS, neighbour_seconds
from rarelab.settings import SpaceSettings, flag

_SHORTCUTS = ("clusters", "sample_size", "bins", "epsilon")


@dataclass
class SearchSpace:
    """`spaces` covers every sampler and classifier, whether or not it is searched."""

    shape: Shape
    samplers: list[str]
    classifiers: list[str]
    spaces: dict[str, Space]
    skipped: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(
        cls, shape: Shape, samplers: list[str], classifiers: list[str], settings: SpaceSettings
    ) -> "SearchSpace":
        kinds: dict[str, Any] = {**SAMPLERS, **CLASSIFIERS}
        space = cls(
            shape,
            chosen(samplers, SAMPLERS, "sampler"),
            chosen(classifiers, CLASSIFIERS, "classifier"),
            {name: kind.space(shape) for name, kind in kinds.items()},
        )
        for name in _SHORTCUTS:
            if (text := getattr(settings, name)) is not None:
                space._narrow(name, text, flag(name))
        for name, text in settings.params.items():
            space._narrow(name, text, f"--params {name}")
        return space

    def _narrow(self, name: str, text: str, option: str) -> None:
        """`name` is OWNER.SETTING, or SETTING alone for everything that has it."""
        known = [(owner, setting) for owner, space in self.spaces.items() for setting in space]
        matches = [pair for pair in known if name in (pair[1], ".".join(pair))]
        if not matches:
            close = suggestion(name, map(".".join, known))
            raise InputError(f"{option}: no sampler or classifier has such a setting.{close}")
        for owner, setting in matches:
            try:
                self.spaces[owner][setting] = self.spaces[owner][setting].narrowed(text)
            except ValueError as error:
                raise InputError(f"{option} cannot be {text!r}: {error}.") from None

    def fingerprint(self, settings: SpaceSettings) -> dict[str, Any]:
        """What the user chose, by the names of its options."""
        narrowed = {flag(name): getattr(settings, name) for name in (*_SHORTCUTS, "params")}
        return {
            "--samplers": sorted(self.samplers),
            "--classifiers": sorted(self.classifiers),
            **narrowed,
        }

    def skip_slow_samplers(
        self, folds: int, seconds: float, advice: str = "Raise --time-budget, or add samplers."
    ) -> None:
        for name in list(self.samplers):
            if (needed := folds * neighbour_seconds(name, self.shape)) > max(seconds, 2):
                self.samplers.remove(name)
                self.skipped[name] = (
                    f"its neighbour search over {self.shape.rows:,} rows needs about "
                    f"{needed:,.0f} s, and one trial has {seconds:,.0f} s"
                )
        if not self.samplers:
            reasons = "; ".join(f"{name}: {reason}" for name, reason in self.skipped.items())
            raise InputError(f"No sampler fits ({reasons}). {advice}")

    def policy(
        self,
        sampler: str,
        classifier: str,
        sampler_wishes: Params | None = None,
        classifier_wishes: Params | None = None,
    ) -> Policy:
        """The defaults, except for the wishes, as far as the space allows them."""

        def params(owner: str, wishes: Params) -> Params:
            return {
                name: dimension.nearest(wishes.get(name, dimension.default))
                for name, dimension in self.spaces[owner].items()
            }

        return Policy(
            sampler,
            classifier,
            params(sampler, sampler_wishes or {}),
            params(classifier, classifier_wishes or {}),
        )

    def allows(self, policy: Policy) -> bool:
        return policy.sampler in self.samplers and policy.classifier in self.classifiers

    def dimensions(self, *owners: str) -> dict[str, Dimension]:
        return {f"{owner}.{k}": v for owner in owners for k, v in self.spaces[owner].items()}


def chosen(names: list[str], table: dict[str, Any], kind: str) -> list[str]:
    if names == ["all"]:
        return list(table)
    for name in names:
        if name.lower() not in table:
            raise InputError(
                f"There is no {kind} {name!r}.{suggestion(name, table)} "
                f"Choose from {', '.join(table)}."
            )
    return [name.lower() for name in names] or [n for n, row in table.items() if row.by_default]
