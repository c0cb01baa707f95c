"""Real constants and functions, on Arb. Every domain is checked here, since Arb answers NaN or worse outside one."""

from collections.abc import Callable

from flint import arb, ctx, fmpq, fmpz

from jurat_verifier_a.kinds.statement.arithmetic import (
    MAX_REAL_EXPONENT,
    absolute,
    enclose,
    finite,
    floor,
    integer_power,
    known_sign,
    subtract,
)
from jurat_verifier_a.kinds.statement.integers import factorial
from jurat_verifier_a.kinds.statement.state import Undefined, over_budget, run, spend
from jurat_verifier_a.kinds.statement.surds import Surd
from jurat_verifier_a.kinds.statement.values import RATIONALS, Operations, Value, lowest, number, size

FINEST_SPECIAL = 4096  # bits, for what is costly beyond that

_MAX_ANGLE = 1 << 4096
_MAX_SPECIAL = 10_000
_LEAST_ZETA = -200


def _ball(function: Callable[..., arb], *operands: Value, finest: int | None = None) -> arb:
    run.inexact += 1
    spend(ctx.prec // 16 if operands else 0)
    balls = [enclose(x) for x in operands]
    if finest is None or ctx.prec <= finest:
        return finite(function(*balls))
    with ctx.workprec(finest):
        return finite(function(*balls))


def _is(x: Value, point: int) -> bool:
    return type(x) is int and x == point


def _limit(x: Value, bound: int, what: str) -> Value:
    if known_sign(subtract(absolute(x), bound), what) > 0:
        over_budget(f"{what} is too large")
    return x


def _rational_root(x: Value, degree: int) -> Value:
    """Return the positive rational whose power is x, or None."""
    if degree > size(x):
        return 1 if x == 1 else None
    top, bottom = fmpz(x.numerator).root(degree), fmpz(x.denominator).root(degree)
    return lowest(fmpq(top, bottom)) if top**degree == x.numerator and bottom**degree == x.denominator else None


def sqrt(x: Value) -> Value:
    side = known_sign(x, "the operand of a square root")
    if side < 0:
        raise Undefined("the square root of a negative number")
    if side == 0:
        return x
    run.inexact += 1
    if type(x) is arb:
        return finite(x.sqrt())
    exact = _rational_root(x, 2) if type(x) in RATIONALS else None
    return Surd("sqrt", x) if exact is None else exact


def power(base: Value, exponent: Value) -> Value:
    if type(exponent) is int:
        return integer_power(base, exponent)
    number(exponent)
    side = known_sign(base, "the base of a power")
    if side == 0 and known_sign(exponent, "an exponent of 0") > 0:
        return 0
    if side <= 0:
        raise Undefined("a power whose exponent is not an integer needs a positive base")
    if _is(base, 1):
        return 1
    if type(exponent) is fmpq:
        root = _rational_root(base, int(exponent.q)) if type(base) in RATIONALS else None
        if root is not None or exponent.q == 2:
            return integer_power(sqrt(base) if root is None else root, int(exponent.p))
    return _exp(finite(enclose(base).log() * enclose(exponent)))


def _exp(x: Value) -> Value:
    return 1 if _is(x, 0) else _ball(arb.exp, _limit(x, MAX_REAL_EXPONENT, "an exponent"))


def _log(x: Value) -> Value:
    if known_sign(x, "the operand of log") <= 0:
        raise Undefined("the logarithm of a number that is not positive")
    return 0 if _is(x, 1) else _ball(arb.log, x)


def _circular(function: Callable[[arb], arb], at_zero: int) -> Callable[[Value], Value]:
    def apply(x: Value) -> Value:
        if not abs(enclose(x)) < _MAX_ANGLE:
            _limit(x, _MAX_ANGLE, "an angle")
        return at_zero if _is(x, 0) else _ball(function, x)

    return apply


def _acosh(x: Value) -> Value:
    side = known_sign(subtract(number(x), 1), "the operand of acosh")
    if side < 0:
        raise Undefined("acosh of a number below 1")
    return 0 if _is(x, 1) else _ball(arb.acosh, x if side else 1)


def _gamma(x: Value) -> Value:
    if type(x) is int and x > 0:
        return factorial(x - 1)
    if type(x) is not int:
        _limit(x, _MAX_SPECIAL, "the operand of gamma")
    if type(x) in (int, Surd) and (whole := floor(x)) <= 0 and known_sign(subtract(x, whole), "gamma") == 0:
        raise Undefined("gamma has a pole at 0 and at each negative integer")
    return _ball(arb.gamma, x, finest=FINEST_SPECIAL)


def _zeta(x: Value) -> Value:
    _limit(x, _MAX_SPECIAL, "the operand of zeta")
    if known_sign(subtract(x, _LEAST_ZETA), "the operand of zeta") < 0:
        over_budget(f"zeta is computed from {_LEAST_ZETA} on")
    if known_sign(subtract(x, 1), "the operand of zeta") == 0:
        raise Undefined("zeta has a pole at 1")
    if type(x) is int and x <= 0:
        return lowest(-fmpq.bernoulli(1 - x) / (1 - x)) if x else fmpq(-1, 2)
    return _ball(arb.zeta, x, finest=FINEST_SPECIAL)


def _dilogarithm(x: arb) -> arb:
    """Enclose li2 below 1 from its value at the midpoint, or, for a wide ball, at the ends: it increases."""
    if x.rad() > 2**-20 or not x < 1 - 2**-10:
        return x.lower().polylog(2).union(x.upper().polylog(2))
    # Below 1 - 2^-10 the derivative, -log(1 - x)/x, lies between 0 and 7.
    return x.mid().polylog(2) + arb(0, 7) * x.rad()


def _li2(x: Value) -> Value:
    side = known_sign(subtract(number(x), 1), "the operand of li2")
    if side > 0:
        raise Undefined("li2 of a number above 1")
    if side == 0:
        return _ball(arb.zeta, 2)
    return 0 if _is(x, 0) else _ball(_dilogarithm, x, finest=FINEST_SPECIAL)


OPERATIONS: Operations = {
    "pi": lambda: _ball(arb.pi),
    "e": lambda: _ball(arb.const_e),
    "euler": lambda: _ball(arb.const_euler),
    "catalan": lambda: _ball(arb.const_catalan),
    "**": power,
    "sqrt": sqrt,
    "exp": _exp,
    "log": _log,
    "sin": _circular(arb.sin, 0),
    "cos": _circular(arb.cos, 1),
    "tan": _circular(arb.tan, 0),
    "atan": lambda x: 0 if _is(x, 0) else _ball(arb.atan, x),
    "acosh": _acosh,
    "gamma": _gamma,
    "zeta": _zeta,
    "li2": _li2,
}
