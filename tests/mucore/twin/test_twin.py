"""The twin against float64 and against bad input."""

import numpy as np
import pytest

from jurat_mucore.model import Config, InferenceError, Model, Sampling
from jurat_mucore.twin import Transformer, choose, exp

RNG = np.random.default_rng(1)
SQUARE = ("query", "key", "value", "output", "gate", "up", "down")
SHAPES = {"embedding": (5, 4), "final_norm": (4,), "0.attention_norm": (4,), "0.mlp_norm": (4,)} | {
    f"0.{n}": (4, 4) for n in SQUARE
}
W = {n: RNG.standard_normal(s, np.float32) for n, s in SHAPES.items()}
MODEL = Model(Config(4, 4, 1, 1, 1, 4, 5, 3, 1e-5, 100.0, True, True), W)


def norm(x, name):
    return W[name] * x / np.sqrt((x * x).mean(1, keepdims=True) + 1e-5)


def reference(tokens):
    x = W["embedding"][tokens].astype(float)
    n, turn = norm(x, "0.attention_norm"), np.exp(1j * np.outer(range(3), [1, 0.1]))
    q, k = (((n @ W[w].T).view(complex) * turn).view(float) for w in ("0.query", "0.key"))
    e = np.tril(np.exp(q @ k.T / 2))
    x = x + e / e.sum(1, keepdims=True) @ n @ W["0.value"].T @ W["0.output"].T
    n = norm(x, "0.mlp_norm")
    g = n @ W["0.gate"].T
    x = x + (g / (1 + np.exp(-g)) * (n @ W["0.up"].T)) @ W["0.down"].T
    return norm(x, "final_norm") @ W["embedding"].T


def test_forward_matches_float64_however_it_is_cut():
    logits, stepper = Transformer(MODEL).forward([1, 4, 2]), Transformer(MODEL)
    assert np.allclose(logits, reference([1, 4, 2]), atol=1e-4)
    assert not np.allclose(logits, reference([4, 1, 2]), atol=1e-4)
    assert b"".join(stepper.forward([t]).tobytes() for t in (1, 4, 2)) == logits.tobytes()


@pytest.mark.parametrize("tokens", [[], [-1], [5], [0] * 4])
def test_bad_tokens_are_refused(tokens):
    with pytest.raises(InferenceError):
        Transformer(MODEL).forward(tokens)


def test_exp_is_within_one_ulp():
    x = np.linspace(-87, 88, 999, dtype=np.float32)
    assert (abs(exp(x) - np.exp(x.astype(float))) <= np.spacing(exp(x))).all()


def test_top_k_keeps_ties_and_drops_the_rest():
    logits = np.array([1, 0.9, 1], np.float32)
    assert {choose(logits, Sampling(1000, 1), step) for step in range(40)} == {0, 2}
