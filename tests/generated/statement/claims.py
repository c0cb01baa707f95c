"""From a tree and its true value to a true claim and a false one beside it."""

from fractions import Fraction
from functools import cache

from jurat_core.kinds.statement import tree_of
from tests.generated.case import Case, beside, encloses, exactly, real
from tests.generated.cosine import RELATIONS

COMPARISONS = RELATIONS | {"!=": lambda left, right: left != right}
# What an oracle raises where the statement has an error.
UNDEFINED = (ZeroDivisionError, IndexError, ValueError)
_EDGES = (2**31, 2**32, 2**53, 2**63, 2**64, 10**30)


def integer(rng):
    if rng.random() < 0.2:
        return rng.choice((-1, 1, 1)) * (rng.choice(_EDGES) + rng.randint(-2, 2))
    return rng.randint(-3, 12) if rng.random() < 0.6 else rng.randint(-50, 1000)


def rational(rng):
    return Fraction(integer(rng), abs(integer(rng)) or 1 if rng.random() < 0.6 else 1)


def require(condition):
    if not condition:
        raise ValueError("outside the domain")


@cache
def parsed(text, names):
    return tree_of(text, names)


def spelt(value):
    if isinstance(value, bool):
        return value
    return [spelt(member) for member in value] if isinstance(value, list | tuple) else str(value)


def claim_about(tree, condition, data=None, define=()):
    """The tree is defined as `it`, and reported."""
    members = {"define": [*define, ["it", tree]], "conditions": [["c", condition]], "report": [["it", "it"]]}
    return {"kind": "statement", "version": 1, "data": {k: spelt(v) for k, v in (data or {}).items()}} | members


def _near_miss(rng, value):
    if not isinstance(value, list | tuple):
        return value + rng.choice((1, -1, 2**64, Fraction(1, 10**40), -2 * value or 1))
    if not value or rng.random() < 0.2:
        return rng.choice(([*value, 0], value[:-1] if value else [[]]))
    place = rng.randrange(len(value))
    return [*value[:place], _near_miss(rng, value[place]), *value[place + 1 :]]


def exact_case(rng, tree, oracle, data, define=()):
    """Compare a tree with its value, or with a near miss. `oracle()` is a truth value, a rational or nested lists."""
    try:
        value = oracle()
    except UNDEFINED:
        return Case(claim_about(tree, ["==", "it", "it"], data, define), None)
    exact = {"it": spelt(value)}
    if isinstance(value, bool):
        truth = rng.random() < 0.5
        condition = "it" if truth == value else ["not", "it"]
    else:
        is_list = isinstance(value, list | tuple)
        other = value if rng.random() < 0.5 else _near_miss(rng, value)
        relation = rng.choice(("==", "!=") if is_list else [*COMPARISONS])
        condition, data = [relation, "it", "other"], data | {"other": other}
        truth = COMPARISONS[relation](*(map(spelt, (value, other)) if is_list else (value, other)))
        if not truth and not is_list:
            exact |= {"left": str(value), "right": str(other), "margin": str(abs(value - other))}
    exact |= {} if truth else {"condition": "c"}
    return Case(claim_about(tree, condition, data, define), truth, exactly(exact))


def gives(values, digits=100):
    """Return a test that a finding gives each of these numbers, exactly or in an enclosure."""

    def holds(finding, name):
        exact = finding.get("exact", {}).get(name)
        return encloses((exact, exact) if exact else finding["enclosures"][name], values[name], digits)

    return lambda finding: all(holds(finding, name) for name in values)


def real_case(rng, tree, value, most_digits=80, known_digits=100):
    """Compare a real number with a decimal just beside it."""
    bar, relation = beside(rng, value, most_digits), rng.choice([*COMPARISONS])
    truth = COMPARISONS[relation](value, real(bar))
    sides = {} if truth else {"left": value, "right": real(bar), "margin": abs(value - real(bar))}
    return Case(claim_about(tree, [relation, "it", str(bar)]), truth, gives({"it": value} | sides, known_digits))
