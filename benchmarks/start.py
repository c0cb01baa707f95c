"""One small file from a cold start, with a new home each time, against starting Python and importing NumPy."""

import sys
from statistics import median

from benchmarks.measure import JURAT, ROOT, report, run, scratch

REPEATS = 9


def main() -> None:
    scheme = ROOT / "examples" / "schemes" / "strassen.exp"
    baseline, cold = [], []
    with scratch() as folder:
        for repeat in range(REPEATS):
            baseline.append(run([sys.executable, "-c", "import numpy"]).seconds)
            cold.append(run([*JURAT, "verify", scheme, "--home", folder / str(repeat)]).seconds)
    report("python -c 'import numpy'", median(baseline), "s")
    report("jurat verify strassen.exp, cold", median(cold), "s")
    report("ratio", median(cold) / median(baseline), "times", at_most=10)


if __name__ == "__main__":
    main()
