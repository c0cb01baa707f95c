"""Lists and sets, and the domains that a loop can run over without building them."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable

from jurat_verifier_a.kinds.statement.state import Undefined, spend
from jurat_verifier_a.kinds.statement.values import (
    Items,
    Operations,
    Value,
    admit_members,
    collection,
    expected,
    integer,
    new_list,
    ordered,
    plain,
    sequence,
)

Domain = tuple[int, Iterable[Value]]  # how many items there are, and the items

_PAST_ANY_BUDGET = 64  # 64!, 2^64 and C(128, 64) all are, so larger counts need not be computed


def _range(first: Value, stop: Value = None, step: Value = 1) -> Domain:
    start, stop = (0, integer(first)) if stop is None else (integer(first), integer(stop))
    if integer(step) == 0:
        raise Undefined("a range cannot have the step 0")
    return max(0, -((start - stop) // step)), range(start, stop, step)


def _combinations(items: Value, k: Value) -> Domain:
    members = collection(items)
    if integer(k, 0) > len(members):
        return 0, ()
    return math.comb(len(members), min(k, len(members) - k, _PAST_ANY_BUDGET)), itertools.combinations(members, k)


def _permutations(items: Value) -> Domain:
    members = collection(items)
    return math.factorial(min(len(members), _PAST_ANY_BUDGET)), itertools.permutations(members)


def _subsets(items: Value) -> Domain:
    members = collection(items)
    by_size = (itertools.combinations(members, k) for k in range(len(members) + 1))
    return 1 << min(len(members), _PAST_ANY_BUDGET), itertools.chain.from_iterable(by_size)


def built(domain: Domain) -> Items:
    count, items = domain
    admit_members(count)
    return tuple(items)


def _length(items: Value) -> int:
    if type(items) is not tuple and type(items) is not frozenset:
        expected("a list or a set", items)
    return len(items)


def _index(items: Value, index: Value) -> Value:
    if type(items) is tuple and type(index) is int and 0 <= index < len(items):
        return items[index]
    shown = integer(index) if integer(index).bit_length() < 64 else "given"
    raise Undefined(f"the index {shown} is outside a list of {len(sequence(items))}")


def _slice(items: Value, start: Value, stop: Value) -> Items:
    part = sequence(items)[integer(start, 0) : integer(stop, 0)]
    spend(len(part))
    return part


def _tally(items: Value) -> Items:
    counts: Counter[Value] = Counter(plain(collection(items)))
    return tuple((value, counts[value]) for value in ordered(counts))


def _zip(first: Value, second: Value, *others: Value) -> Items:
    columns = [collection(items) for items in (first, second, *others)]
    if len(set(map(len, columns))) > 1:
        raise Undefined("zip needs lists of the same length")
    return tuple(zip(*columns, strict=True))


DOMAINS: dict[str, Callable[..., Domain]] = {
    "range": _range,
    "combinations": _combinations,
    "permutations": _permutations,
    "subsets": _subsets,
}
OPERATIONS: Operations = {
    "list": lambda *items: new_list(items),
    "set": lambda items: frozenset(plain(collection(items))),
    "len": _length,
    "index": _index,
    "slice": _slice,
    "sorted": lambda items: tuple(ordered(plain(collection(items)))),
    "reversed": lambda items: collection(items)[::-1],
    "tally": _tally,
    "enumerate": lambda items: tuple(enumerate(collection(items))),
    "zip": _zip,
}
