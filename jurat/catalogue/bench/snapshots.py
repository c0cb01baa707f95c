"""Snapshots. One holds the entries and the text of their problem files, and is named by the SHA-256 of its bytes."""

import hashlib
import os
import re
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import orjson

from jurat.catalogue.bench.collection import Bench
from jurat.catalogue.bench.entries import Entry
from jurat.catalogue.loading import load
from jurat.catalogue.model import Problem
from jurat.catalogue.sections import Section
from jurat.catalogue.task import Task
from jurat.errors import InputError
from jurat_core.claims import Json, canonical

FORMAT = "jurat-bench-snapshot/1"
_FILE_NAME = re.compile(r"([\w-]{1,100}/)?[\w-]{1,100}\.toml")


def name_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _predicate(problem: Problem) -> str:
    """Hash the claim with no data, which is what the verifiers are asked."""
    return name_of(canonical(Task(problem).template.claim()))


def _name_in_shelf(path: Path, problem: Problem) -> str:
    return Path(os.path.relpath(path, problem.path.parent.parent)).as_posix()


def _files(problem: Problem) -> Iterator[tuple[str, str]]:
    included = (problem.path.parent / name for name in Section.load(problem.path).texts("include"))
    for path in (problem.path, *included):
        yield _name_in_shelf(path, problem), path.read_text(encoding="utf-8")


def freeze(bench: Bench) -> bytes:
    """Requires a bench that is not itself a snapshot. Equal benches give equal bytes."""
    problems = [bench.find(name) for name in {entry.problem for entry in bench.entries.values() if entry.problem}]
    return canonical(
        {
            "format": FORMAT,
            "entries": [entry.to_json() for entry in bench.entries.values()],
            "problems": {
                each.id: {"file": _name_in_shelf(each.path, each), "predicate": _predicate(each)} for each in problems
            },
            "files": dict(pair for each in problems for pair in _files(each)),
        }
    )


def _frozen_problem(files: dict[str, str], problems: Json, name: str) -> Problem:
    with tempfile.TemporaryDirectory(prefix="jurat-snapshot-") as folder:
        for file, text in files.items():
            if file == problems[name]["file"] or Path(file).name.startswith("_"):
                Path(folder, file).parent.mkdir(exist_ok=True)
                Path(folder, file).write_text(text, encoding="utf-8")
        problem = load(Path(folder, problems[name]["file"]))
    if _predicate(problem) != problems[name]["predicate"]:
        raise InputError(f"{name} no longer gives the predicate that the snapshot froze, so it cannot be scored")
    return problem


def _is_whole(document: Json, entries: list[Entry]) -> bool:
    files, problems = document["files"], document["problems"]
    return (
        document["format"] == FORMAT
        and all(_FILE_NAME.fullmatch(name) and isinstance(text, str) for name, text in files.items())
        and all(each["file"] in files and each["predicate"] for each in problems.values())
        and all(entry.problem is None or entry.problem in problems for entry in entries)
    )


def thaw(data: bytes, label: str) -> Bench:
    """Return the bench as it was frozen. Its checkers come from the snapshot, not from this release's problem files."""
    try:
        document = orjson.loads(data)
        entries = [Entry(**fields) for fields in document["entries"]]
        is_whole = _is_whole(document, entries)
    except (ValueError, TypeError, KeyError, AttributeError):
        is_whole = False
    if not is_whole:
        raise InputError(f"{label}: not a snapshot that this release can read")
    return Bench(entries, partial(_frozen_problem, document["files"], document["problems"]), name_of(data))
