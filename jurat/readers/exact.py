"""A parameter or a measurement, as it was typed, to an exact number of modest size."""

import re
from fractions import Fraction

from jurat_core.claims import Unreadable

_NUMBER = re.compile(r"[+-]?(?:[0-9]+/0*[1-9][0-9]*|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE](?P<exponent>[+-]?[0-9]+))?)")
_MOST_CHARACTERS = 100
_GREATEST_EXPONENT = 90


def exact_number(text: str) -> Fraction:
    """A decimal means exactly that decimal.

    >>> exact_number(" −1.4"), exact_number("1/3")
    (Fraction(-7, 5), Fraction(1, 3))
    """
    text = text.strip().replace("−", "-")
    if len(text) > _MOST_CHARACTERS:
        raise Unreadable(f"a number may have at most {_MOST_CHARACTERS} characters", "over_budget")
    match = _NUMBER.fullmatch(text)
    if match is None:
        raise Unreadable(f"{text[:40]!r} is not a number")
    if abs(int(match["exponent"] or 0)) > _GREATEST_EXPONENT:
        raise Unreadable(f"the exponent of {text[:40]} is beyond {_GREATEST_EXPONENT}", "over_budget")
    return Fraction(text)
