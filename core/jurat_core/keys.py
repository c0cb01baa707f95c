"""Ed25519 keys. A public key is 64 hex digits; a key file holds the seed in hex, readable by its owner alone."""

import os
import tempfile
from pathlib import Path

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey


class SigningKey:
    def __init__(self, seed: bytes) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(seed)
        self.public = self._key.public_key().public_bytes_raw().hex()

    @classmethod
    def generate(cls) -> "SigningKey":
        return cls(os.urandom(32))

    @classmethod
    def load(cls, path: Path) -> "SigningKey":
        return cls(bytes.fromhex(path.read_text()))

    @classmethod
    def load_or_create(cls, path: Path) -> "SigningKey":
        """Of several processes that create the file at once, all end with the same key."""
        if not path.exists():
            create_private(path, os.urandom(32).hex().encode() + b"\n")
        return cls.load(path)

    def sign(self, message: bytes) -> bytes:
        return self._key.sign(message)


def create_private(path: Path, data: bytes) -> None:
    """Create a file for its owner alone, whole or not at all. An existing file is kept."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent) as draft:
        draft.write(data)
        draft.flush()
        os.fsync(draft.fileno())
        try:
            os.link(draft.name, path)
        except FileExistsError:
            return


def is_signed_by(public: str, message: bytes, signature: bytes) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(bytes.fromhex(public)).verify(signature, message)
    except (InvalidSignature, ValueError):
        return False
    return True
