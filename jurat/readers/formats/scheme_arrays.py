"""Matrix-multiplication schemes in NumPy's files."""

from collections.abc import Iterator

from jurat.proposal import Proposal
from jurat.readers.files import InputFile
from jurat.readers.options import ReadOptions

PRIORITY = 84


def recognises(file: InputFile) -> bool:
    return file.suffix in (".npy", ".npz")


def read(file: InputFile, options: ReadOptions) -> Iterator[Proposal]:
    from jurat.readers.schemes import hints, numpy_files
    from jurat.readers.schemes.proposals import proposals

    return proposals(file, options, numpy_files.entries(file, hints.floats_of(options)))
