"""Bands for the tails s(n) = a(n) + b(n + 1)/s(n + 1) of a continued fraction (docs/spec/statement-reals.md).

Where convergence is fast, a crude band serves. Where it is like a power of n, the band hugs the tails' asymptotic
series, which gives dozens of digits at a depth where the convergents have a handful.
"""

from collections.abc import Iterator
from typing import NamedTuple

from flint import arb, ctx, fmpq, fmpq_poly

from jurat_core.claims import Json

MAX_DEPTH = 20_000
_MAX_COEFFICIENT_BITS = 256
_MAX_CHARACTERS = 2000
_SERIES_TERMS = 20
_WANTED_DIGITS = 100
_ENOUGH_DIGITS = 40  # where more would need a depth past _CHEAP_DEPTH
_CHEAP_DEPTH = 1000
_TOTAL_DEPTH = 300_000  # over all the bands of a claim
_NO_PROGRESS = 1 << 30  # stands for the digits where a tail passes through 0, which no depth mends

_N = fmpq_poly([0, 1])
_ONE = fmpq_poly([1])


class Band(NamedTuple):
    lower: fmpq_poly
    upper: fmpq_poly
    over: fmpq_poly


def _next(g: fmpq_poly) -> fmpq_poly:
    return g(_N + 1)


def _second_coefficient(a: fmpq_poly, b: fmpq_poly, first: fmpq) -> tuple[fmpq, bool] | None:
    """At a double root, solve the quadratic for the tails' second coefficient; say too if the solution is exact."""
    k = a.degree()

    def residual(second: int) -> fmpq:
        s = first * _N**k + second * _N ** (k - 1)
        return ((a - s) * _next(s) + _next(b))[2 * k - 2]

    constant, slope = residual(0), residual(1) - residual(0) + 1  # the residual is -x^2 + slope*x + constant
    discriminant = slope**2 + 4 * constant
    if discriminant < 0:
        return None
    root = fmpq((discriminant.p * discriminant.q << 20).isqrt(), discriminant.q << 10)
    return (slope + root) / 2, root**2 == discriminant


def _series_band(a: fmpq_poly, b: fmpq_poly, degree: int, known: list[fmpq]) -> Band:
    """Extend the tails' leading coefficients. At a double root two are known, and the rest act an order lower."""
    shift = max(0, _SERIES_TERMS + 2 - degree)
    over, top = _N**shift, degree + shift
    scaled_a, scaled_b = a * over, _next(b) * over * _next(over)
    series = sum((coefficient * _N ** (top - j) for j, coefficient in enumerate(known)), fmpq_poly())
    for j in range(len(known), _SERIES_TERMS + 3):
        term, order = _N ** (top - j), 2 * top - j - (len(known) - 1)
        without, plus = (((scaled_a - s) * _next(s) + scaled_b)[order] for s in (series, series + term))
        series += term * (without / (without - plus))
    slack = (1 + max(abs(series[top - j]) for j in range(_SERIES_TERMS + 1)).ceil()) * _N ** (top - _SERIES_TERMS)
    return Band(series - slack, series + slack, over)


def _candidates(a: fmpq_poly, b: fmpq_poly) -> Iterator[Band]:
    """Yield bands that may hold from some n on, the narrowest first."""
    k, a0, b0 = a.degree(), a.leading_coefficient(), b.leading_coefficient()
    if b0 > 0:
        if b.degree() == 2 * k + 2 and (b0.p * b0.q).is_square():
            yield _series_band(a, b, k + 1, [b0.sqrt()])
        if b.degree() <= 2 * k + 2:
            yield Band(a * _next(a), a * _next(a) + _next(b), _next(a))
        return
    if k and b.degree() == 2 * k and a0**2 + 4 * b0 == 0 and (found := _second_coefficient(a, b, a0 / 2)):
        second, is_exact = found
        if is_exact:
            yield _series_band(a, b, k, [a0 / 2, second])
        for below in (fmpq(1, 16), fmpq(1, 1024)):
            yield Band(a0 / 2 * _N**k + (second - below) * _N ** (k - 1), a, _ONE)
    yield Band(a / 2, a, _ONE)


def _start(a: fmpq_poly, b: fmpq_poly, band: Band) -> int | None:
    """Return a power of two from which the verifiers' inequalities hold."""
    lower, upper, over = band
    positive, non_negative = [a, over, lower, _next(b) * b.leading_coefficient()], [upper - lower]
    for end in (_next(lower), _next(upper)):
        image = (a * end + _next(b) * _next(over)) * over
        non_negative += [image - lower * end, upper * end - image]
    if b.leading_coefficient() < 0 and upper != a * over:
        non_negative.append(2 * _N * (lower**2 + b * over**2) + (2 * a.degree() + 1) * b * over**2)
    if any(g.leading_coefficient() < 0 for g in positive + non_negative):
        return None
    for start in (1 << power for power in range(MAX_DEPTH.bit_length())):
        shifted = (g(_N + start).coeffs() for g in positive + non_negative)
        if all(g(start) > 0 for g in positive) and all(min(c, default=0) >= 0 for c in shifted):
            return start
    return None


def _digits_at(a: fmpq_poly, b: fmpq_poly, band: Band, depth: int) -> int:
    x, y = (arb(end(depth) / band.over(depth)) for end in (band.lower, band.upper))
    for n in range(depth, 0, -1):
        whole, numerator = arb(a(n - 1)), arb(b(n))
        x, y = whole + numerator / x, whole + numerator / y
    return int(x.union(y).rel_one_accuracy_bits()) * 3 // 10 if x.is_finite() and y.is_finite() else _NO_PROGRESS


def _depth(a: fmpq_poly, b: fmpq_poly, band: Band, start: int, printed: int) -> int:
    wanted, enough = max(_WANTED_DIGITS, printed + 10), max(_ENOUGH_DIGITS, printed + 10)
    depth = max(start, 32)
    with ctx.workprec(4 * wanted + 200):
        while depth < MAX_DEPTH and _digits_at(a, b, band, depth) < (wanted if depth < _CHEAP_DEPTH else enough):
            depth = min(2 * depth, MAX_DEPTH)
    return depth


def _entry(a: fmpq_poly, b: fmpq_poly, printed: int) -> Json | None:
    if max(coefficient.height_bits() for coefficient in a.coeffs() + b.coeffs()) > _MAX_COEFFICIENT_BITS:
        return None
    for band in _candidates(a, b):
        scale = band.lower.denom().lcm(band.upper.denom())  # integers are quicker to check
        polynomials = {"a": a, "b": b, **{name: g * scale for name, g in band._asdict().items()}}
        entry: Json = {name: list(map(str, g.coeffs())) for name, g in polynomials.items()}
        is_short = all(len(text) <= _MAX_CHARACTERS for texts in entry.values() for text in texts)
        if is_short and (start := _start(a, b, band)) is not None:
            return entry | {"start": start, "depth": _depth(a, b, band, start, printed)}
    return None


def bands_for(fractions: list[tuple[fmpq_poly, fmpq_poly]], printed: int) -> list[Json]:
    """Find the certificate's entries, deep enough to test a decimal with so many digits if that can be done."""
    entries: list[Json] = []
    for a, b in fractions:
        if sum(entry["depth"] for entry in entries) < _TOTAL_DEPTH and (entry := _entry(a, b, printed)):
            entries.append(entry)
    return entries
