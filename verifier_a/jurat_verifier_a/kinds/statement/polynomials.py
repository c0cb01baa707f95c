"""Polynomials over the rationals, in FLINT. An operand may be a rational, and so may a result."""

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from jurat_verifier_a.kinds.statement.state import Undefined, over_budget, spend
from jurat_verifier_a.kinds.statement.values import (
    Operations,
    Value,
    admit_bits,
    expected,
    integer,
    integers,
    lowest,
    raised,
    sequence,
)

VARIABLES = 32
MAX_DEGREE = 10_000
TYPES = frozenset({int, fmpq, fmpq_mpoly})

_RING = fmpq_mpoly_ctx.get(("x", VARIABLES), "lex")


def lifted(value: Value) -> fmpq_mpoly:
    if type(value) not in TYPES:
        expected("a polynomial or a rational number", value)
    return value if type(value) is fmpq_mpoly else _RING.constant(value)


def lowered(polynomial: fmpq_mpoly) -> Value:
    if not polynomial.is_constant():
        return polynomial
    return 0 if polynomial.is_zero() else lowest(polynomial.leading_coefficient())


def terms(value: Value) -> list[tuple[list[int], Value]]:
    polynomial = lifted(value)
    spend(len(polynomial))
    return [(list(map(int, exponents)), lowest(coefficient)) for exponents, coefficient in polynomial.terms()]


def _degree(value: Value) -> int:
    return max(int(lifted(value).total_degree()), 0)


def _admit_degree(degree: int) -> None:
    if degree > MAX_DEGREE:
        over_budget(f"a polynomial would have a degree above {MAX_DEGREE:,}")


def add(a: Value, b: Value) -> Value:
    f, g = lifted(a), lifted(b)
    spend((len(f) + len(g)) // 4)
    return lowered(f + g)


def multiply(a: Value, b: Value) -> Value:
    f, g = lifted(a), lifted(b)
    _admit_degree(_degree(f) + _degree(g))
    spend(len(f) * len(g) // 4)
    result = f * g
    admit_bits(max(map(fmpq.height_bits, result.coeffs()), default=0))
    return lowered(result)


def power(base: fmpq_mpoly, exponent: int) -> Value:
    _admit_degree(_degree(base) * integer(exponent, 0))
    return raised(base, exponent, multiply) if exponent else 1


def _variable(index: Value) -> fmpq_mpoly:
    if integer(index, 0) >= VARIABLES:
        raise Undefined(f"there are {VARIABLES} variables at most")
    return _RING.gen(index)


def _derivative(value: Value, variable: Value) -> Value:
    generators = _RING.gens()
    if type(variable) is not fmpq_mpoly or variable not in generators:
        raise Undefined("diff needs a variable to differentiate by")
    return lowered(lifted(value).derivative(generators.index(variable)))


def _coefficient(value: Value, monomial: Value) -> Value:
    exponents = integers(sequence(monomial))
    if len(exponents) > VARIABLES or min(exponents, default=0) < 0:
        raise Undefined(f"a monomial is a list of at most {VARIABLES} exponents, none negative")
    polynomial = lifted(value)
    if sum(exponents) > _degree(polynomial):
        return 0
    return lowest(polynomial[exponents + (0,) * (VARIABLES - len(exponents))])


OPERATIONS: Operations = {"var": _variable, "diff": _derivative, "degree": _degree, "coefficient": _coefficient}
