"""What the parser, the printer and the engine know about trees (docs/spec/statement.md, sections 2 and 5)."""

from typing import Any

Tree = Any  # a Boolean, a string, or a list that begins with its operation

DEFAULT_BUDGET = 10**7
MAX_BUDGET = 10**9
MAX_NESTING = 120
MAX_NUMERAL = 200_000
MAX_EXPONENT = 100_000
MAX_PARTS = 20_000
TO_THE_END = str(1 << 24)  # no list is longer, so this ends an open slice

CONSTANTS = frozenset({"pi", "e", "euler", "catalan"})
COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">="})
TESTS = COMPARISONS | {"in", "and", "or", "not", "all", "any", "digits", "is_prime", "is_square", "colourable"}
ARITHMETIC = frozenset({"+", "-", "*", "/", "//", "%", "**"})

_ONE = """abs floor ceil numerator denominator sum prod isqrt is_square factorial bit_count is_prime factor set len
    sorted reversed tally enumerate permutations subsets var degree det closest_pair components distances clique_number
    independence_number independence_counts chromatic_number sqrt exp log sin cos tan atan acosh gamma zeta li2 min max
    gcd lcm"""
_TWO = """dot binomial primes liouville_sum combinations diff at coefficient eigenvalues_above min_weight convolve
    close_pairs sumset_size square_sums graph induced colourable hamiltonian_cycles matches euler_product cf"""
_THREE = "powmod gf_add gf_mul uncovered root fold maps"

# The operations that are written as functions, with the least and the most operands of each.
ARITY = {
    **dict.fromkeys(_ONE.split(), (1, 1)),
    **dict.fromkeys(_TWO.split(), (2, 2)),
    **dict.fromkeys(_THREE.split(), (3, 3)),
    "range": (1, 3),
    "rank": (1, 2),
    "zip": (2, 100),
}

# Where an operation asks for a lambda: the operand's position, and its number of patterns.
LAMBDAS = {"fold": {0: 2}, "maps": {2: 2}, "root": {0: 1}, "euler_product": {0: 1}, "cf": {0: 1, 1: 1}}


def operation(tree: Tree) -> str | None:
    return tree[0] if type(tree) is list else None


def is_numeral(tree: Tree) -> bool:
    return type(tree) is str and tree[0] in "-0123456789"


def pattern_names(pattern: Tree) -> list[str]:
    return [pattern] if type(pattern) is str else [name for part in pattern for name in pattern_names(part)]


def fits(tree: Tree, most_arrays: int) -> bool:
    """Say whether a tree, written out, is within the limit on nesting and has no more than so many arrays."""
    level = [tree] if type(tree) is list else []
    for _ in range(MAX_NESTING):
        level = [child for node in level for child in node if type(child) is list]
        most_arrays -= len(level)
        if not level or most_arrays < 0:
            break
    return not level
