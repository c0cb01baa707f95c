"""The certificate of a statement. Every search here is bounded, and one that fails just leaves its hint out."""

import re

from jurat_core.claims import Json
from jurat_engine.kinds.statement.survey import Survey

_MAX_BANDS = 200
_MAX_DIGITS = 1200  # what the ladder resolves


def hints_for(claim: Json, trees: bytes) -> Json:
    survey = Survey(claim)
    certificate: Json = {}
    if survey.fractions:
        from jurat_engine.kinds.statement.bands import bands_for

        longest = max(map(len, re.findall(rb"[0-9]+", trees)), default=0)
        certificate["bands"] = bands_for(list(survey.fractions.values())[:_MAX_BANDS], min(longest, _MAX_DIGITS))
    if survey.integers:
        from jurat_engine.kinds.statement.primes import proofs_for

        certificate["primes"] = proofs_for(survey.integers)
    return {member: entries for member, entries in certificate.items() if entries}
