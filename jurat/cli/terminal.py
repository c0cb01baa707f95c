"""Writing to a terminal. Users' text stays text: control characters are shown, never obeyed."""

import os
import re
import sys

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_STYLES = {"CERTIFIED": "1;32", "REFUTED": "1;31", "REFUSED": "1;33", "alarm": "1;37;41", "dim": "2", "bold": "1"}


def plain(text: str) -> str:
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def styled(text: str, style: str) -> str:
    """Requires text that is already plain."""
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        return text
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m"


def complain(message: str) -> None:
    sys.stdout.flush()
    print(f"jurat: {plain(message)}", file=sys.stderr)
