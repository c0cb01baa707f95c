import os
import random

from jurat_core.claims import canonical
from jurat_engine.kinds.bilinear.controls import controls
from jurat_verifier_a.kinds import decide


def test_controls_are_fresh_and_as_true_as_they_say():
    made = [
        c for seed in range(150 * int(os.environ.get("TEST_MULTIPLIER", "1"))) for c in controls(random.Random(seed))
    ]
    assert len({canonical(control.claim) for control in made}) == len(made)
    assert {control.true for control in made} == {True, False}
    for control in made:
        assert decide(canonical(control.claim), b"{}")["verdict"] == ("certified" if control.true else "refuted")
