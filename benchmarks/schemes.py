"""All 113 AlphaTensor schemes, from a cold start to the ledger, against a `numpy.einsum` check of them."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.measure import DATA, JURAT, report, run, scratch, seconds
from jurat.readers import InputFile
from jurat.readers.arrays import Array, load_arrays

FILES = {DATA / "alphatensor" / "factorizations_r.npz": 0, DATA / "alphatensor" / "factorizations_f2.npz": 2}
SCHEMES = 113


def product_tensor(n: int, m: int, p: int) -> Array:
    tensor = np.zeros((n * m, m * p, n * p), np.int32)
    row, inner, column = np.indices((n, m, p))
    tensor[row * m + inner, inner * p + column, column * n + row] = 1
    return tensor


def einsum_verdicts(path: Path, modulus: int, optimize: bool) -> Iterator[bool]:
    for key, (u, v, w) in load_arrays(InputFile(path)):
        total = np.einsum("ir,jr,kr->ijk", u, v, w, optimize=optimize)
        yield np.array_equal(total % modulus if modulus else total, product_tensor(*map(int, key.split(","))))


def einsum_check(optimize: bool) -> None:
    assert sum(sum(einsum_verdicts(path, modulus, optimize)) for path, modulus in FILES.items()) == SCHEMES


def jurat_check() -> float:
    with scratch() as home:
        done = run([*JURAT, "verify", "--json", "--home", home, *FILES])
    assert sum(json.loads(line).get("verdict") == "CERTIFIED" for line in done.output.splitlines()) == SCHEMES
    return done.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--optimize", action="store_true", help="let einsum choose its order of contraction")
    optimize = parser.parse_args().optimize
    if not all(path.is_file() for path in FILES):
        parser.exit(0, "AlphaTensor's files are absent; set JURAT_DATA to the folder that holds alphatensor/\n")
    ours = min(jurat_check() for _ in range(3))
    baseline = seconds(lambda: einsum_check(optimize))
    report("jurat verify, 113 schemes, cold start", ours, "s")
    report(f"numpy.einsum check (optimize={optimize})", baseline, "s")
    report("speed-up", baseline / ours, "times", at_least=3)


if __name__ == "__main__":
    main()
