"""Deciding recorded claims again, with this machine's own verifiers."""
