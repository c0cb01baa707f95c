"""Input that could not be turned into a claim is shown as it was given."""

from jurat_core.claims import Json


def statement(claim: Json) -> str:
    return str(claim["text"])
