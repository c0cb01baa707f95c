"""The four operations and integer powers, on every type that has them. Integers take the shortest path."""

from collections.abc import Iterable
from operator import mul
from typing import NoReturn

from flint import arb, fmpq, fmpq_mpoly, fmpz

from jurat_verifier_a.kinds.statement import polynomials
from jurat_verifier_a.kinds.statement.state import Doubt, Undefined, over_budget, spend
from jurat_verifier_a.kinds.statement.surds import Surd
from jurat_verifier_a.kinds.statement.values import (
    FREE_BITS,
    NUMBERS,
    RATIONALS,
    Operations,
    Value,
    admit_bits,
    admit_members,
    collection,
    expected,
    number,
    paid,
    raised,
    rational,
    sequence,
    size,
    sort_of,
)

MAX_REAL_EXPONENT = 1 << 20
_RUN_BITS = 1 << 14


def finite(ball: arb) -> arb:
    if not ball.is_finite():
        raise Doubt("an enclosure has no bounds")
    return ball


def enclose(x: Value) -> arb:
    return x if type(x) is arb else finite(x.ball) if type(x) is Surd else arb(number(x))


def sign(x: Value) -> int | None:
    """Return None if all that is known is an enclosure that touches 0, even if it is the point 0."""
    if type(x) is Surd:
        return x.sign()
    if number(x) > 0:
        return 1
    return -1 if x < 0 else None if type(x) is arb else 0


def known_sign(x: Value, what: str) -> int:
    found = sign(x)
    if found is None:
        raise Doubt(f"{what} cannot be told from the edge of its domain")
    return found


def _unsuited(verb: str, a: Value, b: Value) -> NoReturn:
    raise Undefined(f"cannot {verb} {sort_of(a)} and {sort_of(b)}")


def _are_polynomials(a: Value, b: Value) -> bool:
    return {type(a), type(b)} <= polynomials.TYPES


def add(a: Value, b: Value) -> Value:
    if type(a) is int and type(b) is int:
        result = a + b
        return result if result.bit_length() < FREE_BITS else paid(result)
    if type(a) in RATIONALS and type(b) in RATIONALS:
        return paid(a + b)
    if type(a) in NUMBERS and type(b) in NUMBERS:
        return enclose(a) + enclose(b) if arb in (type(a), type(b)) else Surd("add", a, b)
    if type(a) is tuple and type(b) is tuple:
        admit_members(len(a) + len(b))
        return a + b
    return polynomials.add(a, b) if _are_polynomials(a, b) else _unsuited("add", a, b)


def negate(x: Value) -> Value:
    if type(x) is Surd:
        return Surd("negate", x)
    return -x if type(x) is fmpq_mpoly else -number(x)


def subtract(a: Value, b: Value = None) -> Value:
    if type(a) is int and type(b) is int:
        result = a - b
        return result if result.bit_length() < FREE_BITS else paid(result)
    if type(a) in RATIONALS and type(b) in RATIONALS:
        return paid(a - b)
    if b is None:
        return negate(a)
    if type(a) is frozenset and type(b) is frozenset:
        spend(len(a) + len(b))
        return a - b
    return add(a, negate(b))


def multiply(a: Value, b: Value) -> Value:
    if type(a) is int and type(b) is int:
        return a * b if a.bit_length() + b.bit_length() < FREE_BITS else paid(int(fmpz(a) * b))
    if type(a) in RATIONALS and type(b) in RATIONALS:
        return paid(a * b)
    if type(a) in NUMBERS and type(b) in NUMBERS:
        return enclose(a) * enclose(b) if arb in (type(a), type(b)) else Surd("multiply", a, b)
    return polynomials.multiply(a, b) if _are_polynomials(a, b) else _unsuited("multiply", a, b)


def _divisor(x: Value) -> Value:
    if known_sign(x, "a divisor") == 0:
        raise Undefined("division by zero")
    return x


def invert(x: Value) -> Value:
    if type(_divisor(x)) in RATIONALS:
        return paid(1 / fmpq(x))
    return finite(1 / x) if type(x) is arb else Surd("invert", x)


def divide(a: Value, b: Value) -> Value:
    if type(a) in RATIONALS and type(b) in RATIONALS:
        return paid(fmpq(a) / _divisor(b))
    return multiply(a, invert(b))


def floor_divide(a: Value, b: Value) -> Value:
    if type(a) is int and type(b) is int and b and a.bit_length() < FREE_BITS:
        return a // b
    return paid(int((fmpq(rational(a)) / _divisor(rational(b))).floor()))


def modulo(a: Value, b: Value) -> Value:
    if type(a) is int and type(b) is int and b:
        return a % b if b.bit_length() < FREE_BITS else paid(int(fmpz(a) % b))
    return paid(a - b * floor_divide(a, b))


def integer_power(base: Value, exponent: int) -> Value:
    if type(base) is int and 0 <= exponent < FREE_BITS // (base.bit_length() + 1):
        return base**exponent
    if type(base) is fmpq_mpoly:
        return polynomials.power(base, exponent)
    if type(base) not in NUMBERS:
        expected("a number or a polynomial to raise to a power", base)
    if exponent <= 0:
        return integer_power(invert(base), -exponent) if exponent else 1
    if type(base) in RATIONALS:
        if base in (0, 1, -1):
            return base if exponent % 2 else abs(base)
        admit_bits((size(base) - 1) * exponent)
        return paid(fmpq(base) ** exponent)
    if exponent > MAX_REAL_EXPONENT:
        over_budget(f"the exponent of an irrational number may be at most {MAX_REAL_EXPONENT:,}")
    return raised(base, exponent, multiply)


def absolute(x: Value) -> Value:
    if type(x) is Surd:
        side = x.sign()
        return Surd("abs", x) if side is None else negate(x) if side < 0 else x
    return abs(number(x))


def floor(x: Value) -> int:
    if type(x) in RATIONALS:
        return x if type(x) is int else int(x.floor())
    if type(x) is Surd and x.operands:
        nearest = x.nearest_integer()
        return nearest - (known_sign(Surd("add", x, -nearest), "the operand of floor") < 0)
    ball = enclose(x)
    whole = None if ball.contains_integer() else ball.floor().unique_fmpz()
    if whole is None:
        raise Doubt("a number cannot be told from an integer")
    return int(whole)


def _term(x: Value) -> Value:
    return x if type(x) is fmpq_mpoly else number(x)


def total(terms: Iterable[Value]) -> Value:
    """Add up the integers, the fractions and the rest apart, since each is quickest among its own."""
    whole, fraction, rest = 0, fmpq(0), None
    for term in terms:
        if type(term) is int:
            whole += term
        elif type(term) is fmpq:
            fraction += term
            admit_bits(fraction.height_bits())
        else:
            rest = _term(term) if rest is None else add(rest, term)
    exact = paid(fraction + whole if fraction else whole)
    return exact if rest is None else add(rest, exact)


def product(factors: Iterable[Value]) -> Value:
    """Multiply rationals in runs, so that a long product is not touched for every small factor."""
    exact, recent, rest = fmpq(1), fmpq(1), None
    for factor in factors:
        if type(factor) not in RATIONALS:
            rest = _term(factor) if rest is None else multiply(rest, factor)
        elif (recent := recent * factor).height_bits() > _RUN_BITS:
            exact, recent = exact * recent, fmpq(1)
            admit_bits(exact.height_bits())
    result = paid(exact * recent)
    return result if rest is None else multiply(rest, result)


def _dot(a: Value, b: Value) -> Value:
    if len(collection(sequence(a))) != len(collection(sequence(b))):
        raise Undefined("dot needs two lists of the same length")
    return total(map(mul if RATIONALS.issuperset(map(type, a + b)) else multiply, a, b))


def _at(polynomial: Value, point: Value) -> Value:
    values = [_term(x) for x in collection(sequence(point))]
    results = []
    for exponents, coefficient in polynomials.terms(polynomial):
        if any(exponents[len(values) :]):
            raise Undefined("the point has too few coordinates for the polynomial")
        results.append(product([coefficient, *(integer_power(x, e) for x, e in zip(values, exponents, strict=False))]))
    return total(results)


OPERATIONS: Operations = {
    "+": add,
    "-": subtract,
    "*": multiply,
    "/": divide,
    "//": floor_divide,
    "%": modulo,
    "abs": absolute,
    "floor": floor,
    "ceil": lambda x: -floor(negate(x)),
    "numerator": lambda x: int(rational(x).numerator),
    "denominator": lambda x: int(rational(x).denominator),
    "dot": _dot,
    "at": _at,
}
