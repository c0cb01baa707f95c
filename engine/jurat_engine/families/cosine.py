"""The screen of the `chowla` and `newman` sweeps: one task for each part of a box. Only workers load its numerics."""

from collections.abc import Callable

from jurat_core.claims import Json
from jurat_engine.kinds.cosine.boxes import Box

Screen = Callable[[Json], Json]

# Minima closer than this are taken for ties. The verifiers decide whether they are.
TIE = 1e-11
_MOST_CONTENDERS = 4096


def best_of_part(task: Json) -> Json:
    """Return the part's first best set, an estimate of its minimum, and probes."""
    from jurat_engine.families.cosine_scan import high_sets
    from jurat_engine.kinds.cosine import probes

    block = Box(**task["box"]).part(task["index"])
    greedy = probes.choose(block)
    contenders = high_sets(block, greedy, None, _MOST_CONTENDERS)
    minimum, members = first_best([(probes.estimate(block.family, members), members) for members in contenders])
    return {"minimum": minimum, "set": members, "probes": greedy}


def count_in_part(task: Json) -> Json:
    """Return about how many of the part's sets reach the claim's bar, counting no further than `most`, and probes."""
    from jurat_engine.families.cosine_scan import high_sets
    from jurat_engine.kinds.cosine import probes

    block = Box(**task["box"]).part(task["index"])
    level = probes.level_of(task["claim"])
    greedy = probes.choose(block, level)
    return {"count": len(high_sets(block, greedy, level, task["most"])), "probes": greedy}


def first_best(minima: list[tuple[float, list[int]]]) -> tuple[float, list[int]]:
    """Of the sets that tie for the greatest minimum, return the least, so that no rounding decides the witness."""
    greatest = max(minimum for minimum, _ in minima)
    return greatest, min(members for minimum, members in minima if minimum >= greatest - TIE)
