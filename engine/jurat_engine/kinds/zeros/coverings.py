"""Parallelograms that are stretched and thickened, in floats, until they cover each other as a graph asks."""

import numpy as np
from numpy.typing import NDArray

from jurat_engine.kinds.zeros.orbits import Floats, Sequences

Places = NDArray[np.intp]
Flags = NDArray[np.bool_]

# Sets are made this much larger than they need be, and must end with a tenth of that to spare.
_ROOM = 2e-3
_ROUNDS = 160
_SEED_SIZE = 1e-7


class Graph:
    """Set i has a centre and two half-axes, in column i. Covering k is from set sources[k] to set targets[k]."""

    def __init__(
        self, sequences: Sequences, centres: Floats, unstable: Floats, stable: Floats, sources: Places, targets: Places
    ) -> None:
        self._sequences = sequences
        self._least = _SEED_SIZE * sequences.bound
        self._centres, self._unstable, self._stable = centres, unstable * self._least, stable * self._least
        self.sources, self.targets = sources, targets

    @property
    def size(self) -> int:
        return int(self._centres.shape[1])

    def frames(self) -> Floats:
        return np.vstack([self._centres, self._unstable, self._stable])

    def keep(self, chosen: Flags) -> None:
        """Give up the other coverings, and then every set that no chain passes through for ever."""
        sources, targets = self.sources[chosen], self.targets[chosen]
        while True:
            alive = (np.bincount(sources, minlength=self.size) > 0) & (np.bincount(targets, minlength=self.size) > 0)
            lasting = alive[sources] & alive[targets]
            if lasting.all():
                break
            sources, targets = sources[lasting], targets[lasting]
        places = np.cumsum(alive) - 1
        self.sources, self.targets = places[sources], places[targets]
        self._centres, self._unstable, self._stable = np.split(self.frames()[:, alive], 3)

    def _in_frames(self, sets: Places, vectors: list[Floats]) -> tuple[Floats, Floats]:
        """Return the coordinates U and S of each of the vectors."""
        (ux, uy), (sx, sy) = self._unstable[:, sets], self._stable[:, sets]
        x, y = np.array(vectors).transpose(1, 0, 2) / (ux * sy - uy * sx)
        return sy * x - sx * y, ux * y - uy * x

    def _quadratics(self) -> tuple[Floats, Floats]:
        """Return k, k_U, k_S and κ of g_u and of g_s, for each covering."""
        (x, y), b = self._centres[:, self.sources], self._sequences.b
        constant, linear, square = self._sequences.polynomial
        offset = np.array([constant + (linear + square * x) * x + b * y, x]) - self._centres[:, self.targets]
        axes = self._unstable[:, self.sources], self._stable[:, self.sources]
        carried = [np.array([self._sequences.slope(x) * dx + b * dy, dx]) for dx, dy in axes]
        return self._in_frames(self.targets, [offset, *carried, np.array([square + 0 * x, 0 * x])])

    def _heights(self, g_s: Floats) -> Floats:
        """Return the ends of the range of g_s on the source."""
        k, k_u, k_s, kappa = g_s
        spread = np.abs(k_u) + np.abs(k_s)
        bend = kappa * (np.abs(self._unstable[0]) + np.abs(self._stable[0]))[self.sources] ** 2
        return np.array([k - spread + np.minimum(bend, 0), k + spread + np.maximum(bend, 0)])

    def _lengths(self, g_u: Floats) -> Floats:
        """Return the ends of the range of U that is needed to reach across the target; NaN if the map folds first."""
        k, k_u, k_s, kappa = g_u
        alpha, beta = self._unstable[0, self.sources], self._stable[0, self.sources]
        s, goal = np.array([[-1], [-1], [1], [1]]), np.array([[-1], [1], [-1], [1]])
        linear = k_u + 2 * kappa * alpha * beta * s
        constant = k + k_s * s - goal * (1 + _ROOM + np.abs(kappa) * beta**2)
        roots = -2 * constant / (linear + np.sign(k_u) * np.sqrt(linear**2 - 4 * kappa * alpha**2 * constant))
        return np.array([roots.min(axis=0), roots.max(axis=0)])

    def _resized(self, axis: Floats, sets: Places, needs: Floats) -> Floats:
        """Make each set just reach what its coverings need along an axis. Return the new half-axes."""
        low, high = np.full(self.size, np.inf), np.full(self.size, -np.inf)
        np.minimum.at(low, sets, needs[0])
        np.maximum.at(high, sets, needs[1])
        self._centres = self._centres + axis * (low + high) / 2
        resized: Floats = axis * np.maximum((high - low) / 2 * (1 + _ROOM), 1e-3 * self._least / np.hypot(*axis))
        return resized

    def _is_separated(self) -> Flags:
        """A set has at most two coverings, and they are neighbours. Where the targets meet, the second is not."""
        second = np.flatnonzero(self.sources[1:] == self.sources[:-1]) + 1
        one, other = self.targets[second - 1], self.targets[second]
        apart = np.zeros(len(second), bool)
        for frame, shape in ((one, other), (other, one)):
            vectors = [
                self._centres[:, shape] - self._centres[:, frame],
                self._unstable[:, shape],
                self._stable[:, shape],
            ]
            for offset, length, thickness in np.abs(self._in_frames(frame, vectors)):
                apart |= offset > 1 + _ROOM / 10 + length + thickness
        separated = np.ones(len(self.sources), bool)
        separated[second] = apart
        return separated

    def _holds(self) -> Flags:
        (k, k_u, k_s, kappa), g_s = self._quadratics()
        alpha, beta = self._unstable[0, self.sources], self._stable[0, self.sources]
        holds: Flags = np.abs(self._heights(g_s)).max(axis=0) < 1 - _ROOM / 10
        for side in (-1, 1):
            middle = (k + side * k_u + kappa * alpha**2) * side * np.sign(k_u)
            holds &= middle - np.abs(k_s + 2 * side * kappa * alpha * beta) - np.abs(kappa) * beta**2 > 1 + _ROOM / 10
        return holds

    def fit(self, thickest: float) -> None:
        """Give up each covering that folds, or that needs a target thicker than this share of the bound."""
        for _ in range(_ROUNDS):
            g_u, g_s = self._quadratics()
            lengths, heights = self._lengths(g_u), self._heights(g_s)
            thickness = (heights[1] - heights[0]) * np.hypot(*self._stable)[self.targets]
            possible = np.isfinite(lengths.sum(axis=0)) & (thickness < thickest * self._sequences.bound)
            if not possible.all():
                self.keep(possible)
                continue
            self._unstable = self._resized(self._unstable, self.sources, lengths)
            self._stable = self._resized(self._stable, self.targets, heights)
        self.keep(self._holds() & self._is_separated())
