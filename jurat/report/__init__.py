"""A ledger for readers: the static site, its summaries, and one verdict explained."""
