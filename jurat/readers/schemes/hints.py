"""Shape, rank and ring as options and names give them."""

import re
from math import isqrt, prod

from jurat.errors import InputError
from jurat.readers.options import ReadOptions
from jurat.readers.schemes.scheme import Hints, Shape
from jurat_core.kinds.bilinear import LAYOUTS

# After a ring's name, this asks for an exact identity between Laurent polynomials.
LAURENT = "[x,1/x]"

_MAX_PRIME = 1 << 32
_RING_NAMES = {"z": "Z", "zz": "Z", "q": "Q", "qq": "Q", "q(i)": "Q(i)", "q[i]": "Q(i)", "qi": "Q(i)"}
_FIELD = re.compile(r"(?:f|gf|z|z/|mod)_?\(?([0-9]{1,10})\)?z?")

_SHAPE_IN_NAME = re.compile(r"(?<![0-9])([1-9][0-9]?)[x×,]([1-9][0-9]?)[x×,]([1-9][0-9]?)(?![0-9])", re.IGNORECASE)
# As in `444-47-mod2` and `bini322-10-52-approx`.
_DIGITS_IN_NAME = re.compile(r"[a-z_]*([1-9])([1-9])([1-9])-([0-9]{1,5})(?![0-9])", re.IGNORECASE)
_RANK_IN_NAME = re.compile(r"(?<![a-z])rank[-_ ]?([0-9]{1,5})(?![0-9])", re.IGNORECASE)
_RANK_AFTER_SHAPE = re.compile(r"[-_][mr]([0-9]{1,5})(?![0-9])", re.IGNORECASE)
_RING_IN_NAME = re.compile(r"(?<![a-zA-Z0-9])(?:(ZT?|Q)(?![a-zA-Z0-9])|(?i:mod|gf|f|z)([0-9]{1,10})[a-z]?(?![^\W_]))")


def _field(order: int) -> str | None:
    prime = 2 <= order <= _MAX_PRIME and all(order % divisor for divisor in range(2, isqrt(order) + 1))
    return f"F{order}" if prime else None


def ring_named(text: str) -> str | None:
    """Return the ring as a claim spells it.

    >>> ring_named("GF(2)"), ring_named("q(i)"), ring_named("F4")
    ('F2', 'Q(i)', None)
    """
    name = "".join(text.lower().split())
    if name.endswith(LAURENT):
        base = ring_named(name[: -len(LAURENT)].replace(LAURENT, "?"))
        return base and base + LAURENT
    field = _FIELD.fullmatch(name)
    return _field(int(field[1])) if field else _RING_NAMES.get(name)


def _ring_in(name: str) -> str | None:
    for match in _RING_IN_NAME.finditer(name):
        if match[1]:
            return match[1][0]
        if match[0].lower().startswith("mod0"):
            return "Z"
        if field := _field(int(match[2])):
            return field
    return None


def _shape_from(match: re.Match[str]) -> Shape:
    return int(match[1]), int(match[2]), int(match[3])


def from_name(name: str) -> Hints:
    """Read a file's name, or a key within it.

    >>> from_name("366-85-mod2.exp")
    Hints(shape=(3, 6, 6), rank=85, ring='F2')
    """
    shape, rank = None, _RANK_IN_NAME.search(name)
    if sides := _SHAPE_IN_NAME.search(name):
        shape, rank = _shape_from(sides), rank or _RANK_AFTER_SHAPE.match(name, sides.end())
    elif digits := _DIGITS_IN_NAME.match(name):
        shape = _shape_from(digits)
        # Past the naive rank, the number counts something else: `fast423-130` has 130 non-zero coefficients.
        if rank is None and int(digits[4]) <= prod(shape):
            return Hints(shape, int(digits[4]), _ring_in(name))
    return Hints(shape, int(rank[1]) if rank else None, _ring_in(name))


def _shape_option(text: str) -> Shape:
    match = re.fullmatch(r"\s*[,x×\s]\s*".join(["([1-9][0-9]{0,8})"] * 3), text.lower().strip(" <>()[]"))
    if match is None:
        raise InputError(f"--shape {text}: give three positive integers, such as 2,2,2")
    return _shape_from(match)


def from_options(options: ReadOptions) -> Hints:
    ring = None if options.ring is None else ring_named(options.ring)
    if options.ring is not None and ring is None:
        raise InputError(f"--ring {options.ring}: give Z, Q, Q(i), or F and a prime below 2^32, such as F2")
    if options.rank is not None and options.rank < 0:
        raise InputError(f"--rank {options.rank}: a rank cannot be negative")
    return Hints(None if options.shape is None else _shape_option(options.shape), options.rank, ring)


def layouts_of(options: ReadOptions) -> tuple[str, ...]:
    layout = (options.layout or "both").upper()
    if layout not in (*LAYOUTS, "BOTH"):
        raise InputError(f"--layout {options.layout}: give AC (C row by row), CA (column by column) or both")
    return LAYOUTS if layout == "BOTH" else (layout,)


def floats_of(options: ReadOptions) -> str | None:
    if options.floats not in (None, "decimal", "binary"):
        raise InputError(f"--floats {options.floats}: give decimal or binary")
    return options.floats
