import json

import pytest
import rfc8785
from hypothesis import given, settings
from hypothesis import strategies as st

from jurat_core.checkpoints import Checkpoint
from jurat_core.claims import canonical, part_claim
from jurat_core.keys import SigningKey

NAMES = st.text(st.characters(max_codepoint=127))
STRICT_JSON = st.recursive(
    st.none() | st.booleans() | st.integers(1 - 2**53, 2**53 - 1) | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(NAMES, inner, max_size=4),
    max_leaves=8,
)
CHECKPOINT = Checkpoint("jurat/test", 7, bytes(range(32)))


@settings(derandomize=True, deadline=None, database=None, suppress_health_check=["too_slow"])
@given(STRICT_JSON)
def test_claims_are_written_as_rfc_8785_says(value):
    assert canonical(value) == rfc8785.dumps(value)


def test_a_part_is_canonical():
    part = part_claim(canonical({"kind": "cosine", "version": 1}), 12)
    assert part == rfc8785.dumps(json.loads(part))


def test_a_checkpoint_opens_only_as_signed():
    key = SigningKey.generate()
    note = CHECKPOINT.sign(key)
    assert Checkpoint.open(note, key.public) == CHECKPOINT
    assert Checkpoint.open(note + CHECKPOINT.cosign("other", SigningKey.generate(), 5), key.public) == CHECKPOINT
    for forged in (note.replace("\n7\n", "\n8\n"), note.replace("\n7\n", "\n07\n"), CHECKPOINT.text + "\n", note[:-9]):
        with pytest.raises(ValueError, match="checkpoint"):
            Checkpoint.open(forged, key.public)
    with pytest.raises(ValueError, match="not signed"):
        Checkpoint.open(note, SigningKey.generate().public)


def test_a_cosignature_binds_the_checkpoint_and_the_witness():
    key = SigningKey.generate()
    line = CHECKPOINT.cosign("witness", key, 1_700_000_000)
    assert CHECKPOINT.is_cosigned(line, "witness", key.public)
    assert not Checkpoint("jurat/test", 8, CHECKPOINT.root).is_cosigned(line, "witness", key.public)
    assert not CHECKPOINT.is_cosigned(line, "witness", SigningKey.generate().public)


def test_a_key_file_is_private_and_made_once(tmp_path):
    path = tmp_path / "keys" / "a.key"
    assert SigningKey.load_or_create(path).public == SigningKey.load_or_create(path).public
    assert path.stat().st_mode & 0o077 == 0
