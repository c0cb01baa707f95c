"""Verifier A's exact operations against brute force, SymPy and NetworkX."""

import math
import random
from fractions import Fraction
from itertools import combinations, permutations, product

import networkx as nx
import pytest
import sympy

from jurat_verifier_a.kinds.statement import bulk
from tests.support.statements import MULTIPLIER, outcome, value

SEEDS = range(40 * MULTIPLIER)


@pytest.fixture(params=["python", "compiled"])
def both_paths(request, monkeypatch):
    if request.param == "compiled":
        monkeypatch.setattr(bulk, "COMPILED_FROM", 0)


def fractions(rng, count, size=4):
    return [Fraction(rng.randint(-size, size), rng.randint(1, 3)) for _ in range(count)]


def squared_distance(p, q):
    return sum((x - y) ** 2 for x, y in zip(p, q, strict=True))


def test_number_theory():
    for rng in map(random.Random, SEEDS):
        n, low = rng.randrange(1, 1 << rng.randint(1, 63)), rng.randrange(10 ** rng.randint(1, 8))
        assert value("factor(n)", n=n) == sorted(map(list, sympy.factorint(n).items()))
        assert value("primes(a, a + 100)", a=low) == list(sympy.primerange(low, low + 100))
        assert value("liouville_sum(a + 1, a + 60)", a=low) == sum(
            (-1) ** sum(sympy.factorint(low + m).values()) for m in range(1, 60)
        )
        assert value("binomial(a + 200, k)", a=low, k=n % 120) == math.comb(low + 200, n % 120)
        assert value("pow(-n, a, n*n + 1)", n=n, a=low) == pow(-n, low, n * n + 1)
        large = rng.getrandbits(rng.randint(2, 130)) | 1
        assert value("is_prime(n)", n=large) == sympy.isprime(large)


@pytest.mark.slow
def test_polyas_counterexample():
    assert outcome("budget 10^8; liouville_sum(1, 906150257 + 1) == 1") == "certified"


def test_linear_algebra():
    for rng in map(random.Random, SEEDS):
        n = rng.randint(1, 4)
        rows = [fractions(rng, n, 1) for _ in range(n)]
        matrix = sympy.Matrix(rows)
        assert value("[det(M), rank(M)]", M=rows) == [matrix.det(), matrix.rank()]
        symmetric = [[rows[i][j] + rows[j][i] for j in range(n)] for i in range(n)]
        eigenvalues, bar = sympy.Matrix(symmetric).charpoly().real_roots(), rng.randint(-2, 2)
        assert value("eigenvalues_above(M, r)", M=symmetric, r=bar) == sum(bool(x > bar) for x in eigenvalues)


def test_determinants_of_polynomials():
    for rng in map(random.Random, SEEDS):
        n = rng.randint(1, 4)
        entries = [[[rng.choice([0, 0, 1, -2]) for _ in range(3)] for _ in range(n)] for _ in range(n)]
        at_point = sympy.Matrix([[a * 101 + b * 7**2 + c for a, b, c in row] for row in entries])
        text = "at(det([[a*var(0) + b*var(1)**2 + c for a, b, c in row] for row in M]), [101, 7])"
        assert value(text, M=entries) == at_point.det()


def field_operations(q):
    prime, modulus = {4: (2, [1, 1, 1]), 8: (2, [1, 0, 1, 1]), 9: (3, [1, 2, 2])}.get(q, (q, [1, 0]))
    x = sympy.Symbol("x")
    elements = [sympy.Poly(sympy.ntheory.digits(n, prime)[1:], x, modulus=prime) for n in range(q)]
    divisor = sympy.Poly(modulus, x, modulus=prime)
    sums = [[elements.index(a + b) for b in elements] for a in elements]
    return sums, [[elements.index(a * b % divisor) for b in elements] for a in elements]


@pytest.mark.parametrize("q", [2, 3, 4, 5, 8, 9])
def test_fields_and_codes(q):
    sums, products = field_operations(q)
    assert value("[[gf_add(a, b, q) for b in range(q)] for a in range(q)]", q=q) == sums
    assert value("[[gf_mul(a, b, q) for b in range(q)] for a in range(q)]", q=q) == products
    for rng in map(random.Random, SEEDS):
        length = rng.randint(1, 6)
        rows = [[rng.randrange(q) for _ in range(length)] for _ in range(rng.randint(1, 3))]
        words = [(0,) * length]
        for row in rows:
            scaled = [[products[scalar][x] for x in row] for scalar in range(q)]
            words = [tuple(sums[x][y] for x, y in zip(w, s, strict=True)) for w in words for s in scaled]
        assert value("min_weight(M, q)", M=rows, q=q) == min(length - word.count(0) for word in words[1:])
        assert q ** value("rank(M, q)", M=rows, q=q) == len(set(words))


def test_convolutions_and_close_pairs():
    for rng in map(random.Random, SEEDS):
        a, b = fractions(rng, rng.randint(1, 9)), fractions(rng, rng.randint(1, 9), 10**30)
        terms = [[x * b[k - i] for i, x in enumerate(a) if 0 <= k - i < len(b)] for k in range(len(a) + len(b) - 1)]
        assert value("convolve(a, b)", a=a, b=b) == list(map(sum, terms))
        points = [fractions(rng, 2, 8) for _ in a]
        pairs = combinations(range(len(a)), 2)
        close = [[i, j] for i, j in pairs if squared_distance(points[i], points[j]) < (a[i] + a[j]) ** 2]
        assert value("close_pairs(P, R)", P=points, R=a) == close


def test_closest_pairs(both_paths):
    for rng in map(random.Random, SEEDS):
        size = rng.choice([1, 9, 2**29, 2**32, 10**30])
        points = [[rng.randint(-size, size) for _ in range(3)] for _ in range(rng.choice([2, 5, 64, 65, 70]))]
        pairs = combinations(range(len(points)), 2)
        nearest = min(pairs, key=lambda pair: squared_distance(points[pair[0]], points[pair[1]]))
        assert value("closest_pair(P)", P=points) == list(nearest)


def test_sums_of_sets(both_paths):
    for rng in map(random.Random, SEEDS):
        size, shift = rng.choice([20, 10**6]), rng.choice([0, (2**30 + 1) ** 2])
        a, b = ([rng.randint(-size, size) for _ in range(rng.randint(1, 120))] for _ in range(2))
        a = [x + shift for x in a]
        sums = [x + y for x in a for y in b]
        assert value("sumset_size(a, b)", a=a, b=b) == len(set(sums))
        assert value("square_sums(a, b)", a=a, b=b) == sum(s >= 0 and math.isqrt(s) ** 2 == s for s in sums)


def test_coverings(both_paths):
    for rng in map(random.Random, range(150 * MULTIPLIER)):
        points, t = rng.sample(range(20), rng.randint(1, 8)), rng.randint(1, 5)
        blocks = [rng.sample(points, rng.randint(len(points) // 2, len(points))) for _ in range(rng.randint(0, 7))]
        missed = [list(s) for s in combinations(points, t) if not any(set(s) <= set(block) for block in blocks)]
        assert value("uncovered(V, t, B)", V=points, t=t, B=blocks) == missed[:1]


def test_graph_invariants():
    for seed in range(120 * MULTIPLIER):
        rng = random.Random(seed)
        n = rng.randint(1, 7)
        graph = nx.gnp_random_graph(n, rng.random(), seed)
        rows = [list(graph[v]) for v in range(n)]
        cliques = [len(clique) for clique in nx.enumerate_all_cliques(nx.complement(graph))]
        assert value("independence_counts(G)", G=rows) == [1] + [cliques.count(k + 1) for k in range(max(cliques))]
        assert value("independence_number(G)", G=rows) == max(cliques)
        assert value("clique_number(G)", G=rows) == max(map(len, nx.find_cliques(graph)))
        assert value("components(G)", G=rows) == nx.number_connected_components(graph)
        lengths = dict(nx.shortest_path_length(graph))
        assert value("distances(G)", G=rows) == [[lengths[v].get(w, -1) for w in range(n)] for v in range(n)]
        tours = sum(nx.is_path(graph, [0, *order, 0]) for order in permutations(range(1, n)))
        assert value("hamiltonian_cycles(G, 1000)", G=rows) == (tours // 2 if n > 2 else 0)
        colourings = product(*(range(v + 1) for v in range(n)))
        fewest = min(max(c) + 1 for c in colourings if all(c[v] != c[w] for v, w in graph.edges))
        assert value("chromatic_number(G)", G=rows) == fewest


def test_famous_graphs():
    def rows(graph):
        return [list(graph[v]) for v in range(len(graph))]

    assert value("hamiltonian_cycles(G, 1)", G=rows(nx.tutte_graph())) == 0
    assert value("hamiltonian_cycles(G, 99)", G=rows(nx.dodecahedral_graph())) == 30
    assert value("chromatic_number(G)", G=rows(nx.mycielski_graph(5))) == 5
    assert value("[hamiltonian_cycles(G, 9), chromatic_number(G)]", G=rows(nx.cycle_graph(301))) == [1, 3]
    assert sum(value("independence_counts(G)", G=rows(nx.path_graph(60)))) == sympy.fibonacci(62)


def test_a_search_that_runs_out_is_refused():
    paley = "[[w for w in range(101) if pow(v - w, 50, 101) == 1] for v in range(101)]"
    assert outcome(f"budget 30000; not colourable({paley}, 12)") == "over_budget"
