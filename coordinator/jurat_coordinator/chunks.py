"""Messages of any size over a stream of chunks (protocol, section 3)."""

import asyncio
from collections.abc import Iterator
from typing import TypeVar

import grpc
from google.protobuf.message import Message

from jurat_proto.verifier_pb2 import Chunk

CHUNK_BYTES = 1 << 20
MAX_MESSAGE_BYTES = 256 << 20

M = TypeVar("M", bound=Message)


def cut(message: Message) -> Iterator[Chunk]:
    data = message.SerializeToString()
    for start in range(0, max(len(data), 1), CHUNK_BYTES):
        yield Chunk(data=data[start : start + CHUNK_BYTES], last=start + CHUNK_BYTES >= len(data))


def joined(chunks: Iterator[Chunk]) -> bytes:
    """Read one message's bytes from a blocking stream."""
    data = bytearray()
    for chunk in chunks:
        data += chunk.data
        if len(data) > MAX_MESSAGE_BYTES:
            raise ValueError("the answer is over 256 MiB")
        if chunk.last:
            return bytes(data)
    raise ValueError("the stream ended early")


class Stream:
    """One side of an exchange. Any wait longer than `silence` seconds raises TimeoutError."""

    def __init__(self, call: "grpc.aio.StreamStreamCall[Chunk, Chunk]", silence: float) -> None:
        self._call = call
        self._silence = silence

    async def send(self, message: Message) -> None:
        for chunk in cut(message):
            async with asyncio.timeout(self._silence):
                await self._call.write(chunk)

    async def receive(self, message_type: type[M]) -> M:
        data = bytearray()
        while True:
            async with asyncio.timeout(self._silence):
                chunk = await self._call.read()
            if not isinstance(chunk, Chunk):
                raise ValueError("the stream ended early")
            data += chunk.data
            if len(data) > MAX_MESSAGE_BYTES:
                raise ValueError("the answer is over 256 MiB")
            if chunk.last:
                return message_type.FromString(bytes(data))

    def close(self) -> None:
        self._call.cancel()
