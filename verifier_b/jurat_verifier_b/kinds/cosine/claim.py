"""Reads a cosine claim and its certificate, and holds them to the limits (cosine.md, sections 1, 2 and 4)."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from .. import spelling
from ..finding import JsonObject, Refusal
from .blocks import Block, Set
from .families import CHOWLA, NEWMAN, POLYNOMIAL, cosines_of
from .grid import GRID
from .levels import Cosines, Level, NegativeRoot, Rational, minimum_of

MAX_CHARACTERS = 100
MAX_NUMBERS = 257
MAX_ELEMENT = 10**9
MAX_COEFFICIENT = 10**18
MAX_BOX_ELEMENT = 128
MAX_PART_SIZE = 2**28
MAX_PARTS = 16_384
MAX_PROBES = 1024

# The orders under which each relation holds.
RELATIONS = {"<": ("<",), "<=": ("<", "=="), "==": ("==",), ">=": ("==", ">"), ">": (">",)}

# Gives the bar's level. Reading a claim stays cheap, because the work of finding a minimum is put off.
Bar = Callable[[], Level]

_COMMON = {"kind", "version", "family"}


class Single(NamedTuple):
    """An enclosure, or a comparison if it has a relation and a bar."""

    family: str
    cosines: Cosines
    comparison: tuple[str, Bar] | None


class Box(NamedTuple):
    """An optimum if it has a witness, and otherwise a census. `parts` is 0 if it is not split."""

    family: str
    block: Block
    part_size: int
    parts: int
    bar: Bar
    witness: Set | None


def read_claim(claim: JsonObject) -> Single | Box:
    """Read a claim, or refuse it."""
    family = claim.get("family")
    if family not in (CHOWLA, NEWMAN, POLYNOMIAL):
        raise Refusal("malformed", "the family is not chowla, newman or polynomial")
    return _read_box(claim, family) if "terms" in claim and family != POLYNOMIAL else _read_single(claim, family)


def read_probes(certificate: JsonObject) -> list[int]:
    """The distinct probes, in their order."""
    probes = spelling.array(certificate.get("probes", []), "probes", reason="bad_certificate")
    if len(probes) > MAX_PROBES or not all(type(j) is int and 0 <= j <= GRID for j in probes):
        raise Refusal("bad_certificate", f"expected at most {MAX_PROBES} probes, each an integer from 0 to {GRID}")
    return list(dict.fromkeys(probes))


def _read_single(claim: JsonObject, family: str) -> Single:
    name = "coefficients" if family == POLYNOMIAL else "set"
    spelling.members(claim, "the claim", _COMMON | {name} | ({"relation", "bar"} if "bar" in claim else set()))
    numbers = _numbers(claim[name], name, MAX_COEFFICIENT) if family == POLYNOMIAL else _set(claim[name], name, family)
    comparison = None
    if "bar" in claim:
        if type(claim["relation"]) is not str or claim["relation"] not in RELATIONS:
            raise Refusal("malformed", f"the relation is not one of {' '.join(RELATIONS)}")
        comparison = claim["relation"], _bar(claim["bar"], family, len(numbers))
    return Single(family, cosines_of(family, numbers), comparison)


def _read_box(claim: JsonObject, family: str) -> Box:
    spelling.members(
        claim, "the claim", _COMMON | {"terms", "max", "part_size", "bar" if "bar" in claim else "witness"}
    )
    terms, largest, part_size = (spelling.integer(_short(claim[name]), name) for name in ("terms", "max", "part_size"))
    prefix = (0,) if family == NEWMAN else ()
    block = Block(prefix, 1, largest + 1, terms - len(prefix))
    if min(terms, largest, part_size) < 1 or block.choose > largest:
        raise Refusal("malformed", "terms, max and part_size must be positive, and the box must not be empty")
    _limit("max", largest, MAX_BOX_ELEMENT)
    _limit("part_size", part_size, MAX_PART_SIZE)
    witness = _set(claim["witness"], "the witness", family) if "witness" in claim else None
    if witness and not block.holds(witness):
        raise Refusal("malformed", "the witness is not a set of the box")
    bar = partial(minimum_of, cosines_of(family, witness)) if witness else _bar(claim["bar"], family, terms)
    leaves = block.leaves(part_size)
    _limit("the number of parts", leaves, MAX_PARTS)
    return Box(family, block, part_size, leaves if leaves > 1 else 0, bar, witness)


def _bar(bar: Any, family: str, terms: int) -> Bar:
    spelling.members(bar, "the bar", set(), {"value"} if family == POLYNOMIAL else {"value", "merit", "set"})
    if len(bar) != 1:
        raise Refusal("malformed", "a bar has exactly one member")
    [(name, text)] = bar.items()
    if name == "set":
        return partial(minimum_of, cosines_of(family, _set(text, "the bar's set", family)))
    p, q = spelling.rational(_short(text), f"the bar's {name}")
    if p < 0 and (name == "merit" or family == NEWMAN):
        raise Refusal("malformed", f"the bar's {name} is negative")
    square = Rational(p * p * (terms if name == "merit" else 1), q * q)
    if family == NEWMAN:
        return lambda: square
    if name == "merit":
        return partial(NegativeRoot, square)
    return partial(Rational, -p if family == CHOWLA else p, q)


def _set(value: Any, what: str, family: str) -> Set:
    elements = _numbers(value, what, MAX_ELEMENT)
    least = 1 if family == CHOWLA else 0
    if elements[0] < least or any(a >= b for a, b in pairwise(elements)):
        raise Refusal("malformed", f"{what} is not strictly increasing from {least} or more")
    return elements


def _numbers(value: Any, what: str, most: int) -> tuple[int, ...]:
    if not spelling.array(value, what):
        raise Refusal("malformed", f"{what} is empty")
    _limit(f"the length of {what}", len(value), MAX_NUMBERS)
    numbers = tuple(spelling.integer(_short(text), f"an entry of {what}") for text in value)
    _limit(f"the magnitude of an entry of {what}", max(map(abs, numbers)), most)
    return numbers


def _short(text: Any) -> Any:
    if type(text) is str:
        _limit("the length of a number", len(text), MAX_CHARACTERS)
    return text


def _limit(what: str, value: int, most: int) -> None:
    if value > most:
        raise Refusal("over_budget", f"{what} is more than {most}")
