"""The SQLite file. Each thread of each process has its own connection."""

import os
import sqlite3
import threading
from pathlib import Path

from jurat_ledger.entries import LedgerError

FORMAT = 1
_WAIT_SECONDS = 120
# Appending touches the index at random. This holds that of a million entries; a reader streams, and needs none of it.
WRITER_CACHE_KIB = 48 << 10

_TABLES = {
    "entries": "number INTEGER PRIMARY KEY, subject INTEGER NOT NULL, mark INTEGER NOT NULL, body BLOB NOT NULL, "
    "claim BLOB",
    "blobs": "hash TEXT PRIMARY KEY, data BLOB NOT NULL",
    "nodes": "level INTEGER, position INTEGER, hash BLOB NOT NULL, PRIMARY KEY (level, position)",
    "checkpoints": "size INTEGER PRIMARY KEY, note TEXT NOT NULL",
}


def create_tables(connection: sqlite3.Connection) -> None:
    for table, columns in _TABLES.items():
        connection.execute(f"CREATE TABLE {table} ({columns})")
        for change in ("UPDATE", "DELETE"):
            connection.execute(
                f"CREATE TRIGGER no_{change.lower()}_{table} BEFORE {change} ON {table} "
                "BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END"
            )
    connection.execute("CREATE INDEX by_subject ON entries (subject, mark)")
    connection.execute(f"PRAGMA user_version = {FORMAT}")


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()

    @property
    def connection(self) -> sqlite3.Connection:
        # A connection inherited through fork is kept but never used: closing it would drop the parent's view of locks.
        by_process: dict[int, sqlite3.Connection] = self._local.__dict__.setdefault("by_process", {})
        process = os.getpid()
        if process not in by_process:
            by_process[process] = self._connect()
        return by_process[process]

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, timeout=_WAIT_SECONDS, isolation_level=None)
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA wal_autocheckpoint = 32000")
        return connection

    def format(self) -> int:
        """Return the stored format's version; 0 for a file that has no tables yet."""
        try:
            version: int = self.connection.execute("PRAGMA user_version").fetchone()[0]
        except sqlite3.Error as error:
            raise LedgerError(f"{self.path}: cannot be opened as a ledger: {error}") from None
        if version > FORMAT:
            raise LedgerError(f"{self.path}: format {version} was written by a later Jurat; this one reads {FORMAT}")
        return version

    def close(self) -> None:
        connection = self._local.__dict__.get("by_process", {}).pop(os.getpid(), None)
        if connection is not None:
            connection.close()
