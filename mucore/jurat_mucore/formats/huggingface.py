"""The weights of a Hugging Face folder. What the recipe cannot express is refused, never ignored."""

import json
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from jurat_core.claims import Json
from jurat_mucore.formats.stored import BFLOAT16, FLOAT16, FLOAT32, StoredArray, StoredWeights
from jurat_mucore.model import MAX_CONTEXT, Config, InferenceError, Model

_FAMILIES = ("llama", "mistral")
_DTYPES = {"BF16": BFLOAT16, "F16": FLOAT16, "F32": FLOAT32}
_NAMES = {
    "embedding": "model.embed_tokens",
    "attention_norm": "input_layernorm",
    "query": "self_attn.q_proj",
    "key": "self_attn.k_proj",
    "value": "self_attn.v_proj",
    "output": "self_attn.o_proj",
    "mlp_norm": "post_attention_layernorm",
    "gate": "mlp.gate_proj",
    "up": "mlp.up_proj",
    "down": "mlp.down_proj",
    "final_norm": "model.norm",
    "classifier": "lm_head",
}
# Settings that change the mathematics, with the one value that the recipe computes.
_FIXED = {
    "hidden_act": "silu",
    "attention_bias": False,
    "mlp_bias": False,
    "quantization_config": None,
    "partial_rotary_factor": 1,
    "rope_interleaved": False,
}


def read_settings(path: Path) -> Json:
    """Read one of a folder's JSON files. A missing one has no settings."""
    try:
        settings = json.loads(path.read_bytes()) if path.is_file() else {}
    except (ValueError, RecursionError) as error:
        raise InferenceError(f"{path} is not JSON: {error}.") from None
    if not isinstance(settings, dict):
        raise InferenceError(f"{path} does not hold a JSON object.")
    return settings


def tensor_name(name: str) -> str:
    layer, _, kind = name.rpartition(".")
    return f"model.layers.{layer}.{_NAMES[kind]}.weight" if layer else f"{_NAMES[kind]}.weight"


def _require_supported(settings: Json) -> None:
    if settings.get("model_type") not in _FAMILIES:
        raise InferenceError(
            f"The architecture {settings.get('model_type')!r} is not supported: mucore runs {' and '.join(_FAMILIES)}."
        )
    for name, supported in _FIXED.items():
        if settings.get(name, supported) != supported:
            raise InferenceError(f"A model whose {name} is {settings[name]!r:.60} is not supported.")


def _rope_scaling(rope: Json) -> tuple[float, float, float, float] | None:
    kind = rope.get("rope_type", rope.get("type", "default"))
    if kind == "default":
        return None
    if kind != "llama3":
        raise InferenceError(f"RoPE scaling of the type {kind!r} is not supported.")
    low, high = float(rope["low_freq_factor"]), float(rope["high_freq_factor"])
    return float(rope["factor"]), low, high, float(rope["original_max_position_embeddings"])


def _config(settings: Json) -> Config:
    rope: Json = settings.get("rope_parameters") or settings.get("rope_scaling") or {}
    heads = settings["num_attention_heads"]
    # Within its window, sliding attention is plain attention.
    context = min(settings.get("max_position_embeddings", 2048), settings.get("sliding_window") or MAX_CONTEXT)
    return Config(
        dim=settings["hidden_size"],
        hidden=settings["intermediate_size"],
        layers=settings["num_hidden_layers"],
        heads=heads,
        kv_heads=settings.get("num_key_value_heads") or heads,
        head_size=settings.get("head_dim") or settings["hidden_size"] // heads,
        vocabulary=settings["vocab_size"],
        context=min(context, MAX_CONTEXT),
        epsilon=float(settings.get("rms_norm_eps", 1e-6)),
        rope_base=float((settings | rope).get("rope_theta", 10_000)),
        rope_adjacent=False,
        tied=bool(settings.get("tie_word_embeddings", False)),
        rope_scaling=_rope_scaling(rope),
    )


def read_config(folder: Path) -> Config:
    path = folder / "config.json"
    if not path.is_file():
        raise InferenceError(f"{folder} has no config.json, so it is not a Hugging Face model.")
    settings = read_settings(path)
    _require_supported(settings)
    try:
        return _config(settings)
    except KeyError as error:
        raise InferenceError(f"{path} lacks the setting {error}.") from None
    except (TypeError, ValueError, AttributeError, ArithmeticError) as error:
        raise InferenceError(f"{path} has a setting of the wrong type or size: {error}.") from None


def _tensors(path: Path) -> dict[str, StoredArray]:
    """The library validates the file, but cannot give bfloat16 to NumPy; so the offsets come from the header."""
    try:
        with safe_open(path, framework="numpy"), path.open("rb") as stream:
            size = int.from_bytes(stream.read(8), "little")
            header: dict[str, Any] = json.loads(stream.read(size))
    except SafetensorError as error:
        raise InferenceError(f"{path} is truncated or damaged: {error}.") from None
    header.pop("__metadata__", None)
    return {
        name: StoredArray(path, 8 + size + entry["data_offsets"][0], _dtype(entry), tuple(entry["shape"]))
        for name, entry in header.items()
    }


def _dtype(entry: Json) -> str:
    if entry["dtype"] not in _DTYPES:
        raise InferenceError(f"Weights of the type {entry['dtype']} are not supported: use {', '.join(_DTYPES)}.")
    return _DTYPES[entry["dtype"]]


def _all_tensors(folder: Path) -> dict[str, StoredArray]:
    single = folder / "model.safetensors"
    files = [single] if single.is_file() else sorted(folder.glob("model-*.safetensors"))
    if not files:
        raise InferenceError(f"{folder} has no model.safetensors, whole or in shards.")
    return {name: stored for path in files for name, stored in _tensors(path).items()}


def read_model(folder: Path) -> Model:
    config = read_config(folder)
    tensors, arrays = _all_tensors(folder), {}
    for name, shape in config.shapes().items():
        stored = tensors.pop(tensor_name(name), None)
        if stored is None:
            raise InferenceError(f"{folder} lacks the tensor {tensor_name(name)}.")
        if stored.shape != shape:
            raise InferenceError(f"{tensor_name(name)} has the shape {stored.shape}, and config.json implies {shape}.")
        arrays[name] = stored
    # Some checkpoints also keep a tied classifier, and the RoPE frequencies.
    for spare in tensors:
        if spare != "lm_head.weight" and not spare.endswith("rotary_emb.inv_freq"):
            raise InferenceError(f"{folder} holds the tensor {spare}, which its config.json has no use for.")
    return Model(config, StoredWeights(arrays))
