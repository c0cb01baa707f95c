"""Systems whose zeros are known by construction: equation i is a function of the i-th of some sheared coordinates."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

from jurat_core.kinds.zeros import spell, system_claim
from tests.generated.case import Case, encloses, mp, real
from tests.generated.damage import damaged

# No sheared coordinate of a point in a region passes this.
_REACH = 7


def _polynomial(rng):
    """Two of its roots may be close, and a factor without real roots may come close to having one."""
    roots = [Fraction(k, 8) for k in rng.sample(range(-16, 17), rng.randint(1, 3))]
    roots += [roots[0] + Fraction(1, 10 ** rng.randint(2, 5))] * (rng.random() < 0.15)
    factors = [["-", "U", spell(root)] for root in roots]
    factors += [["+", ["**", ["-", "U", "0.3"], "2"], f"1e-{rng.randint(1, 6)}"]] * (rng.random() < 0.15)
    return ["*", "1", *factors], [real(root) for root in roots]


def _transcendental(rng):
    c = Fraction(rng.randrange(-15, 40, 2), 20)
    y = real(c)
    turns = [2 * k * mp.pi for k in range(-2, 3)] if abs(y) < 1 else []
    tree, roots = rng.choice(
        [
            (["exp", "U"], lambda: [mp.log(y)] * (y > 0)),
            (["log", "U"], lambda: [mp.exp(y)]),
            (["-", ["log", ["+", "U", "8"]], "2"], lambda: [mp.exp(y + 2) - 8]),
            (["sqrt", ["+", "U", "1"]], lambda: [y * y - 1] * (y > 0)),
            (["atan", "U"], lambda: [mp.tan(y)] * (abs(y) < 1.5)),
            (["sin", "U"], lambda: [t + x for t in turns for x in (mp.asin(y), mp.pi - mp.asin(y))]),
            (["cos", "U"], lambda: [t + x for t in turns for x in (mp.acos(y), -mp.acos(y))]),
            (["/", ["e"], ["+", "U", "8"]], lambda: [mp.e / y - 8]),
            (["*", ["pi"], ["**", ["+", "U", "8"], "-1"]], lambda: [mp.pi / y - 8]),
            (["-", ["**", "U", "2"]], lambda: [mp.sqrt(-y), -mp.sqrt(-y)] if y < 0 else []),
        ]
    )
    return ["-", tree, spell(c)], [root for root in roots() if abs(root) < _REACH]


def _with(tree, name):
    return [_with(part, name) for part in tree] if isinstance(tree, list) else name if tree == "U" else tree


def _side(rng, coordinates):
    """An end may pass within 10^-9 of a zero, but not through one."""
    lower, upper = Fraction(rng.randint(-300, -50), 101), Fraction(rng.randint(50, 300), 101)
    if (inside := [x for x in coordinates if real(lower) + 0.1 < x < real(upper)]) and rng.random() < 0.2:
        upper = Fraction(int(mp.nint(rng.choice(inside) * 10**9)) + rng.choice((-1, 1)), 10**9)
    return (lower, upper) if all(abs(x - real(end)) > 1e-12 for x in coordinates for end in (lower, upper)) else None


def _system(rng, n):
    """Return the members of a claim, the zeros near its region, and their least distance in any sheared coordinate."""
    trees, roots = zip(*(rng.choice((_polynomial, _transcendental))(rng) for _ in range(n)), strict=True)
    shear = Fraction(rng.randint(-4, 4), 4)
    zeros = [[us[0], *(u - real(shear) * us[0] for u in us[1:])] for us in product(*roots)]
    define = [("u", ["+", "y", ["*", spell(shear), "x"]])][: n - 1]
    members = {"variables": "xy"[:n], "equations": list(map(_with, trees, "xu")), "define": define}
    gap = min([abs(a - b) for each in roots for a in each for b in each if a != b], default=1)
    return members | {"region": [_side(rng, [zero[i] for zero in zeros]) for i in range(n)]}, zeros, gap


def _are_true(finding, names, inside):
    """Each enclosure holds a zero of its own, and a count of all the zeros is the true one."""
    ((word, count),) = finding["exact"].items()
    ends = finding.get("enclosures", {})
    held = [
        index
        for k in range(1, count + 1)
        for index, zero in enumerate(inside)
        if all(encloses(ends[f"{name}#{k}"], x, 100, 1e-19) for name, x in zip(names, zero, strict=True))
    ]
    return len(held) == len(set(held)) == count and (word == "found" or count == len(inside))


def _is_within(zero, region, margin):
    return all(real(lower) - margin < x < real(upper) + margin for x, (lower, upper) in zip(zero, region, strict=True))


def _cases(rng, n):
    members, zeros, gap = _system(rng, n)
    if None in (region := members["region"]):
        return []
    inside, near = ([zero for zero in zeros if _is_within(zero, region, margin)] for margin in (0, 0.01))
    radius = [f"{float(min(gap, 0.1)) / 8:.12f}"] * n
    listed = [{"at": [f"{float(x):.14f}" for x in zero], "radius": radius} for zero in rng.sample(near, len(near))]
    m, certificate = len(inside), {"complete": True, "zeros": listed}
    counts = [({}, True), ({"exactly": m}, True), ({"at_least": m}, True), ({"at_least": m + 1}, False)]
    counts += [({"exactly": other}, False) for other in (m - 1, m + 1) if other >= 0]
    # The cover may give up where the region meets the edge of a logarithm's domain.
    may_refuse = "log" in str(members["equations"])
    return [
        Case(system_claim(**members, **count), truth, lambda f: _are_true(f, "xy"[:n], inside), certificate, may_refuse)
        for count, truth in counts
    ]


def systems(rng):
    """After the honest certificate come two forgeries that would prove a wrong count: a zero hidden, one doubled."""
    cases = _cases(rng, rng.choice((1, 1, 1, 2)))
    yield from rng.sample(cases, min(3, len(cases)))
    if cases and (listed := cases[0].certificate["zeros"]):
        for case, zeros in ((cases[-2], listed[1:]), (cases[-1], [*listed, listed[0]])):
            yield replace(case, certificate={"complete": True, "zeros": zeros}, may_refuse=True)


def damaged_systems(rng):
    cases = _cases(rng, rng.choice((1, 1, 1, 1, 1, 2)))
    return damaged(rng, *cases) if cases and len(cases[0].certificate["zeros"]) <= 4 else []
