"""The heading row of a table of statements, which also shows the table's separator."""

import csv
from dataclasses import dataclass
from functools import cached_property

from jurat.errors import InputError
from jurat.readers.files import InputFile
from jurat.readers.statements.signs import SIDES, STATEMENT_FIELDS, field_name, may_be_statement

_DELIMITERS = ",;\t|"
_SEARCHED_LINES = 30


@dataclass(frozen=True)
class Heading:
    line: int
    delimiter: str
    columns: list[str]

    @cached_property
    def wanted(self) -> tuple[str, ...]:
        """The column of statements, or those of the two sides of equations, or none."""
        choices = [*((field,) for field in STATEMENT_FIELDS), *SIDES]
        return next((choice for choice in choices if set(choice) <= set(self.columns)), ())

    def is_repeated_by(self, cells: list[str]) -> bool:
        """Files that were joined end to end repeat their heading."""
        return field_name(cells[0]) == self.columns[0] and list(map(field_name, cells)) == self.columns[: len(cells)]


def heading_of(file: InputFile) -> Heading | None:
    """Find the last heading before the first statement, since a title such as `Claims` looks like one too."""
    found = None
    for number, line in enumerate(file.head.replace("\r\n", "\n").replace("\r", "\n").split("\n")[:_SEARCHED_LINES], 1):
        readings = [Heading(number, delimiter, _columns(line, delimiter)) for delimiter in _DELIMITERS]
        headings = [heading for heading in readings if heading.wanted]
        if headings:
            found = max(headings, key=lambda heading: len(heading.columns))
        elif found and may_be_statement(line):
            break
    if found and any(found.columns.count(column) > 1 for column in found.wanted):
        raise InputError(f"{file.label}, line {found.line}: two columns are headed `{found.wanted[0]}`; rename one")
    return found


def _columns(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line.replace("\0", "")], delimiter=delimiter, skipinitialspace=True), [])
    return [field_name(cell) for cell in cells]
