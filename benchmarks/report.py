"""Reporting a ledger, against verifying its claims: `python -m benchmarks.report [--claims N]`."""

import argparse
import time
from pathlib import Path

import jurat
from benchmarks.measure import JURAT, report, run, scratch
from jurat.report.site import FILES, PAGE

# What the browser loads before the reader searches or opens a claim, apart from a few pictures.
_FIRST_FILES = ("report.css", "report.js", "rows-0.js")


def _verify(home: Path, count: int) -> float:
    """Arithmetic is the quickest thing to verify, and so the hardest to keep up with. One claim in ten is false."""
    statements = (f"{n} * 7 + 3 == {n * 7 + 3 + (n % 10 == 0)}" for n in range(count))
    start = time.perf_counter()
    with jurat.Client(home) as client:
        decided = sum(result.reason is None for result in client.stream(statements))
    assert decided == count
    return time.perf_counter() - start


def _first_page_bytes(site: Path) -> int:
    page = (site / PAGE).read_text(encoding="utf-8")
    pictures = [path for path in (site / FILES).glob("*.svg") if path.name in page]
    return sum(
        path.stat().st_size for path in (site / PAGE, *pictures, *(site / FILES / name for name in _FIRST_FILES))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=100_000)
    count = parser.parse_args().claims
    with scratch() as folder:
        verifying = _verify(folder / "home", count)
        reporting = run([*JURAT, "report", "--home", folder / "home", "--out", folder / "site"], memory=True)
        report(f"verify {count:,} statements", verifying, "s")
        report("report them, with the audit", reporting.seconds, "s")
        report("time to report / time to verify", reporting.seconds / verifying, at_most=1)
        report("peak memory of the report", reporting.peak_mb, "MB", at_most=1000)
        report("first page, with all that it loads", _first_page_bytes(folder / "site") / 1e6, "MB", at_most=1)


if __name__ == "__main__":
    main()
