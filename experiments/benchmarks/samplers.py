"""How fast RareLab's samplers are on the card data, each beside its plainest yardstick.

python experiments/benchmarks/samplers.py creditcard.parquet
"""

import argparse
import time
import warnings
from statistics import median

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from rarelab import CSSMC, EntropyOverSampler, EntropyUnderSampler

SEEDS = range(5)
BINS = 10


def timed(work, *arguments) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def cssmc(X: np.ndarray, y: np.ndarray) -> None:
    points, rows = StandardScaler().fit(X).transform(X[y == 0]), []
    for seed in SEEDS:
        plain, refined = (
            CSSMC(15, 20_000, allocation="proportional", refine=refine, random_state=seed)
            for refine in (False, True)
        )
        # Its own seed for k-means, so that both run the same number of rounds.
        own_seed = np.random.RandomState(seed).randint(2**31 - 1)
        seconds = {
            "k-means": timed(KMeans(15, n_init=1, random_state=own_seed).fit, points),
            "CSSMC": timed(plain.fit_resample, X, y),
            "refined": timed(refined.fit_resample, X, y),
        }
        rows.append(
            seconds
            | {
                "CSSMC / k-means": seconds["CSSMC"] / seconds["k-means"],
                "refined / CSSMC": seconds["refined"] / seconds["CSSMC"],
                "KL": plain.kl_,
                "KL refined": refined.kl_,
                "KL ratio": plain.kl_ / refined.kl_,
            }
        )
    print(pd.DataFrame(rows).agg(["median", "min", "max"]).T.round(4).to_string())


def plain_draws(X: np.ndarray, rows: np.ndarray, size: int, draws: int) -> None:
    rng, ranges = np.random.default_rng(0), list(zip(X.min(axis=0), X.max(axis=0), strict=True))
    for _ in range(draws):
        drawn = X[rng.choice(rows, size, replace=size > len(rows))]
        for column, ends in zip(drawn.T, ranges, strict=True):
            shares = np.histogram(column, BINS, ends)[0] / size
            np.sum(shares[shares > 0] * np.log(shares[shares > 0]))


def entropy(X: np.ndarray, y: np.ndarray) -> None:
    """A draw's cost is the time that more draws add; the whole call includes the binning."""
    negatives, positives = np.flatnonzero(y == 0), np.flatnonzero(y == 1)
    cases = [
        (EntropyUnderSampler, negatives, len(positives), 500),
        (EntropyOverSampler, positives, len(negatives), 20),
    ]
    for method, rows, size, draws in cases:
        once = median(timed(method(BINS, 0, 1).fit_resample, X, y) for _ in SEEDS)
        many = median(timed(method(BINS, 0, 5_001).fit_resample, X, y) for _ in SEEDS)
        own = (many - once) / 5_000
        set_up = timed(plain_draws, X, rows, size, 0)
        plain = median(timed(plain_draws, X, rows, size, draws) - set_up for _ in SEEDS) / draws
        print(
            f"{method.__name__}: {own * 1e3:.3f} ms a draw, plain loop {plain * 1e3:.2f} ms "
            f"({plain / own:.0f} times as long); set-up {once:.2f} s"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cards", help="the card data, as Parquet")
    table = pd.read_parquet(parser.parse_args().cards).drop(columns="Time")
    y = table.pop("Class").to_numpy()
    X, _, y, _ = train_test_split(table.to_numpy(), y, test_size=0.3, stratify=y, random_state=0)
    warnings.simplefilter("ignore")  # an epsilon of 0 is never met
    cssmc(X, y)
    entropy(X, y)


if __name__ == "__main__":
    main()
