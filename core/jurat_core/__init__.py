"""Claims, signatures and Merkle trees: what the trusted side shares."""
