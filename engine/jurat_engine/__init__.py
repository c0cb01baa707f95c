"""Screens and certificate writers. Nothing here is trusted."""
