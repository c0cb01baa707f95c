"""Worked solutions in the layout of GSM8K."""

from collections.abc import Iterator

from jurat.proposal import Proposal
from jurat.readers.files import InputFile
from jurat.readers.options import ReadOptions
from jurat.readers.statements import signs

PRIORITY = 53


def recognises(file: InputFile) -> bool:
    return signs.has_keys(file, "question", "answer|solution|ground_truth|response|completion|output|generation")


def read(file: InputFile, options: ReadOptions) -> Iterator[Proposal]:
    from jurat.readers.statements import gsm8k

    return gsm8k.proposals(file, options)
