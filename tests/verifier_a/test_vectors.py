import json

import pytest

from jurat.node.conformance import bytes_of, mismatch, pages
from jurat_core.claims import canonical
from jurat_verifier_a.kinds import decide, part_claims

VECTORS = [
    pytest.param(vector, id=f"{path.stem}: {vector['name']}"[:80])
    for path in pages()
    for vector in map(json.loads, path.read_text().splitlines())
]


@pytest.mark.parametrize("vector", VECTORS)
def test_vector(vector):
    claim, parts = bytes_of(vector, "claim"), None
    if "parts" in vector:
        hints = zip(part_claims(claim), vector["parts"], strict=True)
        parts = [decide(part, canonical(certificate)) for part, certificate in hints]
    assert mismatch(vector, decide(claim, bytes_of(vector, "certificate"), vector.get("trust"), parts)) is None
