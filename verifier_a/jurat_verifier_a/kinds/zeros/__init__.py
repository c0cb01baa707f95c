"""The kind `zeros` (docs/spec/zeros.md). Each form is a module, loaded when a claim first needs it."""

from importlib import import_module

from flint import ctx

from jurat_verifier_a.kinds.finding import Finding, Json, Refusal
from jurat_verifier_a.kinds.zeros.census import check_part, combine
from jurat_verifier_a.kinds.zeros.census.claim import Census

__all__ = ["check", "check_part", "combine", "confirm", "part_count"]

FORMS = ("census", "entropy", "fit", "system", "trend")
PRECISION = 256


def check(claim: Json, certificate: Json, trust: Json) -> Finding:
    form = claim.get("form")
    if type(form) is not str:
        raise Refusal("malformed", "a claim about zeros has a string `form`")
    if form not in FORMS:
        raise Refusal("unsupported", f"unknown form {form[:40]!r}")
    with ctx.workprec(PRECISION):
        finding: Finding = import_module(f"{__name__}.{form}").check(claim, certificate)
    return finding


def part_count(claim: Json) -> int:
    return Census.read(claim).parts if claim.get("form") == "census" else 0


def confirm(claim: Json, certificate: Json, evidence: Json) -> bool:
    """No finding of this kind has evidence, so whatever the peer names is wrong."""
    return False
