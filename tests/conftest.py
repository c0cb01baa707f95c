import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

import jurat

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared_data():
    """Published claim files with their true verdicts. They belong to others, so they live outside the project."""
    folder = Path(os.environ.get("JURAT_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the published data is absent; set JURAT_DATA to its folder")
    return folder


@pytest.fixture(scope="session")
def client(tmp_path_factory):
    """One warm client for every test that needs no home of its own."""
    with jurat.Client(home=tmp_path_factory.mktemp("home")) as shared:
        yield shared


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def results(self):
        return [line for line in self.lines if "summary" not in line]

    @property
    def summary(self):
        return self.lines[-1]["summary"]


@pytest.fixture
def cli(tmp_path):
    """Run `jurat` as a user would, in a scratch folder whose `home` is the home."""

    def run(*arguments, stdin=None):
        command = [sys.executable, "-m", "jurat", *map(str, arguments)]
        environment = os.environ | {"JURAT_HOME": str(tmp_path / "home"), "COLUMNS": "120"}
        done = subprocess.run(command, input=stdin or "", capture_output=True, text=True, cwd=tmp_path, env=environment)
        assert "Traceback" not in done.stderr, done.stderr
        return Outcome(done.returncode, done.stdout, done.stderr)

    return run
