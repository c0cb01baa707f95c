"""Kernels run as plain Python on small cases, the edge of 64 bits, and searches that prune or stop early."""

import math
import random
from itertools import combinations
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest

from jurat_verifier_a.kinds.statement import bulk, kernels
from tests.support.statements import value


def interpreted(kernel):
    """A compiled kernel would freeze a patched global, and cache it on disk."""
    return getattr(kernel, "py_func", kernel)


def test_sumsets_across_windows(monkeypatch):
    monkeypatch.setattr(kernels, "_WINDOW", 4)
    for rng in map(random.Random, range(60)):
        a, b = (sorted(rng.choices(range(-15, 15), k=rng.randint(1, 5))) for _ in "ab")
        size = interpreted(kernels.sumset_size)(kernels.array(a), kernels.array(b))
        assert size == len({x + y for x in a for y in b})


@pytest.mark.parametrize("error", [-3, 0, 1, 3])
def test_square_sums_do_not_trust_the_float(error, monkeypatch):
    monkeypatch.setattr(kernels, "math", SimpleNamespace(sqrt=lambda x: max(0, math.sqrt(x) + error)))
    for x in range(-3, 40):
        count = interpreted(kernels.square_sums)(kernels.array([x, 2]), kernels.array([0, -5]))
        assert count == sum(total in (0, 1, 4, 9, 16, 25, 36) for total in (x, x - 5))


def test_square_sums_of_an_unsorted_list(monkeypatch):
    monkeypatch.setattr(bulk, "COMPILED_FROM", 0)
    assert value("square_sums([1, 6], [3, -9, 0, -2])") == 4


@pytest.mark.parametrize("t", range(1, 6))
def test_a_block_marks_its_subsets_and_no_others(t):
    block, marks = [0, 2, 3, 5, 6], np.zeros(1000, np.uint8)
    interpreted(kernels._mark_subsets)(marks, kernels.array(block), kernels.array([[1 << p for p in range(7)]] * t))
    assert set(marks.nonzero()[0]) == {sum(1 << p for p in subset) for subset in combinations(block, t)}


@pytest.mark.parametrize("x", [2**30 - 1, 2**30, 2**30 + 1])
def test_a_squared_distance_near_the_end_of_a_word(x, monkeypatch):
    monkeypatch.setattr(bulk, "COMPILED_FROM", 0)
    assert value("closest_pair(P)", P=[[-x, -x], [x, x], [x, x - 1]]) == [1, 2]


def test_cliques_that_the_first_descent_misses():
    for seed in range(60):
        graph = nx.gnp_random_graph(16, 0.5, seed)
        assert value("clique_number(G)", G=[list(graph[v]) for v in graph]) == max(map(len, nx.find_cliques(graph)))


def test_hamiltonian_cycles_are_counted_up_to_the_cap():
    complete = [[w for w in range(5) if w != v] for v in range(5)]
    assert value("[hamiltonian_cycles(G, m) for m in range(1, 15)]", G=complete) == [*range(1, 13), 12, 12]
