"""The bulk side of the kind cosine, given tables that err by as much as their proofs allow."""

import random
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from jurat_verifier_b.kinds.cosine import bulk, grid, products, search, sieve, waves
from jurat_verifier_b.kinds.cosine.blocks import Block
from jurat_verifier_b.kinds.cosine.levels import Rational
from jurat_verifier_b.kinds.finding import Refusal

UNIT = 2**grid.BITS


def test_the_table_and_its_first_angle():
    table = np.array(grid.cosine_table())
    assert len(table) == 8192 and abs(table - np.cos(np.arange(8192) * np.pi / 4096) * UNIT).max() < 0.51


@pytest.mark.parametrize("terms", [1, 2, 5, 128])
def test_bounds_allow_a_unit_of_error_in_every_entry(terms, monkeypatch):
    monkeypatch.setattr(waves, "_TILE_ENTRIES", 14)
    rng = random.Random(1)
    entries = [0, 1, UNIT // terms, UNIT - 1, *(rng.randrange(UNIT >> rng.randrange(9)) for _ in range(40))]
    sets = np.arange(len(entries), dtype=np.uint8).repeat(terms).reshape(-1, terms)
    table = np.array([[x, 0] for x in entries], dtype=np.int32)
    for x, low, high in zip(entries, *waves.least_value("newman", table, sets), strict=True):
        assert int(low) * UNIT <= (terms * max(x - 1, 0)) ** 2 and (terms * (x + 1)) ** 2 <= int(high) * UNIT
    for x, low, high in zip(entries, *waves.least_value("chowla", -table, sets), strict=True):
        assert (low, high) == (terms * (-x - 1), terms * (1 - x))


@pytest.mark.parametrize("elements", [[1], [1, 2], [3, 7, 128], range(1, 129), [*range(32), *range(97, 129)]])
def test_the_sag_is_that_of_the_specification_rounded_up(elements):
    chowla, newman = sum(a * a for a in elements), sum(2 * (a - b) ** 2 for a, b in combinations(elements, 2))
    for family, curvature in (("chowla", chowla), ("newman", newman)):
        for stride in (1, 4, 64):
            exact = Fraction(curvature * stride**2 * 74 * UNIT, 10**9)
            [found] = waves.sag(family, np.array([elements], dtype=np.uint8), stride).tolist()
            assert exact <= found <= exact + 1 + Fraction(curvature, 2**16)


def test_the_grid_test_reads_every_angle_from_0_to_pi(monkeypatch):
    asked = []
    monkeypatch.setattr(bulk, "wave_table", lambda *given: asked.append(given[2]) or waves.wave_table(*given))
    sets = np.array([[1, 2]], dtype=np.uint8)
    assert bulk._Tests("chowla", 3, -9 * UNIT // 8, -9 * UNIT // 8, []).grid_test(sets) == ([], [(1, 2)])
    assert [list(angles) for angles in asked] == [list(range(0, 4097, stride)) for stride in (64, 16, 4, 1)]


def test_a_set_whose_bound_touches_the_level_stays_open(monkeypatch):
    # The bounds of the set {a} are a - 1 and a + 1, and the sag is 2.
    monkeypatch.setattr(bulk, "least_value", lambda _family, _table, sets: (sets[:, 0] - 1, sets[:, 0] + 1))
    monkeypatch.setattr(bulk, "sag", lambda *_: 2)
    tests, sets = bulk._Tests("chowla", 1, 10, 11, [0]), np.arange(7, 17, dtype=np.uint8)[:, None]
    assert tests.survivors(sets).ravel().tolist() == list(range(9, 17))
    assert tests.grid_test(sets) == ([(15,), (16,)], [(a,) for a in range(9, 15)])


def kept(test, long, short):
    alive = np.full((len(long), -(-len(short) // 64)), 2**64 - 1, dtype=np.uint64)
    test.apply(alive, np.array(long, dtype=np.int32), np.array(short, dtype=np.int32))
    return np.unpackbits(alive.view(np.uint8), axis=1)[:, : len(short)].astype(bool)


def near_steps(rng, step, spreads, columns, rows):
    """Sums on both sides of the edges of steps. The wider spreads leave the window."""
    limit = 2**29 // step
    draw = [max(-limit, min(rng.randint(-s, s), limit)) for s in rng.choices(spreads, k=rows * columns)]
    return (np.array(draw) * step + rng.choices([-1, 0], k=len(draw))).reshape(rows, columns)


@pytest.mark.parametrize(("level", "terms"), [(-2 * UNIT + 5, 5), (-UNIT + 4, 3), (2, 3), (9 * UNIT, 2)])
def test_the_threshold_keeps_what_the_error_may_lift_to_the_level(level, terms, monkeypatch):
    monkeypatch.setattr(sieve, "_TILE_WORDS", 100)
    rng = random.Random(2)
    long, short = (near_steps(rng, UNIT // 8, [9, 80], 2, rows) for rows in (130, 129))
    best = (long[:, None] + short).min(axis=2) + terms
    found = kept(sieve._Threshold(level, terms), long, short)
    assert found[best >= min(level, terms * UNIT)].all() and found[best < level].mean() < 0.5


@pytest.mark.parametrize(("side", "terms"), [(40, 7), (35, 2), (UNIT + 8, 9), (UNIT + 13, 4), (6 * UNIT + 39, 40)])
def test_the_square_keeps_what_the_error_may_move_out_of_the_disc(side, terms, monkeypatch):
    monkeypatch.setattr(sieve, "_TILE_WORDS", 100)
    rng, level = random.Random(3), -(-2 * (side * side + (side < UNIT) * 9 * UNIT) // UNIT)
    test = sieve._Square(level, terms)
    assert 2 * (test._reach * test._step + terms) ** 2 <= level * UNIT
    for spreads in ([test._reach], [test._reach, 70], [70]):
        long, short = (near_steps(rng, test._step, spreads, 2, rows) for rows in (200, 150))
        outside = abs(long[:, None] + short).max(axis=2) >= test._reach * test._step
        found = kept(test, long, short)
        assert found[outside].all() and not found.all()


@pytest.mark.parametrize("level", [-UNIT, -1, 0])
def test_no_square_fits_in_an_empty_disc(level):
    assert not sieve._Square(level, 1).can_exclude and not sieve._Square(level, 0).can_exclude
    assert sieve.Sieve("newman", Block((0,), 1, 14, 6), level, [700, 4096])._rounds == []


def test_a_word_with_any_one_bit_is_unpacked():
    block = Block((), 1, 65, 1)
    tested = sieve.Sieve("chowla", block, 0, [])
    for bit in range(64):
        tested._sift = lambda *_, bit=bit: np.array([[1 << bit]], dtype=np.uint64)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sieve, "products_of", lambda _: [([], [products.Choice(1, 65, 1)])])
            assert [len(sets) for sets in tested.remaining()] == [1]


@pytest.mark.parametrize(
    "block", [Block((), 1, 10, 4), Block((0, 3), 5, 17, 9), Block((2,), 3, 80, 1), Block((), 1, 14, 6)]
)
def test_small_pieces_list_each_set_once(block, monkeypatch):
    for module, name, small in [(products, "_LONG_SIDE", 9), (products, "_IMBALANCE", 2), (bulk, "_BATCH_SETS", 50)]:
        monkeypatch.setattr(module, name, small)
    monkeypatch.setattr(sieve, "_UNPACKED_WORDS", 7)
    batches = list(bulk.contenders("chowla", block, Rational(-(10**30), 1), []))
    assert sorted(one for better, _ in batches for one in better) == list(block.sets())
    assert not any(better or left for better, left in bulk.contenders("newman", block, Rational(10**30, 1), [7]))


@pytest.mark.parametrize(("family", "level"), [("chowla", Rational(-12, 5)), ("newman", Rational(1, 2))])
def test_probes_drop_only_worse_sets(family, level, monkeypatch):
    monkeypatch.setattr(sieve, "_SETS_PER_ROUND", 0)
    block, probes = Block((0,) if family == "newman" else (1,), 2, 15, 5), list(range(150, 4097, 97))
    sets = np.array(list(block.sets()))
    sums = np.exp(1j * np.pi / 4096 * np.outer(np.arange(15), probes))[sets].sum(axis=1)
    least = (sums.real if family == "chowla" else abs(sums) ** 2).min(axis=1)
    lower = level.enclose(grid.BITS)[0]
    left = np.concatenate(list(sieve.Sieve(family, block, lower, probes).remaining()))
    assert len(left) < len(sets) / 2
    left = bulk._Tests(family, 15, lower, lower + 1, probes).survivors(left)
    assert sorted(left.tolist()) == sets[least * UNIT >= lower].tolist() != []


def test_without_numpy_a_block_is_compared_exactly_or_refused(monkeypatch):
    block, bar = Block((), 1, 8, 2), Rational(-9, 8)
    monkeypatch.setattr(search, "find_spec", lambda _name: None)
    monkeypatch.setattr(search, "MAX_OPEN", 21)
    assert list(search.standings("chowla", block, bar, [])) == [(search.TIED, (a, 2 * a)) for a in (1, 2, 3)]
    monkeypatch.setattr(search, "MAX_OPEN", 20)
    with pytest.raises(Refusal, match="undecided"):
        list(search.standings("chowla", block, bar, []))


@pytest.mark.parametrize(
    ("module", "name", "most", "reason"),
    [(search, "MAX_OPEN", 3, "over_budget"), (bulk, "MAX_SURVIVORS", 21, "bad_certificate")],
)
def test_the_limits_on_what_is_left(module, name, most, reason, monkeypatch):
    monkeypatch.setattr(bulk, "_BATCH_SETS", 1)
    monkeypatch.setattr(sieve, "_UNPACKED_WORDS", 4)
    monkeypatch.setattr(module, name, most)
    assert len(list(search.standings("chowla", Block((), 1, 8, 2), Rational(-9, 8), []))) == 3
    monkeypatch.setattr(module, name, most - 1)
    with pytest.raises(Refusal, match=reason):
        list(search.standings("chowla", Block((), 1, 8, 2), Rational(-9, 8), []))
