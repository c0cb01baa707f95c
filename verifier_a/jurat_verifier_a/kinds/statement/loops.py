"""Variables and loops, as closures.

Nothing is recursive, so no binder is ever active twice at once, and each variable needs just one cell.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from jurat_verifier_a.kinds.statement.comparison import conjunction, settled
from jurat_verifier_a.kinds.statement.lists import Domain
from jurat_verifier_a.kinds.statement.state import Truth, Undefined, over_budget, run, spend
from jurat_verifier_a.kinds.statement.values import MAX_MEMBERS, Items, Value, collection, integer, new_list, sort_of

Code = Callable[[], Value]
Stream = Callable[[], Iterator[Value]]
Binder = Callable[[Value], None]


class Cell:
    __slots__ = ("uses", "value")

    def __init__(self) -> None:
        self.value: Value = None
        self.uses = 0  # how often the compiler has met its name

    def bind(self, value: Value) -> None:
        self.value = value


def unpacker(binders: list[Binder]) -> Binder:
    count = len(binders)

    def check(value: Value) -> Items:
        if type(value) is not tuple or len(value) != count:
            found = f"one of {len(value)}" if type(value) is tuple else sort_of(value)
            raise Undefined(f"expected a list of {count} to take apart, found {found}")
        return value

    def bind(value: Value) -> None:
        for binder, member in zip(binders, check(value), strict=True):
            binder(member)

    def bind_pair(value: Value) -> None:
        first, second = check(value)
        binders[0](first)
        binders[1](second)

    return bind_pair if count == 2 else bind


@dataclass(frozen=True, slots=True)
class Function:
    binders: list[Binder]
    body: Code

    def __call__(self, *operands: Value) -> Value:
        for binder, operand in zip(self.binders, operands, strict=True):
            binder(operand)
        return self.body()


@dataclass(frozen=True, slots=True)
class Clause:
    bind: Binder
    domain: Callable[[], Domain]
    filters: list[Code]


def stream(clauses: Sequence[Clause], body: Code) -> Stream:
    """Return a generator of the body's values. A loop that is left early gives back the steps it did not use."""
    bind, domain, filters = clauses[0].bind, clauses[0].domain, clauses[0].filters
    inner = stream(clauses[1:], body) if len(clauses) > 1 else None

    def values() -> Iterator[Value]:
        left, items = domain()
        spend(left)
        try:
            for item in items:
                left -= 1
                bind(item)
                for test in filters:
                    if not settled(test()):
                        break
                else:
                    if inner is None:
                        yield body()
                    else:
                        yield from inner()
        finally:
            run.steps += max(left, 0)

    return values


def collected(values: Iterator[Value]) -> Items:
    items = tuple(islice(values, MAX_MEMBERS + 1))
    if len(items) > MAX_MEMBERS:
        over_budget(f"a list would have more than {MAX_MEMBERS:,} members")
    return new_list(items)


def for_all(values: Iterator[Value], variables: list[tuple[str, Cell]]) -> Truth:
    """Join truth values, adding the loop's variables to the cause of any that is not true."""

    def noted(value: Value) -> Value:
        run.cause.items[:0] = [(name, cell.value) for name, cell in variables]
        return value

    return conjunction(noted(value) for value in values if value is not True)


def fold(step: Function, domain: Domain, start: Code) -> Value:
    (bind_result, bind_item), body, (count, items) = step.binders, step.body, domain
    result = start()
    spend(count)
    for item in items:
        bind_result(result)
        bind_item(item)
        result = body()
    return result


def maps(length: Value, values: Value, accepts: Function) -> Domain:
    """Search depth first. The size is not known, so each prefix pays for itself."""

    def complete(members: Items) -> Iterator[Items]:
        prefix: Items = ()
        untried = [iter(members)]
        while untried:
            for member in untried[-1]:
                spend(1 + len(prefix) // 256)  # copying a long prefix is work too
                if settled(accepts(longer := (*prefix, member), len(prefix))):
                    if len(longer) < length:
                        prefix = longer
                        untried.append(iter(members))
                        break
                    yield longer
            else:
                untried.pop()
                prefix = prefix[:-1]

    members = collection(values)
    return 0, complete(members) if integer(length, 0) else [()]
