"""Statements in bulk, and the published layouts that become statements (docs/audits.md)."""
