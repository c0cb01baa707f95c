"""Tiny exact changes that make an invalid witness valid. They are proposals, which the verifiers then decide."""

from collections.abc import Callable
from typing import Any

from jurat_engine.repair import heights, packings, points
from jurat_engine.repair.mended import Mended

METHODS: dict[str, Callable[..., Mended | None]] = {
    "shrink-in-square": packings.shrink_in_square,
    "shrink-in-rectangle": packings.shrink_in_rectangle,
    "spread-hexagons": packings.spread_hexagons,
    "project-into-triangle": points.project_into_triangle,
    "clip-at-zero": heights.clip_at_zero,
    "rescale-to-half": heights.rescale_to_half,
}


def mend(method: str, fields: list[Any]) -> Mended | None:
    """Return None if no tiny change serves, or if the witness is not of the shape that the method mends."""
    try:
        mended = METHODS[method](*fields)
    except (TypeError, ValueError, ArithmeticError):
        return None
    return mended if mended and mended.fields != fields else None
