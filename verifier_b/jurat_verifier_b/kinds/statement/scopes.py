"""Variables, patterns and definitions.

Nothing in a statement is recursive, so no tree is entered again while it is running. Each variable therefore has one
fixed cell, and compiled trees take no environment.
"""

from collections.abc import Callable
from typing import Any

from .data import is_name
from .run import Run, error
from .values import Code, Value

Binder = Callable[[Value], None]


class Variable:
    """The cell of one variable. `uses` counts the places where the compiler has met it."""

    __slots__ = ("uses", "value")

    def __init__(self) -> None:
        self.uses = 0
        self.value: Value = None

    def bind(self, value: Value) -> None:
        """Give the variable a value."""
        self.value = value


Scope = dict[str, Variable]


class Function:
    """A compiled LAMBDA."""

    __slots__ = ("binders", "body")

    def __init__(self, binders: list[Binder], body: Code) -> None:
        self.binders = binders
        self.body = body

    def apply(self, *operands: Value) -> Value:
        """Bind the patterns, and evaluate the body."""
        for bind, operand in zip(self.binders, operands, strict=True):
            bind(operand)
        return self.body()


class Definition:
    """A value that is computed when first used. It outlives its rung only if no real number went into it."""

    __slots__ = ("_code", "_is_exact", "_run", "_rung", "_value")

    def __init__(self, run: Run, code: Code) -> None:
        self._run = run
        self._code = code
        self._is_exact = False
        self._rung = 0
        self._value: Value = None

    def value(self) -> Value:
        """The value on the present rung."""
        if self._is_exact:
            return self._value
        run = self._run
        if self._rung == run.bits:
            run.reals_used += 1
        else:
            before = run.reals_used
            self._value = self._code()
            self._rung, self._is_exact = run.bits, run.reals_used == before
        return self._value


def declare(pattern: Any, scope: Scope) -> Binder:
    """Add the variables of a PATTERN to `scope`, and return what binds them."""
    if is_name(pattern):
        scope[pattern] = variable = Variable()
        return variable.bind
    if type(pattern) is not list or not pattern:
        raise error("a pattern is a name or a non-empty array of patterns")
    binders = [declare(member, scope) for member in pattern]

    def take_apart(value: Value) -> None:
        if type(value) is not tuple or len(value) != len(binders):
            raise error(f"a pattern needs a list of {len(binders)} members")
        for position, bind in enumerate(binders):
            bind(value[position])

    return take_apart
