"""Calls as people write them, reduced to the operations of the specification."""

import re
from collections.abc import Callable
from difflib import get_close_matches

from jurat_core.kinds.statement.trees import ARITY, LAMBDAS, TESTS, Tree, is_numeral, operation

ALIASES = {
    "ln": "log", "arctan": "atan", "arccosh": "acosh", "Li2": "li2", "dilog": "li2", "Gamma": "gamma",
    "comb": "binomial", "isprime": "is_prime", "colorable": "colourable", "ceiling": "ceil",
}  # fmt: skip
NAMED_VALUES: dict[str, Tree] = {
    "True": True,
    "False": False,
    "pi": ["pi"],
    "e": ["e"],
    "euler": ["euler"],
    "catalan": ["catalan"],
    "phi": ["/", ["+", "1", ["sqrt", "5"]], "2"],
}

_REWRITES: dict[tuple[str, int], Callable[..., Tree]] = {
    ("pow", 2): lambda base, exponent: ["**", base, exponent],
    ("pow", 3): lambda base, exponent, modulus: ["powmod", base, exponent, modulus],
    ("log", 2): lambda x, base: ["/", ["log", x], ["log", base]],
    ("log2", 1): lambda x: ["/", ["log", x], ["log", "2"]],
    ("log10", 1): lambda x: ["/", ["log", x], ["log", "10"]],
    ("cbrt", 1): lambda x: ["**", x, ["/", "1", "3"]],
    ("set", 0): lambda: ["set", ["list"]],
    ("list", 1): lambda items: ["for", "item", ["item", items]],
    ("tuple", 1): lambda items: ["for", "item", ["item", items]],
    ("maps", 2): lambda length, values: ["maps", length, values, ["lambda", ["f", "i"], True]],
}
FUNCTIONS = frozenset({*ARITY, *ALIASES, *(name for name, _ in _REWRITES), "all", "any", "digits", "let", "parts"})


class BadCall(Exception):
    """The operands do not suit the function."""


def suggestion(name: str, known: list[str]) -> str:
    close = get_close_matches(name.lower(), known, n=1)
    return f"; did you mean {close[0]}?" if close else ""


def reduce_call(name: str, operands: list[Tree]) -> Tree:
    rewrite = _REWRITES.get((name, len(operands)))
    if rewrite is not None:
        return rewrite(*operands)
    if name in ("all", "any"):
        return _quantifier(name, operands)
    if name in ("min", "max", "gcd", "lcm") and len(operands) > 1:
        return [name, ["list", *operands]]
    least, most = ARITY.get(name, (2, 3) if name == "pow" else (1, 1))
    if not least <= len(operands) <= most:
        wanted = str(least) if least == most else f"{least} to {most}"
        raise BadCall(f"{name} takes {wanted} argument{'s' * (most > 1)}, not {len(operands)}")
    for position, count in LAMBDAS.get(name, {}).items():
        if operation(operands[position]) != "lambda" or len(operands[position][1]) != count:
            raise BadCall(f"argument {position + 1} of {name} must be a lambda of {count} variable{'s' * (count > 1)}")
    if name == "sum" and operation(operands[0]) == "for" and operation(operands[0][1]) in TESTS:
        _, test, *clauses = operands[0]
        return ["sum", ["for", ["if", test, "1", "0"], *clauses]]
    return [name, *operands]


def _quantifier(name: str, operands: list[Tree]) -> Tree:
    form = operation(operands[0]) if len(operands) == 1 else None
    if form == "for":
        return [name, operands[0]]
    if form != "list":
        raise BadCall(f"write {name}(CONDITION for x in ITEMS)")
    tests = operands[0][1:]
    if len(tests) > 1:
        return ["and" if name == "all" else "or", *tests]
    return tests[0] if tests else name == "all"


def printed_decimal(text: str) -> str | None:
    """Return the digits that `digits` compares, or None if the text is no decimal.

    >>> printed_decimal("−.5772 1566…")
    '-0.57721566'
    """
    text = re.sub(r"[\s_]|^\+|\.\.\.$|…$", "", text).replace("−", "-").lower()
    text = re.sub(r"^(-?)\.", r"\g<1>0.", text)
    return text if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?(e[+-]?[0-9]{1,9})?", text) else None


def literal_steps(clauses: list[Tree]) -> int:
    """Count the turns of the leading loops that run over literal ranges, unfiltered."""
    steps = 1
    for _, domain, *filters in clauses:
        ends = [small_integer(end) for end in domain[1:]] if operation(domain) == "range" else []
        known = [end for end in ends if end is not None]
        if not known or len(known) != len(ends) or known[2:] == [0]:
            break
        steps *= len(range(*known))
        if filters:
            break
    return steps


def small_integer(tree: Tree) -> int | None:
    """Evaluate the likes of `10**6 + 1` and `1e8`, as far as 18 digits."""
    if is_numeral(tree):
        match = re.fullmatch(r"(-?[0-9]{1,18})(?:e([0-9]{1,2}))?", tree)
        value = None if match is None else int(match[1]) * 10 ** int(match[2] or 0)
    elif operation(tree) in ("+", "*", "**") and len(tree) == 3:
        a, b = small_integer(tree[1]), small_integer(tree[2])
        if a is None or b is None or (tree[0] == "**" and not 0 <= b < 64):
            return None
        value = a + b if tree[0] == "+" else a * b if tree[0] == "*" else a**b
    else:
        return None
    return value if value is not None and abs(value) <= 10**18 else None
