"""Ed25519 verification on Python integers (RFC 8032, section 5.1). Nothing here is secret."""

from functools import lru_cache
from hashlib import sha512

P = 2**255 - 19
ORDER = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P

# (X, Y, Z, T) stands for x = X/Z and y = Y/Z, with x*y = T/Z.
Point = tuple[int, int, int, int]

_NEUTRAL: Point = (0, 1, 1, 0)
_BASE = b"\x58" + b"\x66" * 31
_WINDOW = 4


def verify(key: bytes, message: bytes, signature: bytes) -> bool:
    """Whether [S]B = R + [k]A. This is the stricter of the two equations that section 5.1.7 allows."""
    if len(key) != 32 or len(signature) != 64:
        return False
    s = int.from_bytes(signature[32:], "little")
    base_multiples, key_multiples = _multiples(_BASE), _multiples(key)
    if s >= ORDER or not key_multiples:
        return False
    k = int.from_bytes(sha512(signature[:32] + key + message).digest(), "little") % ORDER
    point = _NEUTRAL
    for shift in reversed(range(0, ORDER.bit_length(), _WINDOW)):
        for _ in range(_WINDOW):
            point = _double(point)
        x, y, z, t = key_multiples[(k >> shift) % (1 << _WINDOW)]
        point = _add(_add(point, (-x, y, z, -t)), base_multiples[(s >> shift) % (1 << _WINDOW)])
    # A point has one encoding, so this also rejects an R that does not decode.
    return _encode(point) == signature[:32]


@lru_cache(maxsize=128)
def _multiples(encoded: bytes) -> tuple[Point, ...]:
    """The first multiples of a point, from 0; none if the bytes encode no point."""
    point = _decode(encoded)
    if point is None:
        return ()
    multiples = [_NEUTRAL]
    while len(multiples) < 1 << _WINDOW:
        multiples.append(_add(multiples[-1], point))
    return tuple(multiples)


def _decode(encoded: bytes) -> Point | None:
    """Section 5.1.3."""
    sign, y = divmod(int.from_bytes(encoded, "little"), 1 << 255)
    square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    x = pow(square, (P + 3) // 8, P)
    if x * x % P != square:
        x = x * pow(2, (P - 1) // 4, P) % P
    if y >= P or x * x % P != square or (sign and not x):
        return None
    if x % 2 != sign:
        x = P - x
    return x, y, 1, x * y % P


def _encode(point: Point) -> bytes:
    """Section 5.1.2."""
    inverse = pow(point[2], -1, P)
    x, y = point[0] * inverse % P, point[1] * inverse % P
    return (y | x % 2 << 255).to_bytes(32, "little")


def _add(left: Point, right: Point) -> Point:
    """Section 5.1.4; the formula holds for any two points."""
    (x1, y1, z1, t1), (x2, y2, z2, t2) = left, right
    a, b = (y1 - x1) * (y2 - x2) % P, (y1 + x1) * (y2 + x2) % P
    c, d = 2 * D * t1 * t2 % P, 2 * z1 * z2 % P
    e, f, g, h = b - a, d - c, d + c, b + a
    return e * f % P, g * h % P, f * g % P, e * h % P


def _double(point: Point) -> Point:
    """Section 5.1.4."""
    x, y, z, _ = point
    a, b = x * x, y * y
    h, g = (a + b) % P, (a - b) % P
    e, f = (h - (x + y) ** 2) % P, (2 * z * z + g) % P
    return e * f % P, g * h % P, f * g % P, e * h % P
