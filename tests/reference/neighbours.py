"""Nearest-neighbour estimates from the full matrix of distances.

Kraskov, Stögbauer and Grassberger (2004); Kozachenko and Leonenko (1987).
"""

import math

import numpy as np
from scipy.special import digamma, gammaln


def distances(a, b, p=math.inf):
    """The p-norm from each row of `a` to each row of `b`."""
    sides = [np.abs(u[:, None] - v) for u, v in zip(a.T, b.T, strict=True)]
    longest = np.zeros((len(a), len(b)))
    for side in sides:
        np.maximum(longest, side, out=longest)
    if p == math.inf or len(sides) < 2:
        return longest
    if p == 1:
        return sum(sides)
    if p == 2:
        return np.sqrt(sum(side * side for side in sides))
    # Scaled, so that a step along one axis keeps its exact length, and ties stay ties.
    scale = np.where(longest > 0, longest, 1)
    return longest * sum((side / scale) ** p for side in sides) ** (1 / p)


def eligible(rows, theiler=0, times=None, trial=None):
    """Whether row j may be a neighbour of row i."""
    times = np.arange(rows) if times is None else np.asarray(times)
    allowed = np.abs(times[:, None] - times) > theiler
    return allowed if trial is None else allowed | (trial[:, None] != trial)


def kth(matrix, k, allowed):
    return np.partition(np.where(allowed, matrix, np.inf), k - 1, axis=1)[:, k - 1 : k]


def information(x, y, z, *, k=4, ksg_id=1, shared_radius=False, minkowski_p=math.inf, allowed=None):
    """I(X;Y|Z). With no Z, every eligible row is a neighbour in Z, and n_z + 1 is N."""
    allowed = eligible(len(x)) if allowed is None else allowed
    in_x, in_y, in_z = blocks = [distances(part, part, minkowski_p) for part in (x, y, z)]
    joint = np.maximum(np.maximum(in_x, in_y), in_z)
    radius = kth(joint, k, allowed)

    if ksg_id == 1:
        near_x, near_y, near_z = (block < radius for block in blocks)
    elif shared_radius:
        near_x, near_y, near_z = (block <= radius for block in blocks)
    else:
        nearest = allowed & (joint <= radius)  # with all those that tie for k-th
        near_x, near_y, near_z = (
            block <= (block * nearest).max(axis=1, keepdims=True) for block in blocks
        )
    near_z &= allowed
    n_z, n_xz, n_yz = (near.sum(axis=1) for near in (near_z, near_x & near_z, near_y & near_z))

    if ksg_id == 1:
        return digamma(k) + digamma(n_z + 1) - digamma(n_xz + 1) - digamma(n_yz + 1)
    if shared_radius:
        return digamma(k) - 1 / k + digamma(n_z + 1) - digamma(n_xz + 1) - digamma(n_yz + 1)
    if z.shape[1] == 0:
        return digamma(k) - 1 / k + digamma(n_z + 1) - digamma(n_xz) - digamma(n_yz)
    return digamma(k) - 2 / k + digamma(n_z) - digamma(n_xz) + 1 / n_xz - digamma(n_yz) + 1 / n_yz


def entropy(x, z, *, k=4, minkowski_p=math.inf, allowed=None):
    """H(X|Z) = H(X, Z) - H(Z), where a ball of (X, Z) is the product of a ball of each."""
    allowed = eligible(len(x)) if allowed is None else allowed
    p = minkowski_p

    def joint(*parts):
        radius = kth(np.max([distances(a, a, p) for a in parts], axis=0), k, allowed)[:, 0]
        log_volume = sum(
            d * (np.log(2 * radius) + gammaln(1 + 1 / p)) - gammaln(1 + d / p)
            for d in (part.shape[1] for part in parts)
        )
        return digamma(allowed.sum(axis=1) + 1) - digamma(k) + log_volume

    return joint(x, z) - joint(z) if z.shape[1] else joint(x)
