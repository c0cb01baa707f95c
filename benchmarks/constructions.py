"""Constructions, each against a plain check of the same witness, and the largest instance of each family.

python -m benchmarks.constructions [--packings 50000] [--families]
"""

import argparse
import json
import random
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

import jurat
from benchmarks.measure import DATA, JURAT, report, run, scratch, seconds

_REPEATS = 3
_PLAIN_SAMPLE = 500


def _timed(client: jurat.Client, folder: Path, problem: str, witnesses: list[Any]) -> float:
    """The witnesses differ, so that none is answered from the ledger. The first only warms the services."""

    def check(path: Path) -> None:
        result = client.verify(path, problem=problem)
        assert result.verdict is jurat.Verdict.CERTIFIED, result.detail

    times = []
    for number, witness in enumerate(witnesses):
        path = folder / f"{problem}-{number}.json"
        path.write_text(json.dumps(witness))
        times.append(seconds(lambda: check(path)))  # noqa: B023 (called at once)
    return min(times[1:])


def _rotations(items: list[Any]) -> list[list[Any]]:
    return [items[shift:] + items[:shift] for shift in range(_REPEATS + 1)]


def autocorrelation(client: jurat.Client, folder: Path) -> None:
    [heights] = json.loads((DATA / "alphaevolve-problems/autocorrelation_2.json").read_text()).values()
    floats = np.array(heights, dtype=float)
    plain = seconds(lambda: np.convolve(floats, floats), _REPEATS)
    ours = _timed(client, folder, "autocorrelation-2", _rotations(heights))
    report("50,000-step autocorrelation", ours, "s")
    report("  against numpy.convolve in floats", ours / plain, "times", at_most=5)


def _plain_kissing(vectors: list[list[int]]) -> bool:
    greatest = max(sum(a * a for a in u) for u in vectors)
    return all(sum((a - b) ** 2 for a, b in zip(u, v, strict=False)) >= greatest for u, v in combinations(vectors, 2))


def kissing(client: jurat.Client, folder: Path) -> None:
    [vectors] = json.loads((DATA / "alphaevolve/kissing_11d_593.json").read_text()).values()
    plain = seconds(lambda: _plain_kissing(vectors), _REPEATS)
    ours = _timed(client, folder, "kissing", _rotations(vectors))
    report("593-point kissing configuration", ours, "s")
    report("  against a Python double loop in integers", ours / plain, "times", at_most=2)


def _packing(rng: random.Random) -> list[list[float]]:
    """26 circles that nearly touch, with every digit of a float in use."""
    circles = [(0.1 + 0.2 * x, 0.1 + 0.2 * y, 0.1) for x in range(5) for y in range(5)] + [(0.2, 0.2, 0.0414)]
    return [[x + rng.random() * 1e-7, y + rng.random() * 1e-7, r - (2 + rng.random()) * 1e-7] for x, y, r in circles]


def _plain_packing(line: str) -> bool:
    circles = json.loads(line, parse_float=Fraction)
    inside = all(0 <= r <= min(x, y, 1 - x, 1 - y) for x, y, r in circles)
    return inside and all(
        (x - a) ** 2 + (y - b) ** 2 >= (r + s) ** 2 for (x, y, r), (a, b, s) in combinations(circles, 2)
    )


def packings(client: jurat.Client, folder: Path, count: int) -> None:
    rng = random.Random(1)
    lines = [json.dumps(_packing(rng)) for _ in range(count)]
    (path := folder / "packings.jsonl").write_text("\n".join(lines))
    (warm := folder / "warm.json").write_text(json.dumps(_packing(rng)))
    client.verify(warm, problem="circles-square")

    def check_all() -> None:
        results = client.stream(path, problem="circles-square")
        assert sum(result.verdict is jurat.Verdict.CERTIFIED for result in results) == count

    sample = lines[:_PLAIN_SAMPLE]
    plain = len(sample) / seconds(lambda: all(map(_plain_packing, sample)))
    ours = count / seconds(check_all)
    report(f"{count:,} packings of 26 circles", ours, "a second")
    report("  against a plain check in Fractions", ours / plain, "times", at_least=3)


def _paley(prime: int) -> dict[str, Any]:
    squares = {x * x % prime for x in range(1, prime)}
    return {"n": prime, "edges": [pair for pair in combinations(range(prime), 2) if pair[1] - pair[0] in squares]}


def _without_k4(order: int, rng: random.Random) -> dict[str, Any]:
    around: list[set[int]] = [set() for _ in range(order)]
    pairs = list(combinations(range(order), 2))
    for u, v in rng.sample(pairs, len(pairs)):
        common = around[u] & around[v]
        if not any(around[w] & common for w in common):
            around[u].add(v)
            around[v].add(u)
    return {"adjacency": [sorted(others) for others in around]}


def _largest_instances(rng: random.Random) -> Iterator[tuple[str, str, Any]]:
    """The instances are open, so these stand in for records: of the same size, and as much work to decide."""
    fifths = [list(range(start, start + 5)) for start in range(1, 61, 5)]
    yield "covering-design", "v=60 t=5", [[p for fifth in five for p in fifth] for five in combinations(fifths, 5)]
    for q, n, k in ((2, 256, 14), (3, 243, 12), (4, 256, 9), (5, 130, 8), (7, 100, 7), (8, 130, 6), (9, 130, 6)):
        yield "linear-code", f"q={q} n={n} k={k}", [rng.choices(range(q), k=n) for _ in range(k)]
    elements = rng.sample(range(271_467), 1379)
    yield "difference-set", "group=271467 lambda=7", elements
    yield "difference-set", "group=3,90489 lambda=7", [divmod(element, 90_489) for element in elements]
    supports = {frozenset(rng.sample(range(35), 17)) for _ in range(5000)}
    yield "constant-weight-code", "n=35 d=2", [[int(place in ones) for place in range(35)] for ones in supports]
    yield "ramsey", "s=6 t=6", _paley(101)
    yield "ramsey", "s=6 t=7", _paley(113)
    yield "ramsey", "s=4 t=11", _without_k4(102, rng)


def families(folder: Path) -> None:
    """Each is a whole command, with the start of its services."""
    for problem, settings, witness in _largest_instances(random.Random(1)):
        (path := folder / "instance.json").write_text(json.dumps(witness))
        options = [f"--set={setting}" for setting in settings.split()]
        done = run([*JURAT, "verify", path, "--problem", problem, *options, "--home", folder / "cold"], memory=True)
        assert not done.output.startswith("REFUSED"), done.output
        report(f"{problem} {settings}", done.seconds, "s", at_most=60)
        report("  memory of all processes", done.peak_mb, "MB", at_most=2000)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--packings", type=int, default=10_000, help="how many packings to check")
    parser.add_argument("--families", action="store_true", help="run the largest instance of each family instead")
    arguments = parser.parse_args()
    with scratch() as folder:
        if arguments.families:
            families(folder)
            return
        with jurat.Client(home=folder / "home") as client:
            if DATA.is_dir():
                autocorrelation(client, folder)
                kissing(client, folder)
            else:
                print("The published witnesses are absent; set JURAT_DATA to their folder.")
            packings(client, folder, arguments.packings)


if __name__ == "__main__":
    main()
