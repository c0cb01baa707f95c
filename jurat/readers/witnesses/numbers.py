"""From a number as it was written or stored to a numeral of the claim."""

import re
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from jurat_core.claims import Unreadable
from jurat_core.kinds.statement import numeral
from jurat_core.kinds.statement.trees import MAX_NUMERAL

MAX_EXPONENT = 1100
_PLACES = 40  # a number with more places than this is not written out
_EXACT = Context(prec=MAX_NUMERAL + 2 * MAX_EXPONENT)

# These need no respelling.
PLAIN_INTEGER = re.compile(r"-?[1-9][0-9]{0,999}|0")
PLAIN_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]{0,999})\.[0-9]{0,39}[1-9]|-?[1-9][0-9]{0,999}|0")

_DECIMAL = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE]([+-]?[0-9]+))?")
_RATIO = re.compile(r"([+-]?[0-9]+) ?/ ?([0-9]+)")
_NOT_FINITE = re.compile(r"[+-]?(?:nan|inf|infinity)", re.IGNORECASE)


def shown(value: object) -> str:
    """Name a value in a message."""
    if isinstance(value, list | tuple):
        return f"a list of {len(value)}"
    if isinstance(value, dict):
        return "an object"
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    text = numeral(value) if isinstance(value, int | Fraction) else str(value)
    return repr(text if len(text) <= 40 else f"{text[:40]}…")


def _tidied(text: str) -> str:
    return text.strip().replace("−", "-")


def looks_like_number(text: str) -> bool:
    """NaN counts, so that a row that holds one is refused and not passed over as a title."""
    text = _tidied(text)
    return bool(_DECIMAL.fullmatch(text) or _RATIO.fullmatch(text) or _NOT_FINITE.fullmatch(text))


def exact(text: str) -> int | Fraction:
    """Return the value of a numeral of any length."""
    above, _, below = text.partition("/")
    value = Fraction(Decimal(above)) / int(Decimal(below)) if below else Fraction(Decimal(text))
    return value.numerator if value.denominator == 1 else value


def _spell_decimal(value: Decimal) -> str:
    value = value.normalize(_EXACT) if value else Decimal(0)
    exponent = int(value.as_tuple().exponent)
    return format(value, "f" if exponent >= -_PLACES or value.adjusted() >= -6 else "e")


def spell(value: int | Fraction) -> str:
    """Write a short decimal as a decimal, and any other number as a ratio.

    >>> spell(Fraction(5, 4)), spell(Fraction(1, 3))
    ('1.25', '1/3')
    """
    if value.denominator == 1 or 10**_PLACES % value.denominator:
        return numeral(value)
    return _spell_decimal(Decimal(value.numerator * 10**_PLACES // value.denominator).scaleb(-_PLACES, _EXACT))


def _from_float(value: Any) -> str:
    try:
        above, below = value.as_integer_ratio()
    except (ValueError, OverflowError):
        raise Unreadable(f"{value} is not a finite number") from None
    return f"{above}/{below}" if 1 << _PLACES < below < 1 << 1100 else spell(Fraction(above, below))


@lru_cache(maxsize=256)
def _from_text(text: str, binary: bool) -> str:
    if len(text) > MAX_NUMERAL:
        raise Unreadable(f"a number may have at most {MAX_NUMERAL:,} digits", "over_budget")
    text = _tidied(text)
    if decimal := _DECIMAL.fullmatch(text):
        if len(exponent := decimal[1] or "0") > 9 or abs(int(exponent)) > MAX_EXPONENT:
            raise Unreadable(f"the exponent of {shown(text)} is past the limit of {MAX_EXPONENT:,}", "over_budget")
        is_float = binary and not text.lstrip("+-").isdigit()
        return _from_float(float(text)) if is_float else _spell_decimal(Decimal(text))
    if (ratio := _RATIO.fullmatch(text)) and ratio[2].strip("0"):
        return spell(exact(f"{ratio[1]}/{ratio[2]}"))
    if text in ("...", "…"):
        raise Unreadable("the list is abbreviated with '...'; write it out in full")
    raise Unreadable(f"{shown(text)} is not a {'finite ' if looks_like_number(text) else ''}number")


def rational(value: Any, floats: str | None = None) -> str:
    """Text means the decimal that it prints, and a float its binary value, unless `floats` says otherwise."""
    if type(value) is float and floats != "decimal":
        return _from_float(value)
    if isinstance(value, str | Decimal):
        return _from_text(str(value), floats == "binary")
    if isinstance(value, float):
        return _from_text(str(value), False) if floats == "decimal" else _from_float(value)
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        return spell(value)
    kind = getattr(getattr(value, "dtype", None), "kind", None) if getattr(value, "ndim", None) == 0 else None
    if kind == "f":
        return _from_text(str(value), False) if floats == "decimal" else _from_float(value[()])
    if kind in ("i", "u"):
        return str(int(value))
    raise Unreadable(f"expected a number, found {shown(value)}")


def integer(value: Any, floats: str | None = None) -> str:
    text = rational(value, floats)
    if not text.removeprefix("-").isdigit():
        raise Unreadable(f"expected an integer, found {shown(value)}")
    return text


def is_list(value: Any) -> bool:
    """A NumPy array counts, and NumPy need not be loaded to tell."""
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0


def as_list(value: Any, floats: str | None = None) -> list[Any]:
    if isinstance(value, list | tuple):
        return value if isinstance(value, list) else list(value)
    if not is_list(value):
        raise Unreadable(f"expected a list, found {shown(value)}")
    if value.dtype.kind == "b":
        value = value.astype(int)
    elif value.dtype.kind == "S" or (value.dtype.kind == "f" and floats == "decimal"):
        value = value.astype(str)
    return list(value.tolist())
