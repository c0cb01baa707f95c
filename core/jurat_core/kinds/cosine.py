"""Claims of the kind `cosine` (docs/spec/cosine.md): building them, and printing them."""

from collections.abc import Iterable
from fractions import Fraction

from jurat_core.claims import Json

PART_SIZE = 1 << 26
MAX_ELEMENT = 128
MAX_PART_SIZE = 1 << 28
MAX_PARTS = 16_384
MAX_LISTED_ELEMENTS = 1_000_000

_VALUES = {"chowla": "dip", "newman": "minimum modulus"}
_RELATIONS = {"<": "<", "<=": "≤", "==": "=", ">=": "≥", ">": ">"}


def value_bar(value: Fraction | int | str) -> Json:
    return {"value": str(Fraction(value))}


def merit_bar(merit: Fraction | int | str) -> Json:
    """The bar merit·√n, for sets of n terms."""
    return {"merit": str(Fraction(merit))}


def set_bar(members: Iterable[int]) -> Json:
    return {"set": _spelled(members)}


def set_claim(family: str, members: Iterable[int], relation: str | None = None, bar: Json | None = None) -> Json:
    """Claim that a set's dip or minimum modulus stands in a relation to a bar; or, with neither, ask for its value."""
    return _claim(family, set=_spelled(members), relation=relation, bar=bar)


def polynomial_claim(coefficients: Iterable[int], relation: str | None = None, bar: Json | None = None) -> Json:
    """The same for the minimum of c₀ + c₁·cos t + c₂·cos 2t + …"""
    return _claim("polynomial", coefficients=[str(c) for c in coefficients], relation=relation, bar=bar)


def optimum_claim(family: str, terms: int, top: int, witness: Iterable[int], part_size: int = PART_SIZE) -> Json:
    return _claim(family, terms=str(terms), max=str(top), part_size=str(part_size), witness=_spelled(witness))


def census_claim(family: str, terms: int, top: int, bar: Json, part_size: int = PART_SIZE) -> Json:
    return _claim(family, terms=str(terms), max=str(top), part_size=str(part_size), bar=bar)


def _claim(family: str, **members: object) -> Json:
    given = {name: member for name, member in members.items() if member is not None}
    return {"kind": "cosine", "version": 1, "family": family, **given}


def _spelled(members: Iterable[int]) -> list[str]:
    return [str(a) for a in sorted(members)]


def set_text(members: Iterable[object]) -> str:
    return "{" + ",".join(map(str, members)) + "}"


def statement(claim: Json) -> str:
    if "terms" in claim:
        return _box_statement(claim)
    if claim["family"] == "polynomial":
        subject, terms = f"the minimum of {_polynomial_text(claim['coefficients'])}", ""
    else:
        subject, terms = f"the {_VALUES[claim['family']]} of {set_text(claim['set'])}", str(len(claim["set"]))
    if "bar" not in claim:
        return f"{subject} lies between the bounds given"
    return f"{subject} {_RELATIONS[claim['relation']]} {_bar_text(claim['bar'], terms)}"


def _box_statement(claim: Json) -> str:
    terms, top, chowla = claim["terms"], claim["max"], claim["family"] == "chowla"
    box = f"{terms} of 1..{top}" if chowla else f"0 and {int(terms) - 1} of 1..{top}"
    if "witness" in claim:
        better = "a smaller dip" if chowla else "a greater minimum modulus"
        return f"no set of {box} has {better} than {set_text(claim['witness'])}"
    better = "dip below" if chowla else "minimum modulus above"
    return f"the sets of {box} with {better} {_bar_text(claim['bar'], terms)}, or equal to it, are those listed"


def _bar_text(bar: Json, terms: str) -> str:
    if "set" in bar:
        return f"that of {set_text(bar['set'])}"
    if "merit" in bar:
        return f"√{terms}" if bar["merit"] == "1" else f"({bar['merit']})·√{terms}"
    return str(bar["value"])


def _polynomial_text(coefficients: list[str]) -> str:
    terms = [f"{c}·cos({k}t)" if k else c for k, c in enumerate(coefficients) if c != "0"]
    return " + ".join(terms).replace("+ -", "- ") or "0"
