"""Certificates of the kind `cosine`: the probe angles of a box."""

from jurat_core.claims import Json
from jurat_engine.kinds.cosine.boxes import Box
from jurat_engine.kinds.cosine.grid import probe_certificate

# Fewer sets than this are checked without probes sooner than probes are chosen.
_FEW_SETS = 5_000


def part_count(claim: Json) -> int:
    box = Box.of(claim)
    return box.parts if box is not None and box.parts > 1 else 0


def certify(claim: Json) -> Json:
    box = Box.of(claim)
    return certify_part(claim, 0) if box is not None and box.parts == 1 and box.size > _FEW_SETS else {}


def certify_part(claim: Json, index: int) -> Json:
    from jurat_engine.kinds.cosine import probes

    box = Box.of(claim)
    assert box is not None, "only a box has parts"
    return probe_certificate(probes.choose(box.part(index), probes.level_of(claim)))
