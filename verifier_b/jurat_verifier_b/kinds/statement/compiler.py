"""Checks trees against the grammar (statement.md, section 2), and turns them into closures.

A tree is **traced** if the walk of section 6 can reach it. When a traced tree is not true it leaves the reason in
`run.cause` and `run.items`, so that a failure is explained without evaluating anything twice.
"""

from typing import Any

from . import forms, loops
from .data import TREE_EXPONENT, numeral
from .run import Run, error
from .scopes import Function, Scope, declare
from .signatures import Operation, operation
from .values import Code, Value

COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">="})

_CHAINS = frozenset({"+", "*"})
_TRACING_FORMS = {
    "and": forms.conjunction,
    "if": forms.choice,
    "let": forms.let,
    "call": forms.call,
    "all": loops.every,
}
_FORMS = {
    "or": forms.disjunction,
    "not": forms.negation,
    "digits": forms.digits,
    "root": forms.with_formulas,
    "euler_product": forms.with_formulas,
    "cf": forms.with_formulas,
    "lambda": forms.misplaced,
    "parts": forms.misplaced,
    "for": loops.comprehension,
    "any": loops.some,
    "fold": loops.fold,
    "maps": loops.built_maps,
}


class Compiler:
    """Compiles the trees of one claim, in order. It knows the data and the definitions so far."""

    __slots__ = ("functions", "longest_numeral", "names", "run", "wants_precision")

    def __init__(self, run: Run) -> None:
        self.run = run
        self.names: dict[str, Code] = {}
        self.functions: dict[str, Function] = {}
        self.longest_numeral = 0
        self.wants_precision = False  # Whether the first rung is worth skipping.

    def tree(self, tree: Any, scope: Scope) -> Code:
        """Compile a tree."""
        if type(tree) is str:
            if tree.isidentifier():
                return self._name(tree, scope)
            if len(tree) > self.longest_numeral:
                self.longest_numeral = len(tree)
            return constant(numeral(tree, TREE_EXPONENT))
        if type(tree) is not list or not tree or type(op := tree[0]) is not str:
            if type(tree) is bool:
                return constant(tree)
            raise error("a tree is a truth value, a string, or an array that starts with an operation")
        if op in _FORMS:
            return _FORMS[op](self, tree, scope)
        if op in _TRACING_FORMS:
            return _TRACING_FORMS[op](self, tree, scope, False)
        if op == "matches":
            self.wants_precision = True
        function = operation(op, len(tree) - 1)
        return self.application(op, function, [self._operand(operand, scope) for operand in tree[1:]])

    def traced(self, tree: Any, scope: Scope, is_traced: bool = True) -> Code:
        """Compile a tree that says why it is not true."""
        op = head(tree)
        if not is_traced or op == "digits":
            return self.tree(tree, scope)
        if op in _TRACING_FORMS:
            return _TRACING_FORMS[op](self, tree, scope, True)
        if op in COMPARISONS:
            compare = operation(op, len(tree) - 1)
            return _traced_comparison(self.run, compare, self._operand(tree[1], scope), self._operand(tree[2], scope))
        return _end_of_trace(self.run, self.tree(tree, scope))

    def function(self, tree: Any, scope: Scope, arity: int | None, is_traced: bool = False) -> Function:
        """Compile a LAMBDA, which must have `arity` patterns if that is given."""
        inner = dict(scope)
        binders = [declare(pattern, inner) for pattern in lambda_patterns(tree, arity)]
        return Function(binders, self.traced(tree[2], inner, is_traced))

    def application(self, op: str, function: Operation, operands: list[Code]) -> Code:
        """Apply an operation to compiled operands."""
        run = self.run
        if len(operands) == 2:
            left, right = operands
            return lambda: function(run, left(), right())
        if len(operands) == 1:
            only = operands[0]
            return lambda: function(run, only())
        if op in _CHAINS:
            return _chain(run, function, operands)
        return lambda: function(run, *[operand() for operand in operands])

    def _operand(self, tree: Any, scope: Scope) -> Code:
        code = self.tree(tree, scope)
        return _prepaid(self.run, code) if type(tree) is list and tree[0] == "for" else code

    def _name(self, name: str, scope: Scope) -> Code:
        if name in scope:
            variable = scope[name]
            variable.uses += 1
            return lambda: variable.value
        if name in self.names:
            return self.names[name]
        raise error(f"{name[:64]!r} is " + ("a function, not a value" if name in self.functions else "not bound"))


def head(tree: Any) -> str:
    """The OP of a tree, or "" if it has none."""
    return tree[0] if type(tree) is list and tree and type(tree[0]) is str else ""


def lambda_patterns(tree: Any, arity: int | None) -> list[Any]:
    """Check the shape of a LAMBDA, and return its patterns."""
    if head(tree) != "lambda" or len(tree) != 3 or type(tree[1]) is not list or not tree[1]:
        raise error("a lambda is needed, with a non-empty array of patterns and a body")
    if arity is not None and len(tree[1]) != arity:
        raise error(f"a lambda with {arity} patterns is needed")
    return tree[1]


def constant(value: Value) -> Code:
    """The code that gives this value."""
    return lambda: value


def _chain(run: Run, function: Operation, operands: list[Code]) -> Code:
    def combine_from_the_left() -> Value:
        result, *rest = [operand() for operand in operands]
        for value in rest:
            result = function(run, result, value)
        return result

    return combine_from_the_left


def _prepaid(run: Run, code: Code) -> Code:
    def mark() -> Value:
        run.prepaid = members = code()
        return members

    return mark


def _traced_comparison(run: Run, compare: Operation, left: Code, right: Code) -> Code:
    def comparison() -> Value:
        a, b = left(), right()
        result = compare(run, a, b)
        if result is not True:
            run.cause, run.items = ("comparison", a, b), ()
        return result

    return comparison


def _end_of_trace(run: Run, code: Code) -> Code:
    def forget_inner_causes() -> Value:
        result = code()
        run.cause = run.items = ()
        return result

    return forget_inner_causes
