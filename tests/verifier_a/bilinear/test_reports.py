"""The limit on work at its edge, and the sentences that name an equation."""

import pytest

from jurat_core.claims import canonical
from jurat_core.kinds.bilinear import Factor, scheme_claim, tensor_claim
from jurat_verifier_a.kinds import decide


def factor(width, *terms, length=1):
    """Each term is a position, a power and a coefficient."""
    return Factor.from_terms(length, width, terms)


def finding_of(claim):
    return decide(canonical(claim), b"{}")


@pytest.mark.parametrize(("terms", "words"), [(64, 128), (66, 126)])
@pytest.mark.parametrize(("more_bits", "reason"), [(0, None), (1, "over_budget")])
def test_work_is_counted_in_whole_words(terms, words, more_bits, reason):
    assert terms * 256 * 256 * words**2 <= 2**36 < terms * 256 * 256 * (words + 1) ** 2
    u = factor(terms, *((i, 0, 2**2999) for i in range(terms)), length=2)
    v = factor(128, (128, 0, 2**2999), length=2)
    w = factor(128, (128, 0, 2 ** (64 * words - 6001 + more_bits)), length=2)
    assert finding_of(tensor_claim((u, v, w), {}, ring="Z", rank=0)).get("reason") == reason


@pytest.mark.parametrize(
    ("layout", "j", "k", "name"),
    [
        ("AC", 0, 11, "a11*b11 in entry (2,2)"),
        ("AC", 0, 18, "a11*b11 in entry (2,9)"),
        ("CA", 0, 7, "a11*b11 in entry (2,4)"),
        ("AC", 8, 0, "a11*b19 in entry (1,1)"),
        ("AC", 9, 0, "a11*b[1,10] in entry (1,1)"),
    ],
)
def test_a_stray_product_is_named_by_its_entries(layout, j, k, name):
    pairs = [(row, column) for row in range(2) for column in range(10)]
    places = [(row, column, row * 10 + column if layout == "AC" else column * 2 + row) for row, column in pairs]
    factors = [
        factor(width, *((t * width + index, 0, 1) for t, index in enumerate(indices)), length=21)
        for width, indices in zip((2, 10, 20), zip(*places, (0, j, k), strict=True), strict=True)
    ]
    detail = finding_of(scheme_claim(factors, (2, 1, 10), ring="Z", rank=21, layouts=[layout]))["detail"]
    assert detail == f"1 of 400 equations fails over Z: the coefficient of {name} of AB is 1, not 0"


@pytest.mark.parametrize(
    ("ring", "laurent", "terms", "ending"),
    [
        ("Q(i)", None, {0: 2}, "the real part of the entry (0, 0, 0) is 2, not 1"),
        ("Q(i)", None, {0: 1, 1: 3}, "the imaginary part of the entry (0, 0, 0) is 3, not 0"),
        ("Z", None, {0: 10**59}, f" is {10**59}, not 1"),
        ("Z", None, {0: 10**60}, f" is {10**59}…, not 1"),
        ("Z", "border", {0: 1}, "hold over Z"),
        ("Z", "border", {0: 1, 1: 1}, "hold over Z up to O(x)"),
        ("Z", "border", {0: 1, 2: 1}, "hold over Z up to O(x^2)"),
    ],
)
def test_sentences_about_a_single_equation(ring, laurent, terms, ending):
    factors = factor(1, *((0, *term) for term in terms.items())), factor(1, (0, 0, 1)), factor(1, (0, 0, 1))
    claim = tensor_claim(factors, {(0, 0, 0): 1}, ring=ring, rank=1, laurent=laurent)
    assert finding_of(claim)["detail"].endswith(ending)


def test_a_success_names_its_layout():
    claim = scheme_claim([factor(1, (0, 0, 1))] * 3, (1, 1, 1), ring="Z", rank=1, layouts=["CA"])
    assert finding_of(claim)["detail"].endswith("in layout CA")
