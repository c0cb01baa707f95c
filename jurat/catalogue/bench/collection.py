"""A set of entries with their checkers, and which of them count towards a score."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches
from functools import cache, cached_property

from jurat.catalogue import shelf
from jurat.catalogue.bench.entries import OPEN, Entry
from jurat.catalogue.bench.scoring import Checker
from jurat.catalogue.model import Problem, Record
from jurat.catalogue.task import Task
from jurat.errors import InputError
from jurat_core.claims import Json


def _exclusions(root: str, twins: list[Entry]) -> Iterator[tuple[str, str]]:
    """Of entries that ask the same thing, at most one counts, and none once any is no longer open."""
    closed = next((entry for entry in twins if entry.status != OPEN), None)
    checked = sorted((entry for entry in twins if entry.problem), key=lambda entry: (entry.id != root, entry.id))
    for entry in twins:
        if entry.problem is None:
            yield entry.id, "statement only"
        elif entry.status != OPEN:
            yield entry.id, entry.status
        elif closed:
            yield entry.id, f"same as {closed.id}, which is {closed.status}"
        elif entry is not checked[0]:
            yield entry.id, f"same as {checked[0].id}"


class Bench:
    """`find` returns a checker's problem by its id. `snapshot` is the hash under which all this is frozen, if it is."""

    def __init__(
        self, entries: Iterable[Entry], find: Callable[[str], Problem] = shelf.find, snapshot: str | None = None
    ) -> None:
        self.entries = {entry.id: entry for entry in entries}
        self.find = cache(find)
        self.snapshot = snapshot

    def entry(self, name: str) -> Entry:
        if entry := self.entries.get(name) or self.entries.get(name.strip().lower()):
            return entry
        close = get_close_matches(name[:200].lower(), self.entries, n=3)
        hint = f" Close to it: {', '.join(close)}." if close else ""
        remedy = "" if self.snapshot else " `jurat bench import DIR` adds the records of a checkout."
        raise InputError(f"the bench has no entry {name[:80]!r}.{hint}{remedy}")

    @cached_property
    def _excluded(self) -> dict[str, str]:
        groups = defaultdict(list)
        for name, root in self._roots().items():
            groups[root].append(self.entries[name])
        return dict(pair for root, twins in groups.items() for pair in _exclusions(root, twins))

    def _roots(self) -> dict[str, str]:
        """Follow `same_as` to its end, or until it loops. The end need not be an entry."""
        roots: dict[str, str] = {}
        for name in self.entries:
            trail: dict[str, None] = {}
            while name not in roots and name not in trail and name in self.entries:
                trail[name] = None
                name = self.entries[name].same_as or name
            roots |= dict.fromkeys(trail, roots.get(name, name))
        return roots

    def eligible(self) -> list[Entry]:
        """Return the entries that are open and have a checker, less duplicates."""
        return [entry for entry in self.entries.values() if entry.id not in self._excluded]

    def select(self, kind: str | None = None, eligible: bool = False, search: str = "") -> Iterator[Entry]:
        for entry in self.eligible() if eligible else self.entries.values():
            if kind in (None, entry.kind) and search.casefold() in f"{entry.id} {entry.title}".casefold():
                yield entry

    def checker(self, name: str) -> Checker:
        entry = self.entry(name)
        task = None
        if entry.problem:
            target, date = entry.target, entry.target_as_of or ""
            record = Record(target["value"], entry.source, date, limit=target["limit"]) if target else None
            task = Task(self.find(entry.problem), entry.parameters, record=record)
        return Checker(entry, task, self._excluded.get(entry.id), self.snapshot)

    def summary(self, name: str) -> Json:
        entry = self.entry(name)
        excluded = self._excluded.get(entry.id)
        return entry.to_json() | {"eligible": excluded is None, "excluded": excluded, "snapshot": self.snapshot}

    def row(self, name: str) -> Json:
        """Return all that a runner needs to pose an entry."""
        checker = self.checker(name)
        return self.summary(name) | {"prompt": checker.prompt() if checker.task else None}
