"""Statements put to one verifier alone, as text."""

import os
from fractions import Fraction

from jurat_core.claims import canonical
from jurat_core.kinds.statement import build_claim, claim_of
from jurat_engine.kinds.statement import certify
from jurat_verifier_a.kinds import decide as decide_a

MULTIPLIER = int(os.environ.get("TEST_MULTIPLIER", "1"))


def finding(claim, certificate=None, decide=decide_a):
    claim = claim_of(claim) if isinstance(claim, str) else claim
    found = decide(canonical(claim), canonical(certify(claim) if certificate is None else certificate))
    assert "failed on this claim" not in found.get("detail", ""), found
    return found


def outcome(claim, certificate=None, decide=decide_a):
    """Return `certified`, `refuted`, or the reason for a refusal."""
    found = finding(claim, certificate, decide)
    return found.get("reason", found["verdict"])


def _parsed(form):
    return [_parsed(member) for member in form] if isinstance(form, list) else Fraction(form)


def value(text, decide=decide_a, **data):
    """Evaluate an expression to a truth value, a Fraction, nested lists of them, or a pair of ends."""
    found = finding(build_claim([], data, report=[("it", text)]), decide=decide)
    assert found["verdict"] == "certified", (text, found)
    if "enclosures" in found:
        return tuple(map(Fraction, found["enclosures"]["it"]))
    form = found["exact"]["it"]
    return form if isinstance(form, bool) else _parsed(form)
