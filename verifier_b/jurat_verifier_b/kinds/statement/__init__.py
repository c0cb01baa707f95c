"""The kind `statement`: conditions in a small, total, exact language (statement.md).

`claim` checks a claim and has `compiler` turn its trees into closures; `verdict` evaluates them on one rung.
`signatures` lists the operations and their modules. Everything about surds and balls is under `reals`.
"""

import sys
from collections.abc import Callable

from .. import spelling
from ..finding import Finding, JsonObject, Refusal, Task, refused
from .claim import Statement, may_be_split
from .giving import MAX_GIVEN_SIZE, spelled
from .rational import Rational, ratio, size
from .run import Doubt, over_budget
from .verdict import judge, judge_part

VERSION = 1

_STACK_FRAMES = 6000  # Room for 200 levels of definitions, each many trees deep.


def decide(task: Task) -> Finding:
    """Decide a claim that is not split, or one part of a claim that is."""
    index = task.part
    if index is None:
        return _climb(task, judge)
    return _climb(task, lambda statement: judge_part(statement, index))


def count_parts(claim: JsonObject) -> int:
    """The number of parts."""
    return Statement(claim, {}).part_count if may_be_split(claim) else 0


def combine(task: Task, parts: list[JsonObject]) -> Finding:
    """Decide a whole, with its parts' results as the value of the split definition."""
    results = tuple(map(_part_result, parts))

    def judge_whole(statement: Statement) -> Finding:
        statement.part_results = results
        return judge(statement)

    return _climb(task, judge_whole)


def check_evidence(task: Task, evidence: JsonObject) -> bool:
    """Findings of this kind have no evidence."""
    return False


def _climb(task: Task, attempt: Callable[[Statement], Finding]) -> Finding:
    """Try each rung in turn, with a fresh budget, until one ends without a doubt."""
    usual_frames = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual_frames, _STACK_FRAMES))
    try:
        statement = Statement(task.claim, task.certificate)
        run, detail = statement.run, ""
        for bits in statement.rungs:
            run.bits, run.is_last, run.steps = bits, bits == statement.rungs[-1], statement.budget
            try:
                return attempt(statement)
            except Doubt as doubt:
                detail = str(doubt)
        return refused("undecided", f"at {run.bits} bits, {detail}")
    except RecursionError:
        raise over_budget("definitions or values are nested too deeply") from None
    finally:
        sys.setrecursionlimit(usual_frames)


def _part_result(finding: JsonObject) -> Rational:
    exact = finding.get("exact")
    text = exact.get("value") if type(exact) is dict and len(exact) == 1 else None
    is_bare = not finding.get("enclosures") and not finding.get("evidence")
    if finding["verdict"] == "certified" and is_bare and type(text) is str and len(text) < MAX_GIVEN_SIZE:
        result = ratio(*spelling.rational(text, "a part's value", "bad_certificate"))
        if size(result) <= MAX_GIVEN_SIZE and spelled(result) == text:
            return result
    raise Refusal("bad_certificate", "a part's finding must certify one rational value")
