"""Whether the files that claims came from are still what they were."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from jurat_ledger import Ledger

_STREAM = "-"


@dataclass(frozen=True, slots=True)
class Drift:
    """One version of one file. `state` is `unchanged`, `changed`, `gone` or `unreadable`."""

    path: str
    state: str
    recorded_sha256: str
    current_sha256: str | None
    claims: list[str]


def _look_at(path: str) -> tuple[str, str | None]:
    try:
        if not Path(path).is_file():
            return "gone", None
        with Path(path).open("rb") as stream:
            return "changed", hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return "unreadable", None


def state_of(source: dict[str, str]) -> str | None:
    """Return the state of a source, or None for a stream, which cannot be looked at again."""
    if source["path"] == _STREAM:
        return None
    state, current = _look_at(source["path"])
    return "unchanged" if current == source["sha256"] else state


def drift(ledger: Ledger) -> list[Drift]:
    """Compare every recorded version of every source with the file as it is now. Each file is read once."""
    claims: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for _, body in ledger.entries():
        source = body["about"].get("source") if body["type"] in ("decision", "sighting") else None
        if source and source["path"] != _STREAM:
            claims[source["path"], source["sha256"]][body["claim"]] = None
    look_at = cache(_look_at)
    found = []
    for (path, recorded), ids in claims.items():
        state, current = look_at(path)
        found.append(Drift(path, "unchanged" if current == recorded else state, recorded, current, list(ids)))
    return sorted(found, key=lambda each: each.path)
