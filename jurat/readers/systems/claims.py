"""From the clauses of a system's file to claims."""

import re

from jurat.readers.systems.algebra import NotPolynomial, offset_of
from jurat.readers.systems.sheet import INDEX, Sheet
from jurat_core.claims import Json, Unreadable
from jurat_core.kinds.statement import Tree
from jurat_core.kinds.zeros import PlaneMap, census_claim, system_claim


def _system(sheet: Sheet) -> Json:
    if not sheet.unknowns or len(sheet.equations) != len(sheet.unknowns):
        counts = f"{len(sheet.equations)} equation(s) in {len(sheet.unknowns)} unknown(s)"
        raise Unreadable(f"there are {counts}; a system needs as many of each. Give a parameter as `a := 1.4`")
    missing = [name for name in sheet.unknowns if name not in sheet.region]
    if missing and (sheet.region or sheet.at_least is None):
        advice = "" if sheet.region else ", or claim only `zeros >= K`"
        raise Unreadable(f"{missing[0]} has no region; add a line such as `{missing[0]} in [-2, 2]`{advice}")
    region = None if missing else [sheet.region[name] for name in sheet.unknowns]
    define = sheet.definitions.items()
    return system_claim(
        sheet.unknowns, sheet.equations, region, define=define, exactly=sheet.exactly, at_least=sheet.at_least
    )


def _plane_map(sheet: Sheet) -> PlaneMap | None:
    """Recognise x[k+1] = P(x[k]) + b x[k-1], with P of degree 2 or more, however its terms are arranged."""
    try:
        terms = sheet.expander.polynomial(sheet.equations[0])
    except NotPolynomial:
        return None
    highest = max(terms, key=len, default=())
    if len(highest) < 2:
        return None
    now = highest[0]
    powers = [(now,) * power for power in range(len(highest) + 1)]
    if (now + 1,) not in terms or not set(terms) <= {*powers, (now + 1,), (now - 1,)}:
        return None
    scale = -terms[now + 1,]
    return PlaneMap([terms.get(power, 0) / scale for power in powers], terms.get((now - 1,), 0) / scale)


def _at(tree: Tree, place: int, sheet: Sheet, period: int) -> Tree:
    """Write the tree for n = place. A definition that is no constant has one copy for each place."""
    match tree:
        case ["index", name, index]:
            return f"{name}_{(place + offset_of(index)) % period}"
        case [operation, *operands]:
            return [operation, *(_at(operand, place, sheet, period) for operand in operands)]
    if tree in (INDEX, *sheet.unknowns):
        raise Unreadable(f"{tree} cannot stand alone in a recurrence; write {sheet.unknowns[0]}[{INDEX}]")
    return f"{tree}_{place}" if tree in sheet.definitions and sheet.expander.constant(tree) is None else tree


def _periodic_system(sheet: Sheet, period: int) -> Json:
    (name,), places = sheet.unknowns, range(period)
    if not sheet.region and sheet.at_least is None:
        form = f"{name}[n+1] = P({name}[n]) + b*{name}[n-1], with P of degree 2 or more,"
        raise Unreadable(f"only {form} is counted in the whole plane; add a line such as `{name} in [-2, 2]`")
    stems = "|".join([name, *sheet.definitions])
    if taken := [defined for defined in sheet.definitions if re.fullmatch(f"({stems})_[0-9]+", defined)]:
        raise Unreadable(f"the name {taken[0]} is needed for a term of the sequence; choose another")
    define = {
        _at(defined, place, sheet, period): _at(tree, place, sheet, period)
        for place in places
        for defined, tree in sheet.definitions.items()
    }
    return system_claim(
        [f"{name}_{place}" for place in places],
        [_at(sheet.equations[0], place, sheet, period) for place in places],
        [sheet.region[name]] * period if sheet.region else None,
        define=define.items(),
        exactly=sheet.exactly,
        at_least=sheet.at_least,
    )


def _periodic_points(sheet: Sheet, period: int) -> Json:
    plane_map = None if sheet.region or sheet.at_least is not None else _plane_map(sheet)
    return census_claim(plane_map, period, sheet.exactly) if plane_map else _periodic_system(sheet, period)


def claims_of(sheet: Sheet) -> dict[str, Json]:
    """Return the claims by the names that tell them apart."""
    if not sheet.is_recurrence:
        return {"": _system(sheet)}
    if len(sheet.equations) != 1:
        raise Unreadable("a recurrence is one equation. Give a parameter as `a := 1.4`")
    if sheet.periods is None:
        raise Unreadable("a recurrence needs a line such as `period 8` or `period 1:8`")
    if len(sheet.periods) > 1 and sheet.exactly is not None:
        raise Unreadable("a number of points goes with a single period")
    return {f"period {period}": _periodic_points(sheet, period) for period in sheet.periods}
