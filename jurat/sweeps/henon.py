"""Censuses of the Hénon map's periodic points."""

from collections.abc import Iterator
from typing import Annotated

from jurat.result import Result
from jurat.runtime.campaign import Campaign
from jurat.sweeps import _census
from jurat_core.kinds.zeros import PlaneMap


def sweep(
    campaign: Campaign,
    *,
    a: Annotated[str, _census.RANGES] = "1.4",
    b: Annotated[str, _census.RANGES] = "0.3",
    period: _census.Period,
    parts: _census.Parts = None,
) -> Iterator[Result]:
    """Count every periodic point of the Hénon map (x, y) → (1 - ax² + y, bx) in the plane, with proof."""
    return _census.censuses(campaign, "henon", PlaneMap.henon, parts, a=a, b=b, period=period)
