"""Certificates and red controls, by kind.

The package of a kind has `certify(claim)`, and a module `controls` with `controls(rng)`. A kind that splits claims
also has `part_count(claim)` and `certify_part(claim, index)`.
"""

import random

from jurat_core import plugins
from jurat_core.claims import Json
from jurat_core.controls import Control

__all__ = ["Control", "certificate_for", "controls_for", "count_parts", "part_certificate_for", "part_task"]


def certificate_for(claim: Json) -> Json:
    kind = plugins.load(__name__, claim["kind"])
    return {} if kind is None else dict(kind.certify(claim))


def count_parts(claim: Json) -> int:
    count = getattr(plugins.load(__name__, claim["kind"]), "part_count", None)
    return 0 if count is None else int(count(claim))


def part_certificate_for(claim: Json, index: int) -> Json:
    kind = plugins.load(__name__, claim["kind"])
    assert kind is not None, "only a known kind has parts"
    return dict(kind.certify_part(claim, index))


def part_task(task: Json) -> Json:
    return part_certificate_for(task["claim"], task["part"])


def controls_for(kind: str) -> list[Control]:
    """Make fresh false and true claims of a kind, disguised by randomness that no verifier can foresee."""
    if plugins.load(__name__, kind) is None:
        return []
    module = plugins.load(f"{__name__}.{kind}", "controls")
    assert module is not None, f"the kind {kind} has no controls"
    return list(module.controls(random.Random(random.SystemRandom().getrandbits(128))))
