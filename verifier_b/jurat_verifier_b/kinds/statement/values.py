"""The types of values (statement.md, section 3), and readers that check an operand's type and pay for reading it.

A truth value is True, False or None (unknown), a list is a `tuple`, and a set is a `FiniteSet`. Since `bool` is a
subclass of `int`, types are always tested with `type(x) is`.
"""

from collections.abc import Callable, Iterable
from typing import Any

from .rational import RATIONALS, Ratio, Rational
from .run import Run, error

Value = Any
List = tuple[Value, ...]
Truth = bool | None
Code = Callable[[], Value]  # A compiled tree.

TRUTHS = frozenset({bool, type(None)})
_INTEGERS = frozenset({int})


class Real:
    """The base of surds and balls, which exact claims never import."""

    __slots__ = ()


class Symbolic:
    """The base of polynomials, likewise."""

    __slots__ = ()


class FiniteSet(frozenset[Value]):
    """A set of plain values, which is sorted at most once."""

    _ordered: List | None = None

    def ordered(self) -> List:
        """The members in increasing order."""
        if self._ordered is None:
            self._ordered = in_order(self)
        return self._ordered


def in_order(values: Iterable[Value]) -> List:
    """Sort plain values."""
    members = list(values)
    members.sort(key=None if RATIONALS.issuperset(map(type, members)) else _order_key)
    return tuple(members)


def _order_key(value: Value) -> tuple[int, Any]:
    if type(value) is tuple:
        return 1, tuple(map(_order_key, value))
    if type(value) is FiniteSet:
        return 2, tuple(map(_order_key, value.ordered()))
    return 0, value


def check_plain(run: Run, members: Iterable[Value]) -> None:
    """Demand plain values. Nested lists can share members and so be vast, which is why the descent is paid for."""
    for member in members:
        kind = type(member)
        if kind is tuple or kind is FiniteSet:
            if RATIONALS.issuperset(map(type, member)):
                run.spend(len(member) // 32)
            else:
                run.spend(len(member))
                check_plain(run, member)
        elif kind is not int and kind is not Ratio:
            raise error("a plain value is needed")


def is_number(value: Value) -> bool:
    """Whether this is a rational, a surd or a ball."""
    return type(value) in RATIONALS or isinstance(value, Real)


def truth(value: Value) -> Truth:
    """Read a truth value."""
    if value is True or value is False or value is None:
        return value
    raise error("a truth value is needed")


def number(value: Value) -> Value:
    """Read a number."""
    if not is_number(value):
        raise error("a number is needed")
    return value


def rational(value: Value) -> Rational:
    """Read a rational."""
    if type(value) is int or type(value) is Ratio:
        return value
    raise error("a rational is needed")


def integer(value: Value, least: int | None = None) -> int:
    """Read an integer, no less than `least` if that is given."""
    if type(value) is not int:
        raise error("an integer is needed")
    if least is not None and value < least:
        raise error(f"an integer of at least {least} is needed")
    return value


def a_list(value: Value) -> List:
    """Read a list, free of charge."""
    if type(value) is not tuple:
        raise error("a list is needed")
    return value


def collection(value: Value) -> List:
    """Read a list or a set, free of charge."""
    if type(value) is tuple:
        return value
    if type(value) is FiniteSet:
        return value.ordered()
    raise error("a list or a set is needed")


def read(run: Run, value: Value) -> List:
    """Read a whole list or set, at a step for each member."""
    members = collection(value)
    if members is run.prepaid:
        run.prepaid = None
    else:
        run.spend(len(members))
    return members


def read_integers(run: Run, value: Value) -> tuple[int, ...]:
    """Read a collection of integers."""
    members = read(run, value)
    if not _INTEGERS.issuperset(map(type, members)):
        raise error("a collection of integers is needed")
    return members


def read_rationals(run: Run, value: Value) -> tuple[Rational, ...]:
    """Read a list of rationals."""
    members = read(run, a_list(value))
    if not RATIONALS.issuperset(map(type, members)):
        raise error("a list of rationals is needed")
    return members


def read_matrix(run: Run, value: Value) -> tuple[List, list[Value]]:
    """Read a matrix with entries of any type, as its rows and as all its entries in order."""
    rows = a_list(value)
    width = len(a_list(rows[0])) if rows else 0
    run.spend(len(rows) * width)
    if not width or any(type(row) is not tuple or len(row) != width for row in rows):
        raise error("a matrix is a non-empty list of equally long non-empty lists")
    return rows, [entry for row in rows for entry in row]


def read_rational_matrix(run: Run, value: Value) -> tuple[List, list[Rational]]:
    """Like `read_matrix`, for rationals."""
    rows, entries = read_matrix(run, value)
    if not RATIONALS.issuperset(map(type, entries)):
        raise error("a matrix of rationals is needed")
    return rows, entries
