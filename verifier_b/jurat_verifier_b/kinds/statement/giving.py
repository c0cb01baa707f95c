"""How values are given in a finding (statement.md, section 6)."""

from typing import Any

from ..finding import Enclosures, JsonObject
from ..spelling import int_to_digits
from .rational import RATIONALS, Rational, size
from .values import FiniteSet, Value, collection, is_number

MAX_GIVEN_SIZE = 13_000
MAX_GIVEN_MEMBERS = 100_000
MAX_GIVEN_DEPTH = 20


class _LeftOut(Exception):
    """The value has no exact form in a finding."""


class Given:
    """The `exact` and `enclosures` of one finding."""

    __slots__ = ("_bits", "enclosures", "exact")

    def __init__(self, bits: int) -> None:
        self._bits = bits
        self.exact: JsonObject = {}
        self.enclosures: Enclosures = {}

    def give(self, name: str, value: Value) -> None:
        """Put a value where it belongs, or leave it out."""
        if (form := exact_form(value)) is not None:
            self.exact[name] = form
        elif is_number(value):
            from .reals.numbers import decimal_ends

            self.enclosures[name] = decimal_ends(value, self._bits)


def spelled(value: Rational) -> str:
    """`P`, or `P/Q` with Q > 1."""
    top = int_to_digits(value.numerator)
    return top if value.denominator == 1 else f"{top}/{int_to_digits(value.denominator)}"


def exact_form(value: Value) -> Any:
    """The JSON value that goes in `exact`, or None."""
    if type(value) is bool:
        return value
    try:
        return _plain_form(value, MAX_GIVEN_DEPTH, [MAX_GIVEN_MEMBERS])
    except _LeftOut:
        return None


def _plain_form(value: Value, depth_left: int, members_left: list[int]) -> Any:
    if type(value) in RATIONALS and size(value) <= MAX_GIVEN_SIZE:
        return spelled(value)
    if type(value) not in (tuple, FiniteSet) or depth_left == 0 or len(value) > members_left[0]:
        raise _LeftOut
    members_left[0] -= len(value)
    return [_plain_form(member, depth_left - 1, members_left) for member in collection(value)]
