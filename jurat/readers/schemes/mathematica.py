"""Mathematica's nested lists, as in `.m` files: `{{{{1, 0}, {0, 1/2}}, …}, …}`."""

import re
from typing import Any

from jurat.readers.schemes.dense import read_nested
from jurat.readers.schemes.scheme import Scheme, Shape
from jurat_core.claims import Unreadable

_COMMENT = re.compile(r"\(\*.*?(?:\*\)|\Z)", re.DOTALL)
_BRACE = re.compile(r"([{}])")
_MAX_DEPTH = 4


def _uncommented(text: str) -> str:
    """Keep the line ends, so that lines keep their numbers."""
    return _COMMENT.sub(lambda comment: " " + "\n" * comment[0].count("\n"), text)


def _nested_lists(text: str) -> list[Any]:
    """Return the list, with the text of each entry. What precedes it is a title or an assignment."""
    pieces = _BRACE.split(text)
    open_lists: list[list[Any]] = [[]]

    def fault(index: int, cause: str) -> Unreadable:
        line = "".join(pieces[: index + 1]).rstrip().count("\n") + 1
        return Unreadable(f"line {line}: {cause}")

    for index in range(1, len(pieces), 2):
        brace, following = pieces[index : index + 2]
        if len(open_lists) == 1 and (open_lists[0] or brace == "}"):
            raise fault(index, f"unexpected {brace!r} outside the list")
        if brace == "{":
            open_lists.append([])
            open_lists[-2].append(open_lists[-1])
        else:
            open_lists.pop()
        if len(open_lists) > _MAX_DEPTH + 1:
            raise fault(index, "lists are nested too deeply for triples of matrices")
        if brace == "{" and following.strip():
            open_lists[-1].extend(entry.strip() for entry in following.rstrip().removesuffix(",").split(","))
        elif following.strip() not in ("", ",", ";"):
            raise fault(index + 1, f"unexpected {following.strip()[:40]!r} after a list")
    if len(open_lists) > 1 or not open_lists[0]:
        raise fault(len(pieces), "the file ends before its list does")
    return list(open_lists[0][0])


def read_list(text: str, floats: str | None, shape: Shape | None) -> Scheme:
    return read_nested(_nested_lists(_uncommented(text)), floats, shape)
