"""Reads a bilinear claim, and holds it to the limits (bilinear.md, sections 1, 2 and 5)."""

import struct
from binascii import a2b_base64, b2a_base64
from collections import defaultdict
from contextlib import suppress
from math import gcd, isqrt, lcm
from typing import Any, NamedTuple

from .. import spelling
from ..finding import JsonObject, Refusal

MAX_CHARACTERS = 1000
MAX_MODULUS = 2**32
MAX_DIMENSION = 1024
MAX_EQUATIONS = 2**25
MAX_LENGTH = 32_768
MAX_POWER = 64
MAX_TERMS = 2**20
MAX_FORMS = 65_536
MAX_BITS = 4096
MAX_WORK = 2**36

_COMMON = {"kind", "version", "ring", "rank", "length", "u", "v", "w"}


class Group(NamedTuple):
    """The term coefficient * g^power at each of some positions."""

    coefficient: int
    power: int
    positions: tuple[int, ...]


class Sparse(NamedTuple):
    """A sparse array times `scale`, so that its coefficients are integers. Over F_p they are residues in [0, p)."""

    groups: list[Group]
    scale: int
    bits: int
    terms: int
    powers: int


class Ring(NamedTuple):
    """Where coefficients lie. `modulus` is 0 in characteristic 0."""

    name: str
    modulus: int
    laurent: str | None


class Scheme(NamedTuple):
    """A well-formed claim within the limits. It has either a `shape` or a `target`."""

    ring: Ring
    rank: int
    length: int
    dimensions: tuple[int, int, int]
    u: Sparse
    v: Sparse
    w: Sparse
    layouts: list[str]
    shape: tuple[int, int, int] | None
    target: Sparse | None


def read_scheme(claim: JsonObject) -> Scheme:
    """Read a claim, or refuse it."""
    tensor_members = {"shape", "layouts"} if "shape" in claim else {"dimensions", "target"}
    spelling.members(claim, "the claim", _COMMON | tensor_members, {"laurent"})
    ring = _read_ring(claim)
    rank, length = _natural(claim["rank"], "rank", 0), _natural(claim["length"], "length", 0)
    _limit("length", length, MAX_LENGTH)
    shape, (a, b, c), layouts = _read_tensor(claim)
    _limit("a dimension", max(a, b, c), MAX_DIMENSION)
    _limit("the number of equations", a * b * c, MAX_EQUATIONS)
    u, v, w = (_read_sparse(claim[name], name, length * size, ring) for name, size in (("u", a), ("v", b), ("w", c)))
    target = None if shape else _read_sparse(claim["target"], "target", a * b * c, Ring("Z", ring.modulus, None))
    _limit("length times the powers of a factor", length * max(u.powers, v.powers, w.powers), MAX_FORMS)
    words = -(-(u.bits + v.bits + w.bits) // 64)
    _limit("the work", u.terms * v.powers * w.powers * (b + 128) * (c + 128) * words**2, MAX_WORK)
    return Scheme(ring, rank, length, (a, b, c), u, v, w, layouts, shape, target)


def _read_ring(claim: JsonObject) -> Ring:
    name, laurent, modulus = claim["ring"], claim.get("laurent"), 0
    if "laurent" in claim and laurent not in ("border", "exact"):
        raise Refusal("malformed", "laurent is neither border nor exact")
    if type(name) is str and name.startswith("F"):
        modulus = _natural(name[1:], "the field's size", 2)
        _limit("the field's size", modulus, MAX_MODULUS)
        if not all(modulus % divisor for divisor in range(2, isqrt(modulus) + 1)):
            raise Refusal("malformed", f"{modulus} is not a prime")
    elif name not in ("Z", "Q", "Q(i)"):
        raise Refusal("malformed", "the ring is not Z, Q, Q(i) or a prime field")
    if laurent and name == "Q(i)":
        raise Refusal("unsupported", "Laurent polynomials over Q(i) are not decided")
    return Ring(name, modulus, laurent)


def _read_tensor(claim: JsonObject) -> tuple[tuple[int, int, int] | None, tuple[int, int, int], list[str]]:
    name = "shape" if "shape" in claim else "dimensions"
    n, m, p = (_natural(size, f"an entry of {name}", 1) for size in spelling.array(claim[name], name, 3))
    if name == "dimensions":
        return None, (n, m, p), ["explicit"]
    if claim["layouts"] not in (["AC"], ["CA"], ["AC", "CA"]):
        raise Refusal("malformed", "layouts is not AC, CA, or both in that order")
    return (n, m, p), (n * m, m * p, n * p), claim["layouts"]


def _read_sparse(value: Any, name: str, size: int, ring: Ring) -> Sparse:
    fractions = []
    positions_by_power: dict[int, set[int]] = defaultdict(set)
    scale, terms = 1, 0
    for group in spelling.array(value, name):
        coefficient_text, power_text, positions_text = spelling.array(group, f"a group of {name}", 3)
        numerator, denominator = _coefficient(coefficient_text, name, ring)
        power, positions = _power(power_text, name, ring), _positions(positions_text, name, size, MAX_TERMS - terms)
        fractions.append((numerator, denominator, power, positions))
        positions_by_power[power].update(positions)
        scale, terms = lcm(scale, denominator), terms + len(positions)
        _limit(f"the bit length of the denominator of {name}", scale.bit_length(), MAX_BITS)
    if sum(map(len, positions_by_power.values())) != terms:
        raise Refusal("malformed", f"{name} has a position twice with one power")
    groups = [Group(top * (scale // bottom), power, positions) for top, bottom, power, positions in fractions]
    bits = max([scale, *(abs(group.coefficient) for group in groups)]).bit_length()
    _limit(f"the bit length of {name}", bits, MAX_BITS)
    if ring.modulus:
        inverse, scale = pow(scale, -1, ring.modulus), 1
        groups = [Group(top * inverse % ring.modulus, power, positions) for top, power, positions in groups]
    return Sparse(groups, scale, bits, terms, len(positions_by_power))


def _coefficient(text: Any, name: str, ring: Ring) -> tuple[int, int]:
    numerator, denominator = spelling.rational(_short(text), f"a coefficient of {name}")
    if numerator == 0:
        raise Refusal("malformed", f"a coefficient of {name} is 0")
    common = gcd(numerator, denominator)
    denominator //= common
    if (ring.name == "Z" and denominator != 1) or (ring.modulus and denominator % ring.modulus == 0):
        raise Refusal("malformed", f"the coefficient {text[:40]} of {name} is not in {ring.name}")
    return numerator // common, denominator


def _power(text: Any, name: str, ring: Ring) -> int:
    power = spelling.integer(_short(text), f"a power of {name}")
    if power and not ring.laurent and (ring.name, power) != ("Q(i)", 1):
        raise Refusal("malformed", f"{name} cannot have the power {text[:40]}")
    _limit("the magnitude of a power", abs(power), MAX_POWER)
    return power


def _positions(text: Any, name: str, size: int, room: int) -> tuple[int, ...]:
    data = b""
    with suppress(TypeError, ValueError):
        data = a2b_base64(text)
    if not data or len(data) % 4 or b2a_base64(data, newline=False).decode() != text:
        raise Refusal("malformed", f"positions of {name} are not 32-bit integers in canonical base64")
    if len(data) // 4 > room:
        raise Refusal("over_budget", f"{name} has more than {MAX_TERMS} terms")
    positions = struct.unpack(f"<{len(data) // 4}I", data)
    if max(positions) >= size:
        raise Refusal("malformed", f"{name} has the position {max(positions)}, expected one below {size}")
    return positions


def _natural(text: Any, what: str, least: int) -> int:
    value = spelling.integer(_short(text), what)
    if value < least:
        raise Refusal("malformed", f"{what} is less than {least}")
    return value


def _short(text: Any) -> Any:
    if type(text) is str:
        _limit("the length of a number", len(text), MAX_CHARACTERS)
    return text


def _limit(what: str, value: int, most: int) -> None:
    if value > most:
        raise Refusal("over_budget", f"{what} is more than {most}")
