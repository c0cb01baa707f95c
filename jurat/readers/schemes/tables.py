"""Three tables of coefficients with `#` lines between them, as in fast-matmul."""

import re
from collections.abc import Callable
from itertools import groupby

from jurat.readers.schemes.arithmetic import Arithmetic
from jurat.readers.schemes.dense import read_factors
from jurat.readers.schemes.scheme import Scheme, Shape, at
from jurat_core.claims import Unreadable

# A line's number and its text.
Line = tuple[int, str]

_SEPARATOR = re.compile(r"\s*[,;]\s*|\s+")
_WORD = re.compile(r"[^\W\d_eijx]", re.IGNORECASE)
# What may divide the tables, from the most certain to the least.
_DIVIDERS: tuple[Callable[[Line], bool], ...] = (
    lambda line: line[1] == "#",
    lambda line: line[1].startswith("#"),
    lambda line: line[1] == "",
)


def _lines(text: str) -> list[Line]:
    """Leave out the title, which is whatever has words in it before the first row."""
    lines = [(number, line.strip().rstrip(",; \t")) for number, line in enumerate(text.split("\n"), 1)]
    for index, (_, line) in enumerate(lines):
        if _content(line) and not _WORD.search(_content(line)):
            return lines[index:]
    return []


def _content(line: str) -> str:
    return line.partition("#")[0].strip()


def _tables(lines: list[Line]) -> list[list[Line]]:
    counts = []
    for divides in _DIVIDERS:
        blocks = (block for _, block in groupby(lines, divides))
        tables = [rows for block in blocks if (rows := [line for line in block if _content(line[1])])]
        if len(tables) == 3:
            return tables
        counts.append(len(tables))
    raise Unreadable(
        f"a scheme is three tables with `#` lines between them, but this file has {max(counts)}; "
        "for a construction, name its --problem"
    )


def _rows(table: list[Line], arithmetic: Arithmetic) -> list[list[str]]:
    rows = [_SEPARATOR.split(_content(line)) for _, line in table]
    for (number, _), row in zip(table, rows, strict=True):
        with at(f"line {number}"):
            if len(row) != len(rows[0]):
                raise Unreadable(f"{len(row)} entries, but line {table[0][0]} has {len(rows[0])}")
            for entry in dict.fromkeys(row):
                arithmetic.coefficient(entry)
    return rows


def read_tables(text: str, floats: str | None, shape: Shape | None) -> Scheme:
    arithmetic = Arithmetic(floats)
    return read_factors([_rows(table, arithmetic) for table in _tables(_lines(text))], floats, shape, usual_axis=1)
