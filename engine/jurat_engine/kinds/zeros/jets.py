"""A system's values and derivatives, by the chain rule, in any arithmetic that has -x, +, * and integer powers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from typing import Any

from jurat_core.claims import Json
from jurat_engine.kinds.zeros.limits import number

# A value, and its derivatives by those variables on which it depends.
Jet = tuple[Any, dict[int, Any]]


@dataclass(frozen=True, slots=True)
class Arithmetic:
    # Makes a number from a Fraction.
    constant: Callable[[Any], Any]
    functions: Mapping[str, Callable[[Any], Any]]


def _scaled(gradient: dict[int, Any], factor: Any) -> dict[int, Any]:
    return {axis: slope * factor for axis, slope in gradient.items()}


def _sum(first: dict[int, Any], second: dict[int, Any]) -> dict[int, Any]:
    return first | {axis: first[axis] + slope if axis in first else slope for axis, slope in second.items()}


def _plus(a: Jet, b: Jet) -> Jet:
    return a[0] + b[0], _sum(a[1], b[1])


def _times(a: Jet, b: Jet) -> Jet:
    return a[0] * b[0], _sum(_scaled(a[1], b[0]), _scaled(b[1], a[0]))


def _negated(a: Jet) -> Jet:
    return -a[0], {axis: -slope for axis, slope in a[1].items()}


class Evaluator:
    def __init__(self, claim: Json, arithmetic: Arithmetic) -> None:
        self._claim = claim
        self._functions = arithmetic.functions
        self._constant = cache(lambda text: arithmetic.constant(number(str(text))))

    def jets(self, point: Sequence[Any], derivatives: bool = True) -> list[Jet]:
        """Return one jet for each equation."""
        one = self._constant(1)
        variables = enumerate(self._claim["variables"])
        names = {name: (point[axis], {axis: one} if derivatives else {}) for axis, name in variables}
        for name, tree in self._claim.get("define", ()):
            names[name] = self._jet(tree, names)
        return [self._jet(tree, names) for tree in self._claim["equations"]]

    def _jet(self, tree: Any, names: dict[str, Jet]) -> Jet:
        if isinstance(tree, str):
            return names[tree] if tree in names else (self._constant(tree), {})
        operation, *operands = tree
        if operation == "**":
            return self._power(self._jet(operands[0], names), int(operands[1]))
        match operation, [self._jet(operand, names) for operand in operands]:
            case "pi", []:
                return self._constant(4) * self._functions["atan"](self._constant(1)), {}
            case "e", []:
                return self._functions["exp"](self._constant(1)), {}
            case "+" | "*", jets:
                return reduce(_plus if operation == "+" else _times, jets)
            case "-", [only]:
                return _negated(only)
            case "-", [first, second]:
                return _plus(first, _negated(second))
            case "/", [first, second]:
                return _times(first, self._power(second, -1))
            case _, [(x, gradient)] if operation in self._functions:
                value = self._functions[operation](x)
                return value, gradient and _scaled(gradient, self._slope(operation, x, value))
        raise ValueError(f"a system cannot use {operation} so")

    def _power(self, base: Jet, exponent: int) -> Jet:
        if abs(exponent) > 1000:
            raise ValueError("an exponent is too large")
        x, gradient = base
        if not gradient or not exponent:
            return x**exponent, {}
        return x**exponent, _scaled(gradient, self._constant(exponent) * x ** (exponent - 1))

    def _slope(self, function: str, x: Any, value: Any) -> Any:
        match function:
            case "sqrt":
                return (value + value) ** -1
            case "log":
                return x**-1
            case "sin":
                return self._functions["cos"](x)
            case "cos":
                return -self._functions["sin"](x)
            case "atan":
                return (self._constant(1) + x**2) ** -1
        return value
