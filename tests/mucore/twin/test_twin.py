"""The twin against the examples of docs/spec/mucore.md, against float64 and against bad input."""

import ctypes
import platform
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest

from jurat_mucore.model import Config, InferenceError, Model, Sampling
from jurat_mucore.twin import Transformer, choose, exp, rotation
from jurat_mucore.twin.arithmetic import ordered_dot, ordered_sum

pytestmark = pytest.mark.filterwarnings("error")

CONFIG = Config(
    dim=10,
    hidden=14,
    layers=3,
    heads=6,
    kv_heads=2,
    head_size=8,
    vocabulary=11,
    context=6,
    epsilon=1e-5,
    rope_base=100.0,
    rope_adjacent=True,
    tied=False,
)
SCALING = (8.0, 1.0, 4.0, 32.0)  # Under CONFIG: one pair is kept, two are blended and one is divided.
TOKENS = [1, 10, 2, 0, 7, 2]


def floats(*values):
    return np.array(values, np.float32)


def bits(x):
    assert x.dtype == np.float32
    return x.view(np.uint32).ravel().tolist()


def random_weights(c):
    wide, narrow = c.heads * c.head_size, c.kv_heads * c.head_size
    layer = {"attention_norm": (c.dim,), "query": (wide, c.dim), "key": (narrow, c.dim)}
    layer |= {"value": (narrow, c.dim), "output": (c.dim, wide), "mlp_norm": (c.dim,)}
    layer |= {"gate": (c.hidden, c.dim), "up": (c.hidden, c.dim), "down": (c.dim, c.hidden)}
    shapes = {f"{i}.{name}": shape for i in range(c.layers) for name, shape in layer.items()}
    shapes |= {"embedding": (c.vocabulary, c.dim), "final_norm": (c.dim,)}
    if not c.tied:
        shapes["classifier"] = (c.vocabulary, c.dim)
    rng = np.random.default_rng(1)
    weights = {name: rng.standard_normal(shape, np.float32) / 2 for name, shape in shapes.items()}
    for array in weights.values():
        array.flags.writeable = False
    return weights


def run(config, weights, tokens=TOKENS):
    return Transformer(Model(config, weights)).forward(tokens)


def angles(c, positions):
    f = c.rope_base ** (-np.arange(0, c.head_size, 2) / c.head_size)
    if c.rope_scaling:
        factor, low, high, original = c.rope_scaling
        w = np.clip((original * f / (2 * np.pi) - low) / (high - low), 0, 1)
        f = (1 - w) * f / factor + w * f
    return np.outer(positions, f)


def reference_attention(c, q, k, v):
    q, k, v = (x.reshape(len(x), -1, c.head_size).swapaxes(0, 1) for x in (q, k, v))
    turn = np.exp(1j * angles(c, range(q.shape[1])))
    q, k = ((x[..., ::2], x[..., 1::2]) if c.rope_adjacent else np.split(x, 2, -1) for x in (q, k))
    q, k = ((a + 1j * b) * turn for a, b in (q, k))
    k, v = (np.repeat(x, c.heads // c.kv_heads, 0) for x in (k, v))
    e = np.tril(np.exp((q @ k.conj().swapaxes(1, 2)).real / np.sqrt(c.head_size)))
    return np.hstack(e / e.sum(-1, keepdims=True) @ v)


def reference(c, w, tokens=TOKENS):
    """The textbook pass in float64, with library functions and complex rotations."""

    def norm(x, name):
        return w[name] * x / np.sqrt((x * x).mean(1, keepdims=True) + c.epsilon)

    x = w["embedding"][tokens].astype(float)
    for i in range(c.layers):
        n = norm(x, f"{i}.attention_norm")
        q, k, v = (n @ w[f"{i}.{name}"].T for name in ("query", "key", "value"))
        x = x + reference_attention(c, q, k, v) @ w[f"{i}.output"].T
        n = norm(x, f"{i}.mlp_norm")
        gate, up = n @ w[f"{i}.gate"].T, n @ w[f"{i}.up"].T
        x = x + (gate / (1 + np.exp(-gate)) * up) @ w[f"{i}.down"].T
    return norm(x, "final_norm") @ w["embedding" if c.tied else "classifier"].T


def close(a, b):
    return np.allclose(a, b, rtol=0, atol=2e-5)


def chosen(logits, **settings):
    return {choose(floats(*logits), Sampling(**settings), step) for step in range(60)}


def test_exp_example():
    x, want = floats(1, -87, 88), [0x402DF854, 0x00B33687, 0x7EF882B7]
    assert bits(exp(x)) == want
    assert not set(bits(exp(np.nextafter(x, floats(0))))) & set(want[1:])


def test_rotation_example():
    config = replace(CONFIG, head_size=4, rope_base=10_000.0)
    want = [0x3F5CC0EE, 0xBF01A12E, 0x3F0A5140, 0x3F576AA4]
    assert rotation(config, 100).shape == (2, 2)
    assert bits(rotation(config, 100)) == want
    assert bits(rotation(config, 99)) != want


def test_choose_example():
    def draws(seed):
        return [choose(floats(0, 1, 2, 1), Sampling(1000, 0, 1000, seed), step) for step in range(8)]

    assert draws(7) == [0, 1, 0, 3, 0, 3, 0, 3]
    assert draws(8) != draws(7)


def test_exp_is_within_one_ulp():
    x = np.linspace(-87, 88, 999, dtype=np.float32)
    true, ulp = np.exp(x.astype(float)), np.spacing(exp(x))
    assert (abs(exp(x) - true) <= ulp).all()
    assert not (abs(exp(x) + 2 * ulp - true) <= ulp).any()


def test_exp_outside_its_domain():
    below = np.nextafter(np.float32(-87), np.float32(-88))
    assert bits(exp(floats(-np.inf, below, 88.5, np.inf))) == [0, 0, 0x7EF882B7, 0x7EF882B7]
    assert np.isnan(exp(floats(np.nan, -87))).tolist() == [True, False]


def test_sums_go_by_ascending_index_from_plus_zero():
    x, ones = floats(2**24, *[1] * 64), np.ones(65, np.float32)
    assert ordered_sum(x) == ordered_dot(x, ones) == 2**24
    assert ordered_sum(x[::-1]) == ordered_dot(x[::-1], ones) == 2**24 + 64
    assert bits(ordered_dot(floats(-0.0), floats(1))) == [0]


@pytest.mark.parametrize("scaling", [None, SCALING])
def test_rotation_matches_float64_to_the_last_position(scaling):
    config = replace(CONFIG, rope_scaling=scaling, context=32_768)
    positions = [*range(8), 32_767]
    got, angle = np.stack([rotation(config, t) for t in positions]), angles(config, positions)
    want = np.stack([np.cos(angle), np.sin(angle)], -1)
    assert abs(got - want).max() < 2**-24 < abs(got - want * (1 + 2**-22)).max()


@pytest.mark.parametrize("adjacent", [True, False])
@pytest.mark.parametrize("tied", [True, False])
@pytest.mark.parametrize("kv_heads", [1, 2, 6])
def test_forward_matches_float64(adjacent, tied, kv_heads):
    config = replace(CONFIG, rope_adjacent=adjacent, tied=tied, kv_heads=kv_heads)
    weights = random_weights(config)
    logits = run(config, weights)
    assert logits.dtype == np.float32
    assert logits.flags.c_contiguous
    assert close(logits, reference(config, weights))
    for wrong in ({"rope_adjacent": not adjacent}, {"layers": 2}, {"epsilon": 1e-3}):
        assert not close(logits, reference(replace(config, **wrong), weights)), wrong
    assert close(logits, reference(replace(config, tied=True), weights)) == tied


@pytest.mark.parametrize(
    "change", [{"rope_scaling": SCALING}, {"vocabulary": 2050}], ids=["scaled", "two blocks of rows"]
)
def test_other_models_match_float64(change):
    config = replace(CONFIG, **change)
    weights = random_weights(config)
    logits = run(config, weights)
    assert close(logits, reference(config, weights))
    assert not close(logits, reference(replace(config, rope_scaling=None, rope_base=99.0), weights))


@pytest.mark.parametrize("stride", [1, 2], ids=["all", "mixed"])
def test_bfloat16_stands_for_its_binary32(stride):
    full = random_weights(CONFIG)
    halves = {n: (full[n].view(np.uint32) >> 16).astype(np.uint16) for n in list(full)[::stride]}
    cut = full | {n: (full[n].view(np.uint32) & 0xFFFF0000).view(np.float32) for n in halves}
    logits = run(CONFIG, full | halves)
    assert bits(logits) == bits(run(CONFIG, cut))
    assert close(logits, reference(CONFIG, cut))
    assert not close(logits, reference(CONFIG, full))


def test_bits_do_not_depend_on_the_cut():
    twin = Transformer(Model(CONFIG, random_weights(CONFIG)))
    whole = twin.forward(TOKENS)
    for cut in range(1, len(TOKENS)):
        twin.reset()
        assert bits(np.vstack([twin.forward(TOKENS[:cut]), twin.forward(TOKENS[cut:])])) == bits(whole)
        twin.reset()
        assert bits(twin.forward(TOKENS[cut:])) != bits(whole[cut:])


@pytest.mark.parametrize("tokens", [[], [-1], [11], [0] * 6])
def test_bad_tokens_are_refused_and_take_no_position(tokens):
    weights = random_weights(CONFIG)
    twin = Transformer(Model(CONFIG, weights))
    twin.forward(TOKENS[:1])
    with pytest.raises(InferenceError):
        twin.forward(tokens)
    assert bits(twin.forward(TOKENS[1:])) == bits(run(CONFIG, weights)[1:])


def test_an_overflowing_logit_is_refused():
    weights = random_weights(CONFIG)
    weights["classifier"] = np.full_like(weights["classifier"], 3e38)
    assert np.isfinite(run(CONFIG, weights | {"final_norm": weights["final_norm"] / 1000})).all()
    with pytest.raises(InferenceError, match="not finite"):
        run(CONFIG, weights | {"final_norm": weights["final_norm"] * 1000})


def test_a_nan_logit_is_refused_and_reset_recovers():
    config = replace(CONFIG, epsilon=0.0)
    weights = random_weights(config)
    weights["embedding"] = weights["embedding"].copy()
    weights["embedding"][3] = 0  # Its norm is 0 times infinity.
    twin = Transformer(Model(config, weights))
    with pytest.raises(InferenceError, match="not finite"):
        twin.forward([1, 3])
    twin.reset()
    assert bits(twin.forward(TOKENS)) == bits(run(config, weights))


def test_greedy_takes_the_first_greatest_logit():
    assert chosen([1, 2, 2]) == chosen([-1, -0.0, 0.0]) == {1}
    assert chosen([1, 2, 2.0000002]) == {2}
    assert chosen([1, 2, 2], temperature=1) == {1, 2}


def test_top_k_keeps_ties_and_drops_the_rest():
    assert chosen([1, 0.9, 1], temperature=1000, top_k=1) == {0, 2}
    assert chosen([1, 0.9, 1], temperature=1000, top_k=2) == {0, 2}
    assert chosen([1, 0.9, 1], temperature=1000, top_k=3) == {0, 1, 2}


@pytest.mark.parametrize(("top_p", "kept"), [(1, {1}), (499, {1}), (501, {1, 2}), (799, {1, 2}), (801, {0, 1, 2})])
def test_top_p_keeps_the_fewest_that_suffice(top_p, kept):
    assert chosen(np.log([0.2, 0.5, 0.3]), temperature=1000, top_p=top_p) == kept


def test_top_p_keeps_ties_and_accepts_equality():
    assert chosen([0, -1, 0], temperature=1000, top_p=1) == {0, 2}
    halves = [0, -np.log(2), -np.log(2)]
    assert exp(floats(*halves)).tolist() == [1, 0.5, 0.5]
    assert chosen(halves, temperature=1000, top_p=500) == {0}
    assert chosen(halves, temperature=1000, top_p=501) == {0, 1, 2}


def test_top_p_applies_to_what_top_k_leaves():
    logits = np.log([0.2, 0.5, 0.3])
    assert chosen(logits, temperature=1000, top_k=2, top_p=600) == {1}
    assert chosen(logits, temperature=1000, top_p=600) == {1, 2}


@pytest.mark.parametrize("temperature", [0, 1])
@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_choose_refuses_logits_that_are_not_finite(bad, temperature):
    sampling = Sampling(temperature, seed=2**64 - 1)
    assert choose(floats(-3e38, 3e38), sampling, 0) == 1
    with pytest.raises(InferenceError, match="not finite"):
        choose(floats(0, bad), sampling, 0)


@contextmanager
def mxcsr(flags):
    """Set flags in this thread's SSE control register, the last word of glibc's fenv_t."""
    libm, saved = ctypes.CDLL("libm.so.6"), (ctypes.c_uint32 * 8)()
    assert libm.fegetenv(saved) == 0
    changed = (ctypes.c_uint32 * 8)(*saved[:7], saved[7] | flags)
    try:
        assert libm.fesetenv(changed) == 0
        yield
    finally:
        libm.fesetenv(saved)


@pytest.mark.skipif((platform.machine(), platform.libc_ver()[0]) != ("x86_64", "glibc"), reason="needs glibc on x86-64")
@pytest.mark.parametrize("flags", [0x2000, 0x4000, 0x6000, 0x8000, 0x40], ids=["down", "up", "to zero", "FTZ", "DAZ"])
def test_other_floating_point_modes_are_refused(flags):
    twin = Transformer(Model(CONFIG, random_weights(CONFIG)))
    for call in (lambda: twin.forward([1]), lambda: choose(floats(0, 1), Sampling(), 0)):
        with mxcsr(flags), pytest.raises(InferenceError, match="floating-point mode"):
            call()
        call()
