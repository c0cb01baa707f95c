"""Choosing probes, and estimating minima, in floating point. Levels are on the scale of F (docs/spec/cosine.md)."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from math import gcd, sqrt

import numpy as np
from numpy.typing import NDArray

from jurat_core.claims import Json
from jurat_engine.kinds.cosine.boxes import Block
from jurat_engine.kinds.cosine.grid import EVEN_PROBES, GRID

GREEDY_PROBES = 32
_SAMPLE = 2048
_NEWTON_STEPS = 40


def sample_values(block: Block) -> NDArray[np.float32]:
    """Return F at the even probes for a seeded sample of a block's sets, one row for each probe."""
    pool = np.arange(block.top + 1 - block.start) < block.count
    chosen = np.random.default_rng(0).permuted(np.tile(pool, (_SAMPLE, 1)), axis=1)
    members = np.zeros((block.top + 1, _SAMPLE), np.float32)
    members[block.start :] = chosen.T
    members[list(block.prefix)] = 1
    phases = np.outer(EVEN_PROBES, np.arange(block.top + 1)) * (np.pi / GRID)
    real: NDArray[np.float32] = np.cos(phases).astype(np.float32) @ members
    return real if block.family == "chowla" else real**2 + (np.sin(phases).astype(np.float32) @ members) ** 2


def choose(block: Block, level: float | None = None) -> list[int]:
    """Pick probes one by one, each excluding the most of a sample. Without a level, aim at the sample's best."""
    values = sample_values(block)
    excluded = values <= (values.min(axis=0).max() if level is None else level)
    # Excluding a set again still counts a little, since the sample stands for many near it.
    weights = np.ones(_SAMPLE, np.float32)
    scores = excluded.astype(np.float32)
    picks: list[int] = []
    for _ in range(GREEDY_PROBES):
        gains = scores @ weights
        gains[picks] = -1
        picks.append(int(gains.argmax()))
        weights[excluded[picks[-1]]] *= 0.125
        weights /= weights.max()
        np.maximum(weights, 1e-12, out=weights)
    return [EVEN_PROBES[pick] for pick in picks]


def estimate(family: str, members: Sequence[int]) -> float:
    """Return a set's minimum, to about 13 digits: Newton's method from every low point of the grid."""
    elements = np.array(members) - (members[0] if family == "newman" else 0)
    elements //= gcd(*elements.tolist()) or 1
    frequencies = np.abs(np.subtract.outer(elements, elements)).ravel() if family == "newman" else elements
    coefficients = np.bincount(frequencies % (2 * GRID)).astype(float)
    k = np.arange(len(coefficients))
    on_grid = np.fft.rfft(coefficients, 2 * GRID).real
    step = np.pi / GRID
    angles = np.flatnonzero(on_grid <= on_grid.min() + (k * k) @ coefficients * step**2 / 8 + 1e-12)[:64] * step
    for _ in range(_NEWTON_STEPS):
        phases = np.outer(angles, k)
        slope, bend = -np.sin(phases) @ (k * coefficients), -np.cos(phases) @ (k * k * coefficients)
        moves = np.clip(slope / np.maximum(bend, 1e-30), -step, step)
        angles -= moves
        if np.abs(moves).max() < 1e-11:
            break
    return float(min(on_grid.min(), (np.cos(np.outer(angles, k)) @ coefficients).min()))


def level_of(claim: Json) -> float | None:
    """Estimate the level of a box claim, unless the claim is misshapen."""
    family = claim["family"]
    with suppress(LookupError, TypeError, ValueError, ArithmeticError):
        bar = {"set": claim["witness"]} if "witness" in claim else claim["bar"]
        if "set" in bar:
            return estimate(family, [int(a) for a in bar["set"][:257]])
        text = bar["merit"] if "merit" in bar else bar["value"]
        value = float(Fraction(*map(int, text.split("/")))) * (sqrt(int(claim["terms"])) if "merit" in bar else 1)
        return max(-1e6, min(value * value if family == "newman" else -value, 1e6))
    return None
