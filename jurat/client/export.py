"""Results as JSON Lines or CSV."""

import csv
from collections.abc import Iterable
from typing import TextIO

import orjson

from jurat.result import Result

_COLUMNS = (
    *("id", "name", "kind", "statement", "verdict", "reason", "detail", "values"),
    *("basis", "trusted", "flags", "source", "place", "source_sha256"),
)
_FORMULA_STARTS = ("=", "+", "-", "@")


def write_jsonl(results: Iterable[Result], stream: TextIO) -> None:
    for result in results:
        stream.write(orjson.dumps(result.to_json(), option=orjson.OPT_APPEND_NEWLINE).decode())


def _as_text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if cell.startswith(("\t", "\r")) or cell.lstrip().startswith(_FORMULA_STARTS) else cell


def write_csv(results: Iterable[Result], stream: TextIO) -> None:
    writer = csv.writer(stream)
    writer.writerow(_COLUMNS)
    for result in results:
        source = result.source or {}
        cells = (
            *(result.id, result.name, result.kind, result.statement, result.verdict.value, result.reason or ""),
            *(result.detail, orjson.dumps(result.values).decode()),
            *(result.basis, "; ".join(result.trusted), " ".join(result.flags)),
            *(source.get("path", ""), source.get("place", ""), source.get("sha256", "")),
        )
        writer.writerow(map(_as_text, cells))
