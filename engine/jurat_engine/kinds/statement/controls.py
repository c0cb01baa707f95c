"""Statements that are true or false by construction. They are written as text, and so look like any user's."""

import random
from collections.abc import Callable
from math import isqrt

from jurat_core.controls import Control
from jurat_core.kinds.statement import claim_of

_PRIMES = (10_007, 65_537, 104_729, 1_000_003, 15_485_863, 2_147_483_647)


def _arithmetic(rng: random.Random, slip: int) -> str:
    a, b, c = (rng.randrange(2, 10 ** rng.randint(2, 6)) for _ in range(3))
    return f"{a}*{b} - {c} = {a * b - c + slip}"


def _decimals(rng: random.Random, slip: int) -> str:
    a, b = rng.randrange(10**19), rng.randrange(10**19)
    return f"0.{a:020} + 0.{b:020} = 0.{a + b + slip:020}"


def _sum_of_squares(rng: random.Random, slip: int) -> str:
    n, shift = rng.randint(5, 30), rng.randrange(10**6)
    return f"sum(k^2 + {shift} for k in range({n})) = {(n - 1) * n * (2 * n - 1) // 6 + n * shift + slip}"


def _square_root(rng: random.Random, slip: int) -> str:
    n, places = rng.randrange(2, 10**6), rng.randint(18, 30)
    return f"sqrt({n}) >= {isqrt(n * 100**places) + slip}e-{places}"


def _exponential(rng: random.Random, slip: int) -> str:
    x = f"{rng.randint(1, 999)}e-{rng.randint(12, 20)}"  # 1 + x < exp(x) < 1 + x + x^2
    return f"exp({x}) > 1 + {x}" + f" + {x}^2" * slip


def _primality(rng: random.Random, slip: int) -> str:
    prime, offset = rng.choice(_PRIMES) * (rng.choice(_PRIMES) if slip else 1), rng.randrange(10**9)
    return f"is_prime({prime + offset} - {offset})"


# Each gives a true statement for the slip 0, and a false one for 1.
MAKERS: tuple[Callable[[random.Random, int], str], ...] = (
    _arithmetic,
    _decimals,
    _sum_of_squares,
    _square_root,
    _exponential,
    _primality,
)


def controls(rng: random.Random) -> list[Control]:
    return [Control(claim_of(rng.choice(MAKERS)(rng, slip)), true=not slip) for slip in (1, 1, 0)]
