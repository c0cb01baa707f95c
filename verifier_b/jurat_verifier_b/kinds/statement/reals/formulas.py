"""Formulas in one variable, for `root`, `euler_product` and `cf`."""

from typing import Any

from ...finding import Refusal
from ..compiler import Compiler, head, lambda_patterns
from ..data import is_name
from ..forms import Tree, operands
from ..run import error
from ..scopes import Scope, Variable
from ..signatures import operation
from ..values import Code

# ("x",) for the variable, ("constant", code or value), or (OP, formula, ...).
Formula = tuple[Any, ...]

_RATIONAL = frozenset({"+", "-", "*", "/", "**"})
_SMOOTH = _RATIONAL | {"sqrt", "exp", "log", "sin", "cos", "tan", "atan", "acosh", "li2"}


def compile_use(compiler: Compiler, tree: Tree, scope: Scope) -> Code:
    """Compile a `root`, `euler_product` or `cf` tree."""
    from .continued import continued_fraction
    from .products import euler_product
    from .roots import root

    run, op = compiler.run, tree[0]
    arity = 3 if op == "root" else 2
    first = _lambda(compiler, operands(tree, arity, arity)[0], scope, _SMOOTH if op == "root" else _RATIONAL)
    if op == "cf":
        second = _lambda(compiler, tree[2], scope, _RATIONAL)
        return lambda: continued_fraction(run, _with_values(first), _with_values(second))
    codes = [compiler.tree(operand, scope) for operand in tree[2:]]
    function = root if op == "root" else euler_product
    return lambda: function(run, _with_values(first), *[code() for code in codes])


def _lambda(compiler: Compiler, tree: Any, scope: Scope, allowed: frozenset[str]) -> Formula:
    (name,) = lambda_patterns(tree, 1)
    if not is_name(name):
        raise error("the pattern of a formula is a name")
    return _formula(compiler, tree[2], name, {**scope, name: Variable()}, allowed)


def _formula(compiler: Compiler, tree: Any, name: str, scope: Scope, allowed: frozenset[str]) -> Formula:
    if tree == name:
        return ("x",)
    if (op := head(tree)) in allowed:
        function = operation(op, len(tree) - 1)
        parts = [_formula(compiler, operand, name, scope, allowed) for operand in tree[1:]]
        if all(part[0] == "constant" for part in parts):
            return "constant", compiler.application(op, function, [part[1] for part in parts])
        if op == "**" and allowed is _RATIONAL and parts[1][0] != "constant":
            raise Refusal("unsupported", "an exponent in this formula must be constant")
        return op, *parts
    uses, code = scope[name].uses, compiler.tree(tree, scope)
    if scope[name].uses != uses:
        raise Refusal("unsupported", f"this formula cannot apply {op} to its variable")
    return "constant", code


def _with_values(formula: Formula) -> Formula:
    if formula[0] == "constant":
        return "constant", formula[1]()
    return formula[0], *map(_with_values, formula[1:])
