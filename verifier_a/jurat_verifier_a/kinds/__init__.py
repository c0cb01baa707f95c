"""Verifier A as a library (protocol, section 7).

The package of a kind has `check(claim, certificate, trust)` and `confirm(claim, certificate, evidence)`. One that
splits claims also has `part_count(claim)`, `check_part(claim, index, certificate)` and
`combine(claim, certificate, findings)`, which sees no refused part; and, if a part can be refuted,
`confirm_part(claim, index, certificate, evidence)`. With `REFUTED_PART_REFUTES = True`, a refuted part outweighs a
refused one, and `combine` then sees both. With `NEEDS_CLAIM_ID = True`, `check` also gets the claim's id.
"""

from jurat_verifier_a.kinds.dispatch import decide, part_claims

__all__ = ["decide", "part_claims"]
