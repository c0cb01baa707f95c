"""The exchange, the consensus rule and the audit. It knows no kind of claim."""
