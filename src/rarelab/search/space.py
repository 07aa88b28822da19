"""The policies that a search may try: the tables' ranges, narrowed by the user."""

from copy import deepcopy
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from rarelab.dimensions import MAIN_SETTINGS, Choice, Dimension, Params, Shape, Space, dimension_of
from rarelab.errors import InputError, suggestion
from rarelab.locations import flag
from rarelab.settings import SpaceSettings
from rarelab.training.feature_sets import ALL_FEATURES
from rarelab.training.folds import Kinds
from rarelab.training.policy import Policy
from rarelab.wording import joined

_LARGE_ROWS, _LARGE_CELLS = 20_000, 2_000_000
_OWN_CLASS = ", or name a class of your own as package.module:Class"
_ADVICE = "Raise --time-budget, or add samplers."


@dataclass
class SearchSpace:
    """`spaces` covers every sampler and classifier, whether or not it is searched.

    `given` holds the owner and name of each setting that the user has narrowed. Its policies
    are for the label's class `of_class`, if that has several.
    """

    shape: Shape
    samplers: list[str]
    classifiers: list[str]
    spaces: dict[str, Space]
    kinds: Kinds
    given: list[tuple[str, str]] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    of_class: str | None = None

    @classmethod
    def of(
        cls,
        shape: Shape,
        samplers: list[str],
        classifiers: list[str],
        settings: SpaceSettings,
        kinds: Kinds,
        feature_sets: tuple[str, ...] = (ALL_FEATURES,),
    ) -> "SearchSpace":
        defaults = {name: k.space(k.shape_seen(shape)) for name, k in kinds.samplers.items()}
        of_log: Space = {"features": Choice(feature_sets)} if len(feature_sets) > 1 else {}
        defaults |= {name: kind.space(shape) | of_log for name, kind in kinds.classifiers.items()}
        samplers = _chosen(samplers, kinds.samplers, "sampler")
        classifiers = _chosen(classifiers, kinds.classifiers, "classifier")
        space = cls(shape, samplers, classifiers, deepcopy(defaults), kinds)
        for name in MAIN_SETTINGS:
            if (text := getattr(settings, name)) is not None:
                space._narrow(name, text, flag(name), defaults)
        for name, text in settings.params.items():
            space._narrow(name, text, f"--params {name}", defaults)
        return space

    def _narrow(self, name: str, text: str, option: str, defaults: dict[str, Space]) -> None:
        """`name` is OWNER.SETTING, or SETTING alone for everything that has it."""
        prefix, _, setting = name.rpartition(".")
        known = {owner: list(space) for owner, space in defaults.items()}
        known |= {owner: list(kind.parameters) for owner, kind in self.kinds.own_samplers.items()}
        named = [owner for owner in known if prefix in ("", owner, owner.partition(":")[2])]
        owners = [o for o in named if setting in known[o] or (prefix and "*" in known[o])]
        if not owners:
            qualified = [f"{o.rpartition(':')[2]}.{setting}" for o in known for setting in known[o]]
            close = suggestion(name, qualified)
            raise InputError(f"{option}: no sampler or classifier has such a setting.{close}")
        # A name that several share need only suit those that are searched.
        searched = [owner for owner in owners if owner in (*self.samplers, *self.classifiers)]
        for owner in searched or owners:
            try:
                default = defaults[owner].get(setting)
                self.spaces[owner][setting] = (
                    default.narrowed(text) if default else dimension_of(text)
                )
            except ValueError as error:
                raise InputError(f"{option} cannot be {text!r}: {error}.") from None
            self.given.append((owner, setting))

    def feature_sets(self, classifier: str) -> tuple[str, ...]:
        """List the sets of a log's columns that a classifier may learn from, or else none."""
        choice = self.spaces[classifier].get("features")
        return choice.options if isinstance(choice, Choice) else ()

    def has_settings_to_search(self, owner: str) -> bool:
        return not all(dimension.is_fixed for dimension in self.spaces[owner].values())

    def combinations(self, sampler: str) -> list[Params]:
        """List every combination of the values that the user gave for a sampler's settings."""
        names = [name for name in self.spaces[sampler] if (sampler, name) in self.given]
        values = [self.spaces[sampler][name].values_to_compare() for name in names]
        return [dict(zip(names, combination, strict=True)) for combination in product(*values)]

    def fingerprint(self, settings: SpaceSettings) -> dict[str, Any]:
        """Return what the user chose, by the names of its options."""
        narrowed = {flag(name): getattr(settings, name) for name in (*MAIN_SETTINGS, "params")}
        chosen = {"--samplers": sorted(self.samplers), "--classifiers": sorted(self.classifiers)}
        return chosen | narrowed

    @property
    def is_large(self) -> bool:
        """Whether fitting on a subset of the rows saves enough to matter."""
        return self.shape.rows > _LARGE_ROWS or self.shape.cells > _LARGE_CELLS

    def skip(self, reasons: dict[str, str], advice: str = _ADVICE) -> None:
        """Leave out the named samplers, for the given reasons."""
        self.skipped |= reasons
        self.samplers = [name for name in self.samplers if name not in reasons]
        if not self.samplers:
            listed = "; ".join(f"{name}: {reason}" for name, reason in reasons.items())
            raise InputError(f"No sampler is fast enough ({listed}). {advice}")

    def keep_monotone(self) -> None:
        """Leave out the classifiers that cannot keep a monotone constraint."""
        kinds = self.kinds.classifiers
        unable = [name for name in self.classifiers if not kinds[name].is_monotone]
        if unable == self.classifiers:
            able = [name for name, kind in kinds.items() if kind.is_monotone]
            raise InputError(
                f"{joined(unable)} cannot keep a monotone constraint. Choose a classifier that "
                f"can: {', '.join(able)}."
            )
        self.skipped |= dict.fromkeys(unable, "only models of trees can keep monotone constraints")
        self.classifiers = [name for name in self.classifiers if name not in unable]

    def policy(
        self,
        sampler: str,
        classifier: str,
        sampler_settings: Params | None = None,
        classifier_settings: Params | None = None,
    ) -> Policy:
        """Return the defaults, except for the given settings, as far as the space allows them."""

        def params(owner: str, settings: Params | None) -> Params:
            dimensions, given = self.spaces[owner], settings or {}
            return {
                name: dimension.nearest(given.get(name, dimension.default))
                for name, dimension in dimensions.items()
            }

        dimensions = params(sampler, sampler_settings), params(classifier, classifier_settings)
        return Policy(sampler, classifier, *dimensions, of_class=self.of_class)

    def allows(self, policy: Policy) -> bool:
        return policy.sampler in self.samplers and policy.classifier in self.classifiers

    def within(self, policy: Policy) -> Params:
        """Return those of a policy's qualified params that lie in the space.

        A quick policy has others too, and so may one of another release.
        """
        searched = self.dimensions(policy)
        return {
            name: value
            for name, value in policy.qualified_params.items()
            if name in searched and searched[name].nearest(value) == value
        }

    def dimensions(self, policy: Policy) -> dict[str, Dimension]:
        owners = (policy.sampler, policy.classifier)
        return {
            "sampler": Choice(tuple(self.samplers)),
            "classifier": Choice(tuple(self.classifiers)),
            **{f"{owner}.{k}": v for owner in owners for k, v in self.spaces[owner].items()},
        }


def _chosen(names: list[str], table: dict[str, Any], kind: str) -> list[str]:
    names = [name if name in table else name.lower() for name in names]
    names = [chosen for name in names for chosen in (table if name == "all" else [name])]
    for name in names:
        if name not in table:
            raise InputError(
                f"There is no {kind} {name!r}.{suggestion(name, table)} "
                f"Choose from {', '.join(table)}{_OWN_CLASS if kind == 'sampler' else ''}."
            )
    return list(dict.fromkeys(names)) or [n for n, row in table.items() if row.by_default]
