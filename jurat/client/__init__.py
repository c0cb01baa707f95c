"""Verifying users' input, and reading what was recorded."""
