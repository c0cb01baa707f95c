"""The bounds of a census, on Python integers and on the grid, against the exact formulas of zeros-census.md."""

import random
from fractions import Fraction
from math import ceil, floor, perm
from types import SimpleNamespace

import numpy as np
import pytest

from jurat_verifier_b.kinds.zeros.census import equations as scalar
from jurat_verifier_b.kinds.zeros.census.grid import Grid, Linearised
from jurat_verifier_b.kinds.zeros.plane_map import PlaneMap

POLYNOMIALS = ["1 0 -7/5", "-4/7 5/3 13/7", "1/3 -8/9 -61/3", "1/7 -2 1/3 11/9", "0 1/3 0 -4/3", "1/9 1 -2/3 1/7 -9/7"]

EXACT = ["1/8 1/2 -1", "-1/4 1 4"]  # The grid does not round their vertex forms.


def plane_map(text, b="3/10"):
    return PlaneMap(list(map(Fraction, text.split())), Fraction(b))


def value(polynomial, x, order=0):
    return sum(perm(k, order) * c * x ** (k - order) for k, c in enumerate(polynomial) if k >= order)


def in_floats(text, span=1):
    return [float(c) * span ** (k - 1) for k, c in enumerate(plane_map(text).polynomial)]


@pytest.fixture
def eighths(monkeypatch):
    monkeypatch.setattr(scalar, "BITS", 3)
    monkeypatch.setattr(scalar, "ONE", 8)


def around(rng, x, widths=(0, 0, 0, 1, 3, 12)):
    return floor(x) - rng.choice(widths), ceil(x) + rng.choice(widths)


@pytest.mark.parametrize("text", [*POLYNOMIALS, "1/17 1/99 1/30", "1/9 -1/7 -1/5", "1/9 1/2 0 1/999"])
def test_the_inward_way_keeps_a_point_and_its_value(text, eighths):
    rng, polynomial, equations = random.Random(1), in_floats(text), scalar.equations_of(plane_map(text))
    for _ in range(1200):
        x = rng.randint(-12, 12) + rng.choice([1e-3, -1e-3, rng.random()])
        y = 8 * value(polynomial, x / 8)
        lo, hi, least, most = equations.inward(*around(rng, x), *around(rng, y))
        assert lo <= x <= hi and least <= y <= most


@pytest.mark.parametrize(
    ("text", "lo", "hi"),
    [("0 0 -1", -4, 8), ("0 0 1", -8, 4), ("0 0 -2 0 1", -8, 0), ("0 -100/33 0 1/99", -80, 80), ("0 0 0 8", 0, 8)],
)
def test_the_inward_way_on_exact_points_and_between_critical_points(text, lo, hi, eighths):
    equations = scalar.equations_of(plane_map(text))
    for x in range(lo, hi + 1):
        y = 8 * value(plane_map(text).polynomial, Fraction(x, 8))
        for box in ((lo, hi), (x, x)):
            left, right, least, most = equations.inward(*box, floor(y), ceil(y))
            assert left <= x <= right and least <= y <= most


@pytest.mark.parametrize("text", POLYNOMIALS)
def test_the_inward_way_narrows_from_both_ends(text):
    equations, x = scalar.equations_of(plane_map(text)), 15 << scalar.BITS - 4
    y = equations.value.floor(x)
    lo, hi, least, most = equations.inward(x - 10**6, x + 10**6, y, y + 1)
    assert x - 9 < lo <= x <= hi < x + 9 and most - least < 10**8
    assert equations.inward(x + 99, x + 999, y, y + 1) is None


@pytest.mark.parametrize("b", ["0", "1/3", "-1/3", "7/3", "-9/4", "1"])
def test_one_equation_keeps_a_point_that_satisfies_it(b):
    rng, equations = random.Random(2), scalar.equations_of(plane_map("0 0 1", b))
    for _ in range(200):
        before, image = (rng.randint(-40, 40) / 8 for _ in range(2))
        point = [before, 0, image + Fraction(b) * Fraction(before), 0]

        def inward(lo, hi, least, most, image=image):
            assert least <= image <= most
            return lo, hi, floor(image), ceil(image)

        equations.inward = inward
        lo, hi = map(list, zip(*(around(rng, x) for x in point), strict=True))
        assert equations.sweep(lo, hi, range(1, 2)) and all(lo[n] <= point[n] <= hi[n] for n in range(4))
    for side in (2, 0) if b != "0" else (2,):
        lo, hi = map(list, zip(*(around(rng, x, [99 * (n == side)]) for n, x in enumerate(point)), strict=True))
        assert equations.sweep(lo, hi, range(1, 2)) and hi[side] - lo[side] < 12


def jacobian(polynomial, b, centre):
    shift = np.roll(np.eye(len(centre)), 1, axis=1)
    return np.diag(value(polynomial, centre, 1)) + b * shift.T - shift


def residuals(polynomial, b, centre):
    return value(polynomial, centre) + b * np.roll(centre, 1, axis=0) - np.roll(centre, -1, axis=0)


@pytest.mark.parametrize("text", ["1/9 1/7 -1/5", "1/7 -2 1/3 11/9"])
def test_the_newton_step_holds_taylors_form_whatever_the_inverse(text, eighths, monkeypatch):
    rng, polynomial, equations = random.Random(3), in_floats(text), scalar.equations_of(plane_map(text, "6/7"))
    for _ in range(250):
        p, size = rng.choice([1, 1, 2, 3]), rng.choice([0, 1, 3, 40])
        lo = np.array([rng.randint(-9, 9) for _ in range(p)])
        hi = lo + [rng.choice([0, 1, 2, 5, 9, 30]) for _ in range(p)]
        centre = (lo + hi) // 2
        slopes, radii = jacobian(polynomial, 6 / 7, centre / 8), hi - centre
        y = np.rint(8 * np.linalg.inv(slopes)).astype(int) if size == 0 else np.zeros((p, p), int)
        y += [[rng.randint(-size, size) for _ in range(p)] for _ in range(p)]
        monkeypatch.setattr(scalar, "propose_inverse", lambda *_, y=y: y.tolist())
        defects = abs(np.eye(p) - y @ slopes / 8).sum(axis=1)
        assert (8 * defects <= equations.linearise(centre.tolist()).defects).all()
        curvature = value(list(map(abs, polynomial)), (abs(centre) + radii) / 8, 2)
        spread = defects * radii.max() + abs(y) @ (radii**2 * curvature / 16) / 8
        target = centre - y @ residuals(polynomial, 6 / 7, centre / 8)
        least, most, lo, hi = np.maximum(lo, target - spread), np.minimum(hi, target + spread), lo.tolist(), hi.tolist()
        assert ((lo <= least) & (most <= hi)).all() if equations.newton_step(lo, hi) else (least > most).any()


def test_the_newton_step_rounds_its_remainder_up(eighths):
    rng, equations = random.Random(4), scalar.equations_of(plane_map("0 0 1/21"))
    assert equations.curvature(0) >= 8 * Fraction(2, 21)
    for _ in range(400):
        y, defect, residual, radius = (rng.randrange(most) for most in (12, 3, 9, 40))
        equations.linearise, equations.residuals = lambda _, one=([[y]], [defect]): one, lambda _, one=[residual]: one
        spread = (defect * radius + y * (radius**2 * equations.curvature(0) / 128 + scalar.RESIDUAL_ERROR)) / 8
        lo, hi, target = [-radius], [radius], -y * residual / 8
        least, most = max(-radius, target - spread), min(radius, target + spread)
        assert lo[0] <= least and most <= hi[0] if equations.newton_step(lo, hi) else least > most
    equations.linearise = lambda _: None
    assert equations.newton_step(lo := [0], hi := [5]) and (lo, hi) == ([0], [5])


def grid_of(text, b="3/10", period=3):
    """The span is 2."""
    return Grid(scalar.equations_of(plane_map(text, b)), (2 << scalar.BITS) - 1, period)


def boxes_around(rng, x, one):
    widths = rng.choice([0, 0, 0, 1, 40, 2**13, one // 64, one], (2, *x.shape))
    return np.floor(x).astype(np.int64) - widths[0], np.ceil(x).astype(np.int64) + widths[1]


def points(rng, one, *shape):
    return rng.integers(1 - one, one, shape) + rng.choice([2**-9, -(2**-9), 0.3, 0.5, 0.7], shape)


@pytest.mark.parametrize("text", [*POLYNOMIALS, "0 0 99999/7", "1/3 1/7 5/7 -1/3 2/9 1/3 -1/7 1/3 1/3"])
def test_the_grids_scale_and_slack(text):
    grid, polynomial = grid_of(text, "-99/7"), in_floats(text, 2)
    size = 1 + 99 / 7 + max(value(list(map(abs, polynomial)), 1, order) for order in range(4))
    assert 2**55 < size * 4**grid.bits <= 2**59 and grid.coarseness + grid.bits == scalar.BITS + 1
    x = np.random.default_rng(1).integers(-grid.one, grid.one, 500) if grid.bits >= 20 else None
    for order, name in enumerate(["_value", "_slope", "_second", "_third"] if x is not None else []):
        exact = [abs(c) if order > 1 else c for c in polynomial]
        rounded = np.array([perm(k, order) * c * grid.one for k, c in enumerate(exact)][order:]) - getattr(grid, name)
        assert (abs(rounded) <= 0.501).all() and 1.5 * (len(exact) + 1) <= grid.slack
        if len(rounded):
            error = grid._horner(getattr(grid, name), x) - value(exact, x / grid.one, order) * grid.one
            assert abs(error).max() < 1.5 * len(exact)


@pytest.mark.parametrize("text", [*POLYNOMIALS, "0 1/3 0 1/99999999999", "0 1/3 0 9999", *EXACT])
@pytest.mark.parametrize("erring", [False, True])
def test_the_grids_inward_way_keeps_a_point_and_its_value(text, erring):
    rng, grid, polynomial = np.random.default_rng(2), grid_of(text), in_floats(text, 2)
    one, x = grid.one, points(rng, grid.one, 6000)
    x[:2000] = x[:2000] / rng.choice([2**10, 2**22], 2000) - polynomial[1] / (2 * polynomial[2] or 9) * one % 1
    if len(polynomial) == 3:
        x[:2000] += floor(-polynomial[1] / (2 * polynomial[2]) * one)
    if erring and text in EXACT:
        grid._vertex_slack = 0
    elif erring:
        orders = {id(grid._value): 0, id(grid._slope): 1, id(grid._third): 3}

        def horner(coefficients, x):
            order = orders[id(coefficients)]
            exact = value([abs(c) if order > 1 else c for c in polynomial], x / one, order) * one
            return np.where(rng.random(x.shape) < 0.5, np.ceil(exact) - grid.slack, exact // 1 + grid.slack).astype(int)

        grid._horner = horner
    y = value(polynomial, x / one) * one
    start = np.clip(boxes_around(rng, x, one), -one, one)
    lo, hi, least, most = grid._inward(*start, *boxes_around(rng, y, one))
    assert ((lo <= x) & (x <= hi) & (least <= y) & (y <= most)).all() and lo.dtype == hi.dtype == np.int64


@pytest.mark.parametrize("text", POLYNOMIALS)
def test_the_grids_inward_way_narrows_from_both_ends(text):
    grid, polynomial = grid_of(text), in_floats(text, 2)
    one, x = grid.one, np.array([15 * grid.one // 16])
    y = (value(polynomial, x / one) * one).astype(int)
    lo, hi, least, most = grid._inward(x - 1000, x + 1000, y, y + 1)
    assert hi - lo < 99 and most - least < 10**6


def test_the_grid_between_two_critical_points():
    # With a span of 8 this is u^4 - 2 u^2, which takes every value of [-1, 0] on [-1, 0].
    grid = Grid(scalar.equations_of(plane_map("0 0 -1/4 0 1/512")), (8 << scalar.BITS) - 1, 1)
    assert grid._value == [0, 0, -2 * grid.one, 0, grid.one]
    box = np.array([-grid.one]), np.array([0])
    lo, hi, least, most = grid._inward(*box, *box)
    assert (lo, hi) == box and least <= -grid.one and most >= 0


@pytest.mark.parametrize("error", [3, -3])
def test_a_wrong_square_root_is_caught(error, monkeypatch):
    grid, sqrt = grid_of("0 0 1"), np.sqrt
    monkeypatch.setattr(np, "sqrt", lambda x: sqrt(x) + error)
    with pytest.raises(ArithmeticError):
        grid._inward(*np.array([[0], [grid.one], [grid.one], [grid.one]]))


@pytest.mark.parametrize("b", ["0", "1/3", "-1/3", "7/3", "-9/7", "1/4096"])
def test_the_grids_sweep_keeps_a_zero(b):
    rng, grid = np.random.default_rng(3), grid_of("0 0 1", b)
    x = points(rng, grid.one, 3, 3000)
    image = np.roll(x, -1, axis=0) - float(Fraction(b)) * np.roll(x, 1, axis=0)

    def inward(lo, hi, least, most):
        assert ((least <= image) & (image <= most)).all()
        return lo, hi, np.floor(image).astype(int), np.ceil(image).astype(int)

    grid._inward = inward
    lo, hi = grid.sweep(*np.clip(boxes_around(rng, x, grid.one), -grid.one, grid.one))
    assert ((lo <= x) & (x <= hi)).all() and np.median(hi - lo) < 99


@pytest.mark.parametrize("period", [1, 2, 3])
def test_the_grids_linearisation_is_right_to_a_unit(period):
    # At these centres F and DF are not rounded.
    rng, grid, polynomial = np.random.default_rng(4), grid_of("1/8 1/2 -3/4", "3/8", period), [1 / 16, 1 / 2, -3 / 2]
    centres, unit = rng.integers(-1024, 1024, (period, 40)) / 1024, 2**grid.inverse_bits
    y = grid._propose_inverses((value(polynomial, centres.T, 1) * grid.one).astype(int))
    y += rng.integers(-9, 9, y.shape) * rng.choice([1, 1, 1, unit // 16, 2**50], (40, 1, 1))
    grid._propose_inverses = lambda _slopes: y
    found = grid.linearise((centres * grid.one).astype(int))
    assert found.usable.sum() > 15 and found.sizes.sum(axis=2).max() <= grid.one >= found.defects.max()
    for k in found.usable.nonzero()[0]:
        defects = abs(np.eye(period) - y[k] @ jacobian(polynomial, 3 / 8, centres[:, k]) / unit).sum(axis=1)
        steps = y[k] @ residuals(polynomial, 3 / 8, centres[:, k]) / unit
        assert (found.sizes[k] == abs(y[k])).all() and (abs(found.steps[k] - steps * grid.one) < 1).all()
        assert (defects * grid.one <= found.defects[k]).all()


@pytest.mark.parametrize("text", ["1 0 -7/5", "0 0 1/999", "1/7 -2 1/3 11/9"])
def test_the_grids_newton_step_holds_taylors_form(text):
    rng, grid, count = np.random.default_rng(5), grid_of(text, period=2), 4000
    one, unit, slack = grid.one, 2**grid.inverse_bits, grid.slack
    lo, hi = np.clip(boxes_around(rng, points(rng, one, 2, count), one), -one, one)
    given = Linearised(
        rng.integers(0, one // 2, (count, 2, 2)) >> rng.choice([0, 8, 12, 16, 30], (count, 1, 1)),
        rng.integers(-9, 9, (count, 2)),
        rng.integers(0, one, (count, 2)) >> rng.choice([2, 12, 30], (count, 1)),
        rng.random(count) < 0.9,
    )
    asked = SimpleNamespace()
    grid.linearise = lambda centres: setattr(asked, "centres", centres) or given
    new_lo, new_hi, usable = grid.newton_step(lo, hi)
    radii, reach = np.maximum(hi - asked.centres, asked.centres - lo), np.maximum(hi, -lo) / one
    remainders = radii**2 * value(list(map(abs, in_floats(text, 2))), reach, 2) / (2 * one) + 2 * slack
    spreads = 1 + np.einsum("kij,jk->ik", given.sizes, remainders) / unit + given.defects.T * radii.max(axis=0) / one
    spreads, targets = np.where(given.usable, spreads, np.inf), asked.centres - given.steps.T
    assert (usable == given.usable).all() and (lo <= asked.centres).all() and (asked.centres <= hi).all()
    assert (new_lo <= np.maximum(lo, targets - spreads)).all() and (np.minimum(hi, targets + spreads) <= new_hi).all()
    assert (new_hi - new_lo <= 3 * spreads + 2000).all()
