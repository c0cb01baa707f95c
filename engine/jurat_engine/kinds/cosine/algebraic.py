"""The minimal polynomial of a dip. It is the engine's own calculation, which no verifier checks."""

from collections.abc import Sequence
from fractions import Fraction

from flint import fmpq, fmpz_mpoly_ctx, fmpz_poly


def minimal_polynomial(members: Sequence[int], lower: Fraction, upper: Fraction) -> list[int]:
    """Return its coefficients from the constant up, given a tight enclosure of the dip of this set.

    With y = cos t the sum is a polynomial P, least at ±1 or at a root of P'. So the dip v is a root of the resultant
    of (y² - 1)·P'(y) and P(y) + v.
    """
    poly = sum((fmpz_poly.chebyshev_t(a) for a in members), fmpz_poly())
    ring = fmpz_mpoly_ctx.get(("y", "v"))
    y, v = ring.gens()
    lifted = sum(c * y**k for k, c in enumerate(poly.coeffs())) + v
    resultant = ((y * y - 1) * lifted.derivative("y")).resultant(lifted, "y")
    _, factors = fmpz_poly([resultant[0, k] for k in range(poly.degree() + 2)]).factor()
    ends = [fmpq(end.numerator, end.denominator) for end in (lower, upper)]
    (factor,) = (factor for factor, _ in factors if factor(ends[0]) * factor(ends[1]) <= 0)
    return [int(c) for c in factor.coeffs()]
