"""Each bound under a census from both sides: it holds the exact value, and gives away what rounding needs."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from flint import fmpq

from jurat_verifier_a.kinds.zeros.census import recurrence
from jurat_verifier_a.kinds.zeros.census.claim import Census
from jurat_verifier_a.kinds.zeros.census.intervals import Intervals, above, ball, horner
from jurat_verifier_a.kinds.zeros.census.recurrence import Krawczyk, Recurrence

SIDES = [(0.1, 0.7), (-7.3, -0.3), (-0.1, 0.3), (-5.3, 3.1), (1e-9, 1e-9), (0.0, 0.0)]
QUADRATIC, CUBIC = ["1/3", "1/2", "-7/5"], ["1/7", "11/4", "1/5", "-1"]


def interval(lower, upper):
    return Intervals.between(np.array([lower]), np.array([upper]))


def assert_is_hull(found, members, slack=1e-13):
    lower, upper = Fraction(found.lower.item()), Fraction(found.upper.item())
    slack *= max(map(abs, members)) + 1e-100
    assert 0 <= min(members) - lower <= slack and 0 <= upper - max(members) <= slack
    assert max(-lower, upper) <= found.size


def recurrence_of(polynomial, b, period):
    return Recurrence(Census(list(map(fmpq, polynomial)), fmpq(b), period, None, 0, period))


def values(polynomial, x, order=0):
    return np.polynomial.Polynomial([float(Fraction(c)) for c in polynomial]).deriv(order)(x)


@pytest.mark.parametrize("side", SIDES)
def test_operations_give_the_hull_rounded_outward(side):
    x, ends = interval(*side), list(map(Fraction, side))
    for other in SIDES[:4]:
        y, pairs = interval(*other), list(product(ends, map(Fraction, other)))
        assert_is_hull(x + y, [a + b for a, b in pairs])
        assert_is_hull(x - y, [a - b for a, b in pairs])
        assert_is_hull(x * y, [a * b for a, b in pairs])
    for c in (Fraction(1, 3), Fraction(-700, 3), Fraction(1, 3000)):
        assert_is_hull(x.times(Intervals.around(fmpq(*c.as_integer_ratio()))), [a * c for a in ends])
    assert_is_hull(-x, [-a for a in ends], 0)
    assert_is_hull(x.square(), [a * a for a in ends] + [0] * (side[0] < 0 < side[1]))
    assert x.size == x.magnitude().item() == max(map(abs, side))
    assert x.middle().item() == pytest.approx(sum(side) / 2)


def test_roots_constants_balls_and_polynomials():
    assert_is_hull(interval(-1.0, 0.25).root(), [0, Fraction(1, 2)])
    assert_is_hull(interval(-1.0, 0.0).root(), [0], 1e95)
    assert_is_hull(interval(0.25, 9.0).root(), [Fraction(1, 2), 3])
    for value in (Fraction(1, 3), Fraction(-1, 10), Fraction(0)):
        c = Intervals.around(fmpq(*value.as_integer_ratio()))
        assert_is_hull(Intervals(np.array(c.lower), np.array(c.upper), c.size), [value], 1e-15 * bool(value))
    assert_is_hull(ball(np.array([1.0]), np.array([2.0**-60])), [1 - Fraction(1, 2**60), 1 + Fraction(1, 2**60)])
    assert_is_hull(horner([Intervals.around(fmpq(c)) for c in (1, 2, 3, 4)], interval(2.0, 2.0)), [49])


def test_distances_are_rounded_up():
    assert 1 + 2**-41 < above(1.0) < 1 + 2**-39 and 0 < above(0.0) < 1e-100
    for point, distance in (0.5, 2.5), (2.5, 3.5):
        assert distance < interval(-1.0, 3.0).distance_from(point).item() < distance + 1e-9


def test_boxes_are_closed_and_every_side_counts():
    outer = Intervals.between(np.zeros((2, 4)), np.ones((2, 4)))
    boxes = Intervals.between(np.array([[0, 1, -1, 2], [0, 1, 0, 0.0]]), np.array([[1, 1, 1, 3], [1, 1, 1, 1.0]]))
    assert boxes.lies_in(outer).tolist() == [True, True, False, False]
    assert (boxes & outer).is_empty().tolist() == [False, False, False, True]
    assert boxes.columns(np.array([False, False, True, True])).upper[0].tolist() == [1, 3]


@pytest.mark.parametrize(("polynomial", "vertex"), [([1, 0, -2], 0), ([-1, 4, -2], 1)])
@pytest.mark.parametrize(
    ("side", "narrowed"), [((-3, 3), (-2, 2)), ((-0.5, 3), (1, 2)), ((-3, 0.5), (-2, -1)), ((-1.5, 1.5), (-1.5, 1.5))]
)
def test_a_quadratic_is_inverted_on_both_branches(polynomial, vertex, side, narrowed):
    """P = 1 - 2(x - vertex)² lies in [-7, -1] where |x - vertex| is from 1 to 2."""
    x, image = recurrence_of(polynomial, 0, 1)._by_roots(interval(*np.add(side, float(vertex))), interval(-7.0, -1.0))
    assert_is_hull(x, [Fraction(end) + vertex for end in narrowed])
    assert_is_hull(image, [1 - 2 * Fraction(end) ** 2 for end in narrowed] + [1] * (narrowed[0] < 0 < narrowed[1]))


@pytest.mark.parametrize("side", [(-2.0, 1.5), (0.1, 0.5), (1.5, 2.0), (-0.2, 0.1)])
@pytest.mark.parametrize("wanted", [(0.7, 0.9), (-0.1, 0.1), (-1.5, -1.0), (90.0, 99.0)])
def test_shaving_is_that_of_the_spec(side, wanted):
    cubic, (left, right), (low, high) = recurrence_of(CUBIC, 0, 1), side, wanted
    slope, width = horner(cubic.derivative, interval(*side)), right - left
    fall, rise = max(-slope.lower.item(), 2**-30), max(slope.upper.item(), 2**-30)
    at_left, at_right = values(CUBIC, np.array(side))
    lower = left + max(0, (low - at_left) / rise, (at_left - high) / fall)
    upper = right - max(0, (at_right - high) / rise, (low - at_right) / fall)
    x, image = cubic._by_shaving(interval(*side), interval(*wanted))
    assert x.is_empty() if lower > upper else [*x.lower, *x.upper] == pytest.approx([lower, upper], abs=1e-11)
    least, most = (
        max(at_left - fall * width, at_right - rise * width),
        min(at_left + rise * width, at_right + fall * width),
    )
    assert [*image.lower, *image.upper] == pytest.approx([least, most], abs=1e-11)
    assert image.magnitude() <= image.size and (x.is_empty() or x.magnitude() <= x.size)


@pytest.mark.parametrize("polynomial", [QUADRATIC, CUBIC])
@pytest.mark.parametrize("b", ["-3/2", "0"])
def test_a_sweep_narrows_a_coordinate_by_each_neighbour(polynomial, b):
    """Of five coordinates, two are known. The one after them follows, and the one before if b is not 0."""
    lower, upper = np.full((2, 5, 1), [[[-9.0]], [[9.0]]])
    lower[1:3] = upper[1:3] = [[0.25], [0.5]]
    x, b = recurrence_of(polynomial, b, 5).sweep(Intervals.between(lower, upper)), float(Fraction(b))
    assert [*x.lower[3], *x.upper[3]] == pytest.approx([values(polynomial, 0.5) + b * 0.25] * 2)
    assert not b or [*x.lower[0], *x.upper[0]] == pytest.approx([(0.5 - values(polynomial, 0.25)) / b] * 2)


def linearised(polynomial, b, c):
    """Return F and DF at one point."""
    unit = np.eye(len(c))
    coupling = b * np.roll(unit, -1, axis=1) - np.roll(unit, 1, axis=1)
    return values(polynomial, c) + coupling @ c, np.diag(values(polynomial, c, 1)) + coupling


@pytest.mark.parametrize("period", [1, 2, 3])
def test_krawczyks_operator_for_any_proposed_inverse(monkeypatch, period):
    rng = np.random.default_rng(period)
    c, r, y = rng.uniform(-1, 1, period), rng.uniform(0.1, 0.3, period), rng.uniform(-1, 1, (period, period))
    monkeypatch.setattr(recurrence, "_propose_inverses", lambda _: y[None])
    f, df = linearised(QUADRATIC, 0.3, c)
    spread = np.abs(np.eye(period) - y @ df) @ r + np.abs(y) @ (2.8 * r * r)
    operator = Krawczyk(recurrence_of(QUADRATIC, "3/10", period), c[:, None])
    image, reach = operator.image(r[:, None]), operator.reach(r[:, None])
    for excess in (
        c - y @ f - spread - image.lower[:, 0],
        image.upper[:, 0] - (c - y @ f + spread),
        reach[:, 0] - np.abs(y @ f) - spread,
    ):
        assert (excess > 0).all() and (excess < 1e-10).all()


def test_the_radius_covers_the_rounding_of_each_matrix_product():
    """The map is all but affine, so rounding is all that widens the image."""
    polynomial, c = ["100", "5/2", f"1/{10**40}"], np.array([0.0, 0.0, 0.0])
    f, df = linearised(polynomial, 0.5, c)
    operator, gain = Krawczyk(recurrence_of(polynomial, "1/2", 3), c[:, None]), np.abs(np.linalg.inv(df))
    for r, least in (0, gain @ np.abs(f) * 2**-45), (2**30, gain @ np.abs(df).sum(axis=1) * 2**30 * 2**-44):
        spread = operator._spread(np.full((3, 1), float(r)))[:, 0]
        assert (least < spread).all() and (spread < 1.2 * least).all()


def test_the_image_covers_the_rounding_of_its_centre(monkeypatch):
    monkeypatch.setattr(recurrence, "_propose_inverses", np.zeros_like)
    image = Krawczyk(recurrence_of(QUADRATIC, 0, 1), np.array([[6.0]])).image(np.zeros((1, 1)))
    assert image.upper - 6 == 6 - image.lower == 3 * math.ulp(6)


def test_a_singular_matrix_spoils_no_other_inverse():
    inverses = recurrence._propose_inverses(np.array([[[0.0]], [[4.0]], [[1e-13 - 1e-9]]]))
    assert inverses.ravel().tolist() == pytest.approx([1e9, 0.25, 0])


def test_only_a_vertex_at_zero_is_skipped():
    vertex = 1 - Fraction(1, 2**53)
    parabola = recurrence_of([str(vertex**2), str(-2 * vertex), "1"], 0, 1)
    x, _ = parabola._by_roots(interval(-9.0, 9.0), interval(0.0, 4.0))
    assert_is_hull(x, [vertex - 2, vertex + 2])


@pytest.mark.parametrize("polynomial", [QUADRATIC, CUBIC])
def test_a_sweep_keeps_a_coordinate_that_fits_both_neighbours(polynomial):
    lower, upper = np.full((2, 6, 1), [[[-9.0]], [[9.0]]])
    known = np.array([[0.25], [0.5], [values(polynomial, 0.5) + 0.25]])
    lower[1:4], upper[1:4] = known - 1e-9, known + 1e-9
    x = recurrence_of(polynomial, 1, 6).sweep(Intervals.between(lower, upper))
    assert x.lower[2] < 0.5 < x.upper[2]


@pytest.mark.parametrize("polynomial", [CUBIC, ["0", "0", "0", f"1/{10**15}"]])
def test_shaving_keeps_every_size_and_rounds_each_step_down(monkeypatch, polynomial):
    cubic, steps = recurrence_of(polynomial, 0, 1), []
    x = Intervals.between(np.linspace(-9, -1, 20), np.linspace(1, 9, 20))
    wanted = Intervals.between(np.geomspace(1e3, 1e6, 20), np.full(20, 1e6))
    gaps = (wanted - horner(cubic.polynomial, Intervals(x.lower, x.lower, x.size))).lower
    rises = np.maximum(horner(cubic.derivative, x).upper, 2**-30)

    def watched(operation):
        def run(first, second):
            for each in first, second:
                assert np.all((each.lower > each.upper) | (each.magnitude() <= each.size))
            if first.upper is x.lower:
                steps.append(second.lower)
            return operation(first, second)

        return run

    for name in ("__add__", "__mul__", "__and__"):
        monkeypatch.setattr(Intervals, name, watched(getattr(Intervals, name)))
    cubic._by_shaving(x, wanted - wanted)
    cubic._by_shaving(x, wanted)
    for step, gap, rise in zip(steps[-1], gaps, rises, strict=True):
        assert 0 < Fraction(step) * Fraction(rise) <= Fraction(gap)
