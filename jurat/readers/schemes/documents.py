"""Schemes in JSON. Every verdict is derived afresh, so prose and verdict fields are ignored."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from jurat.errors import InputError
from jurat.readers.files import InputFile
from jurat.readers.schemes import hints
from jurat.readers.schemes.arithmetic import Arithmetic
from jurat.readers.schemes.dense import coefficient_of, read_factors, read_nested, whole_number
from jurat.readers.schemes.reduced import is_reduced, read_reduced
from jurat.readers.schemes.scheme import MAX_TEXT_BYTES, Entry, Hints, Scheme, Shape, at, text_of
from jurat_core.claims import Json, Unreadable
from jurat_core.kinds.bilinear.factor import require_within

# Gaussian integers come with a `scale`, and dividing by it leaves Z[i].
_GAUSSIAN = ("Zi", "Z[i]")


def _unique_members(pairs: list[tuple[str, Any]]) -> Json:
    members: Json = {}
    for name, value in pairs:
        if name in members:
            raise Unreadable(f"the member {name[:40]!r} is repeated")
        members[name] = value
    return members


def _parsed(text: str) -> Any:
    """Keep the text of decimals, so that they mean exactly what they say."""
    try:
        return json.loads(text, parse_float=str, parse_constant=str, object_pairs_hook=_unique_members)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        raise Unreadable(f"{line}column {error.colno}: not valid JSON ({error.msg})") from None
    except (ValueError, RecursionError):
        raise Unreadable("a number is too long, or lists are nested too deeply", "over_budget") from None


def _stated_shape(fields: Json) -> Shape | None:
    sides = next((fields[name] for name in ("shape", "dims", "n") if isinstance(fields.get(name), list)), None)
    if sides is None:
        return None
    n, m, p = map(whole_number, sides) if len(sides) == 3 else (None, None, None)
    if not (n and m and p):
        raise Unreadable(f"the shape must be three positive integers, not {sides!s:.40}")
    return n, m, p


def _stated_rank(fields: Json) -> int | None:
    # Beside a list `n`, `m` counts multiplications. Otherwise it would be a side.
    rank = fields.get("rank", fields.get("m") if isinstance(fields.get("n"), list) else None)
    if rank is not None and whole_number(rank) is None:
        raise Unreadable(f"the rank must be a whole number, not {rank!r:.40}")
    return whole_number(rank)


def _stated_ring(fields: Json) -> str | None:
    name = fields.get("ring")
    if name is None:
        return "F2" if fields.get("z2") is True else None
    ring = "Q(i)" if name in _GAUSSIAN else "Z" if name == "ZT" else hints.ring_named(str(name))
    if ring is None:
        raise Unreadable(f"the ring {name!r:.40} is none of Z, Q, Q(i) and F_p", "unsupported")
    return ring


def _unscaled(scheme: Scheme, scale: object) -> Scheme:
    with at("scale"):
        coefficient = coefficient_of(scale, Arithmetic())
        if coefficient.keys() != {0} or not coefficient[0]:
            raise Unreadable("expected a rational other than 0")
    u, v, w = scheme.factors
    return replace(scheme, factors=(u, v, w.divided_by(coefficient[0])))


def _read_object(document: Json, floats: str | None, shape: Shape | None) -> Scheme:
    fields = {name.lower(): value for name, value in document.items()}
    for name in "uvw":
        if (name in document) == (name.upper() in document):
            raise Unreadable(f"a scheme needs exactly one member `{name}` or `{name.upper()}`")
    stated = Hints(_stated_shape(fields), _stated_rank(fields), _stated_ring(fields))
    if is_reduced(fields):
        scheme = read_reduced(fields, floats, shape or stated.shape)
    else:
        factors, usual_axis = [fields[name] for name in "uvw"], 0 if "u" in document else 1
        pairs = stated.ring == "Q(i)"
        scheme = read_factors(factors, floats, shape or stated.shape, usual_axis=usual_axis, pairs=pairs)
    return replace(_unscaled(scheme, fields["scale"]) if "scale" in fields else scheme, stated=stated)


def read_value(value: Any, floats: str | None, shape: Shape | None) -> Scheme:
    """Read one scheme from parsed JSON, in which decimals are strings."""
    return _read_object(value, floats, shape) if isinstance(value, dict) else read_nested(value, floats, shape)


def _has_factors(value: object) -> bool:
    return isinstance(value, dict) and any(name.lower() in ("u", "v", "w") for name in value)


def _is_nested(value: Any, depth: int = 3) -> bool:
    return depth == 0 or (isinstance(value, list) and len(value) > 0 and _is_nested(value[0], depth - 1))


def _is_collection(value: object) -> bool:
    return isinstance(value, list) and any(map(_has_factors, value))


def _key(item: object, default: str) -> str:
    label = item.get("id", item.get("name")) if isinstance(item, dict) else None
    return label[:200] if isinstance(label, str) and label else default


def _schemes_in(document: Any) -> Iterator[tuple[str, Any]]:
    """Yield each scheme with its key: the document itself, its items, its members, or their items."""
    if _has_factors(document) or _is_nested(document):
        yield "", document
    elif _is_collection(document):
        yield from ((_key(item, f"entry {number}"), item) for number, item in enumerate(document, 1))
    elif isinstance(document, dict):
        for name, member in document.items():
            if _is_collection(member):
                yield from _schemes_in(member)
            elif _has_factors(member) or _is_nested(member):
                yield name, member


def _read_line(line: str, floats: str | None, shape: Shape | None) -> Scheme:
    require_within("characters in a line", len(line), MAX_TEXT_BYTES)
    return read_value(_parsed(line.rstrip()), floats, shape)


def entries(file: InputFile, floats: str | None) -> Iterator[Entry]:
    if file.suffix in (".jsonl", ".ndjson"):
        lines = ((number, line) for number, line in enumerate(file.lines(), 1) if line.strip())
        yield from (Entry(partial(_read_line, line, floats), f"line {number}") for number, line in lines)
        return
    try:
        schemes = list(_schemes_in(_parsed(text_of(file))))
    except Unreadable as error:
        raise InputError(f"{file.label}: {error.cause}") from None
    if not schemes:
        raise InputError(f"{file.label}: holds no scheme; for a construction, name its --problem")
    # A lone scheme needs no key, unless that says something about it.
    if len(schemes) == 1 and hints.from_name(schemes[0][0]) == Hints():
        schemes = [("", schemes[0][1])]
    yield from (Entry(partial(read_value, value, floats), key) for key, value in schemes)
