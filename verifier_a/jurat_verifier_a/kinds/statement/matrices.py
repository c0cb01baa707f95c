"""Exact linear algebra."""

from itertools import pairwise

from flint import fmpq_mat, fmpq_mpoly

from jurat_verifier_a.kinds.statement import polynomials
from jurat_verifier_a.kinds.statement.fields import Field
from jurat_verifier_a.kinds.statement.state import Undefined, spend
from jurat_verifier_a.kinds.statement.values import (
    Items,
    Operations,
    Value,
    admit_bits,
    all_of,
    collection,
    lowest,
    matrix,
    rational,
    size,
)

_MAX_POLYNOMIAL_ROWS = 10


def _admit_square(rows: list[Items]) -> None:
    if len(rows) != len(rows[0]):
        raise Undefined("expected a square matrix")
    spend(len(rows) ** 3 // 4)


def _rational_matrix(rows: list[Items]) -> fmpq_mat:
    return fmpq_mat([list(row) for row in rows])


def _determinant(value: Value) -> Value:
    rows = matrix(value, lambda row: all_of(polynomials.TYPES, "rational numbers or polynomials", collection(row)))
    _admit_square(rows)
    if any(fmpq_mpoly in map(type, row) for row in rows):
        if len(rows) > _MAX_POLYNOMIAL_ROWS:
            raise Undefined(f"a determinant of polynomials has at most {_MAX_POLYNOMIAL_ROWS} rows")
        return _fraction_free([[polynomials.lifted(x) for x in row] for row in rows])
    result = lowest(_rational_matrix(rows).det())
    admit_bits(size(result))
    return result


def _fraction_free(rows: list[list[fmpq_mpoly]]) -> Value:
    """Eliminate as Bareiss does: each entry is a minor, so each division is exact."""
    previous, sign = polynomials.lifted(1), 1
    while rows:
        usable = [index for index, row in enumerate(rows) if not row[0].is_zero()]
        if not usable:
            return 0
        index = min(usable, key=lambda index: len(rows[index][0]))
        sign *= -1 if index % 2 else 1
        pivot, *rest = rows.pop(index)
        for row in rows:
            first = row.pop(0)
            spend(sum(len(pivot) * len(x) + len(first) * len(y) for x, y in zip(row, rest, strict=True)) // 16)
            row[:] = [(pivot * x - first * y) / previous for x, y in zip(row, rest, strict=True)]
        previous = pivot
    return polynomials.multiply(previous, sign)


def _rank(value: Value, order: Value = None) -> int:
    field = None if order is None else Field(order)
    rows = matrix(value) if field is None else matrix(value, field.elements)
    height, width = len(rows), len(rows[0])
    spend(height * width * min(height, width) // 4)
    return int(_rational_matrix(rows).rank()) if field is None else field.rank(rows)


def _eigenvalues_above(value: Value, threshold: Value) -> int:
    """Count sign changes: Descartes' rule is exact for a polynomial whose roots are all real."""
    rows = matrix(value)
    _admit_square(rows)
    if rows != list(zip(*rows, strict=True)):
        raise Undefined("expected a symmetric matrix")
    shifted = _rational_matrix(rows)
    for index in range(len(rows)):
        shifted[index, index] -= rational(threshold)
    signs = [coefficient > 0 for coefficient in shifted.charpoly().coeffs() if coefficient != 0]
    return sum(a != b for a, b in pairwise(signs))


OPERATIONS: Operations = {"det": _determinant, "rank": _rank, "eigenvalues_above": _eigenvalues_above}
