"""One product a line, as in `.exp` files: `(a11+a22)*(b11+b22)*(c11+c22)`."""

import re

from jurat.readers.schemes.arithmetic import Arithmetic, Form, Variable, letter_of
from jurat.readers.schemes.scheme import Scheme, Shape, at
from jurat_core.claims import Unreadable
from jurat_core.kinds.bilinear import Factor
from jurat_core.kinds.bilinear.factor import MAX_PRODUCTS, require_size, require_within

# The forms in a, b and c.
Product = list[Form]
# The rows and columns of a matrix.
Extent = tuple[int, int]

_COMMENT = re.compile(r"#.*|//.*")
_LOOKS_LIKE_A_PRODUCT = re.compile(r"(?<![a-z])[abc][_\[{]*[0-9]", re.IGNORECASE)


def _lines(text: str) -> list[tuple[int, str]]:
    bare = (_COMMENT.sub("", line).strip().rstrip(",;+") for line in text.split("\n"))
    lines = [(number, line) for number, line in enumerate(bare, 1) if line]
    require_within("products", len(lines), MAX_PRODUCTS)
    # Whatever comes before the first product is a title.
    for index, (_, line) in enumerate(lines):
        if _LOOKS_LIKE_A_PRODUCT.search(line):
            return lines[index:]
    raise Unreadable("no line is a product such as (a11+a22)*(b11+b22)*(c11+c22)")


def _product(line: str, arithmetic: Arithmetic) -> Product:
    factors = arithmetic.factors(line)
    forms = sorted((form for form in factors if letter_of(form)), key=letter_of)
    if [letter_of(form) for form in forms] != ["a", "b", "c"]:
        raise Unreadable("a product needs exactly three factors: one in a, one in b and one in c")
    for form in forms:
        letter = letter_of(form)
        if any(variable is None or variable[0] != letter for variable, _ in form):
            raise Unreadable(f"every term of the factor in {letter} must be a multiple of an entry of {letter}")
    u, v, w = forms
    return [u, v, arithmetic.multiplied([w, *(form for form in factors if not letter_of(form))])]


def _extent(variables: set[Variable], letter: str, base: int) -> Extent:
    rows, columns = zip(*((row, column) for name, row, column in variables if name == letter), strict=True)
    return max(rows) + 1 - base, max(columns) + 1 - base


def _fits(extent: Extent, rows: int, columns: int) -> bool:
    return extent[0] <= rows and extent[1] <= columns


def _matrices(variables: set[Variable], base: int, shape: Shape | None) -> list[Extent]:
    """Return the sizes of the matrices a, b and c. The last is p×n, as in the flip-graph files, or else n×p."""
    a, b, c = (_extent(variables, letter, base) for letter in "abc")
    n, m, p = shape or (a[0], max(a[1], b[0]), b[1])
    sizes = [(n, m), (m, p), (p, n) if _fits(c, p, n) else (n, p)]
    for letter, extent, (rows, columns) in zip("abc", (a, b, c), sizes, strict=True):
        if not _fits(extent, rows, columns):
            raise Unreadable(
                f"the indices of {letter} need a {extent[0]}x{extent[1]} matrix, but in the shape {n},{m},{p} "
                f"it is {rows}x{columns}; give the right --shape"
            )
    return sizes


def _factor(forms: list[Form], size: Extent, base: int) -> Factor:
    rows, columns = size
    require_size(len(forms), rows * columns)
    terms = (
        ((t * rows + variable[1] - base) * columns + variable[2] - base, power, value)
        for t, form in enumerate(forms)
        for (variable, power), value in form.items()
        if variable
    )
    return Factor.from_terms(len(forms), rows * columns, terms)


def read_products(text: str, floats: str | None, shape: Shape | None) -> Scheme:
    arithmetic = Arithmetic(floats)
    products = []
    for number, line in _lines(text):
        with at(f"line {number}"):
            products.append(_product(line, arithmetic))
    variables = {variable for product in products for form in product for variable, _ in form if variable}
    base = 0 if any(0 in (row, column) for _, row, column in variables) else 1
    sizes = _matrices(variables, base, shape)
    u, v, w = (_factor([product[index] for product in products], sizes[index], base) for index in range(3))
    return Scheme((u, v, w), arithmetic.generator)
