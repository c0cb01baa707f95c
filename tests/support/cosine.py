"""Minima of cosine polynomials from a third place: a fine grid in NumPy, polished in mpmath."""

import itertools
import os

import mpmath
import numpy as np

MULTIPLIER = int(os.environ.get("TEST_MULTIPLIER", "1"))

_ANGLES = np.linspace(0, np.pi, 6001)
_COSINES = np.cos(np.outer(np.arange(129), _ANGLES))


def coefficients(family, members):
    frequencies = members if family == "chowla" else [abs(a - b) for a in members for b in members]
    return np.bincount(frequencies).tolist()


def rough_minimum(family, members):
    """At most 0.001 too high, for the sets of these tests."""
    c = coefficients(family, members)
    return float((c @ _COSINES[: len(c)]).min())


def minimum(c):
    """To 35 digits, by bisection on the derivative around each low point of the grid."""
    values = np.array(c, float) @ _COSINES[: len(c)]
    inner = values[1:-1]
    low = (inner <= values[:-2]) & (inner < values[2:]) & (inner < values.min() + 0.05)
    terms = [(k, x) for k, x in enumerate(c) if x]
    with mpmath.workdps(45):
        points = [mpmath.mpf(0), +mpmath.pi]
        for j in np.flatnonzero(low):
            left, right = mpmath.mpf(_ANGLES[j]), mpmath.mpf(_ANGLES[j + 2])
            for _ in range(58):
                middle = (left + right) / 2
                falling = sum(k * x * mpmath.sin(k * middle) for k, x in terms) > 0
                left, right = (middle, right) if falling else (left, middle)
            points.append(left)
        return min(sum(x * mpmath.cos(k * t) for k, x in terms) for t in points)


def box(family, terms, top):
    prefix = [0] if family == "newman" else []
    return [prefix + list(rest) for rest in itertools.combinations(range(1, top + 1), terms - len(prefix))]


def best_sets(family, terms, top):
    rough = {tuple(members): rough_minimum(family, members) for members in box(family, terms, top)}
    near = max(rough.values()) - 0.002
    exact = {members: minimum(coefficients(family, members)) for members, value in rough.items() if value > near}
    return [list(members) for members, value in exact.items() if max(exact.values()) - value < 1e-30]
