"""Bit-exact inference for Llama-family models, with receipts and attestations."""
