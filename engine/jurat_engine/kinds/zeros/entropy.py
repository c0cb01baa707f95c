"""The search for covering relations of a quadratic map (docs/spec/zeros-entropy.md).

Periodic points that share a window of symbols, a few past and many future, lie in a small piece of the invariant set.
Each window gets one parallelogram along the unstable and stable directions there, which is to cover those of the
windows that follow it. Lengths are pulled back and thicknesses pushed forward until all coverings hold. Near a fold
of the map they cannot, and those coverings are given up.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from jurat_core.claims import Json
from jurat_core.kinds.zeros import PlaneMap
from jurat_engine.kinds.zeros import DEPTH
from jurat_engine.kinds.zeros.census import Search, Unfinished
from jurat_engine.kinds.zeros.coverings import Graph
from jurat_engine.kinds.zeros.limits import number
from jurat_engine.kinds.zeros.orbits import Floats, Sequences

_MOST_POINTS = 400_000
_GROWTH_PLACES = 6
# One set that swells at a fold can spoil all that follow it, so the search is repeated with stricter limits.
_THICKNESSES = (1, 0.03, 0.01)


def _periodic_points(plane_map: PlaneMap, depth: int) -> tuple[Sequences, Floats]:
    """Return the cycles of the longest period that is worth having, or that can be had."""
    best = Sequences(plane_map, 1), np.zeros((1, 0))
    for period in range(2, depth + 9, 2):
        sequences = Sequences(plane_map, period)
        try:
            best = sequences, Search(sequences).zeros()[0]
        except Unfinished:
            continue
        if best[1].size > _MOST_POINTS // 3:
            break
    return best


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.hypot(*vectors)
    return unit


def _directions(sequences: Sequences, cycles: Floats) -> tuple[Floats, Floats]:
    """Return the unstable and the stable direction at each point, by carrying a vector round each cycle."""
    period, slopes = len(cycles), sequences.slope(cycles)
    unstable, stable = np.full((2, *cycles.shape), 0.6), np.full((2, *cycles.shape), 0.7)
    for step in range(period + 60):
        now, then = step % period, (step + 1) % period
        x, y = unstable[:, now]
        unstable[:, then] = _unit(np.array([slopes[now] * x + sequences.b * y, x]))
        x, y = stable[:, -now]
        stable[:, -then] = _unit(np.array([sequences.b * y, x - slopes[-then] * y]))
    return unstable.reshape(2, -1), stable.reshape(2, -1)


def _graph(sequences: Sequences, cycles: Floats, past: int, future: int) -> Graph:
    symbols = (cycles > sequences.cuts[0]).astype(np.int64)
    windows: Any = sum(np.roll(symbols, -shift, axis=0) << (shift + past) for shift in range(-past, future))
    _, examples, sets = np.unique(windows.ravel(), return_index=True, return_inverse=True)
    successors = np.roll(sets.reshape(cycles.shape), -1, axis=0).ravel()
    sources, targets = np.divmod(np.unique(sets * len(examples) + successors), len(examples))
    points = np.array([cycles.ravel(), np.roll(cycles, 1, axis=0).ravel()])
    unstable, stable = _directions(sequences, cycles)
    return Graph(sequences, points[:, examples], unstable[:, examples], stable[:, examples], sources, targets)


def _weights(graph: Graph) -> tuple[Fraction, list[int]]:
    """Keep the sets from which the fastest growth is reached. Return that growth, rounded down, and Perron's vector."""
    while graph.size:
        vector = np.ones(graph.size)
        for _ in range(1500):
            vector += np.bincount(graph.sources, vector[graph.targets], graph.size)
            vector /= vector.max()
        if vector.min() > 1e-7:
            weights = np.round(vector * 2**48)
            reached = np.bincount(graph.sources, weights[graph.targets], graph.size)
            scale = 10**_GROWTH_PLACES
            least = min(int(total) * scale // int(weight) for total, weight in zip(reached, weights, strict=True))
            return Fraction(least, scale), [int(weight) for weight in weights]
        graph.keep(vector[graph.targets] > 1e-7)
    return Fraction(0), []


def _certificate(graph: Graph, weights: list[int]) -> Json:
    covers: list[list[int]] = [[] for _ in weights]
    for source, target in zip(graph.sources.tolist(), graph.targets.tolist(), strict=True):
        covers[source].append(target)
    frames = [" ".join(f"{value:.18f}" for value in frame) for frame in graph.frames().T.tolist()]
    sets = [
        dict(zip(("frame", "covers", "weight"), each, strict=True))
        for each in zip(frames, covers, weights, strict=True)
    ]
    return {"complete": True, "sets": sets}


def _fitted_graphs(plane_map: PlaneMap, depth: int) -> Iterator[Graph]:
    for length in sorted({*range(2, depth, 4), depth}):
        sequences, cycles = _periodic_points(plane_map, length)
        past = math.ceil(length / 4)
        for thickest in _THICKNESSES if cycles.size else ():
            with np.errstate(all="ignore"):
                graph = _graph(sequences, cycles, past, length - past)
                graph.fit(thickest)
            yield graph


def best_bound(plane_map: PlaneMap, depth: int = DEPTH) -> tuple[Fraction, Json]:
    """Return the greatest growth found with windows of up to `depth` symbols, and its certificate."""
    best: tuple[Fraction, Json] = Fraction(1), {}
    for graph in _fitted_graphs(plane_map, depth):
        growth, weights = _weights(graph)
        if growth > best[0]:
            best = growth, _certificate(graph, weights)
        # No quadratic map of the plane has more entropy than ln 2.
        if growth == 2:
            break
    return best


def certify(claim: Json) -> Json:
    growth, certificate = best_bound(PlaneMap.of(claim))
    return certificate if growth >= number(claim["growth"]) else {}
