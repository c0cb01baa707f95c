"""Schemes over every ring, whole or with one slip. The truth is every equation, summed term by term in fractions.

A factor is a list of linear forms, and a form maps (index, power) to a coefficient.
"""

import base64
import struct
from collections import defaultdict
from fractions import Fraction
from itertools import product

from tests.generated.case import Case, exactly

_RINGS = ("Z", "Z", "Q", "Q", "Q(i)", "F2", "F3", "F7", "F65537", "F4294967291")
# Where doubles and machine words run out.
_EDGES = (2**15, 2**21, 2**24, 2**31, 2**32, 2**53, 2**62, 2**63, 2**64, 2**128)


def _modulus(ring):
    return int(ring[1:]) if ring[0] == "F" else 0


def _coefficient(rng, ring):
    size = rng.choice(_EDGES) + rng.randint(-1, 1) if rng.random() < 0.1 else rng.randint(1, 3)
    denominator = 1 if ring == "Z" or rng.random() < 0.6 else rng.choice((5, 11, 2**61 - 1))
    return Fraction(rng.choice((-1, 1)) * size, denominator)


def _power(rng, ring, laurent):
    return rng.randint(-2, 2) if laurent else rng.randint(0, ring == "Q(i)")


def _plus(form, other, scale, shift=0, ring=""):
    """Return form + scale·g^shift·other."""
    total = defaultdict(int, form)
    for (index, power), coefficient in other.items():
        wraps = ring == "Q(i)" and power + shift == 2
        total[index, 0 if wraps else power + shift] += (-scale if wraps else scale) * coefficient
    return {place: coefficient for place, coefficient in total.items() if coefficient}


def _disguise(rng, rows, ring, laurent):
    """a⊗b⊗c + a⊗b′⊗c′ = a⊗(b + sb′)⊗c + a⊗b′⊗(c′ − sc), after a product is split in two if need be."""
    shared, left, right = rng.sample(range(3), 3)
    first = rng.choice(rows)
    second = next((row for row in rows if row is not first and row[shared] == first[shared]), None)
    if second is None:
        rows.append(second := list(first))
        second[right] = {}
    scale, shift = _coefficient(rng, ring), _power(rng, ring, laurent)
    first[left] = _plus(first[left], second[left], scale, shift, ring)
    second[right] = _plus(second[right], first[right], -scale, shift, ring)


def _slip(rng, rows, dimensions, ring, laurent):
    row, side = rng.choice(rows), rng.randrange(3)
    errors = [1, -1, rng.choice(_EDGES), _modulus(ring) or 2, 1 if ring == "Z" else Fraction(1, 5**30)]
    place = rng.choice([*row[side], (rng.randrange(dimensions[side]), _power(rng, ring, laurent))])
    row[side] = {} if rng.random() < 0.1 else _plus(row[side], {place: 1}, rng.choice(errors))


def _sparse(rng, terms):
    groups = defaultdict(list)
    for position, power, coefficient in rng.sample(terms, len(terms)):
        groups[str(coefficient), str(power)].append(position)
    return [[*key, base64.b64encode(struct.pack(f"<{len(at)}I", *at)).decode()] for key, at in groups.items()]


def _multiplication(shape, layout):
    n, m, p = shape
    cells = product(range(n), range(m), range(p))
    return {(i * m + j, j * p + k, i * p + k if layout == "AC" else k * n + i): 1 for i, j, k in cells}


def _sums(rows, ring):
    sums = defaultdict(int)
    for row in rows:
        for ((i, d), x), ((j, e), y), ((k, f), z) in product(*(form.items() for form in row)):
            turns, power = divmod(d + e + f, 2) if ring == "Q(i)" else (0, d + e + f)
            sums[(i, j, k), power] += (-1) ** turns * x * y * z
    if p := _modulus(ring):
        return {place: value.numerator * pow(value.denominator, -1, p) % p for place, value in sums.items()}
    return sums


def _wrong(sums, layout, target, ring, laurent):
    p = _modulus(ring)
    expected = {(at, 0): value % p if p else value for at, value in target.items()}
    places = (place for place in {*sums, *expected} if laurent != "border" or place[1] <= 0)
    failures = sorted(place for place in places if sums.get(place, 0) != expected.get(place, 0))
    if not failures:
        return None
    (at, power), count = failures[0], len({at for at, _ in failures})
    sides = {"found": str(sums.get((at, power), 0)), "expected": str(expected.get((at, power), 0))}
    return {"layout": layout, "count": count, "at": list(at), "power": power} | sides


def _exact(rows, targets, ring, laurent):
    sums, exact = _sums(rows, ring), {"products": sum(map(all, rows))}
    wrong = {layout: _wrong(sums, layout, target, ring, laurent) for layout, target in targets.items()}
    if all(wrong.values()):
        return exact | {"wrong": list(wrong.values())}
    orders = [power for (_, power), value in sums.items() if power > 0 and value]
    layout = next(layout for layout in wrong if not wrong[layout])
    return exact | {"layout": layout} | ({"error_order": min(orders)} if orders else {})


def _matrix_product(rng, largest):
    n, m, p = shape = [rng.randint(1, largest) for _ in range(3)]
    layouts = rng.choice([["AC"], ["CA"], ["AC", "CA"]])
    built = _multiplication(shape, rng.choice([*layouts, *layouts, "AC", "CA"]))
    members = {"shape": list(map(str, shape)), "layouts": layouts}
    return members, (n * m, m * p, n * p), built, {layout: _multiplication(shape, layout) for layout in layouts}


def _tensor(rng, largest):
    _, b, c = dimensions = [rng.randint(1, largest**2) for _ in range(3)]
    target = {tuple(map(rng.randrange, dimensions)): int(_coefficient(rng, "Z")) for _ in range(rng.randint(1, 5))}
    terms = [((i * b + j) * c + k, 0, value) for (i, j, k), value in target.items()]
    members = {"dimensions": list(map(str, dimensions)), "target": _sparse(rng, terms)}
    return members, dimensions, target, {"explicit": target}


def _case(rng, members, dimensions, rows, targets):
    ring, laurent = members["ring"], members.get("laurent")
    exact = _exact(rows, targets, ring, laurent)
    rank = max(0, exact["products"] + rng.choice((0, 0, 0, 0, 1, -1)))
    claim = {"kind": "bilinear", "version": 1, "rank": str(rank), "length": str(len(rows))} | members
    for side, name in enumerate("uvw"):
        width = dimensions[side]
        terms = [(t * width + i, d, x) for t, row in enumerate(rows) for (i, d), x in row[side].items()]
        claim[name] = _sparse(rng, terms)
    if ring[0] in "ZF" and claim["u"] and rng.random() < 0.02:
        claim["u"][0][0] = f"1/{_modulus(ring) or 2}"
        return Case(claim, None)
    return Case(claim, "layout" in exact and exact["products"] <= rank, exactly(exact))


def schemes(rng, largest=2):
    ring = rng.choice(_RINGS)
    laurent = None if ring == "Q(i)" else rng.choice((None, None, "border", "exact"))
    members, dimensions, built, targets = rng.choice((_matrix_product, _tensor))(rng, largest)
    members |= {"ring": ring} | ({"laurent": laurent} if laurent else {})
    rows = [[{(i, 0): value}, {(j, 0): 1}, {(k, 0): 1}] for (i, j, k), value in built.items()]
    for _ in range(rng.randint(1, largest**2)):
        _disguise(rng, rows, ring, laurent)
    yield _case(rng, members, dimensions, rows, targets)
    _slip(rng, rows, dimensions, ring, laurent)
    yield _case(rng, members, dimensions, rows, targets)


def larger_schemes(rng):
    return schemes(rng, largest=4)
