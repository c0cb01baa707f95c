"""Services that outlive the command that starts them, one set for each home."""

import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from jurat.errors import InputError, ServiceError
from jurat.runtime import services
from jurat.runtime.home import Home

_START_SECONDS = 240
_STOP_SECONDS = 30


def ready_file(sockets: str, service: str) -> Path:
    """A service makes this file once it can be used."""
    return Path(sockets, f"{service}.ready")


def _await(condition: Callable[[], bool], supervisor: services.Supervisor) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while not condition():
        if (cause := supervisor.failure()) or time.monotonic() > deadline:
            raise ServiceError(f"the services did not start: {cause or 'see services.log in the home'}")
        time.sleep(0.02)


@contextmanager
def _stopped_on_failure(supervisor: services.Supervisor) -> Iterator[None]:
    try:
        yield
    except BaseException:
        supervisor.stop()
        raise


def start(home: Home, prepare: Callable[[], services.Plan], awaited: list[str]) -> services.Supervisor:
    """Return when the awaited services are ready. `prepare` runs while no other command can start or stop any."""
    with home.locked():
        if home.is_running():
            raise InputError(f"{home.path} is up already; see `jurat status`, or end it with `jurat down`")
        home.cluster_file.unlink(missing_ok=True)
        plan = prepare()
        supervisor = services.Supervisor(home, plan)
        with _stopped_on_failure(supervisor):
            _await(home.is_running, supervisor)
    with _stopped_on_failure(supervisor):
        _await(lambda: all(ready_file(plan.sockets, name).exists() for name in awaited), supervisor)
    return supervisor


def stay(supervisor: services.Supervisor) -> None:
    """Wait in the foreground until the services end, and end them if this command is interrupted."""
    with _stopped_on_failure(supervisor):
        while supervisor.failure() is None:
            time.sleep(0.2)


def stop(home: Home) -> bool:
    """End the home's services. False if none were running."""
    if not home.is_running():
        return False
    with suppress(ProcessLookupError):
        os.kill(int(home.running_lock.read_text()), signal.SIGTERM)
    deadline = time.monotonic() + _STOP_SECONDS
    while home.is_running():
        if time.monotonic() > deadline:
            raise ServiceError("the services did not end; see services.log in the home")
        time.sleep(0.02)
    home.cluster_file.unlink(missing_ok=True)
    return True
