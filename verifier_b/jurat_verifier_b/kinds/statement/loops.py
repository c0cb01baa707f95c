"""`for`, `all`, `any`, `fold` and `maps`, and what they cost (statement.md, section 5, rules 1 and 2)."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from .domains import LAZY_DOMAINS, Domain
from .forms import Tree, decided, operands
from .run import MAX_MEMBERS, Run, check_members, error
from .scopes import Binder, Function, Scope, declare
from .signatures import operation
from .values import Code, List, Truth, Value, collection, integer, truth

if TYPE_CHECKING:
    from .compiler import Compiler

Visit = Callable[[], bool]  # Returns whether to leave the loops.
Clause = tuple[Binder, Callable[[], Domain], list[Code]]


def comprehension(compiler: "Compiler", tree: Tree, scope: Scope) -> Code:
    """`for`."""
    clauses, inner, _ = _clauses(compiler, tree, scope)
    body, members = compiler.tree(tree[1], inner), list[Value]()

    def collect() -> bool:
        member = body()
        if member is True or member is False or member is None:
            raise error("a truth value cannot be a member of a list")
        members.append(member)
        return len(members) > MAX_MEMBERS

    loop = _nest(compiler.run, clauses, collect)

    def build() -> List:
        try:
            loop()
            check_members(len(members))
            return tuple(members)
        finally:
            members.clear()

    return build


def every(compiler: "Compiler", tree: Tree, scope: Scope, is_traced: bool) -> Code:
    """`all`."""
    return _quantifier(compiler, tree, scope, True, is_traced)


def some(compiler: "Compiler", tree: Tree, scope: Scope) -> Code:
    """`any`."""
    return _quantifier(compiler, tree, scope, False, False)


def _quantifier(compiler: "Compiler", tree: Tree, scope: Scope, neutral: bool, is_traced: bool) -> Code:
    (source,) = operands(tree, 1, 1)
    if type(source) is not list or source[:1] != ["for"]:
        raise error(f"{tree[0]} needs a `for` tree")
    clauses, inner, declared = _clauses(compiler, source, scope)
    run, body = compiler.run, compiler.traced(source[1], inner, is_traced)
    outcome: Truth = neutral
    trace = run.cause, run.items

    def visit() -> bool:
        nonlocal outcome, trace
        result = body()
        if result is neutral or (truth(result) is None and outcome is None):
            return False
        outcome = result
        if is_traced:
            trace = run.cause, (*[(name, variable.value) for name, variable in declared.items()], *run.items)
        return result is not None

    loop = _nest(run, clauses, visit)

    def quantify() -> Truth:
        nonlocal outcome
        outcome = neutral
        loop()
        run.cause, run.items = trace
        return outcome

    return quantify


def fold(compiler: "Compiler", tree: Tree, scope: Scope) -> Code:
    """`fold`."""
    step = compiler.function(operands(tree, 3, 3)[0], scope, 2)
    run, domain, start = compiler.run, _domain(compiler, tree[2], scope), compiler.tree(tree[3], scope)
    (bind_result, bind_item), body = step.binders, step.body

    def accumulate() -> Value:
        items, count = domain()
        run.spend(count)
        result = start()
        for item in items:
            bind_result(result)
            bind_item(item)
            result = body()
        return result

    return accumulate


def built_maps(compiler: "Compiler", tree: Tree, scope: Scope) -> Code:
    """`maps`, where its whole list is needed."""
    run, domain = compiler.run, _maps_domain(compiler, tree, scope)

    def build() -> List:
        found = []
        for item in domain()[0]:
            run.spend(len(item) // 32)  # This bounds the memory that long lists take.
            found.append(item)
            check_members(len(found))
        return tuple(found)

    return build


def _clauses(compiler: "Compiler", tree: Tree, scope: Scope) -> tuple[list[Clause], Scope, Scope]:
    """The clauses of a `for`, the scope of its body, and the variables that they declare."""
    clauses: list[Clause] = []
    inner, declared = dict(scope), Scope()
    for clause in operands(tree, 2)[1:]:
        if type(clause) is not list or len(clause) < 2:
            raise error("a clause is a pattern, a domain and any filters")
        domain, fresh = _domain(compiler, clause[1], inner), Scope()
        bind = declare(clause[0], fresh)
        inner.update(fresh)
        declared.update(fresh)
        clauses.append((bind, domain, [compiler.tree(test, inner) for test in clause[2:]]))
    return clauses, inner, declared


def _nest(run: Run, clauses: list[Clause], visit: Visit) -> Visit:
    for bind, domain, filters in reversed(clauses):
        visit = _loop(run, bind, domain, _filtered(filters, visit) if filters else visit)
    return visit


def _loop(run: Run, bind: Binder, domain: Callable[[], Domain], visit: Visit) -> Visit:
    def loop() -> bool:
        items, unreached = domain()
        run.spend(unreached)
        try:
            for item in items:
                unreached -= 1
                bind(item)
                if visit():
                    return True
            return False
        finally:
            if unreached > 0:
                run.steps += unreached

    return loop


def _filtered(filters: list[Code], visit: Visit) -> Visit:
    def visit_if_wanted() -> bool:
        for test in filters:
            result = test()
            if result is False or (result is not True and not decided(result)):
                return False
        return visit()

    return visit_if_wanted


def _domain(compiler: "Compiler", tree: Any, scope: Scope) -> Callable[[], Domain]:
    op = tree[0] if type(tree) is list and tree and type(tree[0]) is str else ""
    if op == "maps":
        return _maps_domain(compiler, tree, scope)
    if op in LAZY_DOMAINS:
        operation(op, len(tree) - 1)
        lazy, codes = LAZY_DOMAINS[op], [compiler.tree(operand, scope) for operand in tree[1:]]
        return lambda: lazy(*[code() for code in codes])
    code = compiler.tree(tree, scope)
    return lambda: (members := collection(code()), len(members))


def _maps_domain(compiler: "Compiler", tree: Tree, scope: Scope) -> Callable[[], Domain]:
    length, values = (compiler.tree(operand, scope) for operand in operands(tree, 3, 3)[:2])
    run, test = compiler.run, compiler.function(tree[3], scope, 2)

    def enter() -> Domain:
        count, choices = length(), values()
        return _search(run, integer(count, 0), collection(choices), test), 0

    return enter


def _search(run: Run, length: int, choices: List, test: Function) -> Iterator[List]:
    """Depth first. `untried[i]` holds the choices left for member i, and `prefix` the members before the last such."""
    if length == 0:
        yield ()
        return
    (bind_prefix, bind_position), body = test.binders, test.body
    prefix: List = ()
    untried = [iter(choices)]
    while untried:
        position = len(prefix)
        for choice in untried[-1]:
            run.spend(1 + position // 256)  # Copying a very long prefix is real work.
            bind_prefix(longer := (*prefix, choice))
            bind_position(position)
            if not decided(body()):
                continue
            if position + 1 == length:
                yield longer
            else:
                prefix = longer
                untried.append(iter(choices))
                break
        else:
            untried.pop()
            prefix = prefix[:-1]
