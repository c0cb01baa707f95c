"""Sections 1 and 3. Each NumPy call is one rounded operation on each element."""

import math

import numpy as np
from numpy.typing import NDArray

from jurat_mucore.model import InferenceError

Floats = NDArray[np.float32]


def require_standard_mode() -> None:
    """Reject directed rounding, and the flushing of subnormal inputs or results."""
    tiny = np.array([1, 3], np.uint32).view(np.float32)
    with np.errstate(all="ignore"):
        halves = tiny * np.float32(0.5)
    if halves.view(np.uint32).tolist() != [0, 2]:
        raise InferenceError("This thread's floating-point mode is not the IEEE 754 default.")


def ordered_dot(left: Floats, right: Floats) -> Floats:
    """Return the ordered sum of left[j] * right[j], each broadcast."""
    total = np.zeros(np.broadcast_shapes(left.shape[1:], right.shape[1:]), np.float32)
    for a, b in zip(left, right, strict=True):
        total += a * b
    return total


def ordered_sum(x: Floats) -> Floats:
    """Sum terms that are not -0 along the last axis. Unlike sum, accumulate never regroups."""
    return np.add.accumulate(x, axis=-1)[..., -1:]


def exp(x: Floats) -> Floats:
    """Return the recipe's exponential of each element."""
    with np.errstate(all="ignore"):
        wide = np.clip(np.nan_to_num(x), -87, 88).astype(np.float64)
        k = np.trunc(wide * float.fromhex("0x1.71547652b82fep+0") + 128.5) - 128
        r = wide - k * float.fromhex("0x1.62e42fefa39efp-1")
        p = np.full_like(r, 1 / math.factorial(7))
        for n in range(6, -1, -1):
            p = p * r + 1 / math.factorial(n)
        power = ((k.astype(np.int64) + 1023) << 52).view(np.float64)
        return np.where(np.isnan(x), np.nan, np.where(x < -87, 0, p * power)).astype(np.float32)
