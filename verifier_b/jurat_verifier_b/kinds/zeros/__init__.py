"""The kind `zeros`: systems, censuses of periodic points, entropy bounds and logistic fits (zeros.md).

Every decision is a comparison of integers. Floats only propose centres, inverses and square roots.
Each form is imported when its first claim arrives.
"""

from importlib import import_module

from ..finding import Finding, JsonObject, Refusal, Task

VERSION = 1

_MODULE_OF_FORM = {"system": "system", "census": "census", "entropy": "entropy", "fit": "fit", "trend": "fit.trend"}


def decide(task: Task) -> Finding:
    """Decide a claim that is not split, or one part of a census."""
    form = task.claim.get("form")
    if type(form) is not str:
        raise Refusal("malformed", "the claim needs a string form")
    if form not in _MODULE_OF_FORM:
        raise Refusal("unsupported", f"the form {form[:40]!r} is not known")
    finding: Finding = import_module(f"{__name__}.{_MODULE_OF_FORM[form]}").decide(task)
    return finding


def count_parts(claim: JsonObject) -> int:
    """The number of parts. Only a census has any, and only if it has no fault."""
    if claim.get("form") != "census" or "split" not in claim:
        return 0
    from .census.claim import read_claim

    try:
        return read_claim(claim).parts
    except Refusal:
        return 0


def combine(task: Task, parts: list[JsonObject]) -> Finding:
    """Decide a split census from the findings on its parts."""
    from . import census

    return census.combine(task, parts)


def check_evidence(task: Task, evidence: JsonObject) -> bool:
    """This kind has no evidence, so any has the wrong shape."""
    return False
