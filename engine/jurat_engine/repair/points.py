"""Repairs of point sets."""

from fractions import Fraction

from jurat_engine.repair.mended import TINY, Mended

_JUST_BELOW_ROOT_THREE = Fraction("1.732050807568877293527446341505")


def project_into_triangle(points: list[list[Fraction]]) -> Mended | None:
    """Move each point that is outside (0, 0), (1, 0), (1/2, √3/2) vertically onto it, or just inside."""
    mended = []
    for x, y in points:
        x = min(max(x, Fraction(0)), Fraction(1))
        y, reach = max(y, Fraction(0)), min(x, 1 - x)
        mended.append([x, y if y * y <= 3 * reach * reach else _JUST_BELOW_ROOT_THREE * reach])
    moves = [abs(x - a) + abs(y - b) for (x, y), (a, b) in zip(mended, points, strict=True) if (x, y) != (a, b)]
    if max(moves) > TINY:
        return None
    count = f"{len(moves)} point{'s' * (len(moves) > 1)}"
    return Mended([mended], f"moving {count} into the triangle, by at most {float(max(moves)):.2g}")
