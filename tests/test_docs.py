"""Every `sh` and `python` block of the manual runs, page by page, in an empty folder. Every link leads somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PAGES = [*MANUAL, *sorted((ROOT / "docs" / "spec").glob("*.md")), *sorted(ROOT.glob("*/README.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# A refutation or a refusal is an answer; any other failure stops the page.
SHELL_PRELUDE = """
set -e
jurat() { command jurat "$@" || { status=$?; [ $status = 10 ] || [ $status = 20 ] || return $status; }; }
"""


def named(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@named(PAGES)
def test_links(page):
    prose = re.sub(r"`[^`\n]*`|^    .*$", "", BLOCK.sub("", page.read_text()), flags=re.MULTILINE)
    for path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([^)]+))?\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.docs
@named(MANUAL)
def test_examples(page, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    environment = {name: value for name, value in os.environ.items() if name != "JURAT_HOME"}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    options = {"cwd": tmp_path, "env": environment, "capture_output": True, "text": True, "input": ""}
    try:
        for language, code in BLOCK.findall(page.read_text()):
            if language in ("sh", "python") and not re.search(r"^(make|pip|git) ", code, re.MULTILINE):
                command = ["bash", "-c", SHELL_PRELUDE + code] if language == "sh" else [sys.executable, "-c", code]
                done = subprocess.run(command, **options)
                assert done.returncode == 0, f"{code}\n{done.stderr[-2000:]}"
                assert "Traceback" not in done.stderr
    finally:
        subprocess.run([sys.executable, "-m", "jurat", "down"], **options)
