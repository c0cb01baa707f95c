"""Verifier A's side of the exchange (protocol, section 3)."""

from collections.abc import Generator, Iterator
from concurrent import futures
from pathlib import Path
from typing import Any, TypeVar

import grpc
import orjson
from google.protobuf.message import DecodeError, Message

from jurat_proto import verifier_pb2 as wire
from jurat_proto.verifier_pb2_grpc import VerifierServicer
from jurat_verifier_a.service import stances
from jurat_verifier_a.service.ballots import ROLE, SPEC_VERSION, Signer
from jurat_verifier_a.service.workers import Job, Task, Workers

_CHUNK_BYTES = 1 << 20
_MAX_MESSAGE_BYTES = 256 << 20
_MAX_ITEMS = 10_000
_HEARTBEAT_SECONDS = 0.5
_FATAL = b'{"verdict":"refused","reason":"over_budget","detail":"the check passed its cap on time or memory, twice"}'

M = TypeVar("M", bound=Message)


def _receive(chunks: Iterator[wire.Chunk], message_type: type[M], context: grpc.ServicerContext) -> M:
    data = bytearray()
    for chunk in chunks:
        data += chunk.data
        if len(data) > _MAX_MESSAGE_BYTES or len(chunk.data) > _CHUNK_BYTES:
            context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "a chunk may hold 1 MiB, and a message 256 MiB")
        if chunk.last:
            try:
                return message_type.FromString(bytes(data))
            except DecodeError:
                break
    return context.abort(grpc.StatusCode.INVALID_ARGUMENT, f"expected a whole {message_type.__name__} message")


def _cut(message: Message) -> Iterator[wire.Chunk]:
    data = message.SerializeToString()
    for start in range(0, len(data), _CHUNK_BYTES):
        yield wire.Chunk(data=data[start : start + _CHUNK_BYTES], last=start + _CHUNK_BYTES >= len(data))


def _admit(batch: wire.Batch, context: grpc.ServicerContext) -> None:
    if batch.spec_version != SPEC_VERSION:
        context.abort(grpc.StatusCode.FAILED_PRECONDITION, f"this verifier speaks version {SPEC_VERSION} of the spec")
    if len(batch.claims) > _MAX_ITEMS:
        context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, f"a batch may hold {_MAX_ITEMS:,} items")
    if not batch.claims or len(batch.claims) != len(batch.certificates) or len(batch.nonce) != 16:
        context.abort(grpc.StatusCode.INVALID_ARGUMENT, "a batch has a 16-byte nonce, and claims with certificates")


class Verifier(VerifierServicer):
    def __init__(self, signer: Signer, workers: Workers, trust_file: Path | None, mutual_tls: bool) -> None:
        self._signer = signer
        self._workers = workers
        self._trust_file = trust_file
        self._mutual_tls = mutual_tls

    def _authorise(self, context: grpc.ServicerContext) -> None:
        names: list[object] = list(context.auth_context().get("x509_common_name", ()))
        if self._mutual_tls and names != [b"coordinator"]:
            context.abort(grpc.StatusCode.PERMISSION_DENIED, "only the coordinator may call a verifier")

    def _trust(self) -> dict[str, Any]:
        try:
            trust = dict(orjson.loads(self._trust_file.read_bytes())) if self._trust_file else {}
        except (OSError, ValueError, TypeError):
            trust = {}
        return {"trust": trust, "keys": [self._signer.public, *trust.get("peers", ())]}

    def _work(self, name: str, tasks: list[Task], fatal: object) -> Generator[wire.Chunk, None, list[Any]]:
        """Share tasks among the workers, and yield heartbeats until all are answered."""
        trust = self._trust()
        share = max(1, -(-len(tasks) // (2 * self._workers.most)))
        jobs = [Job(name, trust, tasks[start : start + share], fatal) for start in range(0, len(tasks), share)]
        pending = [self._workers.submit(job) for job in jobs]
        try:
            while futures.wait(pending, _HEARTBEAT_SECONDS).not_done:
                self._workers.grow()
                yield wire.Chunk()
        finally:
            for answers in pending:
                answers.cancel()
        return [answer for answers in pending for answer in answers.result()]

    def _stances(
        self, items: list[Task], own: list[bytes], peer: wire.Findings
    ) -> Generator[wire.Chunk, None, list[str]]:
        compared = list(map(stances.compare, own, peer.findings))
        doubts = [(*item, each) for item, each in zip(items, compared, strict=True) if not isinstance(each, str)]
        answers = iter((yield from self._work("confirm", doubts, None)) if doubts else ())
        return [each if isinstance(each, str) else stances.BY_CONFIRMATION[next(answers)] for each in compared]

    def Describe(self, request: wire.DescribeRequest, context: grpc.ServicerContext) -> wire.Identity:
        self._authorise(context)
        return wire.Identity(
            spec_version=SPEC_VERSION,
            role=ROLE,
            public_key=self._signer.public,
            code_digest=self._signer.code,
            workers=self._workers.most,
        )

    def Exchange(self, request_iterator: Iterator[wire.Chunk], context: grpc.ServicerContext) -> Iterator[wire.Chunk]:
        self._authorise(context)
        # (1) Find, blind.
        batch = _receive(request_iterator, wire.Batch, context)
        _admit(batch, context)
        items: list[Task] = list(zip(batch.claims, batch.certificates, strict=True))
        findings = yield from self._work("find", items, _FATAL)
        yield from _cut(wire.Findings(findings=findings))
        # (2) Cross-check.
        peer = _receive(request_iterator, wire.Findings, context)
        if len(peer.findings) != len(findings):
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, "expected one finding for each item")
        taken = yield from self._stances(items, findings, peer)
        # (3) Sign.
        yield from _cut(self._signer.ballot(batch, findings, taken))
