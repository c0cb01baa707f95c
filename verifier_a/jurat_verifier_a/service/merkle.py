"""RFC 6962 trees over a batch's votes."""

from hashlib import sha256


def _leaf(vote: bytes) -> bytes:
    return sha256(b"\0" + vote).digest()


def _node(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


def root(votes: list[bytes]) -> bytes:
    if len(votes) == 1:
        return _leaf(votes[0])
    middle = 1 << (len(votes) - 1).bit_length() - 1
    return _node(root(votes[:middle]), root(votes[middle:]))


def root_from_path(vote: bytes, index: int, size: int, path: list[bytes]) -> bytes | None:
    """Follow an audit path upward. None if its length does not fit the index and size."""
    if not 0 <= index < size:
        return None
    value, last, siblings = _leaf(vote), size - 1, list(reversed(path))
    while last:
        if index % 2 or index < last:
            if not siblings:
                return None
            sibling = siblings.pop()
            value = _node(sibling, value) if index % 2 else _node(value, sibling)
        index, last = index // 2, last // 2
    return None if siblings else value
