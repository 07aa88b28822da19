"""Sharing a total between parts that each have a cap."""

import numpy as np


def capped_shares(total: float, weights: np.ndarray, caps: np.ndarray) -> np.ndarray:
    """min(caps, c · weights), with c such that the shares add up to `total`."""
    shares = caps.astype(float)
    weights = np.maximum(weights, 1e-12 * max(weights.max(), 1e-12))
    open_parts = np.ones(len(caps), dtype=bool)
    while open_parts.any():
        wanted = weights * (total - shares[~open_parts].sum()) / weights[open_parts].sum()
        full = open_parts & (wanted >= caps)
        if not full.any():
            return np.where(open_parts, wanted, shares)
        open_parts &= ~full
    return shares


def quotas(total: int, weights: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Whole shares that add up exactly, by the largest remainder."""
    shares = capped_shares(total, weights, sizes)
    whole = np.floor(shares).astype(int)
    remainders = np.where(whole < sizes, shares - whole, -1)
    whole[np.argsort(-remainders, kind="stable")[: total - whole.sum()]] += 1
    return whole
