"""From bytes to a finding: the steps of protocol.md, section 1, and the parts of section 5."""

import re
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from . import spelling
from .finding import REASONS, Finding, JsonObject, Refusal, Task, raise_first_refusal, refused
from .strict_json import load_object

MAX_BYTES = 64 << 20
MAX_PARTS = 20_000

# Given a whole's task and its number of parts, returns the parts' findings and the keys that vouch for them.
PartSource = Callable[[Task, int], tuple[list[JsonObject], list[str]]]

_KIND_NAME = re.compile(r"[a-z]{1,40}")
_loaded_kinds: dict[str, ModuleType] = {}


def decide(
    claim: bytes, certificate: bytes, trust: JsonObject | None = None, parts: list[JsonObject] | None = None
) -> Finding:
    """Return the finding on a claim, and never raise. The caller vouches for `parts`, the findings on its parts."""
    return decide_with(claim, certificate, trust or {}, lambda _task, _count: (parts or [], []))


def decide_with(claim: bytes, certificate: bytes, trust: JsonObject, part_source: PartSource) -> Finding:
    """Like `decide`, but the parts' findings are fetched only if the claim is split."""
    try:
        kind, task = _read(claim, certificate, trust)
        if task.part is None and (count := _count_parts(kind, task.claim)):
            return _combine(kind, task, count, part_source)
        finding: Finding = kind.decide(task)
        return finding
    except Refusal as refusal:
        return refused(refusal.reason, refusal.detail)
    except MemoryError:
        return refused("over_budget", "an allocation failed")
    except Exception as error:
        return refused("undecided", f"unexpected {type(error).__name__}: {error}")


def check_evidence(claim: bytes, certificate: bytes, trust: JsonObject, evidence: JsonObject) -> bool | None:
    """Whether `evidence` names a real failure of a refuted claim; None if this verifier cannot tell."""
    try:
        kind, task = _read(claim, certificate, trust)
        return bool(kind.check_evidence(task, evidence))
    except Refusal as refusal:
        return False if refusal.reason in ("malformed", "bad_certificate") else None
    except Exception:
        return None


def part_claims(claim: bytes) -> list[bytes]:
    """The claims of the parts; none for a claim that is not split or cannot be read."""
    try:
        kind, task = _read(claim, b"{}", {})
        count = _count_parts(kind, task.claim) if task.part is None else 0
    except Exception:
        return []
    return [part_claim(claim, index) for index in range(count)]


def part_claim(whole: bytes, index: int) -> bytes:
    """The exact bytes of one part."""
    return b'{"index":"%d","kind":"part","version":1,"whole":%b}' % (index, whole)


def _read(claim_bytes: bytes, certificate_bytes: bytes, trust: JsonObject) -> tuple[ModuleType, Task]:
    # (1) Sizes.
    if len(claim_bytes) > MAX_BYTES or len(certificate_bytes) > MAX_BYTES:
        raise Refusal("over_budget", "the claim or the certificate is larger than 64 MiB")
    # (2, 3) The claim and its kind.
    claim = load_object(claim_bytes, "malformed", "the claim")
    if _name_and_version(claim) == ("part", 1):
        return _read_part(claim, claim_bytes, certificate_bytes, trust)
    kind = _find_kind(claim)
    # (4) The certificate.
    return kind, Task(claim, _read_certificate(certificate_bytes), trust, None, claim_bytes)


def _read_part(
    part: JsonObject, part_bytes: bytes, certificate_bytes: bytes, trust: JsonObject
) -> tuple[ModuleType, Task]:
    whole: Any = part.get("whole")
    if _name_and_version(whole) == ("part", 1):
        raise Refusal("malformed", "a part is not split")
    kind = _find_kind(whole)
    certificate = _read_certificate(certificate_bytes)
    text = spelling.members(part, "the part", {"index", "kind", "version", "whole"})["index"]
    count = _count_parts(kind, whole)
    index = spelling.integer(text, "the index") if type(text) is str and len(text) < 10 else -1
    if not 0 <= index < count:
        raise Refusal("malformed", f"the index is not that of one of the whole's {count} parts")
    return kind, Task(whole, certificate, trust, index, part_bytes)


def _read_certificate(data: bytes) -> JsonObject:
    return {} if data == b"{}" else load_object(data, "bad_certificate", "the certificate")


def _name_and_version(claim: Any) -> tuple[str, int]:
    if type(claim) is not dict or type(claim.get("kind")) is not str or type(claim.get("version")) is not int:
        raise Refusal("malformed", "a claim is an object with a string kind and an integer version")
    return claim["kind"], claim["version"]


def _find_kind(claim: JsonObject) -> ModuleType:
    name, version = claim["kind"], claim["version"]
    kind = _loaded_kinds.get(name) or _import_kind(name)
    if kind is None or version != kind.VERSION:
        raise Refusal("unsupported", f"version {version} of the kind {name[:40]!r} is not known")
    return kind


def _import_kind(name: str) -> ModuleType | None:
    """Only a subpackage is a kind, so a claim cannot name one of the frame's own modules."""
    spec = find_spec(f"{__package__}.{name}") if _KIND_NAME.fullmatch(name) else None
    if spec is None or spec.submodule_search_locations is None or spec.origin is None:
        return None
    return _loaded_kinds.setdefault(name, import_module(spec.name))


def _count_parts(kind: ModuleType, claim: JsonObject) -> int:
    counter = vars(kind).get("count_parts")
    count: int = counter(claim) if counter else 0
    if count > MAX_PARTS:
        raise Refusal("over_budget", f"the claim has more than {MAX_PARTS} parts")
    return count


def _combine(kind: ModuleType, task: Task, count: int, part_source: PartSource) -> Finding:
    parts, keys = part_source(task, count)
    if len(parts) != count or not all(map(_has_verdict, parts)):
        raise Refusal("bad_certificate", f"a finding is needed for each of the {count} parts")
    try:
        if not (vars(kind).get("A_REFUTED_PART_REFUTES") and any(part["verdict"] == "refuted" for part in parts)):
            raise_first_refusal(parts)
        finding: Finding = kind.combine(task, parts)
    except Refusal as refusal:
        finding = refused(refusal.reason, refusal.detail)
    if keys:
        finding["keys"] = sorted({*keys, *finding.get("keys", ())})
    return finding


def _has_verdict(part: Any) -> bool:
    verdict = part.get("verdict") if type(part) is dict else None
    return verdict in ("certified", "refuted") or (verdict == "refused" and part.get("reason") in REASONS)
