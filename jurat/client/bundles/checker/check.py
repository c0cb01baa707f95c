"""Re-derive the verdict of a Jurat bundle. Exit status: 0 if all holds, 1 if not, 2 for a wrong call."""

import argparse
import json
import sys
from decimal import Decimal
from hashlib import file_digest, sha256
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from .contents import MISSHAPEN, BadBundle, Bundle, Json, open_bundle, require
from .forgeries import false_variant

_LONGEST_LINE = 1000
_OTHER = {"CERTIFIED": "REFUTED", "REFUTED": "CERTIFIED"}
_WARNINGS = {
    "disputed": "DISPUTED: an outside rerun reached another verdict",
    "disagreement": "DISAGREEMENT: the two verifiers once disagreed on this claim",
    "quarantined": "QUARANTINED: a verifier that signed this has since failed a red control",
}


def say(heading: str, text: str) -> None:
    """A bundle's text stays text: control characters are shown, never obeyed."""
    shown = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text[:_LONGEST_LINE])
    print(f"{heading:<12}{shown}{'...' if len(text) > _LONGEST_LINE else ''}", flush=True)


def _hash_of(path: Path) -> str:
    with path.open("rb") as stream:
        return file_digest(stream, "sha256").hexdigest()


def _decide(bundle: Bundle, claim: bytes, certificate: bytes, parts: list[Json] | None = None) -> Json:
    trust = {"attesters": bundle.decision.get("keys", [])}
    finding: Json = import_module("jurat_verifier_b.kinds").decide(claim, certificate, trust, parts)
    return finding


def _decide_parts(bundle: Bundle) -> list[Json] | None:
    """The parts are decided afresh. The votes on them are not believed."""
    claims = import_module("jurat_verifier_b.kinds").part_claims(bundle.claim)
    if not claims:
        return None
    require(len(claims) == len(bundle.part_certificates), f"the claim has {len(claims)} parts, and the bundle has not")
    findings = []
    for claim, certificate in zip(claims, bundle.part_certificates, strict=True):
        findings.append(_decide(bundle, claim, certificate))
        if sys.stderr.isatty():
            print(f"part {len(findings):,} of {len(claims):,}", end="\r", file=sys.stderr)
    return findings


def _meets(ends: list[str], recorded: Json) -> bool:
    return Decimal(recorded["lower"]) <= Decimal(ends[1]) and Decimal(ends[0]) <= Decimal(recorded["upper"])


def mismatch(finding: Json, decision: Json) -> str | None:
    """Say how a decision differs from a fresh finding. A named failure is not compared: there may be many."""
    if finding["verdict"] != decision["verdict"].lower():
        why = ": ".join(finding[name] for name in ("reason", "detail") if finding.get(name))
        return f"the claim is {finding['verdict']} here, not {decision['verdict'].lower()}" + (why and f" ({why})")
    values = {name: value for name, value in decision["values"].items() if name != "failure"}
    if "value" in finding.get("enclosures", {}):
        values["value"] = {end: values.pop(end) for end in ("lower", "upper")}
    for name, ends in finding.get("enclosures", {}).items():
        if name not in values or not _meets(ends, values.pop(name)):
            return f"the recorded enclosure of {name} misses the one derived here"
    if json.dumps(values, sort_keys=True) != json.dumps(finding.get("exact", {}), sort_keys=True):
        return "the recorded values are not those derived here"
    return None


def _rederive(bundle: Bundle, parts: list[Json] | None) -> Json:
    finding = _decide(bundle, bundle.claim, bundle.certificate, parts)
    fault = mismatch(finding, bundle.decision)
    if finding["verdict"] == "refused" and find_spec("numpy") is None:
        fault = f"{fault}. Bulk claims need NumPy, which cannot be imported here: install it, and run without -S"
    require(fault is None, str(fault))
    from_parts = f", from its {len(parts):,} parts" if parts else ""
    say("ok", f"verifier B finds it {finding['verdict']} again{from_parts}, with the recorded values")
    if finding.get("detail"):
        say("", finding["detail"])
    return finding


def _reject_forgeries(bundle: Bundle, finding: Json, parts: list[Json] | None) -> None:
    other = _OTHER[bundle.decision["verdict"]]
    require(mismatch(finding, bundle.decision | {"verdict": other}), "a forged record was accepted")
    say("ok", f"rejects a forged record, which says {other}")
    claim = json.loads(bundle.claim)
    if forgery := false_variant(claim, finding):
        what, forged = forgery
        keeps_parts = forged.keys() >= claim.keys()
        answer = _decide(bundle, json.dumps(forged).encode(), bundle.certificate, parts if keeps_parts else None)
        require(answer["verdict"] != "certified", f"a forged claim was certified: {what}")
        say("ok", f"rejects a forged claim, {what}: {answer['verdict']}")


def _check_sources(bundle: Bundle, paths: list[Path]) -> None:
    recorded = {source["sha256"] for source in bundle.sources()}
    for path in paths:
        require(recorded, "no source file is recorded for this claim")
        found = _hash_of(path)
        require(found in recorded, f"{path} is not the source of this claim: its SHA-256 is {found}")
        say("ok", f"{path} has the hash recorded for the claim's source")


def _describe(bundle: Bundle) -> None:
    say("labelled", bundle.label["statement"])
    say("claim", sha256(bundle.claim).hexdigest())
    say("certificate", sha256(bundle.certificate).hexdigest())
    if Path(sys.argv[0]).is_file():
        say("check.pyz", _hash_of(Path(sys.argv[0])))
    say("checkpoint", " ".join(bundle.checkpoint.split("\n")[:3]))
    for source in bundle.sources():
        say("source", f"{source['sha256']} {source['path']} {source['place']}".rstrip())
    # A statement's own list is under the claim's hash, so a label cannot hide it.
    for theorem in dict.fromkeys([*json.loads(bundle.claim).get("trusted", ()), *bundle.label["trusted"]]):
        say("on trust", theorem)
    for flag in bundle.flags():
        say("warning", _WARNINGS[flag])
    print()


def check(folder: Path, sources: list[Path]) -> None:
    bundle = open_bundle(folder)
    _describe(bundle)
    say("ok", "the claim, certificate and both votes hash up to the checkpoint")
    _check_sources(bundle, sources)
    parts = _decide_parts(bundle)
    _reject_forgeries(bundle, _rederive(bundle, parts), parts)
    print()
    attested = bundle.decision["kind"] == "inference"
    say(bundle.decision["verdict"], "attested by the nodes that signed, not proved" if attested else "re-derived")
    say("", "`jurat verify` on this folder also checks the signatures, and prints the label from the claim.")


def main() -> int:
    parser = argparse.ArgumentParser(prog="check.pyz", description=__doc__)
    parser.add_argument("folder", metavar="DIR", type=Path, help="the bundle")
    parser.add_argument("sources", metavar="SOURCE", type=Path, nargs="*", help="the file that the claim came from")
    arguments = parser.parse_args()
    if not arguments.folder.is_dir():
        parser.error(f"{arguments.folder} is not a folder")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        check(arguments.folder, arguments.sources)
    except (BadBundle, OSError) as error:
        say("FAILED", str(error))
        return 1
    except MISSHAPEN as error:
        say("FAILED", f"the bundle is damaged ({error!r:.100})")
        return 1
    return 0
