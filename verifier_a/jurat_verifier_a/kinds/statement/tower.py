"""Exact signs in a tower of quadratic extensions.

An element is a rational, or `(level, a, b)` for a + b*sqrt(radicands[level]) with a and b from lower levels. A radicand
may be a square of what lies below, so a non-zero triple can stand for 0: only `sign` tells.
"""

from typing import Any

from flint import fmpq

Element = Any


def _level(x: Element) -> int:
    return int(x[0]) if type(x) is tuple else -1


def _joined(level: int, a: Element, b: Element) -> Element:
    return (level, a, b) if type(b) is tuple or b != 0 else a


class Tower:
    def __init__(self) -> None:
        self._radicands: list[Element] = []

    def sqrt(self, radicand: Element) -> Element:
        """Requires a positive radicand."""
        if radicand not in self._radicands:
            self._radicands.append(radicand)
        return self._radicands.index(radicand), fmpq(0), fmpq(1)

    def add(self, x: Element, y: Element) -> Element:
        if _level(x) < _level(y):
            x, y = y, x
        if type(x) is not tuple:
            return x + y
        level, a, b = x
        if _level(y) < level:
            return level, self.add(a, y), b
        return _joined(level, self.add(a, y[1]), self.add(b, y[2]))

    def negate(self, x: Element) -> Element:
        return self.multiply(x, fmpq(-1))

    def multiply(self, x: Element, y: Element) -> Element:
        if _level(x) < _level(y):
            x, y = y, x
        if type(x) is not tuple:
            return x * y
        level, a, b = x
        times = self.multiply
        if _level(y) < level:
            return _joined(level, times(a, y), times(b, y))
        _, c, d = y
        rational_part = self.add(times(a, c), times(times(b, d), self._radicands[level]))
        return _joined(level, rational_part, self.add(times(a, d), times(b, c)))

    def _norm(self, x: Element) -> Element:
        level, a, b = x
        return self.add(self.multiply(a, a), self.negate(self.multiply(self.multiply(b, b), self._radicands[level])))

    def invert(self, x: Element) -> Element:
        """Requires that x is not 0."""
        if type(x) is not tuple:
            return 1 / x
        level, a, b = x
        norm = self._norm(x)
        if self.sign(norm) == 0:  # the conjugate is 0, so x is 2a
            return self.invert(self.add(a, a))
        return self.multiply((level, a, self.negate(b)), self.invert(norm))

    def sign(self, x: Element) -> int:
        if type(x) is not tuple:
            return int(x > 0) - int(x < 0)
        first, second = self.sign(x[1]), self.sign(x[2])
        if first * second >= 0:
            return first or second
        return first * self.sign(self._norm(x))
