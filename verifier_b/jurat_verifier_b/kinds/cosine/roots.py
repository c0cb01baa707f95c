"""Finds the points of [-1, 1] at which a polynomial may be least, and narrows them down."""

from heapq import heappop, heappush
from operator import ne, sub

from .polynomial import Polynomial, approximate, bernstein, derivative, halves, sign_at, square_free_part


class Root:
    """A simple root of q. Invariant: it lies in (left, left + 2] / 2^depth, and q has `sign` between left and it.

    To the right of the root, and before the end of that cell, q has the other sign.
    """

    def __init__(self, q: Polynomial, left: int, depth: int, sign: int) -> None:
        self._q, self._sign = q, sign
        self.left, self.depth = left, depth
        self._stride = 2

    def refine(self, depth: int) -> None:
        """Shrink the cell to at least this depth. A step that succeeds is followed by one of twice the bits."""
        while self.depth < depth:
            bits = min(self._stride, depth - self.depth)
            if self._try_secant(bits):
                self._stride = max(self._stride, 2 * bits)
            else:
                self._stride = max(2, bits // 2)
                self._bisect()

    def _try_secant(self, bits: int) -> bool:
        """Guess which of 2^bits smaller cells holds the root, and move there if two exact signs confirm it."""
        depth, cells = self.depth + bits, 1 << bits
        precision = depth + self.depth // 4 + 32
        start, end = (abs(approximate(self._q, y, self.depth, precision)) for y in (self.left, self.left + 2))
        cell = (start << bits) // (start + end + 1)
        left = (self.left << bits) + 2 * cell
        if (cell > 0 and not self._is_after(left, depth)) or (cell < cells - 1 and self._is_after(left + 2, depth)):
            return False
        self.left, self.depth = left, depth
        return True

    def _bisect(self) -> None:
        self.left = 2 * self.left + 2 * self._is_after(self.left + 1, self.depth)
        self.depth += 1

    def _is_after(self, numerator: int, depth: int) -> bool:
        """Whether the root is to the right of a point inside the cell."""
        return sign_at(self._q, numerator, depth) == self._sign


def candidates(p: Polynomial) -> tuple[tuple[int, int], list[Root]]:
    """A value that p takes, as a fraction, and roots of p'. The minimum is that value, or p at one of the roots.

    Requires degree 1 or more.
    """
    degree, q = len(p) - 1, square_free_part(derivative(p))
    values, denominator = bernstein(p)
    # Bernstein coefficients enclose p on their cell, and the outer two are its values at the ends. Every number
    # below that stands for a value of p has the denominator `denominator << degree * deepest`.
    deepest, least = 0, min(values[0], values[-1])
    # Usually p' is square-free. Then the differences of p's coefficients serve for q's, and none are carried along.
    cells = [(min(values), 0, -1, values, bernstein(q)[0] if len(q) < degree else [])]
    isolated: list[tuple[int, Root]] = []
    while cells and cells[0][0] < least:
        floor, depth, left, values, slopes = heappop(cells)
        # By Descartes' rule, the changes of sign bound the roots inside the cell, and have their parity.
        signs = [1 if c > 0 else -1 for c in slopes or map(sub, values[1:], values) if c]
        changes = sum(map(ne, signs, signs[1:]))
        if changes == 1:
            isolated.append((floor, Root(q, left, depth, signs[0])))
        if changes <= 1:
            continue
        if depth == deepest:
            deepest, least = deepest + 1, least << degree
            cells = [(cell[0] << degree, *cell[1:]) for cell in cells]
            isolated = [(bound << degree, root) for bound, root in isolated]
        shift = degree * (deepest - depth - 1)
        for start, half_values, half_slopes in zip((left, left + 1), halves(values), halves(slopes), strict=True):
            least = min(least, half_values[0] << shift)
            heappush(cells, (min(half_values) << shift, depth + 1, 2 * start, half_values, half_slopes))
    return (least, denominator << degree * deepest), [root for floor, root in isolated if floor < least]
