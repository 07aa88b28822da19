"""The range of one setting, its default, and how a user narrows it.

Not `optuna.distributions`: those have no default and no hard bounds, and samplers and workers
load without Optuna.
"""

import math
from dataclasses import dataclass, replace
from typing import Any


@dataclass(frozen=True)
class Shape:
    """The size of the rows that a policy is fitted on. Ranges follow from it."""

    minority: int
    majority: int
    width: int

    @property
    def rows(self) -> int:
        return self.minority + self.majority

    @property
    def cells(self) -> int:
        return self.rows * self.width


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

    def nearest(self, value: float) -> float:
        return type(self.low)(min(max(value, self.low), self.high))

    def at(self, share: float) -> float:
        """The value that lies this share of the way from `low` to `high`."""
        low, high = self.low, self.high
        value = low * (high / low) ** share if self.log else low + share * (high - low)
        return self.nearest(round(value) if self.whole else value)

    def narrowed(self, text: str) -> "Interval":
        kind = "whole number" if self.whole else "number"
        try:
            ends = [type(self.low)(part) for part in text.split(":", 1)]
        except ValueError:
            raise ValueError(f"give a {kind}, or a range of the form LOW:HIGH") from None
        low, high = ends[0], ends[-1]
        if low > high:
            raise ValueError("a range runs from low to high")
        if not (self.least <= low and high <= self.most and math.isfinite(high)):
            floor = "above 0" if self.least == Interval.least else f"at least {self.least:g}"
            ceiling = f" and at most {self.most:g}" if math.isfinite(self.most) else ""
            raise ValueError(f"it must be {floor}{ceiling}")
        narrow = replace(self, low=low, high=high, log=self.log and low > 0)
        return replace(narrow, default=narrow.nearest(self.default))


@dataclass(frozen=True)
class Choice:
    """The first option is the default."""

    options: tuple[Any, ...]

    @property
    def default(self) -> Any:
        return self.options[0]

    def nearest(self, value: Any) -> Any:
        return value if value in self.options else self.default

    def narrowed(self, text: str) -> "Choice":
        by_name = {str(option).lower(): option for option in self.options}
        names = dict.fromkeys(name.strip().lower() for name in text.split(","))
        if not set(names) <= set(by_name):
            raise ValueError(f"choose from {', '.join(by_name)}")
        return Choice(tuple(by_name[name] for name in names))


Dimension = Interval | Choice
Space = dict[str, Dimension]
Params = dict[str, Any]
