"""The trees that do not evaluate all their operands first, loops apart: logic, choice and binding."""

from typing import TYPE_CHECKING, Any

from .data import TREE_EXPONENT, decimal
from .run import Doubt, Run, error
from .scopes import Scope, declare
from .values import Code, Truth, Value, truth

if TYPE_CHECKING:
    from .compiler import Compiler

Tree = list[Any]


def operands(tree: Tree, least: int, most: int | None = None) -> Tree:
    """The operands of a tree, if there are from `least` to `most`."""
    if len(tree) <= least or (most is not None and len(tree) > most + 1):
        raise error(f"{tree[0]} does not take {len(tree) - 1} operands")
    return tree[1:]


def decided(value: Value) -> bool:
    """Read a truth value on which the course of evaluation depends."""
    if value is True or value is False:
        return value
    truth(value)
    raise Doubt("a choice depends on a comparison that is unknown")


def conjunction(compiler: "Compiler", tree: Tree, scope: Scope, is_traced: bool) -> Code:
    """`and`."""
    run, codes = compiler.run, [compiler.traced(operand, scope, is_traced) for operand in operands(tree, 2)]
    return lambda: all_true(run, codes)[0]


def all_true(run: Run, codes: list[Code]) -> tuple[Truth, Code | None]:
    """Join as by `and`. Also give the first false operand, or failing that the first unknown, and keep its cause."""
    first_unknown = None
    for code in codes:
        result = code()
        if result is not True:
            if truth(result) is False:
                return False, code
            first_unknown = first_unknown or (code, run.cause, run.items)
    if first_unknown is None:
        return True, None
    code, run.cause, run.items = first_unknown
    return None, code


def disjunction(compiler: "Compiler", tree: Tree, scope: Scope) -> Code:
    """`or`."""
    codes = [compiler.tree(operand, scope) for operand in operands(tree, 2)]

    def any_true() -> Truth:
        outcome: Truth = False
        for code in codes:
            result = code()
            if result is not False:
                if truth(result):
                    return True
                outcome = None
        return outcome

    return any_true


def negation(compiler: "Compiler", tree: Tree, scope: Scope) -> Code:
    """`not`."""
    code = compiler.tree(operands(tree, 1, 1)[0], scope)
    return lambda: None if (result := truth(code())) is None else not result


def choice(compiler: "Compiler", tree: Tree, scope: Scope, is_traced: bool) -> Code:
    """`if`."""
    test = compiler.tree(operands(tree, 3, 3)[0], scope)
    then, otherwise = compiler.traced(tree[2], scope, is_traced), compiler.traced(tree[3], scope, is_traced)
    return lambda: then() if decided(test()) else otherwise()


def let(compiler: "Compiler", tree: Tree, scope: Scope, is_traced: bool) -> Code:
    """`let`."""
    inner = dict(scope)
    bind = declare(operands(tree, 3, 3)[0], inner)
    value, body = compiler.tree(tree[2], scope), compiler.traced(tree[3], inner, is_traced)

    def bound_body() -> Value:
        bind(value())
        return body()

    return bound_body


def call(compiler: "Compiler", tree: Tree, scope: Scope, is_traced: bool) -> Code:
    """`call`. The body of a defined function is always traced."""
    name, *arguments = operands(tree, 2)
    function = compiler.functions.get(name) if type(name) is str else None
    if function is None or len(arguments) != len(function.binders):
        raise error("a call needs an earlier function, and an operand for each of its patterns")
    codes = [compiler.tree(argument, scope) for argument in arguments]
    return lambda: function.apply(*[code() for code in codes])


def digits(compiler: "Compiler", tree: Tree, scope: Scope) -> Code:
    """`digits`. It always leaves its cause, since a certified claim may report it too."""
    from .printed import Printed

    subject, text, *reading = operands(tree, 2, 3)
    if type(text) is not str or reading not in ([], ["rounding"], ["truncation"]):
        raise error('digits takes a tree, a decimal, and perhaps "rounding" or "truncation"')
    compiler.longest_numeral = max(compiler.longest_numeral, len(text))
    printed = Printed(*decimal(text, TREE_EXPONENT), text.startswith("-"), reading[0] if reading else None)
    run, code = compiler.run, compiler.tree(subject, scope)
    return lambda: printed.describes(run, code())


def with_formulas(compiler: "Compiler", tree: Tree, scope: Scope) -> Code:
    """`root`, `euler_product` and `cf`."""
    from .reals.formulas import compile_use

    return compile_use(compiler, tree, scope)


def misplaced(compiler: "Compiler", tree: Tree, scope: Scope) -> Code:
    """`lambda` and `parts`, where a value is needed."""
    raise error(f"{tree[0]} cannot stand here")
