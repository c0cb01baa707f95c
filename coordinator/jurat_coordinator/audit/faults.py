"""How a step of the audit fails."""

import sqlite3

from jurat_ledger import LedgerError


class Fault(Exception):
    """The ledger is not what it should be."""


# A damaged entry can have any shape, so each of these is a finding and not a crash.
DAMAGE = (Fault, LedgerError, sqlite3.Error, LookupError, TypeError, ValueError, AttributeError, OverflowError)


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Fault(fault)
