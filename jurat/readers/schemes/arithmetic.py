"""Coefficients and linear forms, read exactly: `-1/2`, `0.5+0.5j`, `(1+-x3)`, `2*(a11 - a12/3)`."""

import re
from fractions import Fraction
from functools import reduce

from jurat_core.claims import Unreadable
from jurat_core.kinds.bilinear import Rational
from jurat_core.kinds.bilinear.factor import require_printable, require_within

# A letter of "abc", a row and a column.
Variable = tuple[str, int, int]
# Maps a variable (None for the constant part) and a power of i or x to a coefficient.
Form = dict[tuple[Variable | None, int], Rational]

_MAX_DIGITS = 1000
_MAX_POWER = 64
_MAX_DEPTH = 20

_TOKEN = re.compile(
    r"""\s*(?:
      (?P<variable>[abc](?:_?[0-9]{2}(?![0-9,_])|[_\[{]{0,3}[0-9]{1,4}\s*(?:[,_]|\]\[)\s*[0-9]{1,4}[\]}]{0,2}))
    | (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:(?:e|\*\^)[+-]?[0-9]+)?)
    | (?P<x>x(?:(?:\^|\*\*)(?:-?[0-9]{1,4}|\(-?[0-9]{1,4}\))|[0-9]{0,4}i?)(?![0-9]))
    | (?P<i>[ij](?![a-z0-9]))
    | (?P<sign>[-+*/()])
    | (?P<other>\w+|\S))""",
    re.VERBOSE,
)
_TYPOGRAPHY = str.maketrans("−–×·⋅⊗", "--****")


def letter_of(form: Form) -> str:
    """Return the letter of the form's variables, or "" for a constant."""
    return next((variable[0] for variable, _ in form if variable), "")


def _variable(text: str) -> Variable:
    indices = re.findall("[0-9]+", text)
    row, column = indices if len(indices) == 2 else tuple(indices[0])
    return text[0], int(row), int(column)


def _power_of_x(text: str) -> int:
    digits = re.search("-?[0-9]+", text)
    power = int(digits[0]) if digits else 1
    return -power if text.endswith("i") else power


class Arithmetic:
    """Reads the expressions of one scheme, and remembers whether they use i or x."""

    def __init__(self, floats: str | None = None) -> None:
        self.generator: str | None = None
        self._binary = floats == "binary"
        self._known: dict[str, dict[int, Rational]] = {}
        # The kind and the text of each token still to be read, last first.
        self._tokens: list[tuple[str, str]] = []

    def coefficient(self, text: str) -> dict[int, Rational]:
        """Return the non-zero coefficient of each power."""
        if text not in self._known:
            self._start(text)
            form = self.multiplied(self._sum(0))
            self._expect("")
            if letter_of(form):
                raise Unreadable(f"expected a number, found {text[:40]!r}")
            self._known[text] = {power: value for (_, power), value in form.items() if value}
        return self._known[text]

    def factors(self, text: str) -> list[Form]:
        """Return the factors of one product, not multiplied out."""
        self._start(text)
        factors = self._sum(0)
        self._expect("")
        return factors

    def multiplied(self, factors: list[Form]) -> Form:
        """Take the constants first, so that a long form is gone through once."""
        return reduce(self._times, sorted(factors, key=letter_of)) if len(factors) > 1 else factors[0]

    def _times(self, left: Form, right: Form) -> Form:
        if letter_of(left) and letter_of(right):
            raise Unreadable("a factor must be linear, but this one multiplies two variables")
        product: Form = {}
        for (left_variable, left_power), left_value in left.items():
            for (right_variable, right_power), right_value in right.items():
                power, value = left_power + right_power, left_value * right_value
                if power == 2 and self.generator == "i":
                    power, value = 0, -value
                key = left_variable or right_variable, power
                product[key] = product.get(key, 0) + value
                require_printable(product[key])
                require_within("as a power of x", abs(power), _MAX_POWER)
        return product

    def _start(self, text: str) -> None:
        matches = _TOKEN.finditer(text.lower().translate(_TYPOGRAPHY).rstrip())
        self._tokens = [*((str(match.lastgroup), match[str(match.lastgroup)]) for match in matches), ("end", "")][::-1]

    def _take(self, *signs: str) -> str | None:
        return self._tokens.pop()[1] if self._tokens[-1][1] in signs else None

    def _unexpected(self, wanted: str) -> Unreadable:
        text = self._tokens[-1][1]
        return Unreadable(f"expected {wanted}, found {repr(text[:40]) if text else 'nothing more'}")

    def _expect(self, sign: str) -> None:
        if self._take(sign) is None:
            raise self._unexpected(repr(sign) if sign else "nothing more")

    def _sum(self, depth: int) -> list[Form]:
        """Return the factors of a lone term, so that a product keeps them even in brackets; else the one sum."""
        require_within("nested brackets", depth, _MAX_DEPTH)
        terms = [self._term(depth)]
        while self._tokens[-1][1] in ("+", "-"):
            terms.append(self._term(depth))
        if len(terms) == 1:
            return terms[0]
        total: Form = {}
        for term in terms:
            for key, value in self.multiplied(term).items():
                total[key] = total.get(key, 0) + value
                require_printable(total[key])
        return [total]

    def _term(self, depth: int) -> list[Form]:
        factors = self._signed(depth)
        while True:
            kind, text = self._tokens[-1]
            if self._take("/"):
                factors.append(self._inverse(self.multiplied(self._signed(depth))))
            elif self._take("*") or kind in ("variable", "x", "i") or text == "(":
                factors += self._signed(depth)
            else:
                return factors

    def _inverse(self, form: Form) -> Form:
        terms = [(key, value) for key, value in form.items() if value]
        if len(terms) != 1 or letter_of(form):
            raise Unreadable("a divisor must be a single number or power of x" if terms else "division by zero")
        [((_, power), value)] = terms
        if power and self.generator == "i":
            return {(None, 1): Fraction(-1) / value}
        return {(None, -power): Fraction(1) / value}

    def _signed(self, depth: int) -> list[Form]:
        negative = False
        while sign := self._take("+", "-"):
            negative ^= sign == "-"
        if self._take("("):
            factors = self._sum(depth + 1)
            self._expect(")")
        else:
            factors = [self._atom()]
        if negative:
            factors[0] = {key: -value for key, value in factors[0].items()}
        return factors

    def _atom(self) -> Form:
        if self._tokens[-1][0] not in ("variable", "number", "x", "i"):
            raise self._unexpected("a number")
        kind, text = self._tokens.pop()
        if kind == "variable":
            return {(_variable(text), 0): 1}
        if kind == "number":
            return {(None, 0): self._number(text.replace("*^", "e"))}
        if self.generator not in (None, kind):
            raise Unreadable("coefficients with both i and x are not supported", "unsupported")
        self.generator = kind
        return {(None, _power_of_x(text) if kind == "x" else 1): 1}

    def _number(self, text: str) -> Rational:
        require_within("characters in a number", len(text), _MAX_DIGITS)
        if text.isdigit():
            return int(text)
        require_within("as an exponent", abs(int(text.partition("e")[2] or 0)), _MAX_DIGITS)
        try:
            return Fraction(float(text) if self._binary else text)
        except OverflowError:
            raise Unreadable(f"{text[:40]} is too large for a binary float") from None
