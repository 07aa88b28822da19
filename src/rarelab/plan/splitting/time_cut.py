"""Where a table in time order is cut, and which labels are known by then."""

from dataclasses import dataclass

import numpy as np

from rarelab.columns.hashes import mixed


@dataclass(frozen=True)
class Delay:
    """The time that a label takes to be known."""

    length: float = 0.0

    def is_known(self, times: np.ndarray, now: float | np.ndarray) -> np.ndarray:
        """Mark the rows that are earlier than `now`, and whose labels are known by then."""
        # Two hours are no exact float of days.
        rounding = 2 * np.spacing(np.maximum(np.abs(now), self.length))
        return (times < now) & (times <= now - self.length + rounding)


@dataclass(frozen=True)
class TimeCut:
    """The test begins at `start`.

    Of a log with two periods, the first has no history to learn from. The test then takes only an
    `entity_share` of the second period's entities, and the others are training rows. So it is with
    a single period, whose history comes from another file.
    """

    start: float
    delay: Delay
    entity_share: float | None = None
    seed: int = 0

    @classmethod
    def of(
        cls,
        times: np.ndarray,
        starts: np.ndarray,
        weights: np.ndarray | None,
        delay: Delay,
        share: float,
        needs_history: bool,
        seed: int,
    ) -> "TimeCut":
        """Cut off the last `share` of the rows, or fewer if nothing would be left to learn from.

        `starts` has the time at which each row's group begins.
        """
        method = "higher" if weights is None else "inverted_cdf"
        usual = float(np.quantile(starts, 1 - share, weights=weights, method=method))  # type: ignore[call-overload]
        later, distinct = np.unique(starts[starts >= usual]), np.unique(times)
        first, *others = distinct[:2]

        def earliest_knowing(time: float) -> float | None:
            is_late = (later > time) & (later >= time + delay.length - 2 * np.spacing(abs(later)))
            return float(later[is_late][0]) if is_late.any() else None

        if needs_history and others and (start := earliest_knowing(others[0])) is not None:
            return cls(start, delay)
        start = earliest_knowing(first) if others else usual
        if start is None:
            return cls(usual, delay)
        return cls(start, delay, share if needs_history and len(distinct) <= 2 else None, seed)

    def sides(
        self, times: np.ndarray, is_late: np.ndarray, entities: np.ndarray | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Mark the training rows and the test rows. `is_late` marks those that may be tested."""
        is_train = self.delay.is_known(times, self.start)
        if self.entity_share is None or entities is None:
            return is_train, is_late
        is_chosen = mixed(entities, self.seed, "entities") / 2**64 < self.entity_share
        return is_train | (is_late & ~is_chosen), is_late & is_chosen
