"""The log's Merkle tree in the database. Small subtrees are not stored, but rebuilt from their entries."""

import sqlite3
from collections.abc import Iterator

from jurat_core import merkle
from jurat_ledger.entries import LedgerError, leaf_of

LOWEST_STORED_LEVEL = 4


def stored_subtrees(connection: sqlite3.Connection) -> merkle.Subtree:
    def subtree(start: int, end: int) -> bytes:
        width = end - start
        if width < 1 << LOWEST_STORED_LEVEL:
            query = "SELECT CAST(body AS BLOB) FROM entries WHERE number >= ? AND number < ? ORDER BY number"
            return merkle.root_of([leaf_of(body) for (body,) in connection.execute(query, (start, end))])
        if width & (width - 1):
            middle = start + merkle.split(width)
            return merkle.node_hash(subtree(start, middle), subtree(middle, end))
        return stored_node(connection, width.bit_length() - 1, start // width)

    return subtree


def stored_node(connection: sqlite3.Connection, level: int, position: int) -> bytes:
    row = connection.execute("SELECT hash FROM nodes WHERE level = ? AND position = ?", (level, position)).fetchone()
    if row is None:
        raise LedgerError(f"the tree has lost its node {position} of level {level}")
    return bytes(row[0])


def grow(frontier: merkle.Frontier, data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Append an entry, and yield the nodes to store as (level, position, hash)."""
    completed = frontier.append(leaf_of(data))
    for level in range(LOWEST_STORED_LEVEL, len(completed) + 1):
        yield level, (frontier.size >> level) - 1, completed[level - 1]
