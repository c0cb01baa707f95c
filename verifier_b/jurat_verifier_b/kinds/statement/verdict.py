"""One rung of a claim, from its conditions to its finding (statement.md, sections 6 and 7)."""

from ..finding import Finding, Refusal, certified, refused, refuted
from .claim import Statement
from .forms import all_true
from .giving import MAX_GIVEN_SIZE, Given, exact_form, spelled
from .rational import RATIONALS, size
from .run import Doubt, Run, error
from .values import Value, is_number


def judge(statement: Statement) -> Finding:
    """The finding on the present rung, unless a `Doubt` abandons it."""
    run = statement.run
    outcome, culprit = all_true(run, statement.conditions)
    given = Given(run.bits)
    if culprit is None:
        if statement.ends_with_digits:
            _give_readings(run, given)
        _give_reports(statement, given, forgive_errors=False)
        return certified(exact=given.exact, enclosures=given.enclosures)
    label = given.exact["condition"] = statement.labels[statement.conditions.index(culprit)]
    _give_cause(run, given)
    if outcome is None:
        return refused("undecided", _why_unknown(run, label), exact=given.exact, enclosures=given.enclosures)
    _give_reports(statement, given, forgive_errors=True)
    return refuted(detail=f"the condition {label[:200]!r} is false", exact=given.exact, enclosures=given.enclosures)


def judge_part(statement: Statement, index: int) -> Finding:
    """The finding for one part, on the present rung."""
    assert statement.part is not None, "only a claim that is split has parts"
    result = statement.part.apply(index)
    if type(result) not in RATIONALS or size(result) > MAX_GIVEN_SIZE:
        raise error(f"a part gives a rational of size at most {MAX_GIVEN_SIZE}")
    return certified(exact={"value": spelled(result)})


def _give_reports(statement: Statement, given: Given, forgive_errors: bool) -> None:
    for name, code in statement.reports.items():
        try:
            given.give(name, code())
        except Doubt:
            if not statement.run.is_last:
                raise
        except Refusal as refusal:
            if not (forgive_errors and refusal.reason == "malformed"):
                raise


def _give_readings(run: Run, given: Given) -> None:
    _, value, _, rounding, truncation = run.cause
    given.give("value", value)
    given.give("rounding", rounding)
    given.give("truncation", truncation)


def _give_cause(run: Run, given: Given) -> None:
    forms = {name: exact_form(value) for name, value in dict(run.items).items()}
    if items := {name: form for name, form in forms.items() if form is not None}:
        given.exact["items"] = items
    if not run.cause or not (is_number(run.cause[1]) and is_number(run.cause[2])):
        return
    kind, left, right = run.cause[:3]
    if kind == "digits":
        given.give("value", left)
    else:
        given.give("left", left)
        given.give("right", right)
    given.give("margin", _margin(run, left, right))


def _margin(run: Run, left: Value, right: Value) -> Value:
    if type(left) in RATIONALS and type(right) in RATIONALS:
        return abs(left - right)
    from .reals.numbers import distance, is_vague

    margin = distance(left, right, run.bits)
    if not run.is_last and is_vague(margin):
        raise Doubt("the margin is known to fewer than 6 digits")
    return margin


def _why_unknown(run: Run, label: str) -> str:
    if run.cause and run.cause[0] == "comparison" and is_number(run.cause[1]):
        from .reals.numbers import agreeing_digits

        return f"the two sides agree to {agreeing_digits(run.cause[1], run.cause[2], run.bits)} digits"
    return f"the condition {label[:200]!r} is still unknown at {run.bits} bits"
