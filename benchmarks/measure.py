"""Timing and reporting that the benchmarks share."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("JURAT_DATA", ROOT.parent / "shared" / "data"))
JURAT = [sys.executable, "-m", "jurat"]
_VERDICT_STATUSES = (0, 10, 20)


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mb: float
    output: str


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """Return the least wall time of several calls."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def _tree_megabytes(pid: int) -> float:
    total = 0
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.Error):
                total += process.memory_info().rss
    return total / 1e6


def run(command: Sequence[str | Path], *, memory: bool = False) -> Run:
    """Time a command. With `memory`, also sample the resident memory of its whole process tree."""
    peak = 0.0
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output)
        while memory and process.poll() is None:
            peak = max(peak, _tree_megabytes(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.2)
        if process.wait() not in _VERDICT_STATUSES:
            raise subprocess.CalledProcessError(process.returncode, command)
        elapsed = time.perf_counter() - start
        output.seek(0)
        return Run(elapsed, peak, output.read())


@contextmanager
def scratch() -> Iterator[Path]:
    """Yield an empty folder, so that no verdict comes from an earlier run's ledger."""
    with tempfile.TemporaryDirectory(prefix="jurat-bench-") as folder:
        yield Path(folder)


def report(
    what: str, figure: float, unit: str = "", *, at_least: float | None = None, at_most: float | None = None
) -> None:
    """Print one figure, and whether it meets its target."""
    target = ""
    if at_least is not None:
        target = f"at least {at_least:,g}: {'met' if figure >= at_least else 'NOT MET'}"
    if at_most is not None:
        target = f"at most {at_most:,g}: {'met' if figure <= at_most else 'NOT MET'}"
    number = f"{figure:,.0f}" if figure >= 1000 else f"{figure:.3g}"
    print(f"{what:<62} {number:>12} {unit:<10} {target}".rstrip(), flush=True)
