"""Sums of products against a tensor, slice by slice, by matrix products (docs/spec/bilinear.md)."""

from collections.abc import Iterator

from jurat_verifier_a.kinds.bilinear import report, unbounded
from jurat_verifier_a.kinds.bilinear.claim import Scheme, Slice, read_scheme
from jurat_verifier_a.kinds.bilinear.equations import compare
from jurat_verifier_a.kinds.finding import Finding, Json

# Up to here FLINT finishes before NumPy would have loaded.
FEW_EQUATIONS = 1 << 16


def _slices(scheme: Scheme) -> Iterator[Slice]:
    if scheme.equations <= FEW_EQUATIONS or scheme.sum_bound >= 1 << 63:
        return unbounded.slices(scheme)
    from jurat_verifier_a.kinds.bilinear import bounded

    return bounded.slices(scheme)


def check(claim: Json, certificate: Json, trust: Json) -> Finding:
    scheme = read_scheme(claim)
    return report.finding(scheme, compare(scheme, _slices(scheme)))


def confirm(claim: Json, certificate: Json, evidence: Json) -> bool:
    """No evidence has the right shape: the wrong equations are named in `exact`, where they must be equal."""
    return False
