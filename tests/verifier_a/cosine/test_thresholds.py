"""The tables and thresholds of the bulk test. Each must give away all of the tables' error, and no more."""

from fractions import Fraction
from math import floor

import numpy as np
import pytest
from flint import fmpq

from jurat_verifier_a.kinds.cosine import bulk, walk
from jurat_verifier_a.kinds.cosine.box import Block
from jurat_verifier_a.kinds.cosine.bulk import FINE
from jurat_verifier_a.kinds.cosine.minimum import Surd
from jurat_verifier_a.kinds.finding import Refusal
from tests.support import cosine as truth


def circle(top, angles):
    phases = np.outer(np.arange(top + 1), angles) * np.pi / 4096
    return np.stack([np.cos(phases), np.sin(phases)])


def test_the_grid_has_every_angle_in_whole_rows():
    table = bulk._whole_grid(3)
    angles = np.rint(np.arctan2(table[1, 1], table[0, 1]) * 4096 / np.pi)
    assert set(angles) == set(range(4097)) and len(angles) % walk.LANES == 0
    assert np.abs(table - FINE * circle(3, angles)).max() < 0.75


@pytest.mark.parametrize(
    ("level", "expected"),
    [
        (fmpq(1, 3), (FINE**2 // 3, FINE**2 // 3 + 1)),
        (fmpq(-1, 3), (-(FINE**2 // 3) - 1, -(FINE**2 // 3))),
        (fmpq(9), (9 * FINE**2,) * 2),
        (fmpq(10**9), (10 * FINE**2,) * 2),
        (fmpq(-(10**9)), (-10 * FINE**2,) * 2),
    ],
)
def test_a_level_is_rounded_outward_or_moved_to_just_beyond_every_set(level, expected):
    assert bulk._bounds(Surd(level), 3) == expected


@pytest.mark.parametrize(
    ("family", "measure", "on_grid"),
    [("chowla", -5000, (-5000 - 3) * FINE), ("newman", 5000**2, (5000 - 6) ** 2), ("newman", 25, 0)],
)
def test_the_lower_bound_is_that_of_the_grid_test(family, measure, on_grid):
    curvature = sum(k * k * c for k, c in enumerate(truth.coefficients(family, (2, 3, 7))))
    bound = on_grid - Fraction(74, 10**9) * curvature * FINE**2
    assert bulk._lower_bound(family == "newman", (2, 3, 7), measure) == floor(bound)


@pytest.mark.parametrize(
    ("newman", "level", "coarse_floor", "fine_floor"),
    [
        (False, Fraction(-3, 2), -8192 - 3, -3 * FINE // 2 - 3),
        (False, 10, 2**15 - 1, 10 * FINE - 3),
        (False, -10, -(2**15), -10 * FINE - 3),
        (True, Fraction(9, 4), 8191 - 6, (3 * FINE // 2 - 6) ** 2),
        (True, 0, 0, 0),
    ],
)
def test_what_the_walk_is_given(monkeypatch, newman, level, coarse_floor, fine_floor):
    given, probes = [], list(range(5, 4096, 60))
    monkeypatch.setattr(walk, "walk", lambda *arguments: given.extend(arguments) or (0, 0))
    bulk._walk(newman, Block((), 1, 3, 9), int(level * FINE**2), probes, 1)
    coarse, fine = given[4], given[6]
    assert (given[5], given[8]) == (coarse_floor, fine_floor)
    assert np.abs(coarse - 2**14 // 3 * circle(9, probes[:32])).max() < 0.501
    assert np.abs(fine - FINE * circle(9, (probes * 2)[:128])).max() < 0.75


@pytest.mark.parametrize(
    ("level", "most_open", "most_survivors", "most_listed", "outcome"),
    [
        (-2, 1, 4, 3, [True] * 4),
        (-2, 1, 4, 2, "over_budget"),
        (-2, 1, 3, 9, "bad_certificate"),
        (-1, 4, 4, 9, [False] * 4),
        (-1, 3, 4, 9, "over_budget"),
    ],
)
def test_a_walk_cut_short_is_a_refusal(monkeypatch, level, most_open, most_survivors, most_listed, outcome):
    """Each of the four sets of one element has the minimum -1."""
    monkeypatch.setattr(bulk, "_MAX_OPEN", most_open)
    monkeypatch.setattr(bulk, "_MAX_SURVIVORS", most_survivors)
    try:
        found = [
            better for _, better in bulk.contenders("chowla", Block((), 1, 1, 4), Surd(fmpq(level)), [], most_listed)
        ]
    except Refusal as refusal:
        found = refusal.reason
    assert found == outcome
