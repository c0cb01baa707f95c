"""A scheme as a file gives it, before anything is assumed."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import isqrt

from jurat.errors import InputError
from jurat.readers.files import InputFile
from jurat_core.claims import Unreadable
from jurat_core.kinds.bilinear import Factors

Shape = tuple[int, int, int]

MAX_TEXT_BYTES = 32 << 20

_FENCE = re.compile(r"^[ \t]*```.*", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Hints:
    """What one source says of a scheme: the options, a name, or the file's own fields."""

    shape: Shape | None = None
    rank: int | None = None
    ring: str | None = None


@dataclass(frozen=True, slots=True)
class Scheme:
    factors: Factors
    # What the powers in the factors are powers of: "i" or "x".
    generator: str | None = None
    stated: Hints = field(default_factory=Hints)

    @property
    def shape(self) -> Shape:
        shape = shape_of(*(factor.width for factor in self.factors))
        assert shape is not None, "every reader makes its factors fit some shape"
        return shape

    def uses(self, generator: str) -> bool:
        """Writing `1+0j` or `x/x` does not count."""
        return self.generator == generator and any(power for factor in self.factors for power, _ in factor.groups)


@dataclass(frozen=True, slots=True)
class Entry:
    """One scheme of a file. `read` is given the shape, if that is known, and may raise `Unreadable`."""

    read: Callable[[Shape | None], Scheme]
    # Empty when it is the only one.
    key: str = ""


def shape_of(a: int, b: int, c: int) -> Shape | None:
    """Return the n, m, p for which these are nm, mp and np.

    >>> shape_of(6, 12, 8), shape_of(7, 7, 7)
    ((2, 3, 4), None)
    """
    if min(a, b, c) < 1:
        return None
    n, m, p = isqrt(a * c // b), isqrt(a * b // c), isqrt(b * c // a)
    return (n, m, p) if (n * m, m * p, n * p) == (a, b, c) else None


@contextmanager
def at(place: str) -> Iterator[None]:
    """Put the place before the cause of any fault inside."""
    try:
        yield
    except Unreadable as error:
        raise Unreadable(f"{place}: {error.cause}", error.reason) from None


def text_of(file: InputFile) -> str:
    """Return the file's text or, as in a model's reply, that of its one fenced block. Lines keep their numbers."""
    if file.size > MAX_TEXT_BYTES:
        raise InputError(f"{file.label}: {file.size:,} bytes is past the limit of {MAX_TEXT_BYTES >> 20} MiB")
    text = file.text()
    if not text.strip():
        raise InputError(f"{file.label}: the file is empty")
    before, *blocks = _FENCE.split(text)
    if len(blocks) > 2:
        raise InputError(f"{file.label}: there are several fenced blocks; keep only the one with the scheme")
    return "\n" * before.count("\n") + blocks[0] if blocks else text
