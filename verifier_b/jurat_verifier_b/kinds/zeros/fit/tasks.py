"""The tasks of a logistic fit, and the exact tests of steps 1 and 2 (zeros-fit.md, section 1)."""

from collections import Counter
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from ... import spelling
from ...finding import Refusal
from ..numerals import count, numeral

MAX_TASKS = 100_000


class Row(NamedTuple):
    """A task, with the number of times that it is listed."""

    minutes: Fraction
    rate: Fraction
    weight: Fraction
    family: int
    repeats: int


def read_tasks(tasks: Any) -> list[Row]:
    """Read a list of tasks."""
    if not spelling.array(tasks, "tasks"):
        raise Refusal("malformed", "there are no tasks")
    if len(tasks) > MAX_TASKS:
        raise Refusal("over_budget", f"there are more than {MAX_TASKS} tasks")
    for task in tasks:
        if type(task) is not list or list(map(type, task)) != [str, str, str, int]:
            raise Refusal("malformed", "a task is not three numerals and a count")
    read = cache(lambda text: numeral(text, "a member of a task"))
    rows = [
        Row(read(minutes), read(rate), read(weight), count(family, "a family", 1), repeats)
        for (minutes, rate, weight, family), repeats in Counter(map(tuple, tasks)).items()
    ]
    for minutes, rate, weight, _, _ in rows:
        if minutes.numerator <= 0 or weight.numerator <= 0 or not 0 <= rate.numerator <= rate.denominator:
            raise Refusal("malformed", "a task needs a positive time and weight, and a rate in [0, 1]")
    return rows


def read_penalty(text: Any) -> Fraction:
    """Read the penalty."""
    penalty = numeral(text, "the penalty")
    if penalty < 0:
        raise Refusal("malformed", "the penalty is negative")
    return penalty


def read_percent(value: Any) -> int:
    """Read one percent."""
    if count(value, "a percent", 1) > 99:
        raise Refusal("malformed", "a percent is over 99")
    return int(value)


def obstacle(rows: list[Row]) -> str | None:
    """Why the loss without a penalty lacks a single minimiser, if it does. A penalty overcomes only `separable`."""
    successes = [row.minutes for row in rows if row.rate]
    failures = [row.minutes for row in rows if row.rate != 1]
    if not successes or not failures:
        return "no_failure" if successes else "no_success"
    return "separable" if max(successes) <= min(failures) or max(failures) <= min(successes) else None


def refutes(cause: str | None, penalty: Fraction) -> bool:
    """Whether this obstacle leaves the penalised loss without a single minimiser."""
    return cause is not None and (cause != "separable" or not penalty)
