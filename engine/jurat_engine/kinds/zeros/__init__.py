"""Certificates for the kind `zeros`. Each form's search is a module, loaded when a claim first needs it."""

from importlib import import_module

from jurat_core.claims import Json
from jurat_engine.kinds.zeros.limits import is_searchable

_FORMS = ("census", "entropy", "fit", "system", "trend")


def part_count(claim: Json) -> int:
    """A claim that the verifiers will refuse for its shape has no parts."""
    split = claim.get("split")
    if claim.get("form") != "census" or not isinstance(split, dict) or not is_searchable(claim):
        return 0
    parts, symbols = split.get("parts"), split.get("symbols")
    return parts if type(parts) is int and type(symbols) is int and parts > 0 and 0 < symbols <= claim["period"] else 0


def certify(claim: Json) -> Json:
    if claim.get("form") not in _FORMS or "split" in claim or not is_searchable(claim):
        return {}
    module = "fit" if claim["form"] == "trend" else claim["form"]
    return dict(import_module(f"{__name__}.{module}").certify(claim))


def certify_part(claim: Json, index: int) -> Json:
    from jurat_engine.kinds.zeros import census

    return census.certify(claim, index)


def certify_task(task: Json) -> Json:
    """A sweep's unit of work: a claim, and for one that is split the index of a part."""
    return certify_part(task["claim"], task["part"]) if "part" in task else certify(task["claim"])
