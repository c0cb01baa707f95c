"""Censuses of the periodic points of Holmes's cubic map."""

from collections.abc import Iterator
from typing import Annotated

from jurat.result import Result
from jurat.runtime.campaign import Campaign
from jurat.sweeps import _census
from jurat_core.kinds.zeros import PlaneMap


def sweep(
    campaign: Campaign,
    *,
    d: Annotated[str, _census.RANGES] = "2.77",
    b: Annotated[str, f"{_census.RANGES} Mind the sign: the map is also written with -b."] = "0.2",
    period: _census.Period,
    parts: _census.Parts = None,
) -> Iterator[Result]:
    """Count every periodic point of the Holmes map (x, y) → (dx - x³ + by, x) in the plane, with proof."""
    return _census.censuses(campaign, "holmes", PlaneMap.holmes, parts, d=d, b=b, period=period)
