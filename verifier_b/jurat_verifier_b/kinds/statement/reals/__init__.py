"""Surds and balls (statement-reals.md). Invariant: the true value lies in the enclosure."""
