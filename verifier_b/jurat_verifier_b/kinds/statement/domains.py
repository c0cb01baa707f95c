"""`range`, `combinations`, `permutations` and `subsets`: counted first, and built only where a list is needed."""

from collections.abc import Callable, Iterable
from itertools import chain, combinations, permutations
from math import comb, factorial

from .run import Run, error
from .values import List, Value, collection, integer

Domain = tuple[Iterable[Value], int]  # The items, and the steps that entering a loop over them takes.

VAST = 1 << 64  # Stands for any count that no budget can pay.


def capped_binomial(n: int, k: int) -> int:
    """C(n, k) for n, k >= 0, or VAST if it is plainly more: C(n, k) >= 2^min(k, n - k)."""
    return VAST if min(k, n - k) > 64 else comb(n, k) if k <= n else 0


def _range(*bounds: Value) -> Domain:
    items = range(*_range_bounds(*map(integer, bounds)))
    try:
        return items, len(items)
    except OverflowError:
        return items, VAST


def _range_bounds(first: int, stop: int | None = None, stride: int = 1) -> tuple[int, int, int]:
    if stride == 0:
        raise error("the step of a range is 0")
    return (0, first, 1) if stop is None else (first, stop, stride)


def _combinations(source: Value, k: Value) -> Domain:
    members = collection(source)
    count = capped_binomial(len(members), integer(k, 0))
    return combinations(members, k) if count else (), count


def _permutations(source: Value) -> Domain:
    members = collection(source)
    return permutations(members), factorial(min(len(members), 21))


def _subsets(source: Value) -> Domain:
    members = collection(source)
    return chain.from_iterable(combinations(members, k) for k in range(len(members) + 1)), 1 << min(len(members), 64)


LAZY_DOMAINS: dict[str, Callable[..., Domain]] = {
    "range": _range,
    "combinations": _combinations,
    "permutations": _permutations,
    "subsets": _subsets,
}


def _build(run: Run, domain: Domain, words_each: int = 0) -> List:
    """Items that are very long pay a little more, which bounds the memory that they take."""
    items, count = domain
    run.build(count)
    run.spend(count * (words_each // 32))
    return tuple(items)


def built_range(run: Run, *bounds: Value) -> List:
    """`range`."""
    return _build(run, _range(*bounds), max(bound.bit_length() for bound in bounds[:2]) // 64)


def built_combinations(run: Run, source: Value, k: Value) -> List:
    """`combinations`."""
    return _build(run, _combinations(source, k), k)


def built_permutations(run: Run, source: Value) -> List:
    """`permutations`."""
    return _build(run, _permutations(source))


def built_subsets(run: Run, source: Value) -> List:
    """`subsets`."""
    return _build(run, _subsets(source))
