"""`primes`, `factor` and `liouville_sum`."""

from bisect import bisect_right
from collections import Counter
from functools import lru_cache
from itertools import compress, count
from math import gcd, isqrt
from typing import Any

from .run import Run, check_members, error, over_budget
from .values import List, Value, integer

_SEGMENT = 1 << 22


def primes_between(a: int, b: int) -> list[int]:
    """The primes p with a <= p < b."""
    small, found = primes_between(2, isqrt(b - 1) + 1) if b > max(a, 4) else [], list[int]()
    for low in range(max(a, 2), b, _SEGMENT):
        length = min(_SEGMENT, b - low)
        alive = bytearray(b"\x01") * length
        for p in small:
            first = max(p * p - low, -low % p)
            alive[first::p] = bytes(len(range(first, length, p)))
        found += compress(range(low, low + length), alive)
        check_members(len(found))
    return found


def primes(run: Run, a: Value, b: Value) -> List:
    """`primes`."""
    a = max(integer(a), 0)
    if integer(b) > 1 << 40:
        raise over_budget("primes stop at 2^40")
    run.spend((b - a + isqrt(b)) // 10 if b > a else 0)
    return tuple(primes_between(a, b))


def factor(run: Run, n: Value) -> List:
    """`factor`. Every factor given is proved prime."""
    from .primality import SMALL_PRIMES, is_prime

    if integer(n, 1) >= 1 << 64:
        raise over_budget("factor stops at 2^64")
    run.spend(1 << n.bit_length() // 4)
    found, pending = Counter[int](), [n] if n > 1 else []
    while pending:
        m = pending.pop()
        if is_prime(run, m):
            found[m] += 1
        else:
            divisor = next((p for p in SMALL_PRIMES if m % p == 0), 0) or _rho(m)
            pending += [divisor, m // divisor]
    return tuple(sorted(found.items()))


def _rho(n: int) -> int:
    """A proper divisor of a composite number, by Pollard's method."""
    for c in count(1):
        slow, fast, divisor = 2, 2, 1
        while divisor == 1:
            slow, fast = (slow * slow + c) % n, ((fast * fast + c) ** 2 + c) % n
            divisor = gcd(slow - fast, n)
        if divisor != n:
            break
    return divisor


def liouville_sum(run: Run, a: Value, b: Value) -> int:
    """`liouville_sum`."""
    if integer(b) < integer(a, 1):
        raise error("liouville_sum needs a <= b")
    if b > 1 << 36:
        raise over_budget("liouville_sum stops at 2^36")
    table_bits = min(max(2 * b.bit_length() // 3 + 1, 8), 24)
    cube_root = bisect_right(range(1 << 25), b * b, key=lambda root: root**3) - 1
    run.spend((b - a) // 100 + cube_root // 10)
    return _summatory(b - 1, table_bits) - _summatory(a - 1, table_bits)


@lru_cache(maxsize=1)
def _small_sums(bits: int) -> Any:
    """L(n) for n < 2^bits <= 2^24, so that 32 bits hold every entry."""
    import numpy as np

    signs = np.ones(1 << bits, np.int8)
    rest = np.arange(1 << bits, dtype=np.int32)
    for p in primes_between(2, isqrt(1 << bits) + 1):
        power = p
        while power < 1 << bits:
            signs[power::power] *= -1
            rest[power::power] //= p
            power *= p
    signs[rest > 1] *= -1
    signs[0] = 0
    return np.cumsum(signs, dtype=np.int32)


def _summatory(n: int, table_bits: int) -> int:
    """L(n), from the sum of L(m // d) over d being isqrt(m). No sum passes m (1 + log m) < 2^42."""
    import numpy as np

    table = _small_sums(table_bits)
    beyond = n >> table_bits  # n // k is outside the table just when k <= beyond.
    large = np.zeros(beyond + 1, np.int64)
    for k in range(beyond, 0, -1):
        m = n // k
        root, inner = isqrt(m), beyond // k
        quotients = m // np.arange(1, root + 2, dtype=np.int64)
        few = m // (root + 1)  # Each d > root has m // d <= few.
        total = large[2 * k :: k].sum() + table[quotients[inner:root]].sum(dtype=np.int64)
        large[k] = root - total - ((quotients[:few] - quotients[1 : few + 1]) * table[1 : few + 1]).sum()
    return int(large[1] if beyond else table[n])
