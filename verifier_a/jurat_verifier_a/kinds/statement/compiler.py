"""From trees to closures. Compiling is also the check of the grammar in section 2.

A tree is *traced* if the walk of section 6 can reach it. A traced tree that is not true leaves why in `run.cause`.
"""

import re
from collections.abc import Callable
from functools import reduce
from operator import call
from typing import Any, NoReturn

from jurat_verifier_a.kinds import strict
from jurat_verifier_a.kinds.finding import Refusal
from jurat_verifier_a.kinds.statement import loops, printed_digits, roots
from jurat_verifier_a.kinds.statement.comparison import RELATIONS, conjunction, disjunction, settled
from jurat_verifier_a.kinds.statement.continued_fractions import continued_fraction
from jurat_verifier_a.kinds.statement.data import MAX_NESTING, TREE_EXPONENT, numeral
from jurat_verifier_a.kinds.statement.euler_products import euler_product
from jurat_verifier_a.kinds.statement.formulas import RATIONAL_OPERATIONS, VARIABLE, Formula
from jurat_verifier_a.kinds.statement.lists import DOMAINS, Domain, built
from jurat_verifier_a.kinds.statement.loops import Binder, Cell, Clause, Code, Function, Stream
from jurat_verifier_a.kinds.statement.operations import OPERATIONS, REDUCTIONS, UNLIMITED, arity
from jurat_verifier_a.kinds.statement.state import UNKNOWN, Cause, over_budget, run
from jurat_verifier_a.kinds.statement.values import Value, collection, in_order

Tree = Any
Scope = dict[str, Cell]

NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,63}")
_CHAINED = ("+", "*")
_LONG_NUMERAL = 1200
_WALKED = frozenset({"and", "all", "if", "let", "call", "digits"})


def malformed(detail: str) -> NoReturn:
    raise Refusal("malformed", detail)


def operation_of(tree: Tree) -> Any:
    return tree[0] if type(tree) is list and tree and type(tree[0]) is str else None


def operands_of(tree: Tree, least: int, most: int | None = None) -> list[Tree]:
    if not least <= len(tree) - 1 <= (least if most is None else most):
        malformed(f"{tree[0]} has the wrong number of operands")
    return list(tree[1:])


def check_nesting(tree: Tree) -> None:
    level = [tree] if type(tree) is list else []
    for _ in range(MAX_NESTING):
        level = [child for node in level for child in node if type(child) is list]
        if not level:
            return
    over_budget(f"a tree is nested more than {MAX_NESTING} deep")


def _applied(function: Callable[..., Any], codes: list[Code]) -> Code:
    if len(codes) == 1:
        (only,) = codes
        return lambda: function(only())
    if len(codes) == 2:
        first, second = codes
        return lambda: function(first(), second())
    return lambda: function(*[code() for code in codes])


def _operation(
    tree: Tree, function: Callable[..., Any], signature: Callable[..., Any], part: Callable[[Tree], Code]
) -> Code:
    """Apply a function to the compiled operands, which must suit the signature."""
    if tree[0] in _CHAINED and len(tree) > 3:
        codes = [part(operand) for operand in tree[1:]]
        return lambda: reduce(function, map(call, codes))
    return _applied(function, [part(operand) for operand in operands_of(tree, *arity(signature))])


def _symbolic(operation: str) -> Callable[..., Any]:
    def apply(*operands: Value) -> Value:
        return Formula(operation, operands) if Formula in map(type, operands) else OPERATIONS[operation](*operands)

    return apply


def _traced_relation(relation: str, left: Code, right: Code) -> Code:
    compare = RELATIONS[relation]

    def code() -> Value:
        a, b = left(), right()
        result = compare(a, b)
        if result is not True:
            run.cause = Cause(relation=relation, sides=(a, b))
        return result

    return code


def _traced_leaf(leaf: Code) -> Code:
    def code() -> Value:
        result = leaf()
        if result is False or result is UNKNOWN:
            run.cause = Cause()
        return result

    return code


class Compiler:
    def __init__(self) -> None:
        self.values: dict[str, Code] = {}  # the data, and the definitions so far
        self.has_long_numeral = False
        self.has_matches = False
        self._lambdas: dict[str, tuple[Tree, dict[bool, Function]]] = {}

    def define_function(self, name: str, tree: Tree) -> None:
        self._lambdas[name] = tree, {False: self.function(tree, {})}

    def is_defined(self, name: str) -> bool:
        return name in self.values or name in self._lambdas

    def code(self, tree: Tree, scope: Scope, traced: bool = False) -> Code:
        name = operation_of(tree)
        if traced and name in RELATIONS:
            return _traced_relation(name, *(self.code(side, scope) for side in operands_of(tree, 2)))
        if traced and name not in _WALKED:
            return _traced_leaf(self.code(tree, scope))
        if name is None:
            return self._leaf(tree, scope)
        if name in OPERATIONS:
            self.has_matches |= name == "matches"
            return _operation(tree, OPERATIONS[name], OPERATIONS[name], lambda operand: self.code(operand, scope))
        if name in REDUCTIONS:
            return self._reduction(REDUCTIONS[name], operands_of(tree, 1)[0], scope)
        if name in DOMAINS:
            return _applied(built, [self._domain(tree, scope)])
        if name in _FORMS:
            return _FORMS[name](self, tree, scope, traced)
        if name in ("lambda", "parts"):
            malformed(f"{name} cannot stand here")
        raise Refusal("unsupported", f"unknown operation {name[:40]!r}")

    def _leaf(self, tree: Tree, scope: Scope) -> Code:
        if type(tree) is bool:
            return lambda: tree
        if type(tree) is not str:
            malformed("a tree is a Boolean, a string, or a list that begins with an operation")
        if tree in scope:
            cell = scope[tree]
            cell.uses += 1
            return lambda: cell.value
        if tree in self.values:
            return self.values[tree]
        if NAME.fullmatch(tree):
            malformed(f"the name {tree} has no value here")
        value = self._numeral(tree)
        return lambda: value

    def _numeral(self, text: str) -> Value:
        self.has_long_numeral |= len(text) > _LONG_NUMERAL
        return numeral(text, TREE_EXPONENT)

    def _reduction(self, function: Callable[..., Any], operand: Tree, scope: Scope) -> Code:
        if operation_of(operand) == "for":
            return _applied(function, [self._stream(operand, scope)[0]])
        items = self.code(operand, scope)
        return lambda: function(collection(items()))

    def _binder(self, pattern: Tree, scope: Scope, variables: list[tuple[str, Cell]]) -> Binder:
        """Add the pattern's names to the scope, and to the list."""
        if type(pattern) is list and pattern:
            return loops.unpacker([self._binder(part, scope, variables) for part in pattern])
        if type(pattern) is not str or not NAME.fullmatch(pattern):
            malformed("a pattern is a name, or a list of patterns")
        scope[pattern] = cell = Cell()
        variables.append((pattern, cell))
        return cell.bind

    def _lambda_parts(self, tree: Tree, count: int | None) -> list[Tree]:
        if operation_of(tree) != "lambda":
            malformed("expected a lambda")
        patterns, body = operands_of(tree, 2)
        if type(patterns) is not list or not patterns or count not in (None, len(patterns)):
            malformed("a lambda has the wrong number of patterns")
        return [patterns, body]

    def function(self, tree: Tree, scope: Scope, count: int | None = None, traced: bool = False) -> Function:
        patterns, body = self._lambda_parts(tree, count)
        inner = dict(scope)
        return Function([self._binder(pattern, inner, []) for pattern in patterns], self.code(body, inner, traced))

    def _domain(self, tree: Tree, scope: Scope) -> Callable[[], Domain]:
        name = operation_of(tree)
        if name in DOMAINS:
            return _operation(tree, DOMAINS[name], DOMAINS[name], lambda operand: self.code(operand, scope))
        if name == "maps":
            operands = operands_of(tree, 3)
            length, values = (self.code(operand, scope) for operand in operands[:2])
            accepts = self.function(operands[2], scope, 2)
            return lambda: loops.maps(length(), values(), accepts)
        code = self.code(tree, scope)
        return lambda: (len(items := in_order(code())), items)

    def _stream(self, tree: Tree, scope: Scope, traced: bool = False) -> tuple[Stream, list[tuple[str, Cell]]]:
        if operation_of(tree) != "for":
            malformed("all and any need a for")
        body, *written = operands_of(tree, 2, UNLIMITED)
        inner, clauses = dict(scope), []
        variables: list[tuple[str, Cell]] = []
        for clause in written:
            if type(clause) is not list or len(clause) < 2:
                malformed("a clause is a pattern, a domain and any filters")
            domain = self._domain(clause[1], inner)
            bind = self._binder(clause[0], inner, variables)
            clauses.append(Clause(bind, domain, [self.code(test, inner) for test in clause[2:]]))
        return loops.stream(clauses, self.code(body, inner, traced)), variables

    def _formula(self, tree: Tree, scope: Scope, allowed: frozenset[str]) -> Code:
        """Compile a lambda to code that gives a `Formula`, or a plain value if the variable does not occur."""
        (name,), body = self._lambda_parts(tree, 1)
        if type(name) is not str:
            malformed("a formula's variable is a single name")
        inner = dict(scope)
        self._binder(name, inner, [])

        def part(tree: Tree) -> Code:
            operation = operation_of(tree)
            if operation in allowed:
                return _operation(tree, _symbolic(operation), OPERATIONS[operation], part)
            if tree == name:
                return lambda: VARIABLE
            code = self.code(tree, inner)
            if inner[name].uses:
                raise Refusal("unsupported", f"{operation} cannot be applied to the variable of this formula")
            return code

        return part(body)

    # The forms below do not simply evaluate their operands first.

    def _and(self, tree: Tree, scope: Scope, traced: bool) -> Code:
        codes = [self.code(operand, scope, traced) for operand in operands_of(tree, 2, UNLIMITED)]
        return lambda: conjunction(map(call, codes))

    def _or(self, tree: Tree, scope: Scope, traced: bool) -> Code:
        codes = [self.code(operand, scope) for operand in operands_of(tree, 2, UNLIMITED)]
        return lambda: disjunction(map(call, codes))

    def _all(self, tree: Tree, scope: Scope, traced: bool) -> Code:
        values, variables = self._stream(operands_of(tree, 1)[0], scope, traced)
        return (lambda: loops.for_all(values(), variables)) if traced else _applied(conjunction, [values])

    def _any(self, tree: Tree, scope: Scope, traced: bool) -> Code:
        return _applied(disjunction, [self._stream(operands_of(tree, 1)[0], scope)[0]])

    def _for(self, tree: Tree, scope: Scope, traced: bool) -> Code:
        return _applied(loops.collected, [self._stream(tree, scope)[0]])

    def _maps(self, tree: Tree, scope: Scope, traced: bool) -> Code:
        domain = self._domain(tree, scope)
        return lambda: loops.collected(iter(domain()[1]))

    def _if(self, tree: Tree, scope: Scope, traced: bool) -> Code:
        test = self.code(operands_of(tree, 3)[0], scope)
        then, otherwise = (self.code(branch, scope, traced) for branch in tree[2:])
        return lambda: then() if settled(test()) else otherwise()

    def _let(self, tree: Tree, scope: Scope, traced: bool) -> Code:
        pattern, value, body = operands_of(tree, 3)
        operand = self.code(value, scope)
        return _applied(self.function(["lambda", [pattern], body], scope, 1, traced), [operand])

    def _call(self, tree: Tree, scope: Scope, traced: bool) -> Code:
        name, *operands = operands_of(tree, 2, UNLIMITED)
        if type(name) is not str or name not in self._lambdas:
            malformed("a call names no function that is defined before it")
        written, compiled = self._lambdas[name]
        if len(operands) != len(written[1]):
            malformed(f"{name} is called with the wrong number of operands")
        if traced not in compiled:
            compiled[traced] = self.function(written, {}, traced=traced)
        return _applied(compiled[traced], [self.code(operand, scope) for operand in operands])

    def _fold(self, tree: Tree, scope: Scope, traced: bool) -> Code:
        step = self.function(operands_of(tree, 3)[0], scope, 2)
        domain, start = self._domain(tree[2], scope), self.code(tree[3], scope)
        return lambda: loops.fold(step, domain(), start)

    def _digits(self, tree: Tree, scope: Scope, traced: bool) -> Code:
        operand, text, *chosen = operands_of(tree, 2, 3)
        if not strict.is_decimal(text) or chosen not in ([], ["rounding"], ["truncation"]):
            malformed('digits takes a number, a decimal, and perhaps "rounding" or "truncation"')
        value, printed, unit = self.code(operand, scope), self._numeral(text), printed_digits.last_place(text)

        def code() -> Value:
            x = value()
            readings = printed_digits.readings(x, printed, unit, text[0] == "-")
            run.cause = Cause(relation="digits", sides=(x, printed), readings=readings)
            return readings[chosen[0]] if chosen else disjunction(readings.values())

        return code

    def _root(self, tree: Tree, scope: Scope, traced: bool) -> Code:
        formula = self._formula(operands_of(tree, 3)[0], scope, roots.FORMULA_OPERATIONS)
        return _applied(roots.root, [formula, *(self.code(end, scope) for end in tree[2:])])

    def _euler_product(self, tree: Tree, scope: Scope, traced: bool) -> Code:
        formula = self._formula(operands_of(tree, 2)[0], scope, RATIONAL_OPERATIONS)
        return _applied(euler_product, [formula, self.code(tree[2], scope)])

    def _cf(self, tree: Tree, scope: Scope, traced: bool) -> Code:
        terms = [self._formula(operand, scope, RATIONAL_OPERATIONS) for operand in operands_of(tree, 2)]
        return _applied(continued_fraction, terms)


_FORMS: dict[str, Callable[[Compiler, Tree, Scope, bool], Code]] = {
    "and": Compiler._and,
    "or": Compiler._or,
    "all": Compiler._all,
    "any": Compiler._any,
    "for": Compiler._for,
    "maps": Compiler._maps,
    "if": Compiler._if,
    "let": Compiler._let,
    "call": Compiler._call,
    "fold": Compiler._fold,
    "digits": Compiler._digits,
    "root": Compiler._root,
    "euler_product": Compiler._euler_product,
    "cf": Compiler._cf,
}
