"""Sparse factors. Invariant: equal matrices pack to equal JSON, whatever file they came from."""

import struct
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from jurat_core.claims import Unreadable

Rational = int | Fraction
# A number, or the coefficient of each power of the generator, which is i or x.
Entry = Rational | Mapping[int, Rational]
# A position, a power of the generator, and its coefficient.
Term = tuple[int, int, Rational]

MAX_DIMENSION = 1024
MAX_PRODUCTS = 32_768
MAX_TERMS = 1 << 20
MAX_BITS = 4096


def require_within(what: str, amount: int, limit: int) -> None:
    if amount > limit:
        raise Unreadable(f"{amount:,} {what} is past the limit of {limit:,}", "over_budget")


def require_printable(number: Rational) -> None:
    require_within("bits in a coefficient", max(abs(number.numerator), number.denominator).bit_length(), MAX_BITS)


def require_size(length: int, width: int) -> None:
    require_within("products", length, MAX_PRODUCTS)
    require_within("entries in one matrix", width, MAX_DIMENSION)


def _terms_of(rows: Sequence[Sequence[Entry]]) -> Iterable[Term]:
    for position, entry in enumerate(entry for row in rows for entry in row):
        if isinstance(entry, Mapping):
            yield from ((position, power, coefficient) for power, coefficient in entry.items())
        else:
            yield position, 0, entry


@dataclass(frozen=True, slots=True)
class Factor:
    """A matrix with `length` rows, one for each product, of `width` entries.

    `groups` maps a power and a non-zero coefficient to its positions, ascending, as little-endian 32-bit integers.
    """

    length: int
    width: int
    groups: Mapping[tuple[int, Rational], bytes]

    @classmethod
    def from_terms(cls, length: int, width: int, terms: Iterable[Term]) -> "Factor":
        """Requires that no position comes twice with one power. The entry (t, i) has the position t·width + i."""
        places: dict[tuple[int, Rational], list[int]] = defaultdict(list)
        for position, power, coefficient in terms:
            if coefficient:
                places[power, coefficient].append(position)
        require_within("terms in one factor", sum(map(len, places.values())), MAX_TERMS)
        groups = {key: struct.pack(f"<{len(found)}I", *sorted(found)) for key, found in places.items()}
        return cls(length, width, groups)

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[Entry]]) -> "Factor":
        """Requires at least one row, and rows of equal length.

        >>> Factor.from_rows([[0, Fraction(1, 2)]]).packed()
        [['1/2', '0', 'AQAAAA==']]
        """
        assert len({len(row) for row in rows}) == 1
        return cls.from_terms(len(rows), len(rows[0]), _terms_of(rows))

    def divided_by(self, scale: Rational) -> "Factor":
        quotients = (((power, Fraction(value) / scale), places) for (power, value), places in self.groups.items())
        return Factor(self.length, self.width, dict(quotients))

    def packed(self) -> list[list[str]]:
        for _, value in self.groups:
            require_printable(value)
        ordered = sorted(self.groups.items())
        return [[str(value), str(power), b64encode(places).decode()] for (power, value), places in ordered]
