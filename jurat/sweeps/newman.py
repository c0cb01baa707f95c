"""Newman polynomials of large minimum modulus, on a box of sets."""

from collections.abc import Iterator
from typing import Annotated

from jurat.errors import InputError
from jurat.result import Result
from jurat.runtime.campaign import Campaign
from jurat.sweeps import _boxes, _envelope
from jurat_core.kinds import cosine


def sweep(
    campaign: Campaign,
    *,
    terms: Annotated[int, "The number n of elements in a set, 0 included."],
    max: Annotated[int, "The greatest element allowed."],
    merit: Annotated[str | None, "List every set with a minimum modulus above this times √n."] = None,
    above: Annotated[str | None, "List every set with a minimum modulus above this."] = None,
    envelope: Annotated[bool, "List every set that beats all the records with fewer terms."] = False,
    record: Annotated[list[str] | None, "One more record for the envelope, such as 0,1,2,6,9. May be repeated."] = None,
    part_size: _boxes.PartSize = cosine.PART_SIZE,
) -> Iterator[Result]:
    """Prove which sets of 0 and n - 1 integers from 1 to MAX have the greatest minimum of |Σ z^a| for |z| = 1."""
    box = _boxes.box_of("newman", terms, max, part_size)
    if (merit is not None) + (above is not None) + envelope > 1:
        raise InputError("give only one of --merit, --above and --envelope")
    if record and not envelope:
        raise InputError("--record adds to the envelope, so it needs --envelope")
    if cause := box.limit_passed():
        yield _boxes.refusal(campaign, box, cause)
    elif merit is not None:
        yield _boxes.census(campaign, box, cosine.merit_bar(_boxes.number("--merit", merit)))
    elif above is not None:
        yield _boxes.census(campaign, box, cosine.value_bar(_boxes.number("--above", above)))
    elif envelope:
        yield _envelope.sweep(campaign, box, record or [])
    else:
        yield _boxes.optimum(campaign, box)
