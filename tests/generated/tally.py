"""Put generated cases to each verifier alone, and count what goes wrong. The exit status is 0 only if nothing does.

python -m tests.generated.tally [--cases N] [--seed S] [--only NAME]
"""

import argparse
import sys
import time
from collections import Counter, defaultdict

import jurat_verifier_a.kinds
import jurat_verifier_b.kinds
from tests.generated.case import FAULTS, REFUSED, disagree
from tests.generated.families import FAMILIES

VERIFIERS = {"a": jurat_verifier_a.kinds.decide, "b": jurat_verifier_b.kinds.decide}
DISAGREEMENT = "disagreement"

_TRUTHS = {True: "true", False: "false", None: "no verdict due"}
_SHOWN_FAULTS = 3


def tally(cases, verifiers, show=lambda text: None):
    """Count the cases, their truths and the disagreements; and under (outcome, verifier), how each verifier fared."""
    counts = Counter()
    for case in cases:
        findings = {name: case.put_to(decide) for name, decide in verifiers.items()}
        outcomes = [(case.judge(finding), name) for name, finding in findings.items()]
        faults = [outcome for outcome in outcomes if outcome[0] in FAULTS]
        split = [DISAGREEMENT] * disagree(*findings.values())
        counts.update(["cases", _TRUTHS[case.truth], *outcomes, *split])
        if any(counts[fault] <= _SHOWN_FAULTS for fault in faults + split):
            show(f"{faults + split} {case!r}\n  {findings!s:.3000}")
    return counts


def faults_in(counts):
    return counts[DISAGREEMENT] + sum(counts[fault, name] for fault in FAULTS for name in VERIFIERS)


def _table(kinds):
    plain, paired = ("cases", *_TRUTHS.values(), "damaged"), (REFUSED, *FAULTS)
    yield ["kind", *plain, *(f"{column} (A / B)" for column in paired), DISAGREEMENT]
    yield ["---"] * (len(plain) + len(paired) + 2)
    for kind, counts in (kinds | {"all": sum(kinds.values(), Counter())}).items():
        pairs = (" / ".join(f"{counts[column, name]:,}" for name in VERIFIERS) for column in paired)
        yield [kind, *(f"{counts[column]:,}" for column in plain), *pairs, f"{counts[DISAGREEMENT]:,}"]


def main(arguments=None, verifiers=VERIFIERS):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=1_000_000, help="how many, over all families")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="run just the families whose names hold this")
    options = parser.parse_args(arguments)
    families = [family for family in FAMILIES if options.only in family.name] or parser.error("no such family")
    kinds, seen, shares = defaultdict(Counter), set(), sum(family.share for family in families)
    for family in families:
        start, how_many = time.process_time(), -(-options.cases * family.share // shares)
        counts = tally(family.cases(how_many, options.seed, seen), verifiers, print)
        kinds[family.kind] += counts + Counter(damaged=how_many * family.is_damaged)
        seconds = time.process_time() - start
        print(f"{family.name}: {how_many:,} cases, {faults_in(counts)} faults, {seconds:.1f} s", file=sys.stderr)
    print("\n".join(f"| {' | '.join(row)} |" for row in _table(kinds)))
    print(f"{time.process_time():.0f} s of CPU")
    return int(any(map(faults_in, kinds.values())))


if __name__ == "__main__":
    sys.exit(main())
