"""The kind `unreadable`: input that never became a claim, and is always refused (protocol.md, section 1)."""

from ..finding import Finding, Refusal, Task
from ..spelling import members

VERSION = 1
MAX_CAUSE = 1 << 20  # Even with every character escaped, the finding stays under 16 MiB.


def decide(task: Task) -> Finding:
    """Refuse, with the reason and the cause that the claim gives."""
    claim = members(task.claim, "the claim", {"cause", "kind", "reason", "text", "version"})
    if type(claim["cause"]) is not str or type(claim["text"]) is not str:
        raise Refusal("malformed", "the cause and the text must be strings")
    if claim["reason"] not in ("malformed", "over_budget", "unsupported"):
        raise Refusal("malformed", "the reason must be malformed, over_budget or unsupported")
    return {"verdict": "refused", "reason": claim["reason"], "detail": claim["cause"][:MAX_CAUSE]}
