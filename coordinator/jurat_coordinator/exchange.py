"""The three steps of an exchange with one replica of each role (protocol, section 3)."""

import asyncio
import os
import time
from collections.abc import Awaitable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

import grpc
from google.protobuf.message import DecodeError

from jurat_coordinator.chunks import Stream
from jurat_coordinator.pool import Outage, Pool, Replica
from jurat_core import merkle, votes
from jurat_core.claims import Json, digest
from jurat_proto import verifier_pb2 as wire

# Heartbeats alone must not hold a batch for ever.
_LONGEST_EXCHANGE = 6 * 3600

T = TypeVar("T")


@dataclass(slots=True)
class Item:
    claim: bytes
    certificate: bytes
    kind: str
    about: Json = field(default_factory=dict)
    id: str = field(init=False)
    certificate_hash: str = field(init=False)

    def __post_init__(self) -> None:
        self.id = digest(self.claim)
        self.certificate_hash = digest(self.certificate)


@dataclass(frozen=True, slots=True)
class Testimony:
    """One verifier's part in an exchange. Its signature has been checked against exactly these opinions."""

    opinions: list[str]
    leaves: list[bytes]
    signed: Json


class _Side:
    def __init__(self, replica: Replica, pool: Pool, silence: float) -> None:
        self._replica = replica
        self._pool = pool
        self._stream = Stream(replica.stub.Exchange(timeout=_LONGEST_EXCHANGE), silence)
        self._working = True
        self._seconds = 0.0

    @contextmanager
    def _blame(self) -> Iterator[None]:
        try:
            yield
        except (grpc.RpcError, TimeoutError, ValueError, DecodeError, asyncio.InvalidStateError) as error:
            self._replica.fail()
            cause = error.details() if isinstance(error, grpc.aio.AioRpcError) else str(error) or "it fell silent"
            raise Outage(f"{self._replica.endpoint.role} ({self._replica.endpoint.name}): {cause}") from None

    def _stop_working(self) -> None:
        if self._working:
            self._working = False
            self._replica.working -= 1
            self._pool.notify()

    async def find(self, batch: wire.Batch) -> wire.Findings:
        start = time.monotonic()
        with self._blame():
            await self._stream.send(batch)
            findings = await self._stream.receive(wire.Findings)
            if len(findings.findings) != len(batch.claims):
                raise ValueError("it gave the wrong number of findings")
        self._seconds = time.monotonic() - start
        self._stop_working()
        return findings

    async def vote(self, items: Sequence[Item], nonce: bytes, own: wire.Findings, peer: wire.Findings) -> Testimony:
        with self._blame():
            await self._stream.send(peer)
            testimony = self._check(items, nonce, own, await self._stream.receive(wire.Ballot))
        self._replica.failures = 0
        self._replica.claims += len(items)
        self._replica.seconds += self._seconds
        return testimony

    def _check(self, items: Sequence[Item], nonce: bytes, own: wire.Findings, ballot: wire.Ballot) -> Testimony:
        """The votes are rebuilt from the blind findings, so a verifier cannot adopt its peer's."""
        if any("\n" in stance for stance in ballot.stances):
            raise ValueError("a stance is not one line")
        pairs = zip(ballot.stances, own.findings, strict=True)
        opinions = [f"{stance}\n{finding.decode()}" for stance, finding in pairs]
        leaves = [
            votes.vote_leaf(item.id, item.certificate_hash, opinion)
            for item, opinion in zip(items, opinions, strict=True)
        ]
        endpoint = self._replica.endpoint
        signed: Json = {"ballot": ballot.text, "signature": ballot.signature.hex(), "key": endpoint.key}
        header = votes.Ballot.open(signed)
        if header != votes.Ballot(endpoint.role, header.code, nonce.hex(), len(items), merkle.root_of(leaves)):
            raise ValueError("its ballot is not for this role, this exchange and these votes")
        return Testimony(opinions, leaves, signed | {"seconds": round(self._seconds, 4)})

    def close(self) -> None:
        self._stream.close()
        self._stop_working()
        self._replica.open -= 1
        self._pool.notify()


async def _both(first: Awaitable[T], second: Awaitable[T]) -> tuple[T, T]:
    """The first failure ends the other's wait."""
    tasks = asyncio.ensure_future(first), asyncio.ensure_future(second)
    try:
        a, b = await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
    return a, b


async def exchange(pool: Pool, items: Sequence[Item], silence: float, cautious: bool) -> tuple[Testimony, Testimony]:
    """Return the testimony of A and of B, or raise Outage."""
    nonce = os.urandom(16)
    batch = wire.Batch(
        spec_version=votes.SPEC_VERSION,
        nonce=nonce,
        claims=[item.claim for item in items],
        certificates=[item.certificate for item in items],
    )
    a, b = (_Side(replica, pool, silence) for replica in await pool.take(cautious))
    try:
        of_a, of_b = await _both(a.find(batch), b.find(batch))
        return await _both(a.vote(items, nonce, of_a, of_b), b.vote(items, nonce, of_b, of_a))
    finally:
        a.close()
        b.close()
