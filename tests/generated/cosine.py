"""Minima and boxes. The truth is a grid polished in mpmath, and for a box that of every set in it.

Minima are known to 35 digits. Two that agree so far are taken as tied, which is safe at these small degrees and
heights; any other bar is at least 10^-29 away.
"""

import operator
from fractions import Fraction
from functools import cache

from jurat_core.kinds.cosine import census_claim, optimum_claim, polynomial_claim, set_bar, set_claim
from jurat_engine.kinds import count_parts
from tests.generated.case import Case, beside, encloses, exactly, mp, real
from tests.generated.damage import damaged
from tests.support.cosine import box, coefficients, minimum

RELATIONS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, ">=": operator.ge, ">": operator.gt}


def _order(value, bar):
    return 0 if abs(value - bar) < 1e-33 else 1 if value > bar else -1


@cache
def _value(family, members):
    least = real(minimum(coefficients(family, list(members))))
    return -least if family == "chowla" else mp.sqrt(least) if least > 1e-33 else real(0)


def _set(rng, family):
    first = int(family == "chowla")
    return tuple(sorted(rng.sample(range(first, rng.choice((6, 9, 13))), rng.randint(1, 5))))


def _twin(rng, family, members):
    """Return a set with the same value: a multiple, and for `newman` shifted or reversed."""
    scale = rng.choice((1, 2, 3, 10**7))
    if family == "chowla":
        return [scale * a for a in members]
    shift, turned = rng.randint(0, 5), rng.random() < 0.5
    return [shift + scale * (members[-1] - a if turned else a) for a in members]


def _rational_bar(rng, value):
    """A value that is a simple fraction is often its own bar."""
    simple = Fraction(int(mp.nint(value * 432)), 432)
    bar = simple if not _order(value, real(simple)) and rng.random() < 0.5 else beside(rng, value, 28)
    return {"value": str(bar)}, real(bar)


def _bar(rng, family, members):
    value, root = _value(family, members), mp.sqrt(len(members))
    match rng.randrange(5):
        case 0:
            return set_bar(other := _set(rng, family)), _value(family, other)
        case 1:
            return set_bar(_twin(rng, family, members)), value
        case 2:
            merit = abs(Fraction(_rational_bar(rng, value / root)[0]["value"]))
            return {"merit": str(merit)}, real(merit) * root
    return _rational_bar(rng, value)


def _is_meaningless(family, bar):
    return family == "newman" and bar.get("value", "").startswith("-")


def _holds_value(finding, value):
    # The root of a `newman` minimum loses a few of its digits.
    return encloses(finding["enclosures"]["value"], value, 32, 1e-30)


def _comparison(claim, value, level):
    order = _order(value, level)
    said = exactly({"order": ("==", ">", "<")[order]})
    truth = None if _is_meaningless(claim["family"], claim["bar"]) else RELATIONS[claim["relation"]](order, 0)
    return Case(claim, truth, lambda finding: said(finding) and _holds_value(finding, value))


def sets(rng):
    family = rng.choice(("chowla", "newman"))
    members = _set(rng, family)
    value = _value(family, members)
    yield Case(set_claim(family, _twin(rng, family, members)), True, lambda finding: _holds_value(finding, value))
    for relation in RELATIONS:
        bar, level = _bar(rng, family, members)
        yield _comparison(set_claim(family, members, relation, bar), value, level)


def polynomials(rng):
    """Half are squared moduli plus a constant, whose minima are often rational, repeated or at an end."""
    c = [rng.randint(-3, 3) for _ in range(rng.randint(1, 7))]
    if rng.random() < 0.5:
        c = [(2 if k else 1) * sum(x * y for x, y in zip(c, c[k:], strict=False)) for k in range(len(c))]
        c[0] += rng.randint(-2, 2)
    value = real(minimum(c))
    for relation in [*RELATIONS] * 4:
        bar, level = _rational_bar(rng, value)
        yield _comparison(polynomial_claim(c, relation, bar), value, level)


def _sorted_out(family, members, level):
    """Return the sets that are better than a value, and those tied with it."""
    orders = [(each, _order(_value(family, tuple(each)), level)) for each in members]
    better = -1 if family == "chowla" else 1
    return ([each for each, order in orders if order == wanted] for wanted in (better, 0))


def _optimum(family, members, witness):
    value = _value(family, tuple(witness))
    better, tied = _sorted_out(family, members, value)
    if better:
        return False, lambda finding: finding["evidence"]["set"] in better
    said = exactly({"sets": len(members), "tied": tied, "witness": witness})
    return True, lambda finding: said(finding) and _holds_value(finding, value)


def _box_cases(rng, tops, split):
    family, top = rng.choice(("chowla", "newman")), rng.choice(tops)
    terms = rng.randint(1, min(top, 5))
    members = box(family, terms, top)
    ranked = sorted(members, key=lambda each: _value(family, tuple(each)), reverse=family == "newman")
    part_size = rng.randint(len(members) // 4 + 1, len(members)) if split else rng.randint(len(members), 2**28)
    probes = {"probes": [rng.choice((0, 2048, 4096, *rng.sample(range(4097), 6))) for _ in range(rng.randint(0, 6))]}

    def case(claim, truth, values):
        parts = [probes] * count_parts(claim)
        return Case(claim, truth, values, {} if parts else probes, parts=parts or None)

    for witness in (ranked[0], rng.choice(ranked[:6])):
        yield case(optimum_claim(family, terms, top, witness, part_size), *_optimum(family, members, witness))
    bar, level = _bar(rng, family, tuple(rng.choice(ranked[:6])))
    better, tied = _sorted_out(family, members, level)
    listed = exactly({"better": better, "sets": len(members), "tied": tied})
    yield case(census_claim(family, terms, top, bar, part_size), None if _is_meaningless(family, bar) else True, listed)


def boxes(rng):
    return _box_cases(rng, range(1, 10), split=rng.random() < 0.3)


def damaged_probes(rng):
    return damaged(rng, *_box_cases(rng, range(4, 8), split=rng.random() < 0.1))
