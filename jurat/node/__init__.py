"""Clusters: the head, the machines that join it, outside reruns, and the conformance of a third verifier."""
