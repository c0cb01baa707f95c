"""`matches`: many windows of digits against many numbers."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from ..arithmetic import multiply, rational_power
from ..comparison import at_least, less
from ..rational import RATIONALS
from ..run import Doubt, Run, check_members, error
from ..values import List, Value, a_list, integer, number
from .ball import as_ball
from .numbers import absolute, sign
from .surd import enclose

_KEY_BITS = 128
_UNIT = -100  # Keys count in units of 2^_UNIT.

Entry = tuple[int, int, int, int]  # The ends of a window's key, its position, and its decade.


def matches(run: Run, windows: Value, forms: Value) -> List:
    """Short enclosures of the mantissas rule out nearly every pair, and the rest are compared in full."""
    run.spend(10 * (len(a_list(windows)) + len(a_list(forms))))
    groups, found = _groups(windows), set[tuple[int, int]]()
    for j, form in enumerate(forms):
        if (form_sign := sign(number(form))) is None:
            raise Doubt("a form may be 0")
        if form_sign:
            magnitude = abs(form) if type(form) in RATIONALS else absolute(form, run.bits)
            for i, shift in _candidates(groups, magnitude):
                if (i, j) not in found and _may_hold(run, windows[i], magnitude, shift):
                    run.spend(1)
                    found.add((i, j))
            check_members(len(found))
    return tuple(sorted(found))


def _groups(windows: List) -> dict[int, list[Entry]]:
    """The windows, scaled into [1/10, 20], sorted, and grouped by the bit length of their width."""
    groups: dict[int, list[Entry]] = {}
    for i, window in enumerate(windows):
        if len(a_list(window)) != 2 or not 0 < integer(window[0]) < integer(window[1]) <= 2 * window[0]:
            raise error("a window is [lo, hi] with 0 < lo < hi <= 2 lo")
        decade = window[0].bit_length() * 30103 // 100000
        lo, hi = (window[0] << -_UNIT) // 10**decade, (window[1] << -_UNIT) // 10**decade + 1
        groups.setdefault((hi - lo).bit_length(), []).append((lo, hi, i, decade))
    return {width: sorted(entries) for width, entries in groups.items()}


def _candidates(groups: dict[int, list[Entry]], magnitude: Value) -> Iterator[tuple[int, int]]:
    """Every (i, m) for which magnitude * 10^m may lie in window i."""
    ball = enclose(magnitude, _KEY_BITS)
    least, most = (end.top() * 30103 // 100000 for end in ball.ends())
    key = ball.at(_KEY_BITS) * as_ball(10, _KEY_BITS) ** (-most - 3)
    for shift in range(-most - 2, -least + 3):
        key *= 10
        lo, hi = key.fixed(_UNIT)
        for width, entries in groups.items():
            start, stop = bisect_left(entries, (lo - (1 << width),)), bisect_right(entries, (hi + 1,))
            yield from ((i, shift + decade) for _, end, i, decade in entries[start:stop] if end >= lo)


def _may_hold(run: Run, window: List, magnitude: Value, shift: int) -> bool:
    moved = multiply(run, magnitude, rational_power(run, 10, shift))
    return at_least(run, moved, window[0]) is not False and less(run, moved, window[1]) is not False
