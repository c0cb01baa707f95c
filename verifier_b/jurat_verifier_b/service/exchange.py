"""One exchange, from the batch to the ballot (protocol.md, section 3)."""

import time
from collections.abc import Callable, Generator, Iterator
from typing import Any, TypeVar

from google.protobuf.message import DecodeError, Message
from grpc import StatusCode

from jurat_proto.verifier_pb2 import Ballot, Batch, Chunk, Findings

from . import SPEC_VERSION
from .pool import Job, Pool
from .signer import Signer, vote_subject
from .stances import STANCE_ON_EVIDENCE, compare
from .worker import CHECK_EVIDENCE, DECIDE

MAX_CHUNK_BYTES = 1 << 20
MAX_MESSAGE_BYTES = 256 << 20
MAX_ITEMS = 10_000
NONCE_BYTES = 16
HEARTBEAT_SECONDS = 0.8

AnyMessage = TypeVar("AnyMessage", bound=Message)


class Fault(Exception):
    """Ends the stream with a status. Nothing is signed."""

    def __init__(self, status: StatusCode, detail: str) -> None:
        super().__init__(detail)
        self.status = status


class Exchange:
    """The state of one stream. `on_end` registers a call for when the stream ends, and is false if it already has."""

    def __init__(self, pool: Pool, signer: Signer, trust_path: str | None, on_end: Callable[[Any], bool]) -> None:
        self._pool, self._signer, self._trust_path, self._on_end = pool, signer, trust_path, on_end
        self._trust = b"{}"

    def run(self, incoming: Iterator[Chunk]) -> Iterator[Chunk]:
        """Yield everything that this verifier sends."""
        # (1) The batch, and the findings on it.
        batch = _receive(incoming, Batch)
        items = _items_of(batch)
        self._trust = _read_trust(self._trust_path)
        findings = yield from self._work(DECIDE, items)
        yield from _chunks(Findings(findings=findings))
        subjects = [vote_subject(*item) for item in items]
        # (2) The peer's findings, and the stances on them.
        peer_findings = list(_receive(incoming, Findings).findings)
        if len(peer_findings) != len(items):
            raise Fault(StatusCode.INVALID_ARGUMENT, f"expected {len(items)} findings, found {len(peer_findings)}")
        stances = yield from self._stances(items, findings, peer_findings)
        # (3) The ballot.
        votes = [b"\n".join(lines) for lines in zip(subjects, map(str.encode, stances), findings, strict=True)]
        text, signature = self._signer.sign_ballot(batch.nonce, votes)
        yield from _chunks(Ballot(stances=stances, text=text, signature=signature))

    def _stances(
        self, items: list[tuple[bytes, bytes]], findings: list[bytes], peer_findings: list[bytes]
    ) -> Generator[Chunk, None, list[str]]:
        outcomes = []
        next_heartbeat = time.monotonic() + HEARTBEAT_SECONDS
        for own, peer in zip(findings, peer_findings, strict=True):
            outcomes.append(compare(own, peer))
            if time.monotonic() > next_heartbeat:
                yield Chunk()
                next_heartbeat = time.monotonic() + HEARTBEAT_SECONDS
        checks = [(*item, outcome) for item, outcome in zip(items, outcomes, strict=True) if type(outcome) is dict]
        if checks and time.monotonic() > next_heartbeat - HEARTBEAT_SECONDS / 2:
            yield Chunk()
        answers = iter((yield from self._work(CHECK_EVIDENCE, checks)) if checks else ())
        return [outcome if isinstance(outcome, str) else STANCE_ON_EVIDENCE[next(answers)] for outcome in outcomes]

    def _work(self, operation: str, items: list[Any]) -> Generator[Chunk, None, list[Any]]:
        """Have the workers answer `items`, with heartbeats in the meantime."""
        job = Job(operation, self._trust, self._signer.public_key, items)
        if not self._on_end(job.cancel):
            job.cancel()
        self._pool.submit(job)
        while not job.done.wait(HEARTBEAT_SECONDS):
            yield Chunk()
        if job.cancelled:
            raise Fault(StatusCode.CANCELLED, "the caller has gone")
        return job.results


def _items_of(batch: Batch) -> list[tuple[bytes, bytes]]:
    if batch.spec_version != SPEC_VERSION:
        raise Fault(StatusCode.FAILED_PRECONDITION, f"expected spec {SPEC_VERSION}, found {batch.spec_version}")
    if max(len(batch.claims), len(batch.certificates)) > MAX_ITEMS:
        raise Fault(StatusCode.RESOURCE_EXHAUSTED, f"a batch has at most {MAX_ITEMS} items")
    if not batch.claims or len(batch.claims) != len(batch.certificates):
        raise Fault(StatusCode.INVALID_ARGUMENT, "a batch has one or more claims, and a certificate for each")
    if len(batch.nonce) != NONCE_BYTES:
        raise Fault(StatusCode.INVALID_ARGUMENT, f"expected a nonce of {NONCE_BYTES} bytes, found {len(batch.nonce)}")
    return list(zip(batch.claims, batch.certificates, strict=True))


def _read_trust(path: str | None) -> bytes:
    if path is None:
        return b"{}"
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b"{}"


def _receive(incoming: Iterator[Chunk], message_type: type[AnyMessage]) -> AnyMessage:
    pieces = []
    size = 0
    for chunk in incoming:
        if data := chunk.data:
            pieces.append(data)
            size += len(data)
        if size > MAX_MESSAGE_BYTES:
            raise Fault(StatusCode.RESOURCE_EXHAUSTED, "a message is larger than 256 MiB")
        if chunk.last:
            try:
                return message_type.FromString(b"".join(pieces))
            except DecodeError:
                raise Fault(StatusCode.INVALID_ARGUMENT, f"the bytes are not a {message_type.__name__}") from None
    raise Fault(StatusCode.INVALID_ARGUMENT, f"the stream ended before a whole {message_type.__name__}")


def _chunks(message: Message) -> Iterator[Chunk]:
    data = message.SerializeToString()
    for start in range(0, len(data), MAX_CHUNK_BYTES):
        yield Chunk(data=data[start : start + MAX_CHUNK_BYTES], last=start + MAX_CHUNK_BYTES >= len(data))
