"""The exp that Coq bounds is the exp that ships: the constants are read from Exp.v, and the bits must be the C's."""

import os
import re
from pathlib import Path

import numpy as np
import pytest

from jurat_mucore import native

SOURCE = (Path(__file__).parents[2] / "proofs" / "coq" / "Exp.v").read_text()


def constant(source, name):
    return float.fromhex(re.search(rf"Definition {name} : R := (\S+)\.\n", source)[1])


def recipe(source, inputs):
    x = inputs.astype(np.float64)
    k = np.trunc(x * constant(source, "log2_e") + 128.5) - 128
    r = x - k * constant(source, "ln_2")
    p, *later = (1 / int(denominator) for denominator in re.findall(r"round64 \(1 / (\d+)\)", source))
    for coefficient in [*later, 1.0, 1.0]:
        p = p * r + coefficient
    return np.ldexp(p, k.astype(np.int32)).astype(np.float32)


@pytest.fixture(scope="module")
def inputs():
    low, high = map(float, re.search(r"Theorem exp_error x : (\S+) <= x <= (\S+) ->", SOURCE).groups())
    count = 100_000 * int(os.environ.get("TEST_MULTIPLIER", "1"))
    where_k_changes = (np.arange(-125, 127) + 0.5) * np.log(2)
    anywhere = np.random.default_rng(1).uniform(low, high, count)
    return np.concatenate([[low, high, 0.0, -0.0, 1e-45], where_k_changes, anywhere]).astype(np.float32)


def test_the_proved_recipe_gives_the_shipped_bits(inputs):
    assert recipe(SOURCE, inputs).tobytes() == native.exp(inputs).tobytes()


@pytest.mark.parametrize(("right", "wrong"), [("1 / 5040", "1 / 5000"), ("0x1.62e42fefa39ef", "0x1.62e42fefb39ef")])
def test_another_constant_gives_other_bits(inputs, right, wrong):
    assert recipe(SOURCE.replace(right, wrong), inputs).tobytes() != native.exp(inputs).tobytes()
