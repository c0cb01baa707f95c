"""Euler bricks: boxes whose edges and face diagonals are all whole numbers."""

from math import gcd, hypot
from typing import Annotated

import numpy as np


def size(*, longest: Annotated[int, "The longest edge to try."] = 300):
    return longest**3


def enumerate(start, stop, *, longest):
    c, b, a = np.unravel_index(np.arange(start, stop), (longest,) * 3)
    return np.column_stack([a, b, c])[(a < b) & (b < c)] + 1


def screen(bricks):
    return np.sqrt(bricks[:, 1] ** 2 + bricks[:, 2] ** 2) % 1 == 0


def value(brick):
    a, b, c = brick
    return hypot(a, b), hypot(a, c)


def interesting(brick, diagonals):
    return all(abs(diagonal - round(diagonal)) < 1e-9 for diagonal in diagonals)


def key(brick):
    return [edge // gcd(*brick) for edge in brick]


def statement(brick):
    a, b, c = brick
    return " and ".join(f"{x}^2 + {y}^2 == {round(hypot(x, y))}^2" for x, y in [(a, b), (a, c), (b, c)])
