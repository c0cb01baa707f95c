"""Arrays of intervals in floats, good enough to steer a search. NaN ends mean that a value is defined nowhere."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

_ROUNDING = 1e-15


@dataclass(frozen=True, slots=True)
class Range:
    low: Any
    high: Any

    def __neg__(self) -> "Range":
        return Range(-self.high, -self.low)

    def __add__(self, other: "Range") -> "Range":
        """Only a sum can turn a rounding error into a wrong sign, so only a sum is widened."""
        low = self.low + other.low - _ROUNDING * (abs(self.low) + abs(other.low))
        return Range(low, self.high + other.high + _ROUNDING * (abs(self.high) + abs(other.high)))

    def __mul__(self, other: "Range") -> "Range":
        corners = [a * b for a in (self.low, self.high) for b in (other.low, other.high)]
        return Range(reduce(np.fmin, corners), reduce(np.fmax, corners))

    def __pow__(self, exponent: int) -> "Range":
        ends = np.float_power(self.low, exponent), np.float_power(self.high, exponent)
        low, high = np.minimum(*ends), np.maximum(*ends)
        has_zero = (self.low <= 0) & (self.high >= 0)
        if exponent < 0:
            return Range(np.where(has_zero, -np.inf, low), np.where(has_zero, np.inf, high))
        return Range(np.where(has_zero, 0.0, low) if exponent and exponent % 2 == 0 else low, high)

    def sin(self) -> "Range":
        def reaches(phase: float) -> Any:
            return np.floor((self.high - phase) / (2 * np.pi)) >= np.ceil((self.low - phase) / (2 * np.pi))

        ends = np.sin(self.low), np.sin(self.high)
        low = np.where(reaches(-np.pi / 2), -1.0, np.minimum(*ends) - _ROUNDING)
        return Range(low, np.where(reaches(np.pi / 2), 1.0, np.maximum(*ends) + _ROUNDING))

    def cos(self) -> "Range":
        return (self + Range(np.pi / 2, np.pi / 2)).sin()


def _increasing(function: Callable[[Any], Any], start: float = -np.inf) -> Callable[[Range], Range]:
    """Extend a function whose domain starts there."""

    def extended(x: Range) -> Range:
        low = function(np.minimum(np.maximum(x.low, start), x.high))
        return Range(np.minimum(low, 1e300), function(x.high))

    return extended


def _log(x: Range) -> Range:
    """Next to 0 the verifiers know nothing of a logarithm, so the search must not count on more."""
    is_across = (x.low <= 0) & (x.high > 0)
    return Range(np.where(is_across, -np.inf, np.log(x.low)), np.where(is_across, np.inf, np.log(x.high)))


FUNCTIONS: dict[str, Callable[[Range], Range]] = {
    "sqrt": _increasing(np.sqrt, 0),
    "log": _log,
    "exp": _increasing(np.exp),
    "atan": _increasing(np.arctan),
    "sin": Range.sin,
    "cos": Range.cos,
}
