"""The proof that a box of 155 million sets has no smaller dip, against a NumPy scan that proves nothing."""

import argparse
import json
from math import comb

import numpy as np

from benchmarks import measure

TERMS, TOP = 15, 30
# C(34, 15) is 12 times C(30, 15).
LARGER_TOP = 34
_ANGLES = 256
_SAMPLE = 400_000


def scan_rate() -> float:
    """Return the sets per second of the plain scan, at the batch size that suits it best."""
    angles = np.linspace(0, np.pi, _ANGLES)
    table = np.cos(np.outer(np.arange(TOP + 1), angles)).astype(np.float32)
    sets = np.random.default_rng(0).permuted(np.tile(np.arange(1, TOP + 1), (_SAMPLE, 1)), axis=1)[:, :TERMS]

    def scan(batch: int) -> None:
        for start in range(0, _SAMPLE, batch):
            table[sets[start : start + batch]].sum(1).min(1)

    return _SAMPLE / min(measure.seconds(lambda: scan(batch)) for batch in (50, 500, 5000))  # noqa: B023


def sweep(top: int, ray: str, terms: int = TERMS, memory: bool = False) -> measure.Run:
    with measure.scratch() as home:
        options = ["--terms", str(terms), "--max", str(top), "--ray", ray, "--json"]
        run = measure.run([*measure.JURAT, "sweep", "chowla", *options, "--home", home], memory=memory)
    result = json.loads(run.output.splitlines()[0])
    assert result["verdict"] == "CERTIFIED" and result["values"]["sets"] == comb(top, terms), result
    return run


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    sweep(20, "off", terms=4)  # Numba compiles once after an install.
    baseline = scan_rate()
    measure.report("NumPy scan, one core", baseline / 1e6, "M sets/s")
    for ray, where in (("local", "on a private Ray"), ("off", "with --ray off")):
        seconds = min(sweep(TOP, ray).seconds for _ in range(3))
        measure.report(f"chowla 15 of 30 {where}, start to end", seconds, "s")
        measure.report("  times the scan's rate", comb(TOP, TERMS) / seconds / baseline, "x", at_least=30)
    small, large = sweep(TOP, "local", memory=True), sweep(LARGER_TOP, "local", memory=True)
    measure.report("memory of all processes", small.peak_mb, "MB", at_most=3000)
    measure.report("chowla 15 of 34 (12 times the sets) on a private Ray", large.seconds, "s")
    measure.report("  times the scan's rate", comb(LARGER_TOP, TERMS) / large.seconds / baseline, "x", at_least=30)
    measure.report("  memory, over that of 15 of 30", large.peak_mb / small.peak_mb, "x", at_most=1.2)


if __name__ == "__main__":
    main()
