"""Trees of the statement language, cut down to what a system may hold, and expanded where they are polynomials."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from functools import reduce

from jurat.readers.exact import exact_number
from jurat_core.claims import Unreadable
from jurat_core.kinds.statement import Tree
from jurat_core.kinds.statement.trees import is_numeral

_SMOOTH = ("+", "-", "*", "/", "sqrt", "log", "exp", "sin", "cos", "atan", "pi", "e")
_MOST_TERMS = 200
_MOST_FACTORS = 16
_MOST_BITS = 2_000
_GREATEST_POWER = 1_000

# A polynomial in the terms of a sequence. The key (-1, 0, 0) stands for x[n-1] * x[n]^2.
Polynomial = dict[tuple[int, ...], Fraction]


class NotPolynomial(Exception):
    """The tree is no polynomial with rational coefficients, or too large a one to expand."""


def offset_of(index: Tree) -> int:
    match index:
        case "n":
            return 0
        case ["+" | "-" as sign, "n", str(distance)] if distance.isdigit() and len(distance) < 4:
            return int(sign + distance)
    raise Unreadable("an index is n, or n plus or minus a small whole number")


def _tidy(terms: Polynomial) -> Polynomial:
    terms = {key: value for key, value in terms.items() if value}
    sizes = (max(abs(value.numerator), value.denominator).bit_length() for value in terms.values())
    if (
        len(terms) > _MOST_TERMS
        or max(map(len, terms), default=0) > _MOST_FACTORS
        or max(sizes, default=0) > _MOST_BITS
    ):
        raise NotPolynomial
    return terms


def _add(first: Polynomial, second: Polynomial) -> Polynomial:
    return _tidy(first | {key: first.get(key, 0) + value for key, value in second.items()})


def _multiply(first: Polynomial, second: Polynomial) -> Polynomial:
    terms: Polynomial = defaultdict(Fraction)
    for key, value in first.items():
        for other, factor in second.items():
            terms[tuple(sorted(key + other))] += value * factor
    return _tidy(terms)


def _power(base: Polynomial, exponent: Fraction | None) -> Polynomial:
    if exponent is None or exponent.denominator > 1 or abs(exponent) > _GREATEST_POWER:
        raise NotPolynomial
    if set(base) == {()}:
        return _tidy({(): base[()] ** int(exponent)})
    if exponent < 0:
        raise NotPolynomial
    return reduce(_multiply, [base] * int(exponent), {(): Fraction(1)})


class Expander:
    def __init__(self, definitions: Mapping[str, Tree]) -> None:
        self._definitions = definitions
        self._known: dict[str, Polynomial] = {}

    def learn(self, name: str) -> None:
        with suppress(NotPolynomial):
            self._known[name] = self.polynomial(self._definitions[name])

    def constant(self, tree: Tree) -> Fraction | None:
        try:
            terms = self.polynomial(tree)
        except NotPolynomial:
            return None
        return terms.get((), Fraction(0)) if set(terms) <= {()} else None

    def polynomial(self, tree: Tree) -> Polynomial:
        match tree:
            case str() if is_numeral(tree):
                return _tidy({(): exact_number(tree)})
            case str() if tree in self._known:
                return self._known[tree]
            case ["index", _, index]:
                return {(offset_of(index),): Fraction(1)}
            case ["+" | "*" as operation, *operands]:
                return reduce(_add if operation == "+" else _multiply, map(self.polynomial, operands))
            case ["-", operand]:
                return {key: -value for key, value in self.polynomial(operand).items()}
            case ["-", first, second]:
                return _add(self.polynomial(first), self.polynomial(["-", second]))
            case ["/", first, second]:
                return _multiply(self.polynomial(first), _power(self.polynomial(second), Fraction(-1)))
            case ["**", base, exponent]:
                return _power(self.polynomial(base), self.constant(exponent))
        raise NotPolynomial


def _smooth_power(base: Tree, exponent: Tree, expander: Expander) -> Tree:
    value = expander.constant(exponent)
    if value is not None and value.denominator == 1:
        return ["**", base, str(value)]
    if value is not None and value.denominator == 2:
        return ["sqrt", base] if value.numerator == 1 else ["**", ["sqrt", base], str(value.numerator)]
    exponent = smooth(exponent, expander)
    return ["exp", exponent if base == ["e"] else ["*", exponent, ["log", base]]]


def smooth(tree: Tree, expander: Expander) -> Tree:
    """Write a tree with the operations of docs/spec/zeros.md alone. The terms of a sequence stay as they are."""
    match tree:
        case str():
            return tree
        case ["index", str(), index]:
            offset_of(index)
            return tree
        case ["**", base, exponent]:
            return _smooth_power(smooth(base, expander), exponent, expander)
        case ["tan", angle] if "'tan'" not in repr(angle):
            return ["/", ["sin", smooth(angle, expander)], ["cos", smooth(angle, expander)]]
        case [operation, *operands] if operation in _SMOOTH:
            return [operation, *(smooth(operand, expander) for operand in operands)]
    name = tree[0] if isinstance(tree, list) else tree
    allowed = "arithmetic, powers, sqrt, exp, log, sin, cos, tan, atan, pi and e"
    raise Unreadable(f"a system cannot use {name} here; it has {allowed}", "unsupported")
