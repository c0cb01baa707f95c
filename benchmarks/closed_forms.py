"""14,000 constants against the 3,742 closed forms, with warm services, against a Python loop over floats."""

import json
import math
import random
import subprocess
from pathlib import Path

import mpmath

from benchmarks import measure
from jurat_engine.families import closed_forms as family

CONSTANTS = 14_000
DIGITS = 100
_ONE_IN = 20  # is a form of the vocabulary, which is about as in the OEIS


def corpus(seed: int) -> list[str]:
    rng, forms = random.Random(seed), family.vocabulary()
    constants = [str(rng.randrange(10 ** (DIGITS - 1), 10**DIGITS)) for _ in range(CONSTANTS)]
    with mpmath.workdps(DIGITS + 30):
        for index in range(0, CONSTANTS, _ONE_IN):
            value = family.magnitude(rng.choice(forms)) * (1 + mpmath.mpf(10) ** -(DIGITS + 20))
            constants[index] = str(int(value * mpmath.mpf(10) ** (DIGITS + 20)))[:DIGITS]
    return constants


def float_loop(constants: list[float], forms: list[float]) -> int:
    found = 0
    for constant in constants:
        for form in forms:
            if abs(constant - form) < 1e-14:
                found += 1
    return found


def sweep(folder: Path, constants: list[str]) -> float:
    path = folder / "stripped"
    path.write_text("".join(f"A{index:06} ,{','.join(digits)},\n" for index, digits in enumerate(constants)))
    run = measure.run([*measure.JURAT, "sweep", "closed-forms", path, "--json", "--home", folder / "home"])
    survivors = json.loads(run.output.splitlines()[-1])["summary"]["survivors"]
    assert len({survivor["constant"] for survivor in survivors}) == len(constants[::_ONE_IN])
    return run.seconds


def main() -> None:
    constants = corpus(1)
    with measure.scratch() as folder:
        home = ["--home", str(folder / "home")]
        subprocess.run([*measure.JURAT, "up", "--no-ray", *home], check=True, stdout=subprocess.DEVNULL)
        try:
            sweep(folder, corpus(2))
            seconds = sweep(folder, constants)
        finally:
            subprocess.run([*measure.JURAT, "down", *home], check=True, stdout=subprocess.DEVNULL)
    values = [float(family.magnitude(form)) for form in family.vocabulary()]
    mantissas = [value / 10 ** math.floor(math.log10(value)) for value in values]
    floats = [float(f"{digits[0]}.{digits[1:]}") for digits in constants]
    baseline = measure.seconds(lambda: float_loop(floats, mantissas))
    measure.report(f"{CONSTANTS:,} constants of {DIGITS} digits against {len(values):,} forms", seconds, "s")
    measure.report("  a Python loop over floats", baseline, "s")
    measure.report("  the loop's time over Jurat's", baseline / seconds, "times", at_least=1)


if __name__ == "__main__":
    main()
