"""Section 4, in binary64."""

from collections.abc import Iterable

import numpy as np

from jurat_mucore.model import Config

from .arithmetic import Floats

HALF_PI = float.fromhex("0x1.921fb54442d18p+0")


def _frequencies(config: Config) -> tuple[float, ...]:
    pairs, lo, hi = config.head_size // 2, 0.0, 1.0
    for _ in range(64):
        mid, p = (lo + hi) * 0.5, config.rope_base
        for _ in range(pairs):
            p *= mid
        lo, hi = (lo, mid) if p > 1 else (mid, hi)
    plain = [1.0]
    for _ in range(pairs - 1):
        plain.append(plain[-1] * lo)
    return tuple(_scaled(g, *config.rope_scaling) if config.rope_scaling else g for g in plain)


def _scaled(g: float, factor: float, low: float, high: float, original: float) -> float:
    turns = (original * g) / (4 * HALF_PI)
    if turns >= high:
        return g
    if turns <= low:
        return g / factor
    w = (turns - low) / (high - low)
    return (1 - w) * (g / factor) + w * g


def _cos_sin(angle: float) -> tuple[float, float]:
    q = angle * float.fromhex("0x1.45f306dc9c883p-1")
    k = int(q + 0.5)
    r = (q - k) * HALF_PI
    z, c, s = r * r, 1.0, 1.0
    for n in range(8, 0, -1):
        c = 1 - (z * c) / ((2 * n - 1) * 2 * n)
        s = 1 - (z * s) / (2 * n * (2 * n + 1))
    s = r * s
    return ((c, s), (-s, c), (-c, -s), (s, -c))[k % 4]


def rotations(config: Config, positions: Iterable[int]) -> Floats:
    """Return [position, pair, cosine and sine]."""
    frequencies = _frequencies(config)  # Not cached: a call in another rounding mode must leave no trace.
    return np.array([[_cos_sin(t * f) for f in frequencies] for t in positions], np.float32)


def rotation(config: Config, position: int) -> Floats:
    """Return the cosine and sine of each pair at a position."""
    return rotations(config, [position]).reshape(-1, 2)
