"""Formulas in one variable, whose constants have been evaluated, and the rational functions that some of them are."""

from dataclasses import dataclass

from flint import fmpq_poly

from jurat_verifier_a.kinds.finding import Refusal
from jurat_verifier_a.kinds.statement.state import Undefined, over_budget
from jurat_verifier_a.kinds.statement.values import Value, admit_bits, rational

RATIONAL_OPERATIONS = frozenset({"+", "-", "*", "/", "**"})
MAX_DEGREE = 64

Quotient = tuple[fmpq_poly, fmpq_poly]


@dataclass(frozen=True, slots=True)
class Formula:
    """An operation on one or two operands, each a formula or a constant; or, with none, the variable."""

    operation: str = ""
    operands: tuple[Value, ...] = ()


VARIABLE = Formula()


def _height(polynomial: fmpq_poly) -> int:
    return int(max(polynomial.numer().height_bits(), polynomial.denom().bit_length()))


def _admit(degree: int, bits: int) -> None:
    if degree > MAX_DEGREE:
        over_budget(f"a formula has a degree above {MAX_DEGREE}")
    admit_bits(bits)


def _reduced(top: fmpq_poly, bottom: fmpq_poly) -> Quotient:
    if bottom.is_zero():
        raise Undefined("a formula divides by zero")
    common = top.gcd(bottom) * bottom.leading_coefficient()
    top, bottom = top // common, bottom // common
    _admit(max(top.degree(), bottom.degree()), max(_height(top), _height(bottom)))
    return top, bottom


def _power(base: Quotient, exponent: Value) -> Quotient:
    if type(exponent) is not int:
        raise Refusal("unsupported", "an exponent in a rational function must be a constant integer")
    top, bottom = base if exponent >= 0 else _reduced(*base[::-1])
    times = abs(exponent)
    _admit(max(top.degree(), bottom.degree()) * times, max(_height(top), _height(bottom)) * times)
    return top**times, bottom**times


def quotient(formula: Value) -> Quotient:
    """Return the rational function in lowest terms, with a monic denominator."""
    if type(formula) is not Formula:
        return fmpq_poly([rational(formula)]), fmpq_poly([1])
    if formula is VARIABLE:
        return fmpq_poly([0, 1]), fmpq_poly([1])
    a, b = quotient(formula.operands[0])
    if len(formula.operands) == 1:
        return -a, b
    if formula.operation == "**":
        return _power((a, b), formula.operands[1])
    c, d = quotient(formula.operands[1])
    if formula.operation in ("*", "/"):
        return _reduced(a * c, b * d) if formula.operation == "*" else _reduced(a * d, b * c)
    return _reduced(a * d + c * b if formula.operation == "+" else a * d - c * b, b * d)
