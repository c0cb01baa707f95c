"""From an input to its cosine polynomial, and from the minimum to the value shown (cosine.md, section 1)."""

from collections.abc import Sequence
from itertools import combinations
from math import gcd, isqrt

from ..finding import Refusal
from .levels import Cosines, Level

CHOWLA, NEWMAN, POLYNOMIAL = "chowla", "newman", "polynomial"
MAX_DEGREE = 256

# With 2^-112 for the minimum, 2^-106 for its square root and 10^-33 for rounding, the width is below 10^-30.
_VALUE_BITS = 112
_VALUE_DIGITS = 33


def cosines_of(family: str, numbers: Sequence[int]) -> Cosines:
    """The reduced polynomial of a set, or of a list of coefficients."""
    if family == POLYNOMIAL:
        frequencies = [k for k, c in enumerate(numbers) if k and c]
        return tuple(numbers[: max(frequencies, default=0) + 1 : gcd(*frequencies) or 1])
    origin = numbers[0] if family == NEWMAN else 0
    step = gcd(*(a - origin for a in numbers)) or 1
    elements = [(a - origin) // step for a in numbers]
    if elements[-1] > MAX_DEGREE:
        raise Refusal("over_budget", f"the reduced polynomial has degree {elements[-1]}, more than {MAX_DEGREE}")
    cosines = [0] * (elements[-1] + 1)
    if family == CHOWLA:
        for a in elements:
            cosines[a] = 1
    else:
        cosines[0] = len(elements)
        for smaller, larger in combinations(elements, 2):
            cosines[larger - smaller] += 2
    return tuple(cosines)


def value_enclosure(family: str, minimum: Level) -> list[str]:
    """Two decimals, at most 10^-30 apart, around the value that this minimum stands for."""
    lower, upper = minimum.enclose(_VALUE_BITS)
    if family == CHOWLA:
        lower, upper = -upper, -lower
    elif family == NEWMAN:
        # Near 0 the square root halves the number of correct bits.
        bits = _VALUE_BITS if lower >> _VALUE_BITS - 8 > 0 else 2 * _VALUE_BITS
        lower, upper = (max(bound, 0) << 2 * _VALUE_BITS - bits for bound in minimum.enclose(bits))
        lower, upper = isqrt(lower), isqrt(upper) + 1
    scale = 10**_VALUE_DIGITS
    return [_decimal(lower * scale >> _VALUE_BITS), _decimal(-(-upper * scale >> _VALUE_BITS))]


def _decimal(units: int) -> str:
    whole, fraction = divmod(abs(units), 10**_VALUE_DIGITS)
    return f"{'-' if units < 0 else ''}{whole}.{fraction:0{_VALUE_DIGITS}d}".rstrip("0").rstrip(".")
