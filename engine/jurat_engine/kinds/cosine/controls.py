"""Fresh cosine claims whose truth follows from known minima, which every multiple of a set shares."""

from fractions import Fraction
from random import Random

from jurat_core.controls import Control
from jurat_core.kinds import cosine

# cos t + cos 2t = 2y² + y - 1 is least at y = -1/4. Odd frequencies all reach -1 at π.
_DIPS = {(1, 2): Fraction(9, 8), (1, 3): Fraction(2), (1, 3, 5): Fraction(3)}


def controls(rng: Random) -> list[Control]:
    return [_dip(rng, true=True), _dip(rng, true=False), _modulus(rng), _optimum(rng, true=rng.random() < 0.5)]


def _dip(rng: Random, true: bool) -> Control:
    members, dip = rng.choice(list(_DIPS.items()))
    factor = rng.randint(1, 10**6)
    side = rng.choice((-1, 0, 1))
    bar = dip + Fraction(side, rng.randint(10**6, 10**18))
    holding = {-1: (">", ">="), 0: ("<=", "==", ">="), 1: ("<", "<=")}[side]
    relation = rng.choice([r for r in ("<", "<=", "==", ">=", ">") if (r in holding) == true])
    return Control(cosine.set_claim("chowla", [factor * a for a in members], relation, cosine.value_bar(bar)), true)


def _modulus(rng: Random) -> Control:
    """An arithmetic progression has zeros on the circle."""
    shift, step = rng.randint(0, 10**6), rng.randint(1, 10**6)
    members = [shift + step * k for k in range(rng.randint(2, 4))]
    bar = cosine.value_bar(Fraction(1, rng.randint(10**3, 10**9)))
    return Control(cosine.set_claim("newman", members, ">", bar), true=False)


def _optimum(rng: Random, true: bool) -> Control:
    """Among pairs, {1,2} and its multiples alone have the least dip (Mercer)."""
    witness = rng.choice([(1, 2), (2, 4)] if true else [(1, 3), (1, 4), (2, 3), (3, 4)])
    return Control(cosine.optimum_claim("chowla", 2, 4, witness, part_size=rng.randint(6, cosine.MAX_PART_SIZE)), true)
