"""Polynomial continued fractions with their claimed values."""

import re
from collections.abc import Iterator

from jurat.proposal import Proposal
from jurat.readers.files import InputFile
from jurat.readers.options import ReadOptions
from jurat.readers.statements import signs

PRIORITY = 52


def recognises(file: InputFile) -> bool:
    return signs.has_keys(file, "a", "b", "value|form") and re.search(r'"[aA]"\s*:\s*\[', file.head) is not None


def read(file: InputFile, options: ReadOptions) -> Iterator[Proposal]:
    from jurat.readers.statements import continued_fractions, records

    return records.proposals(file, continued_fractions.read)
