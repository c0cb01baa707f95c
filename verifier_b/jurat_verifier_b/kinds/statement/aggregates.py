"""`sum`, `prod`, `dot`, `min` and `max`."""

from collections.abc import Sequence
from math import gcd, prod

from .arithmetic import add, multiply, paid
from .rational import RATIONALS, Rational, ratio, size
from .run import MAX_SIZE, Run, check_size, error
from .values import List, Symbolic, Value, a_list, number, read


def total(run: Run, source: Value) -> Value:
    """`sum`."""
    return _total(run, read(run, source))


def dot(run: Run, a: Value, b: Value) -> Value:
    """`dot`."""
    if len(a_list(a)) != len(a_list(b)):
        raise error("dot needs two lists of equal length")
    read(run, b)
    return _total(run, [multiply(run, x, y) for x, y in zip(read(run, a), b, strict=True)])


def product(run: Run, source: Value) -> Value:
    """`prod`."""
    members = read(run, source)
    types = set(map(type, members))
    if types <= {int}:
        return paid(run, _integer_product(members))
    result = _term(members[0])
    for member in members[1:]:
        if type(result) in RATIONALS and type(member) in RATIONALS:
            result *= member
            check_size(size(result))
        else:
            result = multiply(run, result, member)
    return paid(run, result) if types <= RATIONALS else result


def least(run: Run, source: Value) -> Value:
    """`min`."""
    return _extreme(run, read(run, source), -1)


def greatest(run: Run, source: Value) -> Value:
    """`max`."""
    return _extreme(run, read(run, source), 1)


def _term(value: Value) -> Value:
    return value if isinstance(value, Symbolic) else number(value)


def _total(run: Run, members: Sequence[Value]) -> Value:
    types = set(map(type, members))
    if types <= {int}:
        return paid(run, sum(members))
    if types <= RATIONALS:
        return paid(run, _rational_total(members))
    result = _term(members[0])
    for member in members[1:]:
        result = add(run, result, member)
    return result


def _rational_total(members: Sequence[Rational]) -> Rational:
    """The partial sum is top / bottom. It is reduced only at the end, or to see whether it is too large."""
    top, bottom = 0, 1
    for member in members:
        times, left_over = divmod(bottom, member.denominator)
        if not left_over:
            top += member.numerator * times
            continue
        shared = gcd(left_over, member.denominator)
        missing = member.denominator // shared
        top, bottom = top * missing + member.numerator * (bottom // shared), bottom * missing
        if top.bit_length() > MAX_SIZE or bottom.bit_length() > MAX_SIZE:
            partial = ratio(top, bottom)
            check_size(size(partial))
            top, bottom = partial.numerator, partial.denominator
    return ratio(top, bottom)


def _integer_product(members: tuple[int, ...]) -> int:
    """Partial products only grow until the first zero, so the last of them is the one to bound."""
    factors = members[: members.index(0)] if 0 in members else members
    check_size(sum(map(int.bit_length, factors)) - len(factors))
    level = list(factors)
    while len(level) > 8:
        level = [prod(level[start : start + 2]) for start in range(0, len(level), 2)]
        check_size(sum(map(int.bit_length, level)) - len(level))
    result = prod(level)
    check_size(result.bit_length())
    return result if len(factors) == len(members) else 0


def _extreme(run: Run, members: List, direction: int) -> Value:
    if not members:
        raise error("an empty collection has no least or greatest member")
    if RATIONALS.issuperset(map(type, members)):
        return max(members) if direction > 0 else min(members)
    from .reals.numbers import extreme

    return extreme([number(member) for member in members], direction, run.bits)
