"""Censuses and entropies of plane maps. The truth is from SymPy's real roots, or from a theorem.

Devaney and Nitecki (1979): Hénon's map is a full horseshoe for a > (5 + 2√5)(1 + |b|)²/4, and has no bounded orbit for
a < −(1 + |b|)²/4. Friedland and Milnor (1989): no quadratic map of the plane has entropy above ln 2.
"""

from fractions import Fraction
from itertools import product

import sympy

from jurat_core.kinds.zeros import PlaneMap, census_claim, entropy_claim
from jurat_engine.kinds import certificate_for, count_parts, part_certificate_for
from jurat_engine.kinds.zeros.controls import horseshoe
from tests.generated.case import Case, encloses, exactly, mp, real
from tests.generated.damage import damaged

_X = sympy.Symbol("x")


def _points_on_a_line(plane_map, period):
    """With b = 0, or a period of 1 or 2, the recurrence is x ↦ P(x)/(1 − b). None stands for a degenerate point."""
    step = sympy.Poly([sympy.Rational(c / (1 - plane_map.b)) for c in reversed(plane_map.polynomial)], _X)
    iterate = step
    for _ in range(period - 1):
        iterate = step.compose(iterate)
    return len((iterate - _X).intervals()) if (iterate - _X).is_sqf else None


def _map_with_counts(rng):
    """Return a map, a period, and the number of points for each divisor of the period."""
    b = Fraction(rng.randint(-30, 30), 100)
    if rng.random() < 0.2:
        period, plane_map = rng.randint(1, 5), PlaneMap.henon(Fraction(rng.randint(410, 700), 100), b)
        return plane_map, period, {d: 2**d for d in sympy.divisors(period)}
    degree = rng.choice((2, 2, 2, 3, 4))
    period = rng.randint(1, 4 if degree == 2 else 2)
    lower = [Fraction(rng.randint(-20, 20), 10) for _ in range(degree)]
    plane_map = PlaneMap([*lower, Fraction(rng.choice((-2, -1, 1)))], b if period <= 2 else Fraction(0))
    if degree == 2 and rng.random() < 0.3:
        # Just before or after the birth of the two fixed points.
        a = -((1 - plane_map.b) ** 2) / 4 + Fraction(rng.choice((-1, 1)), 10 ** rng.randint(2, 4))
        plane_map = PlaneMap.henon(a, plane_map.b)
    return plane_map, period, {d: _points_on_a_line(plane_map, d) for d in sympy.divisors(period)}


def _census_cases(rng, parts=0):
    plane_map, period, points = _map_with_counts(rng)
    if None in points.values():
        return []
    cycles = {d: int(sum(sympy.mobius(d // k) * points[k] for k in sympy.divisors(d))) // d for d in points}
    total = points[period]
    said = exactly({"points": total, "orbits": cycles[period], "cycles": {str(d): n for d, n in cycles.items() if n}})
    claim = census_claim(plane_map, period, parts=parts)
    hints = certificate_for(claim), [part_certificate_for(claim, i) for i in range(count_parts(claim))] or None
    if not all(each.get("complete") for each in hints[1] or [hints[0]]):
        return []
    counts = dict.fromkeys(
        count for count in (total, total - 1, total + 1, total - period, total + period) if count >= 0
    )
    cases = [Case(claim | {"points": count}, count == total, said, hints[0], parts=hints[1]) for count in counts]
    return [Case(claim, True, said, hints[0], parts=hints[1]), *cases]


def censuses(rng):
    cases = _census_cases(rng, parts=rng.choice((0, 0, 0, 2, 3)))
    return cases[:2] + rng.sample(cases[2:], min(2, len(cases[2:])))


def damaged_censuses(rng):
    cases = _census_cases(rng, parts=rng.choice((0, 0, 0, 0, 2)))
    return damaged(rng, *cases) if cases and cases[0].claim["period"] <= 3 else []


def _image(plane_map, source, target, u, s):
    """Return the image of a point of one frame in the coordinates of another, by Cramer's rule."""
    x, y = (source[i] + u * source[2 + i] + s * source[4 + i] for i in (0, 1))
    dx, dy = sum(c * x**k for k, c in enumerate(plane_map.polynomial)) + plane_map.b * y - target[0], x - target[1]
    _, _, ux, uy, sx, sy = target
    return (dx * sy - dy * sx) / (ux * sy - uy * sx), (dy * ux - dx * uy) / (ux * sy - uy * sx)


def _may_cover(plane_map, source, target):
    """Test at nine points what a covering demands of the whole square."""
    images = {(u, s): _image(plane_map, source, target, u, s) for u, s in product((-1, 0, 1), repeat=2)}
    crossings = (all(sign * u * image[0] > 1 for (u, _), image in images.items() if u) for sign in (-1, 1))
    return all(abs(image[1]) < 1 for image in images.values()) and any(crossings)


def _entropy_case(plane_map, growth, truth, certificate, may_refuse):
    def values(finding):
        sets = certificate["sets"]
        frames = [[float(word) for word in each["frame"].split()] for each in sets]
        coverings = [(frames[i], frames[j]) for i, each in enumerate(sets) for j in each["covers"]]
        return (
            finding["exact"] == {"sets": len(sets), "coverings": len(coverings)}
            and encloses(finding["enclosures"]["log_growth"], mp.log(real(growth)), 100, 1e-19)
            and all(_may_cover(plane_map, *covering) for covering in coverings)
        )

    return Case(entropy_claim(plane_map, growth), truth, values, certificate, may_refuse)


def _entropy_scene(rng):
    b, hair = Fraction(rng.randint(29_000, 30_000), 10**5), Fraction(1, 10 ** rng.randint(1, 30))
    return b, PlaneMap.henon(6, b), rng.choice((2, 2 - hair, 1 + hair)), 2 + hair


def entropies(rng):
    """A false claim comes with an honest certificate for less, with a forgery, or with that of another map."""
    b, plane_map, possible, impossible = _entropy_scene(rng)
    honest = horseshoe(b, (0,))
    yield _entropy_case(plane_map, possible, True, honest, False)
    yield _entropy_case(plane_map, impossible, False, horseshoe(b, rng.choice([(0,), (0, 0), (0, 2)])), True)
    moved = PlaneMap.henon(Fraction(rng.randint(410, 900), 100), rng.choice((b, -b)))
    yield _entropy_case(moved, possible, True, honest, True)
    yield _entropy_case(PlaneMap.henon(Fraction(-rng.randint(5, 80), 10), b), possible, False, honest, True)


def damaged_coverings(rng):
    b, plane_map, possible, impossible = _entropy_scene(rng)
    for case in damaged(rng, _entropy_case(plane_map, possible, True, horseshoe(b, (0,)), True)):
        growth = rng.choice((possible, possible, impossible))
        yield _entropy_case(plane_map, growth, growth <= 2, case.certificate, True)
