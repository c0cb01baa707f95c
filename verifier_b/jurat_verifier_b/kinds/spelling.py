"""The spellings of numbers (protocol.md, section 1), and checks on the shape of JSON values.

Each reader takes any JSON value, and raises a `Refusal` with `reason` unless it has the right form. The caller bounds
the length of a number first, where its kind sets a limit.
"""

import re
from collections.abc import Set
from typing import Any

from .finding import JsonObject, Reason, Refusal

INTEGER = re.compile(r"0|-?[1-9][0-9]*")
RATIONAL = re.compile(r"(0|-?[1-9][0-9]*)(?:/([1-9][0-9]*))?")
DECIMAL = re.compile(r"(-?[0-9]+)(?:\.([0-9]+))?(?:e([+-]?[0-9]{1,9}))?")

# The interpreter's limit on converting between int and str can be set no lower than 640 digits.
_SAFE_DIGITS = 600


def integer(value: Any, what: str, reason: Reason = "malformed") -> int:
    """Read an integer string."""
    if type(value) is not str or not INTEGER.fullmatch(value):
        raise Refusal(reason, f"{what} is not an integer string")
    return digits_to_int(value)


def rational(value: Any, what: str, reason: Reason = "malformed") -> tuple[int, int]:
    """Read a rational string as (P, Q) with Q > 0, not always in lowest terms."""
    match = RATIONAL.fullmatch(value) if type(value) is str else None
    if match is None:
        raise Refusal(reason, f"{what} is not a rational string")
    return digits_to_int(match[1]), digits_to_int(match[2] or "1")


def decimal(value: Any, what: str, reason: Reason = "malformed") -> tuple[int, int]:
    """Read a decimal string as (M, E), meaning M * 10^E. E may have nine digits, so bound it before any power."""
    match = DECIMAL.fullmatch(value) if type(value) is str else None
    if match is None:
        raise Refusal(reason, f"{what} is not a decimal string")
    whole, fraction, exponent = match.groups("")
    return digits_to_int(whole + fraction), int(exponent or "0") - len(fraction)


def members(
    value: Any, what: str, required: Set[str], optional: Set[str] = frozenset(), reason: Reason = "malformed"
) -> JsonObject:
    """Read an object that has every required member, and no others but optional ones."""
    if type(value) is not dict:
        raise Refusal(reason, f"{what} is not an object")
    if value.keys() != required:
        if missing := required - value.keys():
            raise Refusal(reason, f"{what} lacks the member {min(missing)!r}")
        if unknown := value.keys() - required - optional:
            raise Refusal(reason, f"{what} has the unknown member {min(unknown)[:40]!r}")
    return value


def array(value: Any, what: str, length: int | None = None, reason: Reason = "malformed") -> list[Any]:
    """Read an array, of this length if one is given."""
    if type(value) is not list:
        raise Refusal(reason, f"{what} is not an array")
    if length is not None and len(value) != length:
        raise Refusal(reason, f"{what} has {len(value)} entries, expected {length}")
    return value


def digits_to_int(text: str) -> int:
    """`int(text)` for ASCII digits with an optional minus sign, of any length."""
    if len(text) <= _SAFE_DIGITS:
        return int(text)
    if text[0] == "-":
        return -digits_to_int(text[1:])
    low = len(text) // 2
    scale: int = 10**low
    return digits_to_int(text[:-low]) * scale + digits_to_int(text[-low:])


def int_to_digits(value: int) -> str:
    """`str(value)`, of any length."""
    if value.bit_length() <= 3 * _SAFE_DIGITS:
        return str(value)
    if value < 0:
        return "-" + int_to_digits(-value)
    low = value.bit_length() * 3 // 20
    head, tail = divmod(value, 10**low)
    return int_to_digits(head) + int_to_digits(tail).zfill(low)
