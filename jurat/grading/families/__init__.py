"""Tasks made from a seed. Each module has `RUNGS` and `make(rung, rng)`, and is found by its name."""
