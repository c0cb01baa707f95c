"""Graphs of up to eight vertices. The truth is from NetworkX, or from trying every subset, colouring or cycle."""

from collections import Counter
from itertools import combinations, count, permutations

import networkx as nx

from tests.generated.statement.claims import exact_case, parsed


def _lists(graph):
    return [sorted(graph[v]) for v in sorted(graph)]


def _distances(graph):
    lengths = dict(nx.all_pairs_shortest_path_length(graph))
    return [[lengths[v].get(w, -1) for w in graph] for v in graph]


def _independent_sets(graph):
    return [[], *nx.enumerate_all_cliques(nx.complement(graph))]


def _chromatic_number(graph):
    """Find how many independent sets it takes to cover the vertices."""
    classes, covered = [sum(1 << v for v in members) for members in nx.find_cliques(nx.complement(graph))], {0}
    for colours in count():
        if (1 << len(graph)) - 1 in covered:
            return colours
        covered = {union | members for union in covered for members in classes}
    raise AssertionError


def _hamiltonian_cycles(graph):
    neighbours = [set(each) for each in _lists(graph)]
    tours = ((0, *rest) for rest in permutations(range(1, len(graph))) if len(rest) > 1 and rest[0] < rest[-1])
    return sum(all(tour[i - 1] in neighbours[v] for i, v in enumerate(tour)) for tour in tours)


def graphs(rng):
    n, density = rng.choice((0, 1, 2, 3, 4, 5, 5, 6, 6, 7, 7, 8)), rng.random()
    edges = [rng.sample(edge, 2) for edge in combinations(range(n), 2) if rng.random() < density]
    graph, digraph = nx.empty_graph(n), nx.empty_graph(n, nx.DiGraph)
    graph.add_edges_from(edges)
    digraph.add_edges_from(edges)
    chosen, colours, most = rng.sample(range(n), rng.randint(0, n)), _chromatic_number(graph), rng.choice((1, 3, 9999))
    sizes, k = Counter(map(len, _independent_sets(graph))), max(0, colours - rng.randint(0, 1))
    truths = {
        f"graph({n}, G)": (edges, _lists(graph)),
        f"induced(G, {chosen})": (
            _lists(digraph),
            [[j for j, w in enumerate(chosen) if w in digraph[v]] for v in chosen],
        ),
        "distances(G)": (_lists(digraph), _distances(digraph)),
    }
    undirected = {
        "components(G)": nx.number_connected_components(graph),
        "clique_number(G)": max(map(len, nx.find_cliques(graph)), default=0),
        "independence_number(G)": max(sizes),
        "independence_counts(G)": [sizes[size] for size in range(len(sizes))],
        f"colourable(G, {k})": k >= colours,
        "chromatic_number(G)": colours,
        f"hamiltonian_cycles(G, {most})": min(most, _hamiltonian_cycles(graph)),
    }
    shuffled = [rng.sample(each, len(each)) for each in _lists(graph)]
    truths |= {text: (shuffled, value) for text, value in undirected.items()}
    for text, (operand, value) in truths.items():
        yield exact_case(rng, parsed(text, ("G",)), lambda value=value: value, {"G": operand})
