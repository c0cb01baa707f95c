"""How files of statements are recognised. Every start imports this, so it needs nothing but `re`."""

import re

from jurat.readers.files import InputFile

# In order of preference, where a row has several.
STATEMENT_FIELDS = ("statement", "claim", "equation", "identity", "expression", "formula", "expr", "text")
SIDES = (("lhs", "rhs"), ("left", "right"))

_MATHEMATICS = re.compile(r"[=<>≤≥⩽⩾≠∈]|\w\(|\bin *[\[{]|\A(?:not )?(?:True|False)\Z")


def field_name(text: str) -> str:
    """Fold the spellings of a column or a key: ` Statements` is `statement`."""
    name = text.strip().lower()
    return name if name in ("lhs", "rhs") else name.removesuffix("s")


def may_be_statement(text: str) -> bool:
    """A statement has a relation or a call. A title has neither."""
    return _MATHEMATICS.search(text) is not None


def is_json(file: InputFile) -> bool:
    starts_so = re.match(r'\s*(?:```\w*\s*)?(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"', file.head)
    return file.suffix in (".json", ".jsonl", ".ndjson") or starts_so is not None


def has_keys(file: InputFile, *patterns: str) -> bool:
    """Say whether a file is JSON, and its head has a key for each of these patterns."""
    return is_json(file) and all(re.search(rf'(?i)"\s*(?:{pattern})\s*"\s*:', file.head) for pattern in patterns)
