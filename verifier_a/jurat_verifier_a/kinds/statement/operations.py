"""The table of operations whose operands are simply evaluated first."""

from collections.abc import Callable
from functools import cache
from inspect import CO_VARARGS
from typing import Any

from jurat_verifier_a.kinds.statement import (
    arithmetic,
    bulk,
    comparison,
    fields,
    functions,
    graphs,
    integers,
    lists,
    matrices,
    polynomials,
    printed_digits,
)
from jurat_verifier_a.kinds.statement.values import Operations

_MODULES = (
    arithmetic,
    bulk,
    comparison,
    fields,
    functions,
    graphs,
    integers,
    lists,
    matrices,
    polynomials,
    printed_digits,
)

OPERATIONS: Operations = {name: function for module in _MODULES for name, function in module.OPERATIONS.items()}

# These take their items one at a time, so that a `for` under them is never built.
REDUCTIONS: Operations = {
    "sum": arithmetic.total,
    "prod": arithmetic.product,
    "min": comparison.minimum,
    "max": comparison.maximum,
}
UNLIMITED = 1 << 62


@cache
def arity(function: Callable[..., Any]) -> tuple[int, int]:
    """Return the least and the most operands, which the function's own signature says."""
    most = function.__code__.co_argcount
    least = most - len(function.__defaults__ or ())
    return least, UNLIMITED if function.__code__.co_flags & CO_VARARGS else most
