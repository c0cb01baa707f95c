"""The stored bytes against the tree and the checkpoints."""

from collections.abc import Iterator

import orjson

from jurat_coordinator.audit.faults import Fault, require
from jurat_core import merkle
from jurat_core.checkpoints import Checkpoint
from jurat_core.claims import digest
from jurat_ledger import Entry, Ledger, tree
from jurat_ledger.entries import index_key

_ROWS = "SELECT number, subject, mark, CAST(body AS BLOB), CAST(claim AS BLOB) FROM entries ORDER BY number"


class Walk:
    """Yields each entry with its claim. If the walk ends without a Fault, the last checkpoint signs them all."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._connection = ledger.database.connection
        self.frontier = merkle.Frontier()
        self.number = 0

    def _check_checkpoint(self, note: str) -> None:
        genesis = self._ledger.genesis
        expected = Checkpoint(genesis["origin"], self.frontier.size, self.frontier.root())
        require(Checkpoint.open(note, genesis["log"]) == expected, "the entries up to here are not those signed")

    def __iter__(self) -> Iterator[tuple[Entry, bytes | None]]:
        checkpoints = self._connection.execute("SELECT size, note FROM checkpoints ORDER BY size")
        size, note = next(checkpoints, (None, ""))
        signed = 0
        for number, subject, mark, data, claim in self._connection.execute(_ROWS):
            self.number = self.frontier.size
            require(number == self.number, "it is missing")
            for level, position, node in tree.grow(self.frontier, data):
                require(
                    tree.stored_node(self._connection, level, position) == node, "a subtree that ends here has changed"
                )
            if size == self.frontier.size:
                self._check_checkpoint(note)
                signed, (size, note) = size, next(checkpoints, (None, ""))
            body = orjson.loads(data)
            require(index_key(body) == (subject, mark), "it is filed under the wrong key")
            require((claim is not None) == (body["type"] == "decision"), "only decisions, and all, hold a claim")
            yield Entry(number, body), claim
        require(size is None, "a checkpoint signs entries that are gone")
        require(signed == self.frontier.size > 0, "no checkpoint signs it")


def check_files(ledger: Ledger) -> None:
    connection = ledger.database.connection
    for name, data in connection.execute("SELECT hash, CAST(data AS BLOB) FROM blobs"):
        if digest(data) != name:
            raise Fault(f"the certificate or attachment {name!s:.16} has changed")
    (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    require(verdict == "ok", f"the database is damaged: {verdict}")


def require_stored(ledger: Ledger, name: str) -> None:
    row = ledger.database.connection.execute("SELECT 1 FROM blobs WHERE hash = ?", (name,)).fetchone()
    require(row, f"the certificate or attachment {name:.16} is gone")
