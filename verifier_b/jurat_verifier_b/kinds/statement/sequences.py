"""Lists and sets (statement-builtins.md)."""

from collections import Counter

from .run import Run, error
from .values import TRUTHS, FiniteSet, List, Value, a_list, check_plain, in_order, integer, read


def make_list(run: Run, *members: Value) -> List:
    """`list`."""
    if not TRUTHS.isdisjoint(map(type, members)):
        raise error("a truth value cannot be a member of a list")
    run.spend(len(members))
    return members


def make_set(run: Run, source: Value) -> FiniteSet:
    """`set`."""
    return FiniteSet(_plain(run, source))


def length(run: Run, source: Value) -> int:
    """`len`."""
    return len(source if type(source) is FiniteSet else a_list(source))


def index(run: Run, source: Value, position: Value) -> Value:
    """`index`."""
    if type(source) is tuple and type(position) is int and 0 <= position < len(source):
        return source[position]
    raise error("index needs a list, and an integer from 0 to below its length")


def cut(run: Run, source: Value, start: Value, stop: Value) -> List:
    """`slice`."""
    members = a_list(source)[integer(start, 0) : integer(stop, 0)]
    run.spend(len(members))
    return members


def increasing(run: Run, source: Value) -> List:
    """`sorted`."""
    return in_order(_plain(run, source))


def backwards(run: Run, source: Value) -> List:
    """`reversed`."""
    return read(run, source)[::-1]


def tally(run: Run, source: Value) -> List:
    """`tally`."""
    counts = Counter(_plain(run, source))
    return tuple([(value, counts[value]) for value in in_order(counts)])


def numbered(run: Run, source: Value) -> List:
    """`enumerate`."""
    return tuple(enumerate(read(run, source)))


def zipped(run: Run, *sources: Value) -> List:
    """`zip`."""
    columns = [read(run, source) for source in sources]
    if len(set(map(len, columns))) != 1:
        raise error("zip needs collections of equal length")
    return tuple(zip(*columns, strict=True))


def _plain(run: Run, source: Value) -> List:
    members = read(run, source)
    check_plain(run, members)
    return members
