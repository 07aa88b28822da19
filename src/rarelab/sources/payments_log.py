"""An invented log of card payments, in which fraud shows against a card's or a terminal's past."""

import numpy as np
import pandas as pd

_FIRST_DAY = pd.Timestamp("2025-01-01")
_STOLEN_A_DAY, _DAYS_OF_A_SPREE = 0.003, 3
_SKIMMED_A_DAY, _DAYS_SKIMMED = 0.0008, 21


def payments_log(
    days: int = 120, cards: int = 500, terminals: int = 600, seed: int = 0
) -> pd.DataFrame:
    """Generate about one payment a card and day, in the order of time.

    A stolen card makes a spree of payments that are large for that card, and a terminal that has
    been tampered with yields fraud for three weeks. Neither stands out in a single row.
    """
    rng = np.random.default_rng(seed)
    usual_amount, pace = rng.lognormal(3.4, 0.8, cards), rng.gamma(3, 1 / 3, cards)
    card = np.repeat(np.arange(cards), rng.poisson(pace * days))
    day = rng.integers(days, size=len(card)) + rng.normal(14, 4, len(card)) % 24 / 24
    amount = usual_amount[card] * rng.lognormal(0, 0.5, len(card))
    is_stolen = np.zeros(len(card), dtype=bool)

    thefts = rng.poisson(_STOLEN_A_DAY * cards * days)
    theft = np.repeat(np.arange(thefts), 1 + rng.poisson(2, thefts))
    victim = rng.integers(cards, size=thefts)[theft]
    began = rng.uniform(0, days - _DAYS_OF_A_SPREE, thefts)[theft]
    card = np.append(card, victim)
    day = np.append(day, began + _DAYS_OF_A_SPREE * rng.beta(1, 4, len(theft)))
    amount = np.append(amount, usual_amount[victim] * rng.lognormal(1.3, 0.5, len(theft)))
    is_stolen = np.append(is_stolen, np.ones(len(theft), dtype=bool))

    terminal = rng.integers(terminals, size=len(card))
    tampered_from = rng.exponential(1 / _SKIMMED_A_DAY, terminals)[terminal] - _DAYS_SKIMMED
    is_skimmed = (day >= tampered_from) & (day < tampered_from + _DAYS_SKIMMED)
    log = pd.DataFrame(
        {
            "time": _FIRST_DAY + pd.to_timedelta((day * 86_400).astype(int), "s"),
            "card": "C" + pd.Series(card + 10_000).astype("str"),
            "terminal": "T" + pd.Series(terminal + 10_000).astype("str"),
            "amount": amount.round(2),
            "channel": np.where(rng.random(len(card)) < 0.3 + 0.3 * is_stolen, "online", "chip"),
            "fraud": (is_stolen | (is_skimmed & (rng.random(len(card)) < 0.6))).astype(int),
        }
    )
    return log.sort_values("time", kind="stable", ignore_index=True)
