"""The types of section 3, and checks on operands.

Invariant: an integer is always an `int` and any other rational an `fmpq`; a list is a tuple and a set a frozenset; a
ball is a finite `arb`; a polynomial has positive degree. Types are tested with `is`, since `True` is an `int`.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NoReturn

from flint import arb, fmpq, fmpq_mpoly

from jurat_verifier_a.kinds.statement.state import Undefined, Unknown, over_budget, spend
from jurat_verifier_a.kinds.statement.surds import Surd

Value = Any
Items = tuple[Any, ...]
Operations = dict[str, Callable[..., Any]]

MAX_BITS = 1 << 22
MAX_MEMBERS = 1 << 24
FREE_BITS = 4096  # arithmetic below this size costs no steps

RATIONALS = frozenset({int, fmpq})
NUMBERS = frozenset({int, fmpq, Surd, arb})
TRUTHS = frozenset({bool, Unknown})

_SORTS = {
    int: "an integer", fmpq: "a fraction", Surd: "a number with square roots", arb: "a real number known by its digits",
    fmpq_mpoly: "a polynomial", tuple: "a list", frozenset: "a set", bool: "a truth value", Unknown: "a truth value",
}  # fmt: skip


def sort_of(value: Value) -> str:
    return _SORTS[type(value)]


def expected(wanted: str, value: Value) -> NoReturn:
    raise Undefined(f"expected {wanted}, found {sort_of(value)}")


def size(number: Value) -> int:
    return int(number.bit_length() if type(number) is int else number.height_bits())


def admit_bits(bits: int) -> None:
    if bits > MAX_BITS:
        over_budget(f"a number would have more than {MAX_BITS:,} bits")


def admit_members(count: int) -> None:
    """Charge for a list that is about to be built."""
    if count > MAX_MEMBERS:
        over_budget(f"a list would have more than {MAX_MEMBERS:,} members")
    spend(count)


def lowest(number: fmpq) -> Value:
    return int(number.p) if number.q == 1 else number


def paid(number: Value) -> Value:
    """Charge for the result of exact arithmetic, and give it its proper type."""
    bits = size(number)
    if bits >= FREE_BITS:
        admit_bits(bits)
        spend((bits // FREE_BITS) ** 2)
    return number if type(number) is int else lowest(number)


def integer(value: Value, least: int | None = None) -> int:
    if type(value) is not int:
        expected("an integer", value)
    if least is not None and value < least:
        raise Undefined(f"expected an integer of at least {least}")
    return value


def rational(value: Value) -> Value:
    if type(value) not in RATIONALS:
        expected("a rational number", value)
    return value


def number(value: Value) -> Value:
    if type(value) not in NUMBERS:
        expected("a number", value)
    return value


def sequence(value: Value) -> Items:
    """Take a list without reading it."""
    if type(value) is not tuple:
        expected("a list", value)
    return value


def in_order(value: Value) -> Items:
    if type(value) is frozenset:
        return tuple(ordered(value))
    if type(value) is not tuple:
        expected("a list or a set", value)
    return value


def collection(value: Value) -> Items:
    """Read a list or a set, and pay for it."""
    items = in_order(value)
    spend(len(items))
    return items


def all_of(types: frozenset[type], wanted: str, items: Items) -> Items:
    if not types.issuperset(map(type, items)):
        expected(wanted, next(item for item in items if type(item) not in types))
    return items


def integers(value: Value) -> Items:
    return all_of(frozenset({int}), "integers", collection(value))


def rationals(value: Value) -> Items:
    return all_of(RATIONALS, "rational numbers", collection(sequence(value)))


def matrix(value: Value, row: Callable[[Value], Items] = rationals) -> list[Items]:
    rows = [row(sequence(entries)) for entries in sequence(value)]
    if len(set(map(len, rows))) != 1 or not rows[0]:
        raise Undefined("expected a matrix: one or more lists of the same length, not empty")
    return rows


def new_list(items: Items) -> Items:
    if not TRUTHS.isdisjoint(map(type, items)):
        raise Undefined("a list cannot hold truth values")
    return items


def is_plain(value: Value) -> bool:
    if type(value) is tuple:
        return RATIONALS.issuperset(map(type, value)) or all(map(is_plain, value))
    return type(value) in RATIONALS or type(value) is frozenset


def plain(value: Value) -> Value:
    if not is_plain(value):
        raise Undefined("only rational numbers, and lists and sets of them, can be sorted, tallied or put in a set")
    return value


def _rank(value: Value) -> tuple[int, Any]:
    if type(value) is tuple:
        return 1, tuple(map(_rank, value))
    if type(value) is frozenset:
        return 2, tuple(sorted(map(_rank, value)))
    return 0, value


def ordered(items: Iterable[Value]) -> Sequence[Value]:
    """Sort plain values."""
    members = list(items)
    members.sort(key=None if RATIONALS.issuperset(map(type, members)) else _rank)
    return members


def raised(base: Value, exponent: int, multiply: Callable[[Value, Value], Value]) -> Value:
    """Raise to a positive power by repeated squaring."""
    result = base
    for bit in bin(exponent)[3:]:
        result = multiply(result, result)
        if bit == "1":
            result = multiply(result, base)
    return result
