from decimal import Decimal

import pytest

from jurat_core.claims import canonical
from jurat_verifier_a.kinds import decide, part_claims
from tests.support.vectors import FOLDER, bytes_of, vectors_in

VECTORS = [
    pytest.param(vector, id=f"{path.stem}: {vector['name']}"[:80])
    for path in sorted(FOLDER.glob("*.jsonl"))
    for vector in vectors_in(path)
    if "verdict" in vector
]


@pytest.mark.parametrize("vector", VECTORS)
def test_vector(vector):
    claim, parts = bytes_of(vector, "claim"), None
    if "parts" in vector:
        hints = zip(part_claims(claim), vector["parts"], strict=True)
        parts = [decide(part, canonical(certificate)) for part, certificate in hints]
    finding = decide(claim, bytes_of(vector, "certificate"), vector.get("trust"), parts)
    assert finding["verdict"] == vector["verdict"], finding
    if reason := vector.get("reason"):
        assert finding["reason"] in ([reason] if isinstance(reason, str) else reason), finding
    if "exact" in vector:
        assert canonical(finding.get("exact", {})) == canonical(vector["exact"])
    for name, (lower, upper) in vector.get("meets", {}).items():
        low, high = map(Decimal, finding["enclosures"][name])
        assert low <= Decimal(upper) and Decimal(lower) <= high
