"""The operations on graphs against NetworkX and brute force."""

from collections import Counter
from itertools import combinations, count

import networkx as nx
import pytest


def random_graph(rng, most, directed=False):
    return nx.gnp_random_graph(rng.randint(0, most), rng.uniform(0.1, 0.9), rng.getrandbits(32), directed)


def lists(graph):
    return tuple(tuple(sorted(graph[v])) for v in range(len(graph)))


def clique_number(graph):
    return max(map(len, nx.find_cliques(graph)), default=0)


def has_colouring(graph, k, colours=()):
    if (v := len(colours)) == len(graph):
        return True
    free = set(range(min(k, len(set(colours)) + 1))) - {colours[w] for w in graph[v] if w < v}
    return any(has_colouring(graph, k, (*colours, colour)) for colour in free)


def test_building_and_components(verifier, rng, rounds):
    for _ in rounds(50):
        graph = random_graph(rng, 9)
        chosen = tuple(rng.sample(list(graph), rng.randint(0, len(graph))))
        part = nx.relabel_nodes(graph.subgraph(chosen), {v: i for i, v in enumerate(chosen)})
        assert verifier.value(["graph", len(graph), tuple(graph.edges)]) == lists(graph)
        assert verifier.value(["induced", lists(graph), chosen]) == lists(part)
        assert verifier.value(["components", lists(graph)]) == nx.number_connected_components(graph)


def test_distances(verifier, rng, rounds):
    for _ in rounds(50):
        graph = random_graph(rng, 9, directed=True)
        lengths = dict(nx.all_pairs_shortest_path_length(graph))
        expected = tuple(tuple(lengths[v].get(w, -1) for w in graph) for v in graph)
        assert verifier.value(["distances", lists(graph)]) == expected, lists(graph)


def test_cliques_and_independent_sets(verifier, rng, rounds):
    for _ in rounds(50):
        graph = random_graph(rng, 14)
        sizes = Counter(map(len, nx.enumerate_all_cliques(nx.complement(graph))))
        assert verifier.value(["clique_number", lists(graph)]) == clique_number(graph), lists(graph)
        assert verifier.value(["independence_number", lists(graph)]) == len(sizes), lists(graph)
        assert verifier.value(["independence_counts", lists(graph)]) == (1, *sizes.values()), lists(graph)


def test_colourings(verifier, rng, rounds):
    for _ in rounds(80):
        graph = random_graph(rng, 12)
        least, k = next(k for k in count() if has_colouring(graph, k)), rng.randint(0, 5)
        assert verifier.value(["chromatic_number", lists(graph)]) == least, lists(graph)
        assert verifier.value(["colourable", lists(graph), k]) == (k >= least), lists(graph)


def test_hamiltonian_cycles(verifier, rng, rounds):
    for _ in rounds(60):
        graph, most = random_graph(rng, 7), rng.choice([1, 3, 10**6])
        expected = sum(len(cycle) == len(graph) for cycle in nx.simple_cycles(graph))
        assert verifier.value(["hamiltonian_cycles", lists(graph), most]) == min(expected, most), lists(graph)


def test_the_searches_that_the_default_budget_must_cover(verifier):
    squares = {x * x % 101 for x in range(1, 101)}
    paley = nx.Graph((u, v) for u, v in combinations(range(101), 2) if v - u in squares)
    assert verifier.value(["hamiltonian_cycles", lists(nx.tutte_graph()), 1]) == 0
    assert verifier.value((["clique_number", lists(paley)], ["independence_number", lists(paley)])) == (5, 5)
    assert sum(verifier.value(["independence_counts", lists(nx.path_graph(30))])) == 2_178_309  # Fibonacci 32.


def test_a_search_that_runs_out_has_shown_nothing(verifier):
    claim = ["==", ["hamiltonian_cycles", "G", 1], 0]
    data = {"G": [list(map(str, row)) for row in lists(nx.tutte_graph())]}
    assert verifier.outcome(claim, data=data, budget=250) == "over_budget"


@pytest.mark.parametrize(
    "tree",
    [
        *[["graph", 2, edges] for edges in (((0, 0),), ((0, 2),), ((0, -1),), ((0, 1), (1, 0)), ((0,),))],
        *[["components", rows] for rows in (((1,), ()), ((0,),), ((1, 1), (0,)), ((2,), (0,)), ((-1,), (0,)), (0,))],
        ["clique_number", ((1,), ())],
        ["induced", ((1,), (0,)), (0, 0)],
        ["colourable", (), -1],
        ["hamiltonian_cycles", (), 0],
    ],
)
def test_what_is_no_graph_is_malformed(verifier, tree):
    assert verifier.outcome(["let", "unused", tree, True]) == "malformed"
