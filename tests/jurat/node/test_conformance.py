import subprocess
import sys
from contextlib import contextmanager

import pytest

from jurat_core.keys import SigningKey
from tests.support.sessions import ROOT


@contextmanager
def serving(*arguments):
    with subprocess.Popen([sys.executable, "-m", *map(str, arguments)], stdin=subprocess.PIPE, cwd=ROOT) as process:
        try:
            yield
        finally:
            process.kill()


@pytest.mark.parametrize("role", ["verifier-a", "verifier-b"])
@pytest.mark.parametrize(
    "kinds", [["--kind", "bilinear"], pytest.param([], marks=pytest.mark.slow)], ids=["some", "all"]
)
def test_both_verifiers_conform(cli, tmp_path_factory, role, kinds):
    folder = tmp_path_factory.mktemp("v")
    with serving("jurat", "serve", role, "--listen", f"unix:{folder}/s", "--home", folder):
        run = cli("conformance", f"unix:{folder}/s", *kinds, "--json")
    assert [check for check in run.results if check["outcome"] == "failed"] == []
    assert run.status == 0
    assert run.summary["counts"]["passed"] > 100


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("none", "stood by a peer"), ("certifies-all", "expected refuted"), ("wrong-key", "not signed")],
)
def test_a_faulty_verifier_does_not(cli, tmp_path_factory, fault, cause):
    folder = tmp_path_factory.mktemp("v")
    SigningKey.load_or_create(folder / "key")
    with serving(
        "tests.support.faulty_verifier", fault, "verifier-b", "--listen", f"unix:{folder}/s", "--key", folder / "key"
    ):
        run = cli("conformance", f"unix:{folder}/s", "--kind", "bilinear")
    assert run.status == 1
    assert cause in run.out
