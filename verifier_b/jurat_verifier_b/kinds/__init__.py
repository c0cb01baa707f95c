"""The mathematics of verifier B, with the library interface of protocol.md, section 7.

Everything below this package needs the standard library alone, and runs from a zip file. Bulk loops may import NumPy,
inside the function that needs it.

A kind NAME is the subpackage `kinds/NAME/`, imported when its first claim arrives. Its `__init__.py` defines:

    VERSION: int
        The one version that it reads.

    decide(task: Task) -> Finding
        Step 5 of section 1; steps 1 to 4 are done. It returns `certified(...)`, `refuted(...)` or `refused(...)`, or
        raises `Refusal`. For a part, `task.claim` is the whole and `task.part` is the index, already in range.

    check_evidence(task: Task, evidence: JsonObject) -> bool
        Rule 6 of the stances, asked only about a task that this verifier refuted, and perhaps in another process.
        True if the peer's evidence names a real failure. False, or a `Refusal` as malformed or bad_certificate, if it
        does not or has the wrong shape. Any other `Refusal` or exception means that it cannot tell.

A kind that splits claims (section 5) also defines:

    count_parts(claim: JsonObject) -> int
        The number of parts, 0 if the claim is not split. It may raise `Refusal`.

    combine(task: Task, parts: list[JsonObject]) -> Finding
        Called in place of `decide` for a whole that is split, with one authenticated finding for each part.
        `raise_first_refusal(parts)` applies the rule for refused parts. The caller adds `keys`.

    A_REFUTED_PART_REFUTES: bool
        Optional. Unless it is true, `combine` is never given a refused part.

`finding` has `Task`, `Finding` and `Refusal`; `strict_json` has the reader; `spelling` has the grammar of numbers and
members. Nothing that a task holds may be changed, since tasks share their values.
"""

from .dispatch import decide, part_claims

__all__ = ["decide", "part_claims"]
