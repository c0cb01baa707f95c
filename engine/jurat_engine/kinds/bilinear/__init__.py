"""A bilinear claim is its own proof: the verifiers need no hints."""

from jurat_core.claims import Json


def certify(claim: Json) -> Json:
    return {}
