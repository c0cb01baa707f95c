"""From raw bytes to the code of a kind, and back to a finding (protocol, sections 1 and 5)."""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from importlib import import_module
from types import ModuleType

from jurat_verifier_a.kinds import strict
from jurat_verifier_a.kinds.finding import Finding, Json, Refusal

KINDS = ("bilinear", "cosine", "inference", "statement", "unreadable", "zeros")
MAX_BYTES = 64 << 20
MAX_PARTS = 20_000

# Given a whole's certificate and its parts' bytes, returns the parts' findings and the keys that vouch for them.
PartSource = Callable[[Json, list[bytes]], tuple[list[Json], list[str]]]


@dataclass(frozen=True, slots=True)
class _Task:
    kind: ModuleType
    claim: Json
    certificate: Json
    part: int | None


def _kind_name(claim: object) -> str:
    if type(claim) is not dict or type(claim.get("kind")) is not str or type(claim.get("version")) is not int:
        raise Refusal("malformed", "a claim is an object with a string `kind` and an integer `version`")
    name: str = claim["kind"]
    if (name not in KINDS and name != "part") or claim["version"] != 1:
        raise Refusal("unsupported", f"unknown kind or version: {name[:40]!r}, version {claim['version']}")
    return name


def _part_count(kind: ModuleType, claim: Json) -> int:
    count = int(kind.part_count(claim)) if hasattr(kind, "part_count") else 0
    if count > MAX_PARTS:
        raise Refusal("over_budget", f"the claim has {count:,} parts; the limit is {MAX_PARTS:,}")
    return count


def _read(claim_bytes: bytes, certificate_bytes: bytes) -> _Task:
    if max(len(claim_bytes), len(certificate_bytes)) > MAX_BYTES:
        raise Refusal("over_budget", "a claim and its certificate may each hold 64 MiB")
    outer = claim = strict.load_object(claim_bytes, "claim", "malformed")
    name = _kind_name(claim)
    if name == "part":
        claim = strict.members(outer, ("index", "kind", "version", "whole"))["whole"]
        name = _kind_name(claim)
        if name == "part":
            raise Refusal("malformed", "a part has no parts")
    kind = import_module(f"jurat_verifier_a.kinds.{name}")
    certificate = strict.load_object(certificate_bytes, "certificate", "bad_certificate")
    if claim is outer:
        return _Task(kind, claim, certificate, None)
    index = int(strict.integer(outer["index"]))
    if not 0 <= index < _part_count(kind, claim):
        raise Refusal("malformed", "the whole has no such part")
    return _Task(kind, claim, certificate, index)


def _parts_of(whole: bytes, count: int) -> list[bytes]:
    return [b'{"index":"%d","kind":"part","version":1,"whole":%s}' % (index, whole) for index in range(count)]


def _combine(task: _Task, findings: list[Finding]) -> Finding:
    outweighed = getattr(task.kind, "REFUTED_PART_REFUTES", False) and any(f.verdict == "refuted" for f in findings)
    for index, finding in enumerate(findings):
        if finding.verdict == "refused" and not outweighed:
            raise Refusal(finding.reason or "undecided", f"part {index}: {finding.detail}")
    whole: Finding = task.kind.combine(task.claim, task.certificate, findings)
    return whole


def _check(claim: bytes, certificate: bytes, trust: Json, part_source: PartSource) -> Finding:
    task = _read(claim, certificate)
    finding: Finding
    if task.part is not None:
        finding = task.kind.check_part(task.claim, task.part, task.certificate)
    elif count := _part_count(task.kind, task.claim):
        parts, keys = part_source(task.certificate, _parts_of(claim, count))
        finding = _combine(task, [Finding.from_json(part) for part in parts])
        finding.keys = keys
    elif getattr(task.kind, "NEEDS_CLAIM_ID", False):
        finding = task.kind.check(task.claim, task.certificate, trust, sha256(claim).hexdigest())
    else:
        finding = task.kind.check(task.claim, task.certificate, trust)
    return finding


def examine(claim: bytes, certificate: bytes, trust: Json, part_source: PartSource) -> Finding:
    """Check one claim. Whatever goes wrong refuses that claim and no other."""
    try:
        return _check(claim, certificate, trust, part_source)
    except Refusal as refusal:
        return refusal.finding()
    except MemoryError:
        return Finding("refused", "the check ran out of memory", reason="over_budget")
    except Exception as error:
        return Finding("refused", f"verifier A failed on this claim: {error!r:.200}", reason="undecided")


def confirm(claim: bytes, certificate: bytes, evidence: Json) -> bool | None:
    """Say whether the failure that the peer names is one; None if that cannot be told."""
    try:
        task = _read(claim, certificate)
        if task.part is not None and hasattr(task.kind, "confirm_part"):
            answer = task.kind.confirm_part(task.claim, task.part, task.certificate, evidence)
        else:
            answer = task.kind.confirm(task.claim, task.certificate, evidence)
    except Refusal as refusal:
        return False if refusal.reason in ("malformed", "bad_certificate") else None
    except Exception:
        return None
    return None if answer is None else bool(answer)


def decide(claim: bytes, certificate: bytes, trust: Json | None = None, parts: list[Json] | None = None) -> Json:
    """Return the finding. For a whole that is split, the caller vouches for the findings in `parts`."""

    def vouched(_: Json, claims: list[bytes]) -> tuple[list[Json], list[str]]:
        if parts is None or len(parts) != len(claims):
            raise Refusal("bad_certificate", f"the findings of {len(claims)} parts are needed")
        return parts, []

    return examine(claim, certificate, trust or {}, vouched).to_json()


def part_claims(claim: bytes) -> list[bytes]:
    try:
        task = _read(claim, b"{}")
        return [] if task.part is not None else _parts_of(claim, _part_count(task.kind, task.claim))
    except Refusal:
        return []
