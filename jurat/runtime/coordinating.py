"""The coordinator's process: it is handed the engine's controls and this machine's verifiers, and opens its door."""

import argparse
import asyncio
import gc
import os
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

import grpc
import orjson
from grpc_health.v1 import health, health_pb2_grpc

from jurat.errors import JuratError
from jurat.runtime import door, services
from jurat.runtime.home import Home
from jurat_coordinator.coordinator import Coordinator, Patience, Quarantined
from jurat_coordinator.exchange import Item
from jurat_coordinator.membership import trust_of
from jurat_coordinator.pool import Endpoint
from jurat_core.claims import Json
from jurat_core.votes import ROLES
from jurat_engine.kinds import controls_for
from jurat_ledger import LedgerError
from jurat_ledger.roster import Roster

_RECOVERY = "Mend it, then delete its key under keys/ in the home, so that a new one is enrolled"


class Desk:
    """Answers the requests that come through the door. `requests` maps each request's name to its handler."""

    def __init__(self, home: Home, sockets: str, roles: Sequence[str], workers: int, patience: Patience) -> None:
        self._sockets = sockets
        self._trust: dict[str, Json] = {}
        self.coordinator = Coordinator(home.open_ledger(), controls_for, patience, self._write_trust)
        self.requests: dict[str, Callable[[Json], Awaitable[Json]]] = {"decide": self._decide}
        self._local = [
            Endpoint(role, f"unix:{services.socket_of(sockets, role)}", home.key(role).public, workers=workers)
            for role in roles
        ]
        self.server = grpc.aio.server(options=[("grpc.so_reuseport", 0)])

    def _write_trust(self, roster: Roster) -> None:
        for role in ROLES:
            if (trust := trust_of(roster, role)) != self._trust.get(role):
                services.write_trust(self._sockets, role, trust)
                self._trust[role] = trust

    async def _decide(self, request: Json) -> Json:
        items = [
            Item(claim.encode(), certificate.encode(), kind, about)
            for claim, certificate, kind, about in request["items"]
        ]
        return {"decisions": [entry.body for entry in await self.coordinator.decide(items)]}

    async def _answer(self, request: Json) -> Json:
        try:
            return await self.requests[request["request"]](request)
        except Quarantined as error:
            return {"error": "quarantine", "message": f"{error}; its earlier verdicts are flagged. {_RECOVERY}."}
        except (LedgerError, JuratError, OSError) as error:
            return {"error": "service", "message": str(error)}

    async def _attend(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """A caller that hangs up has its work dropped."""
        try:
            with suppress(asyncio.IncompleteReadError, ConnectionError):
                size = int.from_bytes(await reader.readexactly(door.HEADER_BYTES), "big")
                answer = asyncio.ensure_future(self._answer(orjson.loads(await reader.readexactly(size))))
                hang_up = asyncio.ensure_future(reader.read())
                await asyncio.wait([answer, hang_up], return_when=asyncio.FIRST_COMPLETED)
                hang_up.cancel()
                if not answer.cancel():
                    writer.write(door.frame(answer.result()))
                    await writer.drain()
        finally:
            writer.close()

    async def _await_local_verifiers(self) -> None:
        """A first connection that fails would cost a back-off of far longer than this wait."""
        for _ in range(1000):
            if all(os.path.exists(endpoint.address.removeprefix("unix:")) for endpoint in self._local):
                break
            await asyncio.sleep(0.002)
        for endpoint in self._local:
            self.coordinator.pool.add(endpoint)

    async def serve(self) -> None:
        health_pb2_grpc.add_HealthServicer_to_server(health.aio.HealthServicer(), self.server)
        self.server.add_insecure_port(f"unix:{services.socket_of(self._sockets, 'coordinator')}")
        await self.server.start()
        await self._await_local_verifiers()
        # Batches hold many small objects and no cycles, so frequent collection finds nothing.
        gc.freeze()
        gc.set_threshold(50_000, 20, 20)
        path = services.socket_of(self._sockets, "door")
        await (await asyncio.start_unix_server(self._attend, path, backlog=4096)).serve_forever()


def parser() -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(prog="coordinator")
    options.add_argument("--home", required=True)
    options.add_argument("--sockets", required=True)
    options.add_argument("--roles", nargs="*", default=ROLES, help="the verifiers that run on this machine")
    options.add_argument("--workers", type=int, default=services.cores())
    options.add_argument("--silence", type=float, default=Patience().silence)
    options.add_argument("--outage", type=float, default=Patience().outage)
    return options


def run(options: argparse.Namespace, extend: Callable[[Desk], object] = lambda desk: None) -> None:
    """Serve for ever. `extend` may add to the desk before it opens."""

    async def serve() -> None:
        patience = Patience(options.silence, options.outage)
        desk = Desk(Home(options.home), options.sockets, options.roles, options.workers, patience)
        extend(desk)
        await desk.serve()

    services.exit_with_stdin()
    try:
        asyncio.run(serve())
    except (LedgerError, JuratError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    run(parser().parse_args())
