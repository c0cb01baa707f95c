"""Repairs of step functions."""

from fractions import Fraction

from jurat_engine.repair.mended import TINY, Mended


def clip_at_zero(heights: list[Fraction]) -> Mended | None:
    if -min(heights) > TINY * max(heights):
        return None
    count = sum(height < 0 for height in heights)
    return Mended([[max(height, 0) for height in heights]], f"raising {count} negative height{'s' * (count > 1)} to 0")


def rescale_to_half(heights: list[Fraction]) -> Mended | None:
    """Make the mean 1/2. Scaling towards 0 or towards 1 keeps every height in [0, 1]."""
    clipped = [min(max(height, Fraction(0)), Fraction(1)) for height in heights]
    half, total = Fraction(len(heights), 2), sum(clipped)
    if total > half:
        mended = [height * half / total for height in clipped]
    else:
        mended = [1 - (1 - height) * half / (2 * half - total) for height in clipped]
    moved = max(abs(new - old) for new, old in zip(mended, heights, strict=True))
    if moved > TINY:
        return None
    return Mended([mended], f"rescaling the heights exactly, each by at most {float(moved):.2g}")
