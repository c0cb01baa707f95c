"""The append-only log of decisions. docs/ledger.md gives the format."""

from jurat_ledger.entries import Entry, LedgerError
from jurat_ledger.ledger import Ledger

__all__ = ["Entry", "Ledger", "LedgerError"]
