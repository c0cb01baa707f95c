"""Certificates damaged at every position. SymPy judges a damaged one, since a few are still proofs."""

import json
from copy import deepcopy
from fractions import Fraction
from math import gcd
from pathlib import Path

import mpmath
import pytest
import sympy

VECTORS = Path(__file__).parents[3] / "docs" / "spec" / "vectors" / "statement.jsonl"
REFUSALS = {"bad_certificate", "undecided"}
JUNK = (None, True, [], {}, "", "x", "1.5e", "9" * 5000)
N = sympy.Symbol("n")


def certified_vectors(member):
    vectors = map(json.loads, VECTORS.read_bytes().splitlines())
    return [v for v in vectors if v["verdict"] == "certified" and v.get("certificate", {}).get(member)]


def paths(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield (*path, key), child
        yield from paths(child, (*path, key))


def with_change(value, path, *replacement):
    """A copy with one place replaced, or removed if there is no replacement."""
    parent = copy = deepcopy(value)
    for key in path[:-1]:
        parent = parent[key]
    if replacement:
        (parent[path[-1]],) = replacement
    else:
        del parent[path[-1]]
    return copy


def with_each_number_moved(value):
    for path, leaf in paths(value):
        if isinstance(leaf, str | int):
            for moved in (Fraction(leaf) - 1, Fraction(leaf) + 1):
                yield with_change(value, path, type(leaf)(moved))


def with_junk_at_each_place(value):
    return (with_change(value, path, junk) for path, _ in paths(value) for junk in JUNK)


def with_each_place_removed(value):
    return (with_change(value, path) for path, _ in paths(value))


def is_witness(n, q, a):
    return 1 < a < n and pow(a, n - 1, n) == 1 and gcd(pow(a, (n - 1) // q, n) - 1, n) == 1


def pocklington_entry(n, primes):
    return {
        "n": str(n),
        "factors": [[str(q), str(next(a for a in range(2, 999) if is_witness(n, q, a)))] for q in primes],
    }


def is_pocklington_proof(entry, n):
    pairs = [tuple(map(int, pair)) for pair in entry["factors"]]
    if entry["n"] != str(n) or not all(sympy.isprime(q) and n % q == 1 and is_witness(n, q, a) for q, a in pairs):
        return False
    return sympy.prod(q ** sympy.multiplicity(q, n - 1) for q, _ in pairs) ** 2 > n


def prime_above_a_multiple(factor, least):
    return next(k * factor + 1 for k in range(least, least + 10**5) if sympy.isprime(k * factor + 1))


def test_a_pocklington_entry_damaged_at_every_position(verifier, rng, rounds):
    for _ in rounds(2):
        primes = [sympy.nextprime(rng.getrandbits(24) + 2**24) for _ in range(3)]
        n = prime_above_a_multiple(sympy.prod(primes), 2**60)
        entry = pocklington_entry(n, primes)
        assert verifier.outcome(["is_prime", n], {"primes": [entry]}) == "certified"
        for damaged in with_each_number_moved(entry):
            outcome = verifier.outcome(["is_prime", n], {"primes": [damaged]})
            assert outcome in ({"certified"} if is_pocklington_proof(damaged, n) else REFUSALS), damaged
        whole = {"primes": [entry]}
        for damaged in (*with_junk_at_each_place(whole), *with_each_place_removed(whole)):
            assert verifier.outcome(["is_prime", n], damaged) in REFUSALS, damaged


def test_each_of_pocklingtons_conditions_is_needed(verifier):
    p, q = sympy.nextprime(2**40), sympy.nextprime(2**41)
    n = prime_above_a_multiple(p * q, 2**60)
    (first,) = pocklington_entry(n, [p])["factors"]
    powerless = [str(q), str(pow(2, q, n))]
    for factors in ([first], [first, first], [first, powerless], pocklington_entry(n, [p * q])["factors"]):
        assert verifier.outcome(["is_prime", n], {"primes": [{"n": str(n), "factors": factors}]}) == "bad_certificate"


def test_a_large_factor_needs_an_entry_of_its_own(verifier):
    q = prime_above_a_multiple(2**70, 2**20)
    n = prime_above_a_multiple(q, 2)
    entries = [pocklington_entry(n, [q]), pocklington_entry(q, [2])]
    assert verifier.outcome(["is_prime", n], {"primes": entries}) == "certified"
    assert verifier.outcome(["is_prime", n], {"primes": entries[:1]}) == "undecided"


def test_an_elliptic_chain_damaged_at_every_position(verifier):
    entries = [entry for v in certified_vectors("primes") for entry in v["certificate"]["primes"] if "x" in entry]
    by_prime, chain = {entry["n"]: entry for entry in entries}, []
    prime = min((n for n, entry in by_prime.items() if entry["q"] in by_prime), key=int)
    while prime in by_prime:
        chain.append(by_prime[prime])
        prime = by_prime[prime]["q"]
    claim = ["is_prime", chain[0]["n"]]
    assert verifier.outcome(claim, {"primes": chain}) == "certified"
    for damaged in (*with_each_number_moved(chain), *with_each_place_removed(chain), *with_junk_at_each_place(chain)):
        assert verifier.outcome(claim, {"primes": damaged}) in REFUSALS, damaged


def test_a_point_of_the_stated_order_is_not_enough(verifier):
    q = sympy.nextprime(2**60)
    n = prime_above_a_multiple(q, 2**40)
    small_order = {"a": 0, "x": 0, "y": 1, "q": 3}
    # The points of y^2 = x^3 + x^2 form the multiplicative group. Moving x by 1/3 gives the curve its short form.
    unit, third = pow(2, (n - 1) // q, n), pow(3, -1, n)
    t = (unit + 1) * pow(unit - 1, -1, n)
    singular_curve = {"a": -third, "x": t * t - 1 + third, "y": t * (t * t - 1), "q": q}
    for members in (small_order, singular_curve):
        entry = {"n": str(n)} | {name: str(value % n) for name, value in members.items()}
        assert verifier.outcome(["is_prime", n], {"primes": [entry]}) == "bad_certificate"


@pytest.mark.parametrize(
    "n",
    [
        3_215_031_751,
        3_825_123_056_546_413_051,
        318_665_857_834_031_151_167_461,
        3_317_044_064_679_887_385_961_981,
        2**128 + 1,
        2**101 - 1,
        1009**2,
    ],
)
def test_a_pseudoprime_is_composite_whatever_the_certificate_says(verifier, n):
    for certificate in ({}, {"primes": [{"n": str(n), "factors": [["2", "3"]]}]}):
        assert verifier.outcome(["is_prime", n], certificate) == "refuted"


def polynomial(coefficients):
    return sympy.Poly([sympy.Rational(text) for text in reversed(coefficients)] or [0], N, domain="QQ")


def is_band(entry):
    """The three checks of statement-reals.md."""
    a, b, low, up, w = (polynomial(entry[name]) for name in ("a", "b", "lower", "upper", "over"))

    def non_negative(*polynomials):
        return all(min(g.shift(entry["start"]).all_coeffs()) >= 0 for g in polynomials)

    def positive(*polynomials):
        return non_negative(*polynomials) and all(g.eval(entry["start"]) > 0 for g in polynomials)

    if not (1 <= entry["start"] <= entry["depth"] and positive(a, w, low) and non_negative(up - low)):
        return False
    for s in (low.shift(1), up.shift(1)):
        h = (a * s + b.shift(1) * w.shift(1)) * w
        if not non_negative(h - low * s, up * s - h):
            return False
    if positive(b.shift(1)):
        return b.degree() <= 2 * a.degree() + 2
    growth = polynomial([0, 2]) * (low**2 + b * w**2) + (2 * a.degree() + 1) * b * w**2
    return positive(-b.shift(1)) and (non_negative(up - a * w) or non_negative(growth))


def band(a, b, lower, upper, start, depth):
    polynomials = {"a": a, "b": b, "lower": lower, "upper": upper, "over": [1]}
    return {name: list(map(str, f)) for name, f in polynomials.items()} | {"start": start, "depth": depth}


def decide_fraction(verifier, entry, bands):
    terms = [[["*", c, ["**", "n", str(k)]] for k, c in enumerate(entry[name])] for name in "ab"]
    fraction = ["cf", *[["lambda", ["n"], ["+", "0", *each]] for each in terms]]
    return verifier.decide(True, {"bands": bands}, report=[["it", fraction]])


BANDS = {
    "e": (band([1, 1], [1, 1], [1, 1], [2, 1], 1, 12), lambda: mpmath.e - 1),
    "golden": (band([1], [1], [1], [2], 1, 20), lambda: +mpmath.phi),
    "up to a": (band([3], [-1], [2], [3], 1, 20), lambda: mpmath.phi**2),
    "apery": (band([5, 27, 51, 34], [0] * 6 + [-1], [0, 0, 0, 33], [0, 0, 0, 35], 52, 53), lambda: 6 / mpmath.zeta(3)),
    "growth": (band([3], [-1], ["5/2"], ["11/4"], 1, 20), lambda: mpmath.phi**2),
}


@pytest.mark.parametrize(("entry", "truth"), BANDS.values(), ids=BANDS)
def test_a_band_damaged_at_every_position(verifier, entry, truth):
    assert is_band(entry)
    for damaged in (entry, *with_each_number_moved(entry)):
        finding = decide_fraction(verifier, entry, [damaged])
        if (damaged["a"], damaged["b"]) != (entry["a"], entry["b"]):
            assert finding["reason"] == "undecided", damaged
        elif is_band(damaged):
            with mpmath.workdps(100):
                lo, hi = map(mpmath.mpf, finding["enclosures"]["it"])
                assert lo <= truth() <= hi < lo + 1e-4, damaged
        else:
            assert finding["reason"] == "bad_certificate", damaged


def test_a_band_of_the_wrong_shape(verifier):
    entry = BANDS["e"][0]
    for damaged in (*with_junk_at_each_place([entry]), *[[with_change(entry, [name])] for name in entry]):
        assert decide_fraction(verifier, entry, damaged)["reason"] in REFUSALS, damaged


@pytest.mark.parametrize(
    "entry",
    [band([3], [-2], [1], [1], 1, 9), band([1], [1, -2, 2, -2, 1], [1, 0, 1], [1, 0, 1], 1, 9)],
    ids=["the lesser fixed point", "a fraction that diverges"],
)
def test_a_band_that_misses_the_tails(verifier, entry):
    assert decide_fraction(verifier, entry, [entry])["reason"] == "bad_certificate"
