"""The map (x, y) -> (P(x) + b y, x) that censuses and entropy bounds are about."""

from fractions import Fraction
from typing import NamedTuple

from .. import spelling
from ..finding import JsonObject, Refusal
from .numerals import numeral

MAX_DEGREE = 8
MAX_MAGNITUDE = 1 << 20


class PlaneMap(NamedTuple):
    """P, from its constant term upward, and b. The degree is at least 2."""

    polynomial: list[Fraction]
    b: Fraction


def read_map(claim: JsonObject) -> PlaneMap:
    """Read the members `polynomial` and `b`."""
    polynomial = [numeral(one, "a coefficient") for one in spelling.array(claim["polynomial"], "the polynomial")]
    b = numeral(claim["b"], "b")
    degree = len(polynomial) - 1
    if degree < 0 or (degree > 0 and not polynomial[-1]):
        raise Refusal("malformed", "the polynomial is empty, or its last coefficient is 0")
    if degree < 2:
        raise Refusal("unsupported", "the polynomial's degree is below 2")
    if degree > MAX_DEGREE:
        raise Refusal("over_budget", f"the polynomial's degree is over {MAX_DEGREE}")
    if any(abs(one.numerator) > MAX_MAGNITUDE * one.denominator for one in (*polynomial, b)):
        raise Refusal("over_budget", "a coefficient or b has magnitude over 2^20")
    return PlaneMap(polynomial, b)
