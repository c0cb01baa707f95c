"""Verifier A, on FLINT and Arb."""
