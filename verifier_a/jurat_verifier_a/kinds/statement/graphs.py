"""Graphs as lists of neighbours, checked whenever they are read."""

from collections import deque

from jurat_verifier_a.kinds.statement import searches
from jurat_verifier_a.kinds.statement.state import Undefined, over_budget, spend
from jurat_verifier_a.kinds.statement.values import (
    Items,
    Operations,
    Value,
    admit_members,
    collection,
    integer,
    integers,
    sequence,
)

MAX_SEARCHED = 1000  # vertices


def _vertices(value: Value, order: int) -> Items:
    vertices = integers(value)
    if vertices and (min(vertices) < 0 or max(vertices) >= order):
        raise Undefined(f"a vertex is outside 0 to {order - 1}")
    if len(set(vertices)) != len(vertices):
        raise Undefined("a vertex is repeated, as by a loop or a double edge")
    return vertices


def _digraph(value: Value) -> list[Items]:
    return [_vertices(sequence(row), len(value)) for row in collection(sequence(value))]


def _graph(value: Value) -> list[Items]:
    rows = _digraph(value)
    arcs = {(v, w) for v, row in enumerate(rows) for w in row}
    if any(v == w or (w, v) not in arcs for v, w in arcs):
        raise Undefined("a graph has no loops, and lists each edge at both ends")
    return rows


def _from_edges(order: Value, edges: Value) -> Items:
    admit_members(integer(order, 0))
    rows: list[list[int]] = [[] for _ in range(order)]
    for edge in collection(edges):
        if len(sequence(edge)) != 2:
            raise Undefined("an edge is a list of two vertices")
        v, w = _vertices(edge, order)
        rows[v].append(w)
        rows[w].append(v)
    return tuple(_vertices(tuple(sorted(row)), order) for row in rows)


def _induced(value: Value, chosen: Value) -> Items:
    rows = _digraph(value)
    label = {v: index for index, v in enumerate(_vertices(chosen, len(rows)))}
    return tuple(tuple(sorted(label[w] for w in rows[v] if w in label)) for v in label)


def _flood(rows: list[Items], source: int, distance: list[int]) -> list[int]:
    """Fill in the distances from a source, where they are still -1."""
    distance[source] = 0
    queue = deque([source])
    while queue:
        v = queue.popleft()
        for w in rows[v]:
            if distance[w] < 0:
                distance[w] = distance[v] + 1
                queue.append(w)
    return distance


def _components(value: Value) -> int:
    rows = _graph(value)
    distance, count = [-1] * len(rows), 0
    for v in range(len(rows)):
        if distance[v] < 0:
            _flood(rows, v, distance)
            count += 1
    return count


def _distances(value: Value) -> Items:
    rows = _digraph(value)
    spend(len(rows) * (len(rows) + sum(map(len, rows))) // 4)
    return tuple(tuple(_flood(rows, v, [-1] * len(rows))) for v in range(len(rows)))


def _masks(value: Value) -> list[int]:
    rows = _graph(value)
    if len(rows) > MAX_SEARCHED:
        over_budget(f"graphs of more than {MAX_SEARCHED:,} vertices are not searched")
    return [sum(1 << w for w in row) for row in rows]


OPERATIONS: Operations = {
    "graph": _from_edges,
    "induced": _induced,
    "components": _components,
    "distances": _distances,
    "clique_number": lambda graph: searches.clique_number(_masks(graph)),
    "independence_number": lambda graph: searches.clique_number(searches.complement(_masks(graph))),
    "independence_counts": lambda graph: searches.independence_counts(_masks(graph)),
    "colourable": lambda graph, colours: searches.colourable(_masks(graph), integer(colours, 0)),
    "chromatic_number": lambda graph: searches.chromatic_number(_masks(graph)),
    "hamiltonian_cycles": lambda graph, most: searches.hamiltonian_cycles(_masks(graph), integer(most, 1)),
}
