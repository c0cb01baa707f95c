"""Re-deriving a whole ledger offline, in one pass and in constant memory.

The audit checks hashes, signatures and the consensus rule. It does not redo the mathematics: a rerun does.
"""

from jurat_coordinator.audit.auditor import Audit, Pins, audit

__all__ = ["Audit", "Pins", "audit"]
