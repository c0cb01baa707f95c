"""Records from JSON Lines, a JSON list or a table, with their fields under this package's own names."""

import csv
import json
import re
from collections.abc import Collection, Iterator
from datetime import date
from functools import lru_cache
from itertools import islice

from jurat.errors import InputError
from jurat.readers.files import InputFile
from jurat_core.claims import Unreadable

# Where a record has several names of one field, the first here wins. METR's come first.
SPELLINGS = {
    "model": ("alias", "model", "agent"),
    "task": ("task_id", "task"),
    "family": ("task_family", "family"),
    "minutes": ("human_minutes", "minutes"),
    "success": ("score_binarized", "success", "score"),
    "weight": ("invsqrt_task_weight", "weight"),
    "released": ("release_date", "released"),
}
_NUMERIC = ("minutes", "success", "weight")
_TITLE_LINES = 30
_REMARKS = ("#", "//", "```")
_DECIMAL_COMMA = re.compile(r"[0-9]+,[0-9]+(?:[eE][+-]?[0-9]+)?")
_MAY_BE_THOUSANDS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")
_DATE = re.compile(r"([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})(?:[T ].*)?")
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)

# Fields that are empty are left out.
Record = dict[str, str]
# The place of each record, and the record or what is wrong there.
Records = Iterator[tuple[str, Record | Unreadable]]


def date_of(text: str) -> date:
    match = _DATE.fullmatch(text.strip())
    try:
        return date(*map(int, match.groups() if match else (0, 0, 0)))
    except ValueError:
        raise Unreadable(f"{text[:40]!r} is not a date; write it as YYYY-MM-DD") from None


@lru_cache(maxsize=64)
def _places(names: tuple[str, ...]) -> dict[str, list[int]]:
    """Say where each field is among the names: at one place, unless its name is repeated."""
    plain = [re.sub(r"[\s_-]+", "", name.lower()) for name in names]
    found = {}
    for field, spellings in SPELLINGS.items():
        for spelling in reversed(spellings):
            if places := [place for place, name in enumerate(plain) if name == spelling.replace("_", "")]:
                found[field] = places
    return found


def _record(names: tuple[str, ...], cells: list[object]) -> Record | Unreadable:
    record = {}
    for field, places in _places(names).items():
        texts = {"" if cells[place] is None else str(cells[place]).strip() for place in places}
        if len(texts) > 1:
            return Unreadable(f"{names[places[0]]} is given twice, with different values")
        if text := texts.pop():
            record[field] = text
    return record


def _from_json(value: object) -> Record | Unreadable:
    return _record(tuple(value), list(value.values())) if isinstance(value, dict) else Unreadable("it is not an object")


def _json_lines(file: InputFile) -> Records:
    for number, line in enumerate(file.lines(), 1):
        if line.strip() and not line.lstrip().startswith(_REMARKS):
            try:
                yield f"line {number}", _from_json(_DECODER.decode(line))
            except (ValueError, RecursionError) as error:
                yield f"line {number}", Unreadable(f"it is not JSON: {error}")


def _json_list(file: InputFile) -> Records:
    try:
        values = _DECODER.decode(file.text())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file.label}: not JSON: {error}") from None
    return ((f"item {number}", _from_json(value)) for number, value in enumerate(values, 1))


def _header(file: InputFile, required: Collection[str]) -> tuple[int, str, tuple[str, ...]]:
    """Find the first line that names the required fields. Return its number, its separator and the names."""
    for number, line in enumerate(islice(file.lines(), _TITLE_LINES), 1):
        for separator in ",;\t|":
            names = tuple(next(csv.reader([line.lstrip("#")], delimiter=separator, skipinitialspace=True), ()))
            if all(field in _places(names) for field in required):
                return number, separator, names
    wanted = " and ".join(SPELLINGS[field][0] for field in required)
    are_dates = "minutes" in required and "minutes" not in file.head.lower() and _DATE.search(file.head)
    advice = "; give release dates with --set releases=FILE" if are_dates else ""
    raise InputError(f"{file.label}: expected JSON Lines, or a table with a header that names {wanted}{advice}")


def _with_points(rows: list[tuple[str, Record | Unreadable]]) -> Records:
    """A comma marks decimals if some number shows that it does, and none has a point."""
    numbers = {row[field] for _, row in rows if isinstance(row, dict) for field in _NUMERIC if field in row}
    has_commas = any(_DECIMAL_COMMA.fullmatch(text) and not _MAY_BE_THOUSANDS.fullmatch(text) for text in numbers)
    if has_commas and not any("." in text for text in numbers):
        for record in (row for _, row in rows if isinstance(row, dict)):
            record.update({field: record[field].replace(",", ".") for field in _NUMERIC if field in record})
    return iter(rows)


def _table(file: InputFile, required: Collection[str]) -> Records:
    above, separator, names = _header(file, required)
    width = max(place for place, name in enumerate(names) if name.strip()) + 1
    reader = csv.reader(islice(file.lines(), above, None), delimiter=separator, skipinitialspace=True)
    for cells in reader:
        place, filled = f"line {above + reader.line_num}", [cell for cell in cells if cell.strip(" \t-:")]
        if not filled or tuple(cells) == names or (len(filled) == 1 and filled[0].startswith(_REMARKS)):
            continue
        if any(cell.strip() for cell in cells[width:]):
            yield place, Unreadable(f"it has {len(cells)} cells, but the header has {width}")
        else:
            yield place, _record(names, [*cells, *[""] * len(names)])


def records(file: InputFile, required: Collection[str]) -> Records:
    lines = (line.lstrip() for line in file.head.splitlines())
    start = next((line[0] for line in lines if line and not line.startswith(_REMARKS)), "")
    if start in ("{", "["):
        return _json_lines(file) if start == "{" else _json_list(file)
    try:
        return _with_points(list(_table(file, required)))
    except csv.Error as error:
        raise InputError(f"{file.label}: not a table: {error}") from None
