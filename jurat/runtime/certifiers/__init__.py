"""Kinds whose certificates need more than the engine. Each module has `certify(claim, session)`."""
