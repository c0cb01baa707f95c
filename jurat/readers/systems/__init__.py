"""A user's system of equations, or recurrence, from a small text file (docs/zeros.md)."""

from collections.abc import Iterator

from jurat.errors import InputError
from jurat.proposal import Proposal
from jurat.readers.files import InputFile
from jurat.readers.systems.claims import claims_of
from jurat.readers.systems.sheet import Sheet
from jurat_core.claims import Unreadable

MAX_BYTES = 1 << 20


def proposals(file: InputFile) -> Iterator[Proposal]:
    if file.size > MAX_BYTES:
        raise InputError(f"{file.label}: a system may take at most {MAX_BYTES >> 20} MiB")
    text = file.text()
    try:
        claims = claims_of(Sheet.read(text))
    except Unreadable as error:
        yield Proposal.unreadable(text, error, file.label, file.source())
        return
    for place, claim in claims.items():
        yield Proposal(claim, f"{file.label}, {place}" if place else file.label, file.source(place))
