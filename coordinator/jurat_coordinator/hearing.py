"""One batch before the verifiers, with red controls hidden in it. It is released only if they pass."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from jurat_coordinator.exchange import Item, Testimony, exchange
from jurat_coordinator.findings import read_vote
from jurat_coordinator.pool import Outage, Pool
from jurat_core import votes
from jurat_core.claims import Json, canonical
from jurat_core.controls import Control, ControlSource

_UNFORESEEABLE = random.SystemRandom()


class FailedControl(Exception):
    """Verifiers gave a control the opposite verdict. `entries` are their quarantines, each with the signed vote."""

    def __init__(self, entries: list[Json]) -> None:
        super().__init__()
        self.entries = entries


@dataclass(frozen=True, slots=True)
class Hearing:
    items: list[Item]
    controls: dict[int, Control]
    testimonies: tuple[Testimony, Testimony]


def _mix(items: Sequence[Item], source: ControlSource) -> tuple[list[Item], dict[int, Control]]:
    made = [(kind, control) for kind in {item.kind for item in items} for control in source(kind)]
    positions = _UNFORESEEABLE.sample(range(len(items) + len(made)), len(made))
    placed = dict(zip(positions, made, strict=True))
    mixed = list(items)
    for position, (kind, control) in sorted(placed.items()):
        mixed.insert(position, Item(canonical(control.claim), canonical(control.certificate), kind))
    return mixed, {position: control for position, (_, control) in placed.items()}


def _quarantine(hearing: Hearing, position: int, side: int) -> Json:
    item, testimony = hearing.items[position], hearing.testimonies[side]
    vote = votes.vote_text(item.id, item.certificate_hash, testimony.opinions[position])
    return {
        "type": "quarantine",
        "role": votes.ROLES[side],
        "key": testimony.signed["key"],
        "control": {"kind": item.kind, "claim": item.claim.decode(), "true": hearing.controls[position].true},
        "vote": votes.detach(vote, position, testimony.leaves, testimony.signed),
    }


def _check_controls(hearing: Hearing) -> None:
    guilty: dict[int, Json] = {}
    missed = []
    for position, control in hearing.controls.items():
        right, wrong = ("certified", "refuted") if control.true else ("refuted", "certified")
        for side, testimony in enumerate(hearing.testimonies):
            vote = read_vote(testimony.opinions[position])
            if vote is not None and vote.position.verdict == wrong:
                guilty[side] = _quarantine(hearing, position, side)
            elif vote is None or (vote.position.verdict != right and not control.may_refuse):
                detail = vote.finding.get("detail") if vote else "its vote was not well formed"
                missed.append(f"{votes.ROLES[side]} left a {hearing.items[position].kind} control undecided: {detail}")
    if guilty:
        raise FailedControl(list(guilty.values()))
    if missed:
        raise Outage(missed[0])


async def hear(pool: Pool, items: Sequence[Item], source: ControlSource, silence: float, cautious: bool) -> Hearing:
    mixed, controls = _mix(items, source)
    hearing = Hearing(mixed, controls, await exchange(pool, mixed, silence, cautious))
    _check_controls(hearing)
    return hearing
