"""Censuses of periodic points: whole commands on a warm cluster, the cost of checking, and the growth per period.

    python -m benchmarks.census [--long] [--periods P …]

The published times are those of github.com/carlostoledo1891/cert-machine, with one checker and on other hardware.
"""

import argparse
import json
import math
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from pathlib import Path

from benchmarks.measure import JURAT, Run, report, run, scratch
from jurat_core.claims import Json, canonical
from jurat_core.kinds.zeros import PlaneMap, census_claim
from jurat_engine.kinds.zeros import certify
from jurat_verifier_a.kinds import decide as decide_a
from jurat_verifier_b.kinds import decide as decide_b

CLASSICAL = PlaneMap.henon(Fraction("1.4"), Fraction("0.3"))
PUBLISHED_SECONDS = {"period 16": 3 * 3600, "452 cells": 38}


def cpu_seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def costs(period: int, repeats: int) -> list[float]:
    """Return the CPU time of the search, of verifier A and of verifier B."""
    claim = census_claim(CLASSICAL, period, parts=0)
    texts = canonical(claim), canonical(certify(claim))
    assert decide_a(*texts)["exact"] == decide_b(*texts)["exact"]
    works = partial(certify, claim), partial(decide_a, *texts), partial(decide_b, *texts)
    return [cpu_seconds(work, repeats) for work in works]


def checking() -> None:
    at_20, at_24 = costs(20, 5), costs(24, 2)
    report("period 20: the search, CPU", at_20[0], "s")
    for name, cost in zip("AB", at_20[1:], strict=True):
        report(f"period 20: verifier {name} against the search", cost / at_20[0], "x", at_most=3)
    report("growth of all three per period, from 20 to 24", (sum(at_24) / sum(at_20)) ** (1 / 4), "x")


def sweep(home: Path, *arguments: str) -> Run:
    done = run([*JURAT, "sweep", *arguments, "--json", "--home", home])
    assert all(line["verdict"] == "CERTIFIED" for line in lines(done)), done.output[:1000]
    return done


def lines(done: Run) -> list[Json]:
    return [json.loads(line) for line in done.output.splitlines()[:-1]]


@contextmanager
def warm_cluster() -> Iterator[Path]:
    with scratch() as home:
        subprocess.run([*JURAT, "up", "--home", home], check=True, stdout=subprocess.DEVNULL)
        try:
            sweep(home, "henon", "--a", "1.41", "--period", "1:6")
            yield home
        finally:
            subprocess.run([*JURAT, "down", "--home", home], check=True, stdout=subprocess.DEVNULL)


def commands(home: Path) -> None:
    done = sweep(home, "henon", "--period", "16")
    assert lines(done)[0]["values"]["points"] == 1696
    report("period 16", done.seconds, "s", at_most=10)
    report("  the published time over that (other hardware)", PUBLISHED_SECONDS["period 16"] / done.seconds, "x")
    grids = [
        sweep(home, "henon", "--a", "0.6:1.4:0.02", "--period", "1:8"),
        sweep(home, "holmes", "--d", "0.6:2.85:0.075", "--period", "1:4"),
    ]
    assert sum(len(lines(grid)) for grid in grids) == 452
    seconds = sum(grid.seconds for grid in grids)
    report("452 cells", seconds, "s", at_most=PUBLISHED_SECONDS["452 cells"])
    done = sweep(home, "henon-entropy")
    report("entropy at a = 1.4, b = 0.3, in thousandths", 1000 * float(lines(done)[0]["values"]["lower"]), at_least=432)
    report("  found and checked in", done.seconds, "s")


def period_24() -> None:
    """From a cold start, so that every process is the command's own and its memory counts."""
    with scratch() as home:
        done = run([*JURAT, "sweep", "henon", "--period", "24", "--json", "--home", home], memory=True)
    assert lines(done)[0]["verdict"] == "CERTIFIED"
    report("period 24, cold", done.seconds, "s", at_most=900)
    report("  memory of all processes", done.peak_mb, "MB", at_most=4000)


def long_periods(home: Path, periods: list[int]) -> None:
    before: tuple[int, float] | None = None
    for period in sorted(set(periods)):
        done = sweep(home, "henon", "--period", str(period))
        points = lines(done)[0]["values"]["points"]
        rate = math.log(points) / period
        report(f"period {period}: {points:,} points, ln(points)/period = {rate:.4f}", done.seconds, "s")
        if before:
            report("  growth per period", (done.seconds / before[1]) ** (1 / (period - before[0])), "x")
        before = period, done.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--long", action="store_true", help="also run period 24 from a cold start")
    parser.add_argument("--periods", type=int, nargs="+", default=[], help="also time these, such as 28 30 32")
    arguments = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    checking()
    with warm_cluster() as home:
        commands(home)
        long_periods(home, arguments.periods)
    if arguments.long:
        period_24()


if __name__ == "__main__":
    main()
