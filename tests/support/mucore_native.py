"""Importing this gives the C core, or skips the test module where it is not built."""

import shutil
import subprocess
from pathlib import Path

import pytest

pytest.importorskip("jurat_mucore._core", reason="mucore's C core is not built")

from jurat_mucore import native

__all__ = ["FLAGS", "FREESTANDING", "HOSTED", "SOURCE", "compile_c", "native", "tool"]

SOURCE = Path(__file__).parents[2] / "mucore" / "src"
FREESTANDING = sorted([*SOURCE.glob("*.c"), *SOURCE.glob("fast/*.c")])
HOSTED = [*FREESTANDING, SOURCE / "host/engine.c", SOURCE / "host/threads.c"]
FLAGS = ["-std=c11", "-ffp-contract=off", "-fno-math-errno", "-fno-tree-vectorize", "-fno-tree-slp-vectorize"]


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def compile_c(compiler, output, *arguments):
    command = [tool(compiler), *FLAGS, f"-I{SOURCE}", *arguments, "-o", output]
    done = subprocess.run(command, capture_output=True, text=True)
    if "libclang_rt" in done.stderr:
        pytest.skip("Clang's sanitizer libraries are not installed (libclang-rt-dev)")
    assert done.returncode == 0, done.stderr
    return output
