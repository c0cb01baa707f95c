"""Rewards for the replies of models (docs/grading.md)."""
