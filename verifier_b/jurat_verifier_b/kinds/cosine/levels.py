"""Real algebraic numbers on the scale of F, and their exact order (cosine.md, section 6).

Invariant: `enclose(bits)` gives integers with lower <= 2^bits * x <= upper and upper - lower <= WIDTH.
"""

from math import gcd, isqrt

from ..finding import Refusal
from .polynomial import approximate, from_chebyshev
from .roots import candidates

WIDTH = 4
FIRST_BITS = 24
MAX_GAP_BITS = 2**18
BITS_WITHOUT_GAP = 2048

# A reduced cosine polynomial: c_0, ..., c_d.
Cosines = tuple[int, ...]


class Rational:
    """The number p/q, for q > 0."""

    degree = 1

    def __init__(self, p: int, q: int) -> None:
        common = gcd(p, q)
        self.p, self.q = p // common, q // common
        self.height = max(abs(self.p), self.q).bit_length()

    def enclose(self, bits: int) -> tuple[int, int]:
        """Bounds in units of 2^-bits."""
        return (self.p << bits) // self.q, -((-self.p << bits) // self.q)


class NegativeRoot:
    """The number -sqrt(square), for square >= 0."""

    degree = 2

    def __init__(self, square: Rational) -> None:
        self._square, self.height = square, square.height

    def enclose(self, bits: int) -> tuple[int, int]:
        """Bounds in units of 2^-bits."""
        root = isqrt(self._square.enclose(2 * bits)[0])
        return -root - 1, -root


class Minimum:
    """The minimum of a reduced cosine polynomial of degree 1 or more."""

    def __init__(self, cosines: Cosines) -> None:
        self.degree = len(cosines) - 1
        self.height = (8 * self.degree * sum(map(abs, cosines)) ** 2).bit_length()
        self.cosines = cosines
        self._p = from_chebyshev(cosines)
        # On [-1, 1], |T_k''| <= k^4 (Markov), so |P''| < 2^curvature.
        self._curvature = sum(k**4 * abs(c) for k, c in enumerate(cosines)).bit_length()
        self._attained, self._roots = candidates(self._p)
        self._known = self._compute(FIRST_BITS)

    def enclose(self, bits: int) -> tuple[int, int]:
        """Bounds in units of 2^-bits."""
        # Going up by steps drops most roots while they are cheap.
        while self._known[0] < bits:
            self._known = self._compute(min(bits, 8 * self._known[0]))
        known_bits, lower, upper = self._known
        return lower >> known_bits - bits, -(-upper >> known_bits - bits)

    def _compute(self, bits: int) -> tuple[int, int, int]:
        numerator, denominator = self._attained
        lower = (numerator << bits) // denominator
        bounds = [(lower, lower + 1)]
        guard = len(self._p).bit_length()
        for root in self._roots:
            # P' vanishes at the root, so within 2^-depth of it P moves by less than 2^(curvature - 2 * depth - 1),
            # which is at most half a unit. The evaluation errs by less than another half, and the shift rounds down.
            root.refine((bits + self._curvature + 1) // 2)
            value = approximate(self._p, root.left + 1, root.depth, bits + guard + 1) >> guard + 1
            bounds.append((value - 1, value + 2))
        upper = min(upper for _, upper in bounds)
        self._roots = [root for root, (lower, _) in zip(self._roots, bounds[1:], strict=True) if lower <= upper]
        return bits, min(bounds)[0], upper


Level = Rational | NegativeRoot | Minimum


def minimum_of(cosines: Cosines) -> Level:
    """The minimum of a reduced cosine polynomial."""
    return Minimum(cosines) if len(cosines) > 1 else Rational(cosines[0], 1)


def compare(left: Level, right: Level) -> int:
    """The sign of left - right, or a refusal if they are too close and too complicated to tell."""
    if isinstance(left, Minimum) and isinstance(right, Minimum) and left.cosines == right.cosines:
        return 0
    gap_bits = left.degree * right.degree * (1 + left.height + right.height)
    # Enclosures that meet at this precision put the numbers less than 2^-gap_bits apart.
    last_bits = gap_bits + (2 * WIDTH).bit_length() if gap_bits <= MAX_GAP_BITS else BITS_WITHOUT_GAP
    bits = FIRST_BITS
    while True:
        (left_lower, left_upper), (right_lower, right_upper) = left.enclose(bits), right.enclose(bits)
        assert left_upper - left_lower <= WIDTH and right_upper - right_lower <= WIDTH
        if left_upper < right_lower or right_upper < left_lower:
            return -1 if left_upper < right_lower else 1
        if bits >= last_bits:
            break
        bits = min(4 * bits, last_bits)
    if gap_bits > MAX_GAP_BITS:
        raise Refusal("undecided", f"two minima agree to {bits} bits, and a tie would take {gap_bits} to prove")
    return 0
