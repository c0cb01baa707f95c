"""Strict JSON, spellings, dispatch, and the library run from a zip file."""

import json
import os
import random
import subprocess
import sys
import zipfile
from itertools import product
from pathlib import Path

import pytest

from jurat_verifier_b import kinds
from jurat_verifier_b.kinds import spelling, strict_json
from jurat_verifier_b.kinds.finding import Refusal

MULTIPLIER = int(os.environ.get("TEST_MULTIPLIER", "1"))


@pytest.mark.parametrize(
    "text",
    [
        b"",
        b"1e2",
        b"-Infinity",
        b"-9007199254740992",
        b'[{"a":1,"\\u0061":1}]',
        b"{} {}",
        b"\x0c{}",
        b'"\xff"',
        b'"\n"',
        "{}".encode("utf-16"),
        pytest.param(b"[" * 100_000, id="deep"),
        pytest.param(b"9" * 5000, id="long"),
    ],
)
def test_what_is_not_strict_json(text):
    with pytest.raises(ValueError):
        strict_json.loads(text)


def test_a_string_is_read_just_when_its_surrogates_are_paired():
    halves = [r"\ud800", r"\uDBFF", r"\udc00", r"\uDFFF"]
    others = [r"\ud7ff", r"\ue000", r"\\", "ud800", "udc00", '","', "\U0001f600", ""]
    for pieces in product(halves + others, repeat=4):
        text = '["' + "".join(pieces) + '"]'
        strings = json.loads(text)
        if any("\ud800" <= character <= "\udfff" for character in "".join(strings)):
            with pytest.raises(ValueError, match="surrogate"):
                strict_json.loads(text.encode())
        else:
            assert strict_json.loads(text.encode()) == strings


def test_an_unpaired_surrogate_is_refused_in_a_claim_and_in_a_certificate():
    claim = b'{"kind":"statement","version":1,"conditions":[["%b",false]]}'
    assert kinds.decide(claim % rb"\ud83d\ude00", b"{}")["exact"]["condition"] == "\U0001f600"
    for half in (rb"\ud800", rb"\udc00", b"\xed\xa0\x80"):
        assert kinds.decide(claim % half, b"{}")["reason"] == "malformed"
        for certificate in (b'{"%b":0}', b'{"ignored":["%b"]}'):
            assert kinds.decide(claim % b"name", certificate % half)["reason"] == "bad_certificate"


def test_depth_counts_no_bracket_inside_a_string():
    rng = random.Random(1)
    for _ in range(30 * MULTIPLIER):
        value = 2**53 - 1
        for _ in range(200):
            noise = "".join(rng.choices('[]{}"\\', k=rng.randrange(5)))
            value = rng.choice([[noise, value, noise], {noise: value}])
        assert strict_json.loads(json.dumps(value).encode()) == value
        with pytest.raises(ValueError, match="deep"):
            strict_json.loads(json.dumps([value]).encode())


@pytest.mark.parametrize("value", [1, True, "", "-0", "01", "+1", "1\n", "1_0", "\u0661", "1/0", "1/-2", "1.5"])
def test_what_is_not_a_rational(value):
    with pytest.raises(Refusal):
        spelling.rational(value, "it")


def test_numbers_longer_than_the_interpreter_converts():
    assert spelling.integer("-1" + "0" * 8999 + "7", "it") == -(10**9000) - 7
    assert spelling.int_to_digits(-(10**9000) - 7) == "-1" + "0" * 8999 + "7"
    assert spelling.decimal("-0.050e+3", "it") == (-50, 0)


@pytest.mark.parametrize("name", ["dispatch", "finding", "__pycache__", "", "cosine.claim", "Cosine"])
def test_only_a_subpackage_is_a_kind(name):
    assert kinds.decide(json.dumps({"kind": name, "version": 1}).encode(), b"{}")["reason"] == "unsupported"


def test_size_is_checked_first():
    assert kinds.decide(b"?", bytes((64 << 20) + 1))["reason"] == "over_budget"


def test_the_library_runs_from_a_zip_file_without_site_packages(tmp_path):
    package = Path(kinds.__file__).parents[1]
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        for path in [package / "__init__.py", *(package / "kinds").rglob("*.py")]:
            archive.write(path, path.relative_to(package.parent))
    box = {"family": "chowla", "terms": "3", "max": "7", "part_size": "99", "witness": ["1", "2", "3"]}
    claims = [{"kind": "cosine"} | box, {"kind": "bilinear"}, {"kind": "inference"}, {"kind": "astrology"}]
    script = (
        "import sys; sys.path.insert(0, sys.argv[1]); from jurat_verifier_b.kinds import decide\n"
        "for claim in sys.argv[2:]: print(decide(claim.encode(), b'{}').get('reason'))"
    )
    texts = [json.dumps(claim | {"version": 1}) for claim in claims]
    output = subprocess.check_output([sys.executable, "-I", "-S", "-c", script, tmp_path / "b.zip", *texts], text=True)
    assert output.split() == ["None", "malformed", "malformed", "unsupported"]
