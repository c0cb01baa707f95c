"""Chowla's cosine problem, on a box of sets."""

from collections.abc import Iterator
from typing import Annotated

from jurat.errors import InputError
from jurat.result import Result
from jurat.runtime.campaign import Campaign
from jurat.sweeps import _boxes
from jurat_core.kinds import cosine


def sweep(
    campaign: Campaign,
    *,
    terms: Annotated[int, "The number n of elements in a set."],
    max: Annotated[int, "The greatest element allowed."],
    merit: Annotated[str | None, "List every set with a dip below this times √n."] = None,
    below: Annotated[str | None, "List every set with a dip below this."] = None,
    part_size: _boxes.PartSize = cosine.PART_SIZE,
) -> Iterator[Result]:
    """Prove which sets of n integers from 1 to MAX have the least dip, -min Σ cos(at)."""
    box = _boxes.box_of("chowla", terms, max, part_size)
    if merit is not None and below is not None:
        raise InputError("give --merit or --below, not both")
    if cause := box.limit_passed():
        yield _boxes.refusal(campaign, box, cause)
    elif merit is not None:
        yield _boxes.census(campaign, box, cosine.merit_bar(_boxes.number("--merit", merit)))
    elif below is not None:
        yield _boxes.census(campaign, box, cosine.value_bar(_boxes.number("--below", below)))
    else:
        yield _boxes.optimum(campaign, box)
