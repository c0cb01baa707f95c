"""What a repair gives, and how large it may be."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

# No entry moves by more than this. Past it, the witness is another witness.
TINY = Fraction(1, 1000)


@dataclass(frozen=True, slots=True)
class Mended:
    """The witness's fields in order, and what was done, to follow the words "Repaired by"."""

    fields: list[Any]
    change: str
