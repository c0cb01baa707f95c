"""The rates of models, from the ledger's `reply` entries. Of the entries for one trial, the last stands."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import sqrt
from statistics import mean

from jurat_core.claims import Json

NOTE = "reply"
OUTCOMES = ("certified", "valid", "refuted", "refused", "declined", "truncated")
# What makes a trial. `prompt` is a hash, so that a changed task is asked again.
TRIAL = ("model", "max_tokens", "objective", "task", "prompt", "attempt")

_GROUP = ("model", "max_tokens", "objective", "family", "status")
_Z = 1.959964


def trial_of(note: Json) -> tuple[object, ...]:
    return tuple(note[name] for name in TRIAL)


def standing(notes: Iterable[Json]) -> dict[tuple[object, ...], Json]:
    return {trial_of(note): note for note in notes}


def wilson(count: int, total: int) -> tuple[float, float]:
    """Return Wilson's 95% interval for a proportion.

    >>> [round(end, 4) for end in wilson(81, 263)]
    [0.2553, 0.3662]
    """
    centre = (count + _Z**2 / 2) / (total + _Z**2)
    radius = _Z * sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    return max(0.0, centre - radius), min(1.0, centre + radius)


def _rates(notes: list[Json]) -> Json:
    counts, total = Counter(note["outcome"] for note in notes), len(notes)
    rates = {
        outcome: {"count": counts[outcome], "rate": counts[outcome] / total, "interval": wilson(counts[outcome], total)}
        for outcome in OUTCOMES
    }
    return {"replies": total, "mean_reward": mean(float(note["reward"]) for note in notes), **rates}


def rates(notes: Iterable[Json]) -> list[Json]:
    """Return a row for each model, family and status of task. Replies that have no reward yet are left out."""
    groups: dict[tuple[object, ...], list[Json]] = defaultdict(list)
    for note in standing(notes).values():
        if note["reward"] is not None:
            groups[tuple(note[name] for name in _GROUP)].append(note)
    return [dict(zip(_GROUP, key, strict=True)) | _rates(groups[key]) for key in sorted(groups, key=str)]


def shown(rate: Json) -> str:
    low, high = rate["interval"]
    return f"{rate['rate']:.0%} ({100 * low:.0f}–{100 * high:.0f})"
