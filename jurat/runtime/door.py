"""How this machine's commands reach the coordinator: one JSON request and one reply on a private Unix socket.

It is not gRPC, so that a client starts quickly and survives `fork`, as in a trainer's data loaders.
"""

import socket
import time
from collections.abc import Callable

import orjson

from jurat.errors import JuratError, QuarantineError, ServiceError
from jurat_core.claims import Json

HEADER_BYTES = 8
ERRORS: dict[str, type[JuratError]] = {"quarantine": QuarantineError, "service": ServiceError}
# Long enough for the supervisor to restart the coordinator on a loaded machine.
_PATIENCE_SECONDS = 60.0


def frame(message: Json) -> bytes:
    data = orjson.dumps(message)
    return len(data).to_bytes(HEADER_BYTES, "big") + data


class Call:
    """A request in flight. Deciding twice records once, so it is sent again if the coordinator is lost meanwhile.

    `failure` says why the services are gone for good, if they are.
    """

    def __init__(self, path: str, request: Json, failure: Callable[[], str | None]) -> None:
        self._path = path
        self._request = frame(request)
        self._failure = failure
        self._losses = 0
        self._socket = self._send()

    def _send(self) -> socket.socket:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            connection = socket.socket(socket.AF_UNIX)
            try:
                connection.connect(self._path)
                connection.sendall(self._request)
            except OSError as error:
                connection.close()
                if (cause := self._failure()) or time.monotonic() > deadline:
                    raise ServiceError(f"the coordinator cannot be reached: {cause or error}") from None
                time.sleep(0.004)
            else:
                return connection

    def is_answered(self) -> bool:
        try:
            self._socket.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
        except BlockingIOError:
            return False
        except OSError:
            return True
        return True

    def _receive(self) -> bytes | None:
        try:
            with self._socket, self._socket.makefile("rb") as stream:
                size = int.from_bytes(stream.read(HEADER_BYTES), "big")
                data = stream.read(size)
        except OSError:
            return None
        return data if size and len(data) == size else None

    def reply(self, within: float | None = None) -> Json:
        """With `within`, wait only so many seconds, and do not send again."""
        self._socket.settimeout(within)
        while (data := self._receive()) is None:
            self._losses += 1
            if self._losses > 10 or within is not None:
                raise ServiceError("the coordinator keeps failing; see services.log in the home")
            self._socket = self._send()
        reply: Json = orjson.loads(data)
        if "error" in reply:
            raise ERRORS[reply["error"]](reply["message"])
        return reply

    def abandon(self) -> None:
        self._socket.close()
