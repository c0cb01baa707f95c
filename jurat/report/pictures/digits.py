"""A claimed decimal against the enclosure of the true value, with the first wrong digit marked."""

from decimal import MAX_PREC, Context, Decimal

from jurat.report.plot import Plot, Style
from jurat.result import Result, Verdict
from jurat_core.claims import Json

KIND = "statement"

_COLUMNS = 40
_FIRST_COLUMN = 7
_EXACT = Context(prec=MAX_PREC)
_LARGEST_EXPONENT = 200


def _printed(tree: object) -> list[str]:
    """Return the decimals that a tree claims: those of `digits`, or else one that is said to equal something."""
    match tree:
        case ["digits", _, str(decimal), *_]:
            return [decimal]
        case ["==", str(decimal), _] | ["==", _, str(decimal)] if "." in decimal:
            return [decimal]
        case ["and", *operands]:
            return [decimal for operand in operands for decimal in _printed(operand)]
    return []


def _shared(a: str, b: str) -> int:
    return next((at for at, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))


def _ends(value: object, places: int) -> tuple[Decimal, Decimal]:
    if isinstance(value, dict):
        return Decimal(value["lower"]), Decimal(value["upper"])
    numerator, _, denominator = str(value).partition("/")
    floor, rest = divmod(int(numerator) * 10**places, int(denominator or 1))
    return Decimal(floor).scaleb(-places, _EXACT), Decimal(floor + bool(rest)).scaleb(-places, _EXACT)


def _claimed_and_true(claim: Json, values: Json) -> tuple[str, object] | None:
    """Return them only if it is certain that they belong together."""
    conditions = claim["conditions"]
    trees = [tree for label, tree in conditions if label == values["condition"]] if "condition" in values else []
    printed = [decimal for tree in trees or [tree for _, tree in conditions[-1:]] for decimal in _printed(tree)]
    if len(printed) != 1 or any(tree[0] == "and" for tree in trees):
        return None
    if "lower" in values:
        return printed[0], {end: values[end] for end in ("lower", "upper")}
    if "value" in values:
        return printed[0], values["value"]
    if "left" in values:
        return printed[0], values["right" if trees[0][1] == printed[0] else "left"]
    return None


def _write(plot: Plot, row: int, heading: str, text: str, start: int, styles: list[Style | None]) -> None:
    plot.label((0, -row), heading, "faint", anchor="start")
    shown = text[start : start + _COLUMNS]
    for column, character in enumerate(shown):
        cut = (column == 0 and start) or (column == _COLUMNS - 1 and len(text) > start + _COLUMNS)
        plot.label((_FIRST_COLUMN + column, -row), "…" if cut else character, styles[start + column], mono=True)


def _caption(claimed: str, first: int, refuted: bool) -> str:
    if not refuted:
        return "The claimed digits, and the two ends of the enclosure of the true value."
    if first >= len(claimed):
        return "The claimed digits are right as far as they go, but the true value goes on."
    point = claimed.find(".")
    place = f"decimal place {first - point:,}" if 0 <= point < first else "the integer part"
    return f"The claimed digits against the enclosure of the true value. The first wrong one is in {place}."


def draw(claim: Json, result: Result, about: Json) -> Plot | None:
    if not result.values or (pair := _claimed_and_true(claim, result.values)) is None:
        return None
    if abs(Decimal(pair[0]).adjusted()) > _LARGEST_EXPONENT:
        return None
    claimed = f"{Decimal(pair[0]):f}"
    ends = _ends(pair[1], len(claimed) + 8)
    if any(abs(end.adjusted()) > len(claimed) + _LARGEST_EXPONENT for end in ends):
        return None
    lower, upper = (f"{end:f}" for end in ends)
    first = max(_shared(claimed, lower), _shared(claimed, upper))
    known, refuted = _shared(lower, upper), result.verdict is Verdict.REFUTED
    # Where the enclosure is too wide to fix a digit, none is marked as wrong.
    if refuted and first >= known and lower != upper and first >= min(len(lower), len(upper)):
        return None
    start = max(0, first - (_COLUMNS - 10))
    plot = Plot(_caption(claimed, first, refuted), (0, _FIRST_COLUMN + _COLUMNS), (-2.6, 1), height=130, axes=False)
    if refuted:
        left, right = _FIRST_COLUMN + first - start - 0.55, _FIRST_COLUMN + first - start + 0.55
        plot.polygon([(left, 0.65), (right, 0.65), (right, -2.3), (left, -2.3)], "bad")
    right_digits: list[Style | None] = ["good"] * first
    _write(plot, 0, "claimed", claimed, start, right_digits + ["bad" if refuted else "good"] * len(claimed))
    for row, (heading, text) in enumerate((("at least", lower), ("at most", upper)), 1):
        _write(plot, row, heading, text, start, [None if at < known else "faint" for at in range(len(text))])
    return plot
