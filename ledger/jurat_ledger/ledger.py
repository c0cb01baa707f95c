"""The ledger: an append-only log of entries, with the claims and certificates that they name."""

import sqlite3
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import orjson

from jurat_core import merkle
from jurat_core.checkpoints import Checkpoint
from jurat_core.claims import Json
from jurat_core.keys import SigningKey
from jurat_ledger import entries, tree
from jurat_ledger.database import FORMAT, WRITER_CACHE_KIB, Database, create_tables
from jurat_ledger.entries import DECISION_MARK, SUBJECT_DIGITS, Entry, LedgerError, subject_of
from jurat_ledger.roster import ROSTER_TYPES, Roster
from jurat_ledger.writing import Transaction

_SELECT = "SELECT number, body FROM entries"
_OF_SUBJECTS = "subject IN (SELECT value FROM json_each(?))"


class Ledger:
    """Safe to share among threads, and across `fork`. Without the log's key it can only be read."""

    def __init__(self, path: Path, log_key: SigningKey | None = None) -> None:
        if not path.is_file():
            raise LedgerError(f"{path}: there is no ledger here")
        self.database = Database(path)
        if self.database.format() == 0:
            raise LedgerError(f"{path}: not a ledger")
        self._log_key = log_key
        self._roster = Roster()
        self._roster_seen = -1
        self._roster_lock = threading.Lock()

    @classmethod
    def create(cls, path: Path, log_key: SigningKey, operator: str) -> "Ledger":
        """Begin a log, unless the file holds one. The caller keeps other creators out."""
        database = Database(path)
        if database.format() == 0:
            connection = database.connection
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("BEGIN IMMEDIATE")
            create_tables(connection)
            origin = f"jurat/{log_key.public[:16]}"
            first = Transaction(connection, Checkpoint(origin, 0, merkle.EMPTY_ROOT))
            first.note(
                {"type": "genesis", "format": FORMAT, "origin": origin, "log": log_key.public, "operator": operator}
            )
            first.finish(log_key)
            connection.commit()
        ledger = cls(path, log_key)
        database.close()
        return ledger

    def close(self) -> None:
        self.database.close()

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """All that is added is durable when the block ends, or none of it is."""
        if self._log_key is None or self._log_key.public != self.genesis["log"]:
            raise LedgerError(f"{self.database.path}: appending needs the key that signs this log")
        connection = self.database.connection
        try:
            connection.execute(f"PRAGMA cache_size = -{WRITER_CACHE_KIB}")
            connection.execute("BEGIN IMMEDIATE")
            transaction = Transaction(connection, self.head())
            yield transaction
            transaction.finish(self._log_key)
            connection.commit()
        except sqlite3.Error as error:
            raise LedgerError(f"{self.database.path}: cannot append ({error}); nothing recorded is lost") from None
        finally:
            connection.rollback()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Within the block, this thread reads the ledger as it stood at its first query."""
        connection = self.database.connection
        if connection.in_transaction:
            yield
            return
        connection.execute("BEGIN")
        try:
            yield
        finally:
            connection.rollback()

    def note(self, body: Json, attachments: dict[str, bytes] | None = None) -> Entry:
        with self.writing() as transaction:
            return transaction.note(body, attachments)

    def _select(self, condition: str, *values: object) -> Iterator[Entry]:
        rows = self.database.connection.execute(f"{_SELECT} WHERE {condition} ORDER BY number", values)
        return (Entry(number, orjson.loads(body)) for number, body in rows)

    def _value(self, query: str, value: object, what: str) -> bytes:
        row = self.database.connection.execute(query, (value,)).fetchone()
        if row is None or row[0] is None:
            raise LedgerError(f"the ledger has no {what} {value}")
        return bytes(row[0])

    @cached_property
    def genesis(self) -> Json:
        return self.entry(0).body

    def entry_bytes(self, number: int) -> bytes:
        return self._value("SELECT CAST(body AS BLOB) FROM entries WHERE number = ?", number, "entry")

    def entry(self, number: int) -> Entry:
        return Entry(number, orjson.loads(self.entry_bytes(number)))

    def entries(self, start: int = 0, end: int = 1 << 62) -> Iterator[Entry]:
        return self._select("number >= ? AND number < ?", start, end)

    def notes(self, entry_type: str, after: int = -1) -> Iterator[Entry]:
        """Yield the entries of one type, which is not `decision` or `sighting`."""
        return self._select("subject = ? AND mark = ? AND number > ?", *entries.type_key(entry_type), after)

    def claim(self, decision: int) -> bytes:
        """Return the claim of the decision with this entry number."""
        return self._value("SELECT CAST(claim AS BLOB) FROM entries WHERE number = ?", decision, "claim at entry")

    def blob(self, name: str) -> bytes:
        """Return a certificate or an attachment by its hash."""
        return self._value("SELECT CAST(data AS BLOB) FROM blobs WHERE hash = ?", name, "stored data with hash")

    def decisions(self, claim_ids: Collection[str]) -> dict[str, list[Entry]]:
        """Map each claim that has decisions to all of them, the one that stands last."""
        subjects = orjson.dumps([subject_of(claim_id) for claim_id in claim_ids]).decode()
        wanted = set(claim_ids)
        found: dict[str, list[Entry]] = {}
        for entry in self._select(f"{_OF_SUBJECTS} AND mark = ?", subjects, DECISION_MARK):
            if entry.body["claim"] in wanted:
                found.setdefault(entry.body["claim"], []).append(entry)
        return found

    def sightings(self, claim_id: str) -> Iterator[Entry]:
        """Yield the further names and sources under which a decided claim was submitted."""
        found = self._select("subject = ? AND mark != ?", subject_of(claim_id), DECISION_MARK)
        return (entry for entry in found if entry.body["claim"] == claim_id)

    def has_sighting(self, claim_id: str, about: Json) -> bool:
        found = self._select("subject = ? AND mark = ?", subject_of(claim_id), entries.sighting_mark(about))
        return any(entry.body["claim"] == claim_id for entry in found)

    def claims_starting(self, prefix: str, limit: int = 10) -> list[str]:
        """Return some ids of decided claims that start with these hex digits."""
        low, high = (subject_of(prefix.ljust(SUBJECT_DIGITS, digit)) for digit in "0f")
        query = f"{_SELECT} WHERE subject BETWEEN ? AND ? AND mark = ?"
        found: dict[str, None] = {}
        for _, body in self.database.connection.execute(query, (low, high, DECISION_MARK)):
            if (claim_id := orjson.loads(body)["claim"]).startswith(prefix):
                found[claim_id] = None
            if len(found) == limit:
                break
        return list(found)

    def roster(self) -> Roster:
        """Return the roster, brought up to date."""
        marks = ", ".join(str(entries.type_key(name)[1]) for name in ROSTER_TYPES)
        with self._roster_lock:
            for entry in self._select(f"subject = -1 AND mark IN ({marks}) AND number > ?", self._roster_seen):
                self._roster.apply(entry.body)
                self._roster_seen = entry.number
        return self._roster

    def checkpoint(self) -> str:
        """Return the latest checkpoint, as a signed note."""
        row = self.database.connection.execute("SELECT note FROM checkpoints ORDER BY size DESC LIMIT 1").fetchone()
        if row is None:
            raise LedgerError("the ledger has no checkpoint")
        return str(row[0])

    def head(self) -> Checkpoint:
        try:
            return Checkpoint.parse(self.checkpoint())
        except ValueError as error:
            raise LedgerError(f"the last checkpoint is damaged: {error}") from None

    def root_at(self, size: int) -> bytes:
        return tree.stored_subtrees(self.database.connection)(0, size)

    def inclusion_proof(self, number: int, size: int) -> list[bytes]:
        return merkle.inclusion_proof(tree.stored_subtrees(self.database.connection), number, size)

    def consistency_proof(self, old: int, new: int) -> list[bytes]:
        return merkle.consistency_proof(tree.stored_subtrees(self.database.connection), old, new)
