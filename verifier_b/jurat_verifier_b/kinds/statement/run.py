"""The state of one evaluation: its rung, its budget and the ways it can end (statement.md, sections 4 and 5)."""

from typing import Any

from ..finding import JsonObject, Refusal

MAX_SIZE = 1 << 22
MAX_MEMBERS = 1 << 24
FREE_SIZE = 4096  # Arithmetic below this size takes no steps.


class Doubt(Exception):
    """The enclosures are too wide to go on. A higher rung may settle it."""


def error(detail: str) -> Refusal:
    """An operand of the wrong type or outside its domain, or a break of the grammar."""
    return Refusal("malformed", detail)


def over_budget(detail: str) -> Refusal:
    """A limit that is passed."""
    return Refusal("over_budget", detail)


def check_size(bits: int) -> None:
    """Refuse a rational of this size if it is too large."""
    if bits > MAX_SIZE:
        raise over_budget("a rational has more than 2^22 bits")


def check_members(count: int) -> None:
    """Refuse a list or set of this length if it is too long."""
    if count > MAX_MEMBERS:
        raise over_budget("a list or set has more than 2^24 members")


class Run:
    """What the compiled trees of one claim share."""

    __slots__ = ("bits", "cause", "certificate", "is_last", "items", "memo", "prepaid", "reals_used", "steps")

    def __init__(self, certificate: JsonObject) -> None:
        self.certificate = certificate
        self.bits = 0
        self.is_last = False
        self.steps = 0
        self.reals_used = 0  # Grows whenever a value depends on the rung.
        self.prepaid: object = None  # The list just made by a `for` that is itself an operand.
        self.memo: dict[Any, Any] = {}  # Results that no rung changes, such as proofs of primality.
        # Why the latest traced tree was not true: where the walk of section 6 stops, and the items on the way.
        self.cause: tuple[Any, ...] = ()
        self.items: tuple[tuple[str, Any], ...] = ()

    def spend(self, steps: int) -> None:
        """Take steps from the budget, before the work is done."""
        self.steps -= steps
        if self.steps < 0:
            raise over_budget("the budget of steps is used up")

    def build(self, members: int) -> None:
        """Pay for a list or set that is about to be built."""
        check_members(members)
        self.spend(members)

    def pay_for_size(self, bits: int) -> None:
        """Pay for arithmetic that gives a rational of this size."""
        check_size(bits)
        self.spend((bits // FREE_SIZE) ** 2)

    def unknown(self) -> bool | None:
        """The truth value unknown, which exists on the last rung alone."""
        if not self.is_last:
            raise Doubt("a comparison is unknown")
        return None
