"""The folder that holds a user's state: the ledger, the keys, and the address of a running cluster."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from jurat.errors import InputError
from jurat_coordinator import membership
from jurat_core.keys import SigningKey
from jurat_core.votes import ROLES
from jurat_ledger import Ledger


@dataclass(frozen=True, slots=True)
class Cluster:
    """What `jurat up` keeps running for a home. `sockets` is the folder of its Unix sockets."""

    sockets: str
    address: str
    ray_address: str | None
    ray_token: str | None


class Home:
    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = Path(path or os.environ.get("JURAT_HOME") or ".jurat").expanduser().absolute()
        self.ledger_file = self.path / "ledger.sqlite"
        self.cluster_file = self.path / "cluster.json"
        self.running_lock = self.path / "running.lock"
        self.log_file = self.path / "services.log"

    def create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{self.path}: cannot be used as a home: {error.strerror}") from None

    def key_file(self, name: str) -> Path:
        return self.path / "keys" / f"{name}.key"

    def key(self, name: str) -> SigningKey:
        """Return a private key, made on first use."""
        try:
            return SigningKey.load_or_create(self.key_file(name))
        except ValueError:
            raise InputError(f"{self.key_file(name)}: not a key; restore it from a backup") from None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other processes out of a short change to the home."""
        self.create()
        with (self.path / "setup.lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def open_ledger(self) -> Ledger:
        """Open the ledger for writing. The first use makes it, and enrols this machine's verifiers."""
        with self.locked():
            if self.ledger_file.exists() and not self.key_file("log").exists():
                raise InputError(f"{self.path}: this copy of a ledger has no keys, so it can only be read")
            ledger = Ledger.create(self.ledger_file, self.key("log"), self.key("operator").public)
            local = [{"role": role, "key": self.key(role).public, "name": "local"} for role in ROLES]
            membership.enrol(ledger, self.key("operator"), local)
        return ledger

    def read_ledger(self) -> Ledger:
        """Open an existing ledger for reading. It needs no keys."""
        if not self.ledger_file.is_file():
            raise InputError(f"{self.path}: there is no ledger here yet; `jurat verify` starts one, or give --home")
        return Ledger(self.ledger_file)

    def enrol(self, role: str, key: str, name: str = "local") -> None:
        membership.enrol(self.open_ledger(), self.key("operator"), [{"role": role, "key": key, "name": name}])

    def is_running(self) -> bool:
        """The supervisor of `jurat up` or `jurat node join` holds this lock, so a stale file cannot mislead."""
        if not self.running_lock.exists():
            return False
        with self.running_lock.open() as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False

    def cluster(self) -> Cluster | None:
        if not self.cluster_file.exists() or not self.is_running():
            return None
        return Cluster(**json.loads(self.cluster_file.read_text()))
