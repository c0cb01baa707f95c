"""The search for every periodic point of a map of the plane, word by word (docs/spec/zeros-census.md).

Invariant, up to rounding: every zero whose word is a necklace has been found, or lies in a box that is still open.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jurat_core.claims import Json
from jurat_core.kinds.zeros import PlaneMap
from jurat_engine.kinds.zeros.orbits import Floats, Sequences

Words = NDArray[np.int64]

_AT_ONCE = 1024
# Half of what a verifier allows, since it rounds otherwise.
_MOST_PREFIXES = 1 << 21
_LEAST_RADIUS = 1e-8


class Unfinished(Exception):
    """A zero is degenerate, or the work is more than a verifier would do."""


class _Open(NamedTuple):
    low: Floats
    high: Floats
    word: Words
    # The length of the word's longest prefix that is strictly least among its rotations.
    lyndon: Words

    def where(self, chosen: Any) -> "_Open":
        return _Open(self.low[:, chosen], self.high[:, chosen], self.word[chosen], self.lyndon[chosen])


def _joined(groups: list[_Open]) -> _Open:
    low, high, word, lyndon = (np.concatenate(arrays, axis=-1) for arrays in zip(*groups, strict=True))
    return _Open(low, high, word, lyndon)


def _batches(boxes: _Open) -> Iterator[_Open]:
    total = len(boxes.word)
    pieces = -(-total // _AT_ONCE)
    return (boxes.where(slice(total * piece // pieces, total * (piece + 1) // pieces)) for piece in range(pieces))


class Search:
    def __init__(self, sequences: Sequences, parts: int = 1, symbols: int = 0, part: int = 0) -> None:
        self.sequences = sequences
        self._edges = [-sequences.bound, *sequences.cuts, sequences.bound]
        self._base = len(sequences.cuts) + 1
        self._parts, self._symbols, self._part = parts, symbols, part
        self._prefixes_left, self._boxes_left = _MOST_PREFIXES, 25_000

    def zeros(self) -> tuple[Floats, Floats]:
        """Return the zeros as columns, and their radii."""
        period = self.sequences.period
        if self._base**period >= 1 << 62 or self.sequences.bound > 1 << 20:
            raise Unfinished
        high = np.full((period, 1), self.sequences.bound)
        with np.errstate(all="ignore"):
            everything = _Open(-high, high, np.zeros(1, np.int64), np.ones(1, np.int64))
            found = [self._settle(boxes) for boxes in self._necklaces(everything, 0)]
        centres = np.hstack([high[:, :0], *(each.centres for each in found)])
        return centres, np.concatenate([np.zeros(0), *(each.radii for each in found)])

    def _contracted(self, boxes: _Open) -> _Open:
        low, high = self.sequences.sweep(boxes.low, boxes.high)
        return boxes._replace(low=low, high=high).where((low <= high).all(axis=0))

    def _with_symbol(self, boxes: _Open, place: int, symbol: int) -> _Open:
        floor, ceiling = self._edges[symbol : symbol + 2]
        least = boxes.word // self._base ** (boxes.lyndon - 1) % self._base
        word, lyndon = boxes.word * self._base + symbol, np.where(symbol > least, place + 1, boxes.lyndon)
        possible = (symbol >= least) & (boxes.low[place] <= ceiling) & (boxes.high[place] >= floor)
        if place + 1 == self._symbols:
            possible &= word % self._parts == self._part
        if place + 1 == self.sequences.period:
            possible &= self.sequences.period % lyndon == 0
        longer = boxes._replace(word=word, lyndon=lyndon).where(possible)
        longer.low[place], longer.high[place] = longer.low[place].clip(min=floor), longer.high[place].clip(max=ceiling)
        return longer

    def _necklaces(self, boxes: _Open, place: int) -> Iterator[_Open]:
        """Yield batches with one box for each necklace that contraction does not rule out."""
        if place == self.sequences.period:
            yield boxes
            return
        longer = _joined([self._with_symbol(boxes, place, symbol) for symbol in range(self._base)])
        self._prefixes_left -= len(longer.word)
        if self._prefixes_left < 0:
            raise Unfinished
        for batch in _batches(self._contracted(longer)):
            yield from self._necklaces(batch, place + 1)

    def _settle(self, boxes: _Open) -> "_Found":
        """Find all zeros that have the words of these boxes."""
        found = _Found(self.sequences, boxes.word)
        self._boxes_left += 100 * len(boxes.word)
        pending = [boxes]
        while pending:
            boxes = pending.pop()
            self._boxes_left -= len(boxes.word)
            if self._boxes_left < 0:
                raise Unfinished
            for _ in range(4):
                boxes = self._contracted(boxes)
            pending += _batches(self._bisected(self._after_newton(found.outside(boxes), found)))
        return found

    def _after_newton(self, boxes: _Open, found: "_Found") -> _Open:
        small = (boxes.high - boxes.low).max(axis=0) < self.sequences.bound / 12
        if not small.any():
            return boxes
        near = boxes.where(small)
        guess, reach = self.sequences.newton_box(near.low, near.high)
        near = near._replace(low=np.fmax(near.low, guess - reach), high=np.fmin(near.high, guess + reach))
        alive = (near.low <= near.high).all(axis=0)
        found.add(self.sequences.polish(guess[:, alive]))
        return found.outside(_joined([near.where(alive), boxes.where(~small)]))

    def _bisected(self, boxes: _Open) -> _Open:
        widths = boxes.high - boxes.low
        if (widths.max(axis=0) < 1e-10 * self.sequences.bound).any():
            raise Unfinished
        is_widest = np.arange(self.sequences.period)[:, None] == widths.argmax(axis=0)
        step = is_widest * widths / 2
        return _joined([boxes._replace(high=boxes.low + widths - step), boxes._replace(low=boxes.low + step)])


class _Found:
    """The distinct zeros met so far among those that have certain words."""

    def __init__(self, sequences: Sequences, wanted: Words) -> None:
        self._sequences = sequences
        self._wanted = wanted
        self._places = (len(sequences.cuts) + 1) ** np.arange(sequences.period, dtype=np.int64)[::-1]
        self._words = np.zeros(0, np.int64)
        self.centres = np.zeros((sequences.period, 0))
        self.radii = np.zeros(0)

    def _holds(self, low: Floats, high: Floats, words: Words) -> NDArray[np.bool_]:
        boxes, zeros = np.nonzero(words[:, None] == self._words)
        centres = self.centres[:, zeros]
        reach = np.maximum(high[:, boxes] - centres, centres - low[:, boxes]).max(axis=0)
        return np.bincount(boxes[reach < self.radii[zeros]], minlength=len(words)) > 0

    def outside(self, boxes: _Open) -> _Open:
        return boxes.where(~self._holds(boxes.low, boxes.high, boxes.word))

    def add(self, zeros: Floats) -> None:
        """Take one new zero of each word at a time, so that none is taken twice."""
        words = self._places @ np.searchsorted(self._sequences.cuts, zeros, side="right")
        is_new = np.isin(words, self._wanted)
        while (is_new := is_new & ~self._holds(zeros, zeros, words)).any():
            taken = np.flatnonzero(is_new)[np.unique(words[is_new], return_index=True)[1]]
            radii = self._sequences.radii(zeros[:, taken])
            if not (radii > _LEAST_RADIUS * min(1, self._sequences.bound)).all():
                raise Unfinished
            self._words = np.concatenate([self._words, words[taken]])
            self.centres = np.hstack([self.centres, zeros[:, taken]])
            self.radii = np.concatenate([self.radii, radii])


def _plain(number: float, digits: int | None = None) -> str:
    return np.format_float_positional(number, digits, fractional=digits is None, trim="-")[:21]


def certify(claim: Json, part: int = 0) -> Json:
    sequences = Sequences(PlaneMap.of(claim), claim["period"])
    split = claim.get("split", {"parts": 1, "symbols": 0})
    try:
        centres, radii = Search(sequences, split["parts"], split["symbols"], part).zeros()
    except Unfinished:
        return {}
    row = " ".join(["%.12f" if sequences.bound > 0.1 else "%.16f"] * sequences.period)
    zeros = [
        {"at": row % tuple(centre), "radius": _plain(radius, 3)}
        for centre, radius in zip(centres.T.tolist(), radii.tolist(), strict=True)
    ]
    cuts = [_plain(cut) for cut in sequences.cuts]
    return {"complete": True, "bound": _plain(sequences.bound), "cuts": cuts, "zeros": zeros}
