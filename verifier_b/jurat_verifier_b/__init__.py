"""Verifier B of Jurat, written from the specification alone."""
