"""How long verifier B takes for 1,000 digits of each constant and function, with nothing cached."""

import json
import subprocess
import sys

import mpmath
import sympy

from benchmarks.measure import report
from jurat_core.claims import canonical
from jurat_core.kinds.statement import claim_of

DIGITS = 1000
TARGET_SECONDS = 1
EXPRESSIONS = (
    "pi", "e", "euler", "catalan", "sqrt(2)", "pi**e", "exp(1/3)", "exp(100*pi)", "log(10)", "log(pi)", "sin(1)",
    "cos(1000*e)", "tan(1)", "atan(1/3)", "atan(e)", "acosh(2)", "gamma(1/3)", "gamma(pi)", "gamma(-7/2)", "zeta(3)",
    "zeta(1/2)", "zeta(pi)", "zeta(-5/2)", "li2(1/3)", "li2(pi/4)", "li2(-13)",
)  # fmt: skip

# Each claim gets a new process, so that no constant is left over from the one before.
_TIMED = """
import json, sys, time
from jurat_verifier_b.kinds import decide
claim = sys.stdin.buffer.read()
start = time.process_time()
verdict = decide(claim, b"{}")["verdict"]
print(json.dumps([verdict, time.process_time() - start]))
"""


def _printed(expression: str) -> str:
    """Get the digits from SymPy, a third place."""
    value = sympy.sympify(
        expression,
        {"e": sympy.E, "euler": sympy.EulerGamma, "catalan": sympy.Catalan, "li2": lambda x: sympy.polylog(2, x)},
    )
    with mpmath.workdps(DIGITS + 20):
        return str(mpmath.nstr(mpmath.mpf(sympy.re(value.evalf(DIGITS + 20))), DIGITS, strip_zeros=False))


def _seconds(expression: str) -> float:
    claim = canonical(claim_of(f'digits({expression}, "{_printed(expression)}", "rounding")'))
    done = subprocess.run([sys.executable, "-c", _TIMED], input=claim, capture_output=True, check=True)
    verdict, seconds = json.loads(done.stdout)
    if verdict != "certified":
        raise SystemExit(f"verifier B did not certify the digits of {expression}")
    return float(seconds)


def main() -> None:
    for expression in EXPRESSIONS:
        report(f"verifier B, {DIGITS:,} digits of {expression}", _seconds(expression), "s", at_most=TARGET_SECONDS)


if __name__ == "__main__":
    main()
