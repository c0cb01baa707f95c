"""The arithmetic operators (statement-builtins.md). Rationals are handled here, and other types are passed on."""

from .rational import RATIONALS, Ratio, Rational, magnitude, quotient, size
from .run import FREE_SIZE, Run, check_size, error
from .values import FiniteSet, Real, Symbolic, Value, is_number, number, rational


def paid(run: Run, result: Rational) -> Rational:
    """Pay for a rational that arithmetic gave."""
    if result.numerator.bit_length() >= FREE_SIZE or result.denominator.bit_length() >= FREE_SIZE:
        run.pay_for_size(size(result))
    return result


def add(run: Run, a: Value, b: Value) -> Value:
    """`+`."""
    if type(a) is int and type(b) is int:
        result = a + b
        return result if result.bit_length() < FREE_SIZE else paid(run, result)
    if type(a) in RATIONALS and type(b) in RATIONALS:
        return paid(run, a + b)
    if type(a) is tuple and type(b) is tuple:
        run.build(len(a) + len(b))
        return a + b
    return _beyond_rationals(run, "+", a, b)


def subtract(run: Run, a: Value, b: Value = ...) -> Value:
    """`-`, of one operand or two."""
    if type(a) is int and type(b) is int:
        result = a - b
        return result if result.bit_length() < FREE_SIZE else paid(run, result)
    if b is ...:
        return paid(run, -a) if type(a) in RATIONALS else _beyond_rationals(run, "*", a, -1)
    if type(a) in RATIONALS and type(b) in RATIONALS:
        return paid(run, a - b)
    if type(a) is FiniteSet and type(b) is FiniteSet:
        run.spend(len(a) + len(b))
        return FiniteSet(a - b)
    return _beyond_rationals(run, "-", a, b)


def multiply(run: Run, a: Value, b: Value) -> Value:
    """`*`."""
    if type(a) is int and type(b) is int:
        bits = a.bit_length() + b.bit_length()
        if bits < FREE_SIZE:
            return a * b
        check_size(bits - 1)
        return paid(run, a * b)
    if type(a) in RATIONALS and type(b) in RATIONALS:
        return paid(run, a * b)
    return _beyond_rationals(run, "*", a, b)


def divide(run: Run, a: Value, b: Value) -> Value:
    """`/`."""
    if type(a) in RATIONALS and type(b) in RATIONALS:
        return paid(run, quotient(a, _divisor(b)))
    if isinstance(a, Symbolic):
        return _beyond_rationals(run, "*", a, quotient(1, _divisor(b)))
    return _beyond_rationals(run, "/", number(a), number(b))


def floor_divide(run: Run, a: Value, b: Value) -> Value:
    """`//`."""
    a, b = rational(a), _divisor(b)
    return paid(run, a.numerator * b.denominator // (a.denominator * b.numerator))


def remainder(run: Run, a: Value, b: Value) -> Value:
    """`%`."""
    if type(a) is int and type(b) is int and b:
        result = a % b
        return result if result.bit_length() < FREE_SIZE else paid(run, result)
    a, b = rational(a), _divisor(b)
    return paid(run, a - b * (a.numerator * b.denominator // (a.denominator * b.numerator)))


def power(run: Run, base: Value, exponent: Value) -> Value:
    """`**`."""
    if type(exponent) is int and type(base) in RATIONALS:
        if type(base) is int and 0 <= exponent < FREE_SIZE and base.bit_length() * exponent < FREE_SIZE:
            return base**exponent
        return rational_power(run, base, exponent)
    if isinstance(base, Symbolic):
        from .polynomials import power as polynomial_power

        return polynomial_power(run, base, exponent)
    from .reals.functions import power as real_power

    return real_power(run, number(base), number(exponent))


def rational_power(run: Run, base: Rational, exponent: int) -> Rational:
    """A rational to an integer power, refused before the work if it is plainly too large."""
    if exponent < 0:
        base, exponent = quotient(1, _divisor(base)), -exponent
    if base in (0, 1, -1) and exponent:
        return base if exponent % 2 else base * base
    check_size((size(base) - 1) * exponent)
    if exponent > 64:  # size(base^64) - 1 <= 64 log2(base) gives a far closer lower bound, at little cost.
        check_size((size(base**64) - 1) * (exponent // 64) if size(base) < 64 else 0)
    return paid(run, base**exponent)


def absolute(run: Run, x: Value) -> Value:
    """`abs`."""
    if isinstance(x, Real):
        from .reals import numbers

        return numbers.absolute(x, run.bits)
    return paid(run, magnitude(rational(x)))


def floor(run: Run, x: Value) -> int:
    """`floor`."""
    if isinstance(x, Real):
        from .reals import numbers

        result = numbers.floor(x, run.bits)
    else:
        result = rational(x).numerator // rational(x).denominator
    paid(run, result)
    return result


def ceil(run: Run, x: Value) -> int:
    """`ceil`."""
    return -floor(run, subtract(run, number(x)))


def numerator(run: Run, x: Value) -> int:
    """`numerator`."""
    return rational(x).numerator


def denominator(run: Run, x: Value) -> int:
    """`denominator`."""
    return rational(x).denominator


def _divisor(value: Value) -> Rational:
    if type(value) is not Ratio and rational(value) == 0:
        raise error("division by zero")
    return rational(value)


def _beyond_rationals(run: Run, op: str, a: Value, b: Value) -> Value:
    if is_number(a) and is_number(b):
        from .reals import numbers

        return numbers.combine(op, a, b, run.bits)
    if isinstance(a, Symbolic) or isinstance(b, Symbolic):
        from . import polynomials

        return polynomials.combine(run, op, a, b)
    raise error(f"{op} does not apply to operands of these types")
