"""Tables that need no file: two generated ones, and OpenML's."""

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit

from rarelab.errors import InputError, first_line

_MERCHANT_RISK = {
    "grocery": -0.8,
    "fuel": -0.2,
    "restaurant": -0.5,
    "clothing": 0.0,
    "travel": 0.4,
    "electronics": 0.9,
    "gaming": 1.0,
    "gift cards": 1.6,
}


def payments(rows: int = 30_000, seed: int = 0) -> pd.DataFrame:
    """Invented card payments. About 1% are fraud, by three patterns that honest rows show too."""
    rng = np.random.default_rng(seed)
    shares = [0.28, 0.14, 0.2, 0.13, 0.08, 0.08, 0.06, 0.03]
    merchant = rng.choice(list(_MERCHANT_RISK), rows, p=shares)
    channel = rng.choice(
        ["chip", "contactless", "online", "phone"], rows, p=[0.3, 0.33, 0.32, 0.05]
    )
    remote = np.isin(channel, ["online", "phone"])
    usual_amount = rng.lognormal(3.4, 0.6, rows)
    amount = usual_amount * rng.lognormal(0, 0.9, rows)
    hour = rng.normal(14, 5, rows).astype(int) % 24
    account_days = rng.gamma(1.5, 600, rows).astype(int)
    distance = rng.lognormal(1.8, 1.5, rows)
    recent = rng.negative_binomial(1, 0.55, rows)
    new_device = rng.random(rows) < np.where(remote, 0.2, 0.03)
    trust = rng.beta(5, 2, rows)

    takeover = new_device * (1.5 + 1.8 * np.log(amount / usual_amount).clip(0))
    card_testing = remote * (amount < 12) * 1.3 * recent.clip(max=5)
    stolen_card = ~remote * (distance > 60) * (2.2 + 2.5 * (hour < 7))
    risk = takeover + card_testing + stolen_card + 1.3 * (account_days < 90) - 4 * trust
    risk = 1.25 * (risk + pd.Series(merchant).map(_MERCHANT_RISK).to_numpy())
    base = brentq(lambda shift: expit(risk + shift).mean() - 0.01, -30, 10)
    return pd.DataFrame(
        {
            "amount": amount.round(2),
            "usual_amount": usual_amount.round(2),
            "merchant": merchant,
            "channel": channel,
            "country": rng.choice(["home", "neighbour", "overseas"], rows, p=[0.85, 0.1, 0.05]),
            "hour": hour,
            "account_days": account_days,
            "distance_km": np.where(remote, np.nan, distance.round(1)),
            "payments_last_hour": recent,
            "new_device": np.where(new_device, "yes", "no"),
            "trust_score": np.where(rng.random(rows) < 0.08, np.nan, trust.round(3)),
            "fraud": (rng.random(rows) < expit(risk + base)).astype(int),
        }
    )


def hacide(rows: int, seed: int) -> pd.DataFrame:
    """The half-circle data of the R package ROSE (Lunardon, Menardi, Torelli), 2% positive."""
    rng = np.random.default_rng(seed)
    positives = round(0.02 * rows)
    common = rng.normal(size=(rows - positives, 2)) * [0.5, 1]
    # The squared length of a standard normal pair is exponential, and so memoryless past 4.
    radius = np.sqrt(4 + rng.exponential(2, positives))
    angle = rng.uniform(-np.pi, 0, positives)
    points = np.vstack([common, np.column_stack([np.cos(angle), np.sin(angle)]) * radius[:, None]])
    labels = np.repeat([0, 1], [rows - positives, positives])
    return pd.DataFrame({"cls": labels, "x1": points[:, 0], "x2": points[:, 1]})


def openml(identifier: str) -> tuple[pd.DataFrame, str | None]:
    """The table and its default target. scikit-learn keeps the download for next time."""
    from sklearn.datasets import fetch_openml

    if not identifier.isdigit():
        raise InputError(f"--data openml:{identifier} needs a number, such as openml:1597.")
    try:
        fetched = fetch_openml(data_id=int(identifier), as_frame=True, n_retries=1)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot fetch openml:{identifier} ({first_line(error)}). Check the id and the "
            "network, or download the table and give its path to --data."
        ) from None
    return fetched.frame, fetched.target_names[0] if len(fetched.target_names) == 1 else None
