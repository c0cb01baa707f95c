"""The walk against brute force, on small random tables, whose sums often equal a floor."""

from itertools import combinations, product
from math import comb

import numpy as np
import pytest

from jurat_verifier_a.kinds.cosine import walk

TOP = 7


def interpreted(kernel):
    """Spare the compiler a kernel that is otherwise only called from `walk`."""
    return getattr(kernel, "py_func", kernel)


def least(table, members, measure):
    return min(measure(*map(int, column)) for column in table[:, list(members)].sum(axis=1).T)


def walked(newman, prefix, start, count, tables, floors, *, split=4, most_survivors=99, capacity=99):
    """Blocks of more than `split` sets are said to be too large for a table."""
    coarse, fine, grid = tables
    sizes = np.array([[comb(pool, k) for k in range(count + 1)] for pool in range(TOP + 1)])
    sizes[sizes > split] = walk.TAILS + 1
    fine, grid = (np.repeat(table, walk.LANES // 2, axis=2).astype(np.int32) for table in (fine, grid))
    found, lows = np.zeros((capacity, len(prefix) + count), np.int64), np.zeros(capacity, np.int64)
    block = newman, np.array(prefix, np.int64), start, sizes
    stored, survivors = walk.walk(
        *block, coarse.astype(np.int16), floors[0], fine, grid, floors[1], most_survivors, found, lows
    )
    return sorted(zip(map(tuple, found[:stored].tolist()), lows[:stored].tolist(), strict=True)), survivors


@pytest.mark.parametrize("newman", [False, True])
@pytest.mark.parametrize(
    ("prefix", "start", "count", "split"), [((), 1, 3, 4), ((0,), 1, 2, 99), ((1, 2), 3, 2, 1), ((), 1, 5, 3)]
)
def test_the_walk_keeps_just_the_sets_that_reach_every_floor(newman, prefix, start, count, split):
    rough = (lambda x, y: max(abs(x), abs(y)) + (min(abs(x), abs(y)) + 1) // 2) if newman else lambda x, _: x
    exact = (lambda x, y: x * x + y * y) if newman else lambda x, _: x
    rng, sets = np.random.default_rng(count), [prefix + rest for rest in combinations(range(start, TOP + 1), count)]
    for _ in range(4):
        coarse, fine, grid = tables = rng.integers(-2, 3, (3, 2, TOP + 1, 4))
        low = sorted(least(coarse, members, rough) for members in sets)[len(sets) // 2]
        floor = sorted(least(grid, members, exact) for members in sets)[len(sets) // 3]
        survivors = [s for s in sets if least(coarse, s, rough) >= low and least(fine, s, exact) >= floor]
        kept = [(s, least(grid, s, exact)) for s in survivors if least(grid, s, exact) >= floor]
        assert walked(newman, prefix, start, count, tables, (low, floor), split=split) == (kept, len(survivors))


@pytest.mark.parametrize(("limits", "stored"), [({}, 7), ({"capacity": 2}, 2), ({"most_survivors": 2}, 3)])
def test_the_walk_stops_at_either_limit(limits, stored):
    found, survivors = walked(False, (), 1, 1, np.zeros((3, 2, TOP + 1, 2), int), (0, 0), split=1, **limits)
    assert len(found) == survivors == stored


def test_ceilings_are_the_greatest_sums():
    cosines = np.random.default_rng(1).integers(-9, 6, (TOP + 1, 5)).astype(np.int16)
    ceilings = interpreted(walk._ceilings)(cosines, 4)
    for start, k in product(range(1, TOP + 1), range(5)):
        if k <= TOP - start + 1:
            assert ceilings[start, k].tolist() == np.sort(cosines[start:], axis=0)[::-1][:k].sum(axis=0).tolist()


@pytest.mark.parametrize(("sums", "is_out"), [((0, 0), False), ((-1, 0), True), ((0, -1), True)])
def test_one_probe_puts_a_prefix_out_of_reach(sums, is_out):
    assert interpreted(walk._out_of_reach)(sums, (5, 5), 5) == is_out


def test_the_norm_is_never_below_the_modulus():
    widest = 2**14 + 129
    for x, y in product([-widest, *range(-4, 5), widest], repeat=2):
        assert x * x + y * y <= int(interpreted(walk._norm)(np.int16(x), np.int16(y))) ** 2
