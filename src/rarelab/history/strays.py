"""Finding a log's period without its stray times, such as that of a clock that was never set."""

import numpy as np

# A time is a stray if it is this many times further from the others than those span.
FAR = 2
_MOST_STRAYS = 0.1  # at either end
_POINTS, _PAUSES = 200, 10  # that are kept of each batch


class Timeline:
    """A sketch of any number of times: some of their quantiles, and the ends of long pauses."""

    def __init__(self) -> None:
        self._times: list[np.ndarray] = []
        self._rows: list[np.ndarray] = []

    def add(self, times: np.ndarray) -> None:
        if not len(times := np.sort(times)):
            return
        pauses = np.argsort(np.diff(times), kind="stable")[-_PAUSES:]
        even = np.linspace(0, len(times) - 1, _POINTS).round().astype(int)
        places = np.unique(np.concatenate([even, pauses, pauses + 1]))
        self._times.append(times[places])
        self._rows.append(np.diff(places, prepend=-1))

    @property
    def whole(self) -> range:
        if not self._times:
            return range(0)
        times = np.concatenate(self._times)
        return range(int(times.min()), int(times.max()) + 1)

    def period(self, least_pause: int = 0, around: range | None = None) -> range:
        """Return the ticks from the first time to the last, without strays.

        The period grows `around` some ticks, or else the middle rows, up to a very long pause.
        """
        if not self._times:
            return around or range(0)
        times, rows = np.concatenate(self._times), np.concatenate(self._rows)
        levels = [_MOST_STRAYS, 1 - _MOST_STRAYS]
        first, last = np.quantile(times, levels, weights=rows, method="inverted_cdf").tolist()
        first, last = (around.start, around[-1]) if around else (first, last)
        if first == last and not least_pause:
            return self.whole
        start = -_furthest(-times, -first, last - first, least_pause)
        return range(start, _furthest(times, last, last - start, least_pause) + 1)


def _furthest(times: np.ndarray, edge: int, span: int, least_pause: int) -> int:
    """Follow the times upwards from the `edge` of a period, until a pause dwarfs that period."""
    beyond = np.unique(np.append(times[times > edge], edge))
    is_far = np.diff(beyond) > np.maximum(FAR * (span + beyond[:-1] - float(edge)), least_pause)
    return int(beyond[is_far.argmax() if is_far.any() else -1])
