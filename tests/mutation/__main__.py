"""Mutation testing. It fails if a mutant survives that the subject's `harmless/*.toml` files do not explain.

Such a file has a table for each source, in which a reason lists the mutants that it covers.
"""

import argparse
import json
import os
import sys
import tomllib
from collections import Counter
from functools import partial
from importlib import import_module
from pathlib import Path

import pytest

from tests.mutation import trials
from tests.mutation.mutants import Loaded, mutants_of

ROOT = Path(__file__).resolve().parents[2]
CACHE = ROOT / "build" / "mutation"
# The folder of the sources, their pattern, and the folder of their tests.
SUBJECTS = {
    "a": ("verifier_a/jurat_verifier_a/kinds", "**/*.py", "tests/verifier_a"),
    "b": ("verifier_b/jurat_verifier_b/kinds", "**/*.py", "tests/verifier_b"),
    "consensus": ("coordinator/jurat_coordinator", "consensus.py", "tests/coordinator"),
}


def harmless(folder):
    tables = [tomllib.loads(path.read_text()) for path in (folder / "harmless").glob("*.toml")]
    lists = [(source, names) for table in tables for source, reasons in table.items() for names in reasons.values()]
    return {(source, name) for source, names in lists for name in names}


class Run:
    """A pytest plug-in that takes over once the tests are collected."""

    def __init__(self, options):
        folder, pattern, tests = SUBJECTS[options.subject]
        self.options, self.folder, self.tests = options, ROOT / folder, ROOT / tests
        self.sources = {path: trials.digest(path) for path in sorted(self.folder.glob(pattern))}
        self.harmless, self.counts = harmless(self.tests), Counter()

    def pytest_runtestloop(self, session):
        for path in self.sources:
            import_module(".".join(path.relative_to(ROOT).with_suffix("").parts[1:]).removesuffix(".__init__"))
        reached = trials.reach(session.items, self.sources, CACHE)
        for path in self.sources:
            if str(path.relative_to(self.folder)).startswith(tuple(self.options.only)):
                self.try_file(path, {item: run for item, run in reached.items() if str(path) in run["lines"]})
        return True

    def try_file(self, path, reached):
        source, loaded, counts = str(path.relative_to(self.folder)), Loaded(path), Counter()
        kept = CACHE / f"killed-{self.options.subject}-{source.replace('/', '-')}.json"
        killed = json.loads(kept.read_text()) if kept.exists() else {}
        lines = {item: set(run["lines"][str(path)]) for item, run in reached.items()}
        recent = []
        for mutant in mutants_of(path):
            if (source, mutant.name) in self.harmless:
                counts["harmless"] += 1
                continue
            if not (self.options.resume and mutant.name in killed):
                wanted = loaded.lines_of(mutant)
                items = [item for item in reached if not wanted.isdisjoint(lines[item])]
                items = trials.in_order(items, reached, [killed.pop(mutant.name, None), *recent[:8]])
                killer = trials.killer_of(partial(loaded.mutate, mutant), items, reached, self.options.budget)
                if killer is None:
                    counts["unexplained"] += 1
                    note = "" if items else "  [no test runs it]"
                    print(f"{mutant.name} line {mutant.lines.start}: {mutant.change}{note}", flush=True)
                    continue
                killed[mutant.name], recent = killer, [killer, *(name for name in recent if name != killer)]
            counts["killed"] += 1
        trials.save(kept, killed)
        print(f"== {source}: {score(counts)}", flush=True)
        self.counts += counts


def score(counts):
    parts = ", ".join(f"{counts[name]:,} {name}" for name in ("killed", "harmless", "unexplained"))
    return f"{counts.total():,} mutants, {parts}"


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.mutation", description=__doc__)
    parser.add_argument("subject", choices=SUBJECTS)
    parser.add_argument("only", nargs="*", default=[""], help="sources that start so, such as `cosine/`")
    parser.add_argument("--tests", nargs="+", help="these test files, and not all of the subject's")
    parser.add_argument("--budget", type=float, default=float("inf"), help="CPU seconds of tests for each mutant")
    parser.add_argument("--resume", action="store_true", help="skip the mutants that an earlier run killed")
    options = parser.parse_args()
    # Kernels must run as Python to be mutated, and threads do not survive a fork.
    os.environ.update(NUMBA_DISABLE_JIT="1", OPENBLAS_NUM_THREADS="1")
    CACHE.mkdir(parents=True, exist_ok=True)
    run = Run(options)
    tests = options.tests or [str(run.tests)]
    status = pytest.main([*tests, "-qq", "-s", "-p", "no:cacheprovider", "-p", "no:faulthandler"], plugins=[run])
    print(f"{options.subject}: {score(run.counts)}")
    sys.exit(int(status) or run.counts["unexplained"] > 0)


if __name__ == "__main__":
    main()
