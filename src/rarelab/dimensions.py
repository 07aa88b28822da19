"""The range of one setting, its default, and how a user narrows it.

Not `optuna.distributions`: those have no default and no hard bounds, and samplers and workers
load without Optuna.
"""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

# The sampler settings that have flags of their own, and whose effects a search reports.
MAIN_SETTINGS = ("clusters", "sample_size", "bins", "epsilon")
_SPREAD = 4


@dataclass(frozen=True)
class Shape:
    """The size of the rows that a policy is fitted on. Ranges follow from it.

    In a reduced table, `uniform_majority` of the majority rows are a uniform sample of their class.
    """

    minority: int
    majority: int
    width: int
    uniform_majority: int | None = None

    @property
    def rows(self) -> int:
        return self.minority + self.majority

    @property
    def cells(self) -> int:
        return self.rows * self.width

    def thinned(self, most: int) -> "Shape":
        """Return the shape of a sample of `most` rows, in which the majority gives way first."""
        minority = min(self.minority, max(most - self.majority, most // 2))
        return Shape(minority, min(self.majority, most - minority), self.width)


@dataclass(frozen=True)
class Interval:
    """Whole numbers if `low` is an int. A user may leave the range, but not `least` to `most`."""

    low: float
    high: float
    default: float
    log: bool = True
    least: float = 1e-12
    most: float = math.inf

    @property
    def whole(self) -> bool:
        return isinstance(self.low, int)

    @property
    def is_fixed(self) -> bool:
        return self.low == self.high

    def nearest(self, value: float) -> float:
        return type(self.low)(min(max(value, self.low), self.high))

    def at(self, share: float) -> float:
        """The value that lies this share of the way from `low` to `high`."""
        low, high = self.low, self.high
        value = low * (high / low) ** share if self.log else low + share * (high - low)
        return self.nearest(round(value) if self.whole else value)

    def values_to_compare(self) -> list[float]:
        """Return a few values that are evenly spread over the range, with both of its ends."""
        inner = [self.at(step / (_SPREAD - 1)) for step in range(1, _SPREAD - 1)]
        rounded = [self.nearest(float(f"{value:.2g}")) for value in inner]
        return list(dict.fromkeys([self.low, *rounded, self.high]))

    def narrowed(self, text: str) -> "Dimension":
        """Read a user's value (15), range (5:40) or list (5,10,20)."""
        if "," in text:
            return Choice(tuple(dict.fromkeys(map(self._listed_number, text.split(",")))))
        ends = [self._number(part) for part in text.split(":", 1)]
        low, high = ends[0], ends[-1]
        if low > high:
            raise ValueError("a range runs from low to high")
        narrow = replace(self, low=low, high=high, log=self.log and low > 0)
        return replace(narrow, default=narrow.nearest(self.default))

    def _listed_number(self, text: str) -> float:
        if re.match(r"\s*0\d", text):  # as in 10,000 or 0,05
            raise ValueError(
                "a comma separates the values of a list, so write a number as 10000 or 0.05"
            )
        return self._number(text)

    def _number(self, text: str) -> float:
        try:
            number = type(self.low)(text)
        except ValueError:
            kind = "whole number" if self.whole else "number"
            raise ValueError(f"give a {kind}, a range LOW:HIGH, or a list A,B,C") from None
        if not (self.least <= number <= self.most and math.isfinite(number)):
            floor = "above 0" if self.least == Interval.least else f"at least {self.least:g}"
            ceiling = f" and at most {self.most:g}" if math.isfinite(self.most) else ""
            raise ValueError(f"it must be {floor}{ceiling}")
        return number


@dataclass(frozen=True)
class Choice:
    """The first option is the default. Those `on_request` are used only if a user names them."""

    options: tuple[Any, ...]
    on_request: tuple[Any, ...] = ()

    @property
    def default(self) -> Any:
        return self.options[0]

    @property
    def is_fixed(self) -> bool:
        return len(self.options) == 1

    def nearest(self, value: Any) -> Any:
        if value in self.options:
            return value
        if type(value) in (int, float) and type(self.default) in (int, float):
            return min(self.options, key=lambda option: abs(option - value))
        return self.default

    def values_to_compare(self) -> list[Any]:
        return list(self.options)

    def narrowed(self, text: str) -> "Dimension":
        by_name = {str(option).lower(): option for option in self.options + self.on_request}
        names = dict.fromkeys(name.strip().lower() for name in text.split(","))
        if not set(names) <= set(by_name):
            raise ValueError(f"choose from {', '.join(by_name)}")
        return Choice(tuple(by_name[name] for name in names))


Dimension = Interval | Choice
Space = dict[str, Dimension]
Params = dict[str, Any]


def dimension_of(text: str) -> Dimension:
    """Read a value, range or list for a parameter of the user's class, whose type is not known."""
    low, _, high = map(_literal, text.partition(":"))
    if not {type(low), type(high)} <= {int, float}:
        return Choice(tuple(dict.fromkeys(map(_literal, text.split(",")))))
    if isinstance(low + high, float):
        low, high = float(low), float(high)
    whole = Interval(low, high, low, log=low > 0, least=-math.inf).narrowed(text)
    assert isinstance(whole, Interval)
    return replace(whole, default=whole.at(0.5))


def _literal(text: str) -> Any:
    for number in (int, float):
        with suppress(ValueError):
            if math.isfinite(value := number(text)):
                return value
    return {"true": True, "false": False, "none": None}.get(text.strip().lower(), text.strip())
