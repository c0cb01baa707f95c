"""The form `system`: its steps against exact fractions at coarse scales, and claims at the edges of its rules."""

import json
import random
from fractions import Fraction
from itertools import product

import mpmath
import pytest

from jurat_verifier_b import kinds
from jurat_verifier_b.kinds.finding import Refusal
from jurat_verifier_b.kinds.zeros import numerals, system
from jurat_verifier_b.kinds.zeros.system import claim as reader
from jurat_verifier_b.kinds.zeros.system import newton
from jurat_verifier_b.kinds.zeros.system.cover import _halves, _is_in_any, cover
from jurat_verifier_b.kinds.zeros.system.evaluation import Equations, Values

HEAD = {"kind": "zeros", "version": 1, "form": "system"}


def claim(*equations, **members):
    names = {"variables": list("xy"[: len(equations)]), "equations": list(equations)}
    return HEAD | names | (members or {"at_least": 1})


def equations_at(bits, *trees):
    return Equations(reader.read_claim(claim(*trees)), bits)


def outcome(members, *zeros, complete=True):
    listed = [{"at": at.split(), "radius": radius.split()} for at, radius in zeros]
    finding = kinds.decide(json.dumps(members).encode(), json.dumps({"complete": complete, "zeros": listed}).encode())
    assert not finding.get("detail", "").startswith("unexpected"), finding
    return finding.get("reason") or (finding["verdict"], finding["exact"])


def nested(depth, *others):
    return [others[0], nested(depth - 1, *others), *others[1:]] if depth else "x"


@pytest.mark.parametrize(
    ("members", "reason"),
    [
        (claim(nested(120, "-")), None),
        (claim(nested(121, "-")), "over_budget"),
        (claim(nested(120, "**", "1")), None),
        (claim(nested(121, "**", "1")), "over_budget"),
        (claim(["**", "x", "-1000"]), None),
        (claim(["**", "x", "1001"]), "over_budget"),
        (claim(["**", "x", 2]), "unsupported"),
        (claim(["**", "x", "02"]), "unsupported"),
        (claim([]), "malformed"),
        (claim("1") | {"variables": ["1x"]}, "malformed"),
        (claim("1") | {"variables": [1]}, "malformed"),
        (claim("x", region=[[0, "1"]]), "malformed"),
        (claim([["x"]]), "malformed"),
        (claim({"x": "x"}), "malformed"),
        (claim("x") | {"variables": [f"x{i}" for i in range(40)], "equations": ["1"] * 40}, None),
        (claim("x") | {"variables": [f"x{i}" for i in range(41)], "equations": ["1"] * 41}, "over_budget"),
        (claim("x", region=[["1", "2/2"]]), "malformed"),
        (claim("x", region=[["1", "2"]] * 2), "malformed"),
        (claim("x", at_least=0), None),
        (claim("1" * 200), None),
        (claim("1" * 201), "over_budget"),
        (claim("1e-100"), None),
        (claim("1e101"), "over_budget"),
    ],
)
def test_the_edges_of_the_grammar(members, reason):
    try:
        reader.read_claim(members)
    except Refusal as refusal:
        assert refusal.reason == reason
    else:
        assert reason is None


def test_the_size_counts_strings(monkeypatch):
    monkeypatch.setattr(reader, "MAX_SIZE", 5)
    assert reader.read_claim(claim(["+", ["**", "x", "2"], "1"])).size == 5
    with pytest.raises(Refusal, match="over_budget"):
        reader.read_claim(claim(["+", ["**", "x", "2"], "1", "1"]))


@pytest.mark.parametrize("text", ["3", "-6/4", "03", "1.50", "-1.5e1", "15e-3", "2e+2"])
def test_numerals(text):
    assert numerals.numeral(text, "it") == Fraction(text)


@pytest.mark.parametrize(
    ("tree", "function"),
    [
        (["*", "x", "x", "y"], lambda x, y: x * x * y),
        (["/", ["-", "2", "y"], ["+", "x", "x", ["pi"]]], lambda x, y: (2 - y) / (2 * x + mpmath.pi)),
        (["+", ["**", "x", "0"], ["**", "y", "1"], ["**", "x", "-1"]], lambda x, y: 1 + y + 1 / x),
        (["-", ["**", "x", "3"], ["**", "y", "-2"]], lambda x, y: x**3 - y**-2),
        (["*", ["exp", ["-", "x"]], ["log", "y"]], lambda x, y: mpmath.exp(-x) * mpmath.log(y)),
        (["+", ["sin", "x"], ["cos", "y"]], lambda x, y: mpmath.sin(x) + mpmath.cos(y)),
        (["*", ["e"], ["atan", "x"], ["sqrt", "y"]], lambda x, y: mpmath.e * mpmath.atan(x) * mpmath.sqrt(y)),
    ],
)
def test_values_and_derivatives(tree, function):
    equations = equations_at(30, tree, "y")
    for x, y in ((3, 5), (7, 2)):
        values = equations.evaluate([(x << 28, x << 28), (y << 28, y << 28)])
        found = [values.at[equations.places[0]], *map(equations.jacobian(values)[0].get, (0, 1))]
        for (lo, hi), order in zip(found, [(0, 0), (1, 0), (0, 1)], strict=True):
            assert lo <= mpmath.diff(function, (x / 4, y / 4), order) * 2**30 <= hi < lo + 1000


@pytest.mark.parametrize(
    ("tree", "box", "expected"),
    [
        (["sqrt", "x"], (-3, -1), None),
        (["sqrt", "x"], (-3, 0), ((0, 0), False)),
        (["sqrt", "x"], (0, 4), ((0, 2), False)),
        (["sqrt", "x"], (1, 4), ((1, 2), True)),
        (["log", "x"], (-3, 0), None),
        (["log", "x"], (0, 1), (None, False)),
        (["log", "x"], (1, 1), ((-1, 2), True)),
        (["/", "6", "x"], (0, 0), None),
        (["/", "6", "x"], (0, 1), (None, False)),
        (["/", "6", "x"], (-1, 0), (None, False)),
        (["/", "6", "x"], (1, 2), ((3, 6), True)),
        (["/", "6", "x"], (-2, -1), ((-6, -3), True)),
        (["*", "6", "x"], (0, 0), ((0, 0), True)),
        (["**", "x", "0"], (0, 0), ((1, 1), True)),
        (["**", "2", "9"], (0, 0), ((512, 512), True)),
        (["sin", ["/", "1", "x"]], (-1, 1), ((-1, 1), False)),
        (["atan", ["/", "1", "x"]], (-1, 1), (None, False)),
        (["+", "1", ["/", "1", "x"]], (-1, 1), (None, False)),
        (["exp", "x"], (0, 2840), (None, False)),
        (["**", "x", "512"], (-256, 1), ((0, 2**4096), True)),
        (["**", "x", "512"], (-257, 1), (None, False)),
        (["-", "x"], (0, 2**4096), ((-(2**4096), 0), True)),
        (["-", "x"], (0, 2**4096 + 1), (None, False)),
    ],
)
def test_where_an_operation_is_defined_and_smooth(tree, box, expected):
    equations = equations_at(0, tree)
    values = equations.evaluate([box])
    assert (values and (values.at[equations.places[0]], values.smooth)) == expected


def test_only_an_enclosure_that_misses_zero_excludes():
    for x, excludes in [((0, 1), False), ((-1, 0), False), (None, False), ((1, 2), True), ((-2, -1), True)]:
        assert equations_at(0, "x").excludes_zero(Values([x], True)) is excludes


class Given:
    """Equations whose values at the centre and whose derivatives are any intervals at all."""

    bits, places = 3, (0, 1)

    def __init__(self, values, rows):
        self.evaluate = lambda _box: Values(values, True)
        self.jacobian = lambda _values: rows


def test_the_image_holds_the_exact_bounds(monkeypatch):
    rng = random.Random(1)

    def some(width):
        return (lo := rng.randint(-7, 3)), lo + rng.choice(width)

    for _ in range(200):
        width = rng.choice([[0], [0, 1, 2, 3]])
        values, radii = [some(width), some(width)], [rng.randint(1, 30), rng.randint(1, 30)]
        rows = [{0: some(width), 1: some(width)}, {1: some(width)}]
        y = [[rng.randint(-9, 9), rng.randint(-9, 9)] for _ in range(2)]
        monkeypatch.setattr(newton, "propose_inverse", lambda _matrix, _bits, y=y: y)
        bounds = newton.image(Given(values, rows), [0, 0], radii, Values([], True))
        for i, (step, noise, spread) in enumerate(zip(*bounds, strict=True)):
            assert all(abs(y[i][0] * f + y[i][1] * g - 8 * step) <= 8 * noise for f, g in product(*values))
            for a, b, d in product(rows[0][0], rows[0][1], rows[1][1]):
                defects = 64 * (i == 0) - y[i][0] * a, 64 * (i == 1) - y[i][0] * b - y[i][1] * d
                assert abs(defects[0]) * radii[0] + abs(defects[1]) * radii[1] <= 64 * spread


@pytest.mark.parametrize(
    ("step", "noise", "spread", "unique", "narrowed"),
    [
        (-3, 2, 4, [(91, 109)], [(97, 109)]),
        (3, 2, 5, None, [(90, 104)]),
        (1, 1, 1, [(97, 103)], [(97, 101)]),
        (-13, 1, 2, None, [(110, 110)]),
        (14, 1, 2, None, None),
    ],
)
def test_what_follows_from_the_bounds(step, noise, spread, unique, narrowed, monkeypatch):
    monkeypatch.setattr(newton, "image", lambda *_: newton.Image([step], [noise], [spread]))
    equations = equations_at(0, "x")
    assert newton.contraction_test(equations, [100], [10]) == unique
    assert newton.contraction_test(equations, [100], [0]) is None
    assert newton.newton_step(equations, [(90, 110)], None) == narrowed


def test_the_contraction_test_looks_at_the_whole_box():
    for tree in (["+", "x", ["*", "0", ["sqrt", ["+", "x", "1"]]]], ["+", "x", ["*", "0", ["sqrt", ["-", "1", "x"]]]]):
        assert newton.contraction_test(equations_at(8, tree), [0], [256]) is None
        assert newton.contraction_test(equations_at(8, tree), [0], [255]) is not None


def test_boxes_are_closed():
    sides = reader.read_claim(claim("x", region=[["-5/2", "7/2"]]))
    assert [system._is_in_region([box], sides, 0) for box in [(-2, 3), (-5, -3), (4, 5)]] == [True, False, False]
    for box in [(-3, 0), (0, 4), (3, 4), (-3, -2)]:
        with pytest.raises(Refusal, match="undecided"):
            system._is_in_region([box], sides, 0)
    for one in product([(0, 5), (-1, 5), (0, 6)], [(2, 7), (1, 7), (2, 8)]):
        assert _is_in_any(one, [[(0, 5), (2, 7)]]) is (one == ((0, 5), (2, 7)))
    for lo, hi in product(range(-3, 0), range(1, 4)):
        [(middle, right)], [(left, same)] = _halves([(lo, hi)], 0)
        assert (left, same, right) == (lo, middle, hi) and lo < middle < hi


def test_a_uniqueness_box_is_the_one_that_was_proved(monkeypatch):
    proved = []
    monkeypatch.setattr(system, "contraction_test", lambda _, *box: proved.append(box) or len(proved) == 7)
    box, _ = system._prove_unique(equations_at(0, "x"), system.Hint([Fraction(5)], [Fraction(3 << 12)]), 1)
    assert proved[-1] == ([5], [3]) and box == [(2, 8)]


def test_the_cover_starts_from_the_region_rounded_outward(monkeypatch):
    given = []
    monkeypatch.setattr(system, "cover", lambda *arguments: given.extend(arguments))
    outcome(claim(["+", "x", "1", "1", "1", "1"], "y", region=[["1/3", "5/3"], ["0", "1"]]))
    equations, [(lo, hi), _], _, budget = given
    assert 3 * lo < 1 << equations.bits and 5 << equations.bits < 3 * hi and equations.bits >= 192
    assert budget == 1000 + 30_000_000 // (7 * 3)


SQUARES = ["-", ["*", "x", "x"], "4"]
BOTH = ("2", "0.1"), ("-2.01", "0.1")


@pytest.mark.parametrize(
    ("members", "zeros", "expected"),
    [
        ({"exactly": 2}, BOTH, ("certified", {"zeros": 2})),
        ({"exactly": 1}, BOTH, ("refuted", {"found": 2})),
        ({"exactly": 3}, BOTH, ("refuted", {"zeros": 2})),
        ({"at_least": 2}, BOTH, ("certified", {"found": 2})),
        ({"at_least": 3}, BOTH, ("refuted", {"zeros": 2})),
        ({"exactly": 1}, BOTH[:1], "bad_certificate"),
        ({"at_least": 2}, [BOTH[0], ("2.01", "0.1")], "bad_certificate"),
        ({"at_least": 1}, [("2", "0")], "bad_certificate"),
        ({"at_least": 1}, [("2", "1e-100")], ("certified", {"found": 1})),
        ({"at_least": 1}, [("2", "1e-101")], "bad_certificate"),
    ],
)
def test_the_count(members, zeros, expected):
    assert outcome(claim(SQUARES, region=[["-3", "3"]], **members), *zeros) == expected


def test_the_budget_of_the_cover():
    equations = equations_at(100, ["+", ["*", "x", ["+", "x", "0"]], "1/2"])
    for budget in (3, 4):
        assert cover(equations, [(-1 << 100, 1 << 100)], [], budget) is None
    with pytest.raises(Refusal, match="over_budget"):
        cover(equations, [(-1 << 100, 1 << 100)], [], 2)


@pytest.mark.parametrize("missing", [-2, -1, 1, 2])
def test_the_cover_reaches_every_part_of_the_region(missing):
    members = claim(["*", *(["-", "x", str(root)] for root in (-2, -1, 1, 2))], region=[["-3", "3.1"]])
    assert outcome(members, *((str(x), "0.01") for x in (-2, -1, 1, 2) if x != missing)) == "bad_certificate"


def test_a_high_power_of_a_moderate_number():
    equations = equations_at(192, ["**", "x", "1000"])
    assert equations.evaluate([(2 << 192, 2 << 192)]).at[-1] == (1 << 1192, 1 << 1192)


def test_the_shape_of_the_list_of_zeros():
    zero = {"at": ["1"], "radius": ["1"]}
    assert len(system._read_hints([zero] * 1000, 1)) == 1000
    for zeros in ([zero] * 1001, [zero, None], {}):
        with pytest.raises(Refusal, match="bad_certificate"):
            system._read_hints(zeros, 1)
