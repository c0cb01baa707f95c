"""Reads and checks a whole claim, before anything is evaluated (statement.md, sections 1 and 7)."""

from typing import Any

from .. import spelling
from ..finding import JsonObject
from .compiler import Compiler, constant, head
from .data import DataReader, check_nesting, is_name
from .run import Run, error, over_budget
from .scopes import Definition, Function
from .values import Code, List

DEFAULT_BUDGET = 10**7
MAX_BUDGET = 10**9
MAX_ENTRIES = 500
MAX_PARTS = 20_000
LONG_NUMERAL = 1200
RUNGS = (192, 768, 4096)
EXTRA_RUNG = 32_768

_REQUIRED = frozenset({"conditions", "kind", "version"})
_OPTIONAL = frozenset({"data", "define", "report", "budget", "title", "trusted"})
_RESERVED = frozenset({"condition", "items", "left", "right", "margin", "value", "rounding", "truncation"})


class Statement:
    """A claim that has passed every check, compiled for one evaluation."""

    def __init__(self, claim: JsonObject, certificate: JsonObject) -> None:
        spelling.members(claim, "the claim", _REQUIRED, _OPTIONAL)
        self.run = Run(certificate)
        self.budget = DEFAULT_BUDGET
        self.part_count = 0
        self.part: Function | None = None
        self.part_results: List = ()
        self.reports: dict[str, Code] = {}
        compiler = Compiler(self.run)
        if len(claim) > len(_REQUIRED):
            self._read_options(claim, compiler)
        conditions = _entries(claim, "conditions")
        self.labels: list[str] = [label for label, _ in conditions]
        self.conditions = [compiler.traced(tree, {}) for _, tree in conditions]
        self.ends_with_digits = bool(conditions) and head(conditions[-1][1]) == "digits"
        rungs = RUNGS[1:] if compiler.wants_precision else RUNGS
        self.rungs = (*rungs, EXTRA_RUNG) if compiler.longest_numeral > LONG_NUMERAL else rungs

    def _read_options(self, claim: JsonObject, compiler: Compiler) -> None:
        self.budget = claim.get("budget", DEFAULT_BUDGET)
        if type(self.budget) is not int or not 1 <= self.budget <= MAX_BUDGET:
            raise error("the budget is an integer from 1 to 10^9")
        texts = [claim.get("title", ""), *spelling.array(claim.get("trusted", []), "`trusted`")]
        if any(type(text) is not str for text in texts):
            raise error("the title and the trusted lemmas are strings")
        _read_data(claim.get("data", {}), compiler)
        for name, tree in _entries(claim, "define"):
            self._define(name, tree, compiler)
        for name, tree in _entries(claim, "report"):
            if not is_name(name) or name in _RESERVED or name in self.reports:
                raise error(f"a report cannot have the name {name[:64]!r}")
            self.reports[name] = compiler.tree(tree, {})

    def _define(self, name: str, tree: Any, compiler: Compiler) -> None:
        if not is_name(name) or name in compiler.names or name in compiler.functions:
            raise error(f"a definition cannot have the name {name[:64]!r}")
        if head(tree) == "lambda":
            compiler.functions[name] = compiler.function(tree, {}, None, is_traced=True)
        elif head(tree) == "parts":
            self._split(tree, compiler)
            compiler.names[name] = lambda: self.part_results
        else:
            compiler.names[name] = Definition(self.run, compiler.tree(tree, {})).value

    def _split(self, tree: list[Any], compiler: Compiler) -> None:
        if self.part is not None or len(tree) != 3:
            raise error("one definition at most is split, into a count and a lambda")
        count = tree[1]
        if type(count) is not str or len(count) > 5 or not 1 <= spelling.integer(count, "the count") <= MAX_PARTS:
            raise error(f"the count of parts is an integer from 1 to {MAX_PARTS}")
        self.part_count, self.part = int(count), compiler.function(tree[2], {}, 1)


def may_be_split(claim: JsonObject) -> bool:
    """A quick look for `parts`, which checks nothing else."""
    definitions = claim.get("define")
    return type(definitions) is list and any(
        type(entry) is list and len(entry) == 2 and head(entry[1]) == "parts" for entry in definitions
    )


def _read_data(data: Any, compiler: Compiler) -> None:
    if type(data) is not dict or not all(map(is_name, data)):
        raise error("`data` is an object that maps names to data")
    reader = DataReader()
    for name, datum in data.items():
        compiler.names[name] = constant(reader.datum(datum))


def _entries(claim: JsonObject, member: str) -> list[Any]:
    entries = spelling.array(claim.get(member, []), member)
    if len(entries) > MAX_ENTRIES:
        raise over_budget(f"`{member}` has more than {MAX_ENTRIES} entries")
    for entry in entries:
        if type(entry) is not list or len(entry) != 2 or type(entry[0]) is not str:
            raise error(f"an entry of `{member}` is a string and a tree")
        check_nesting(entry[1])
    return entries
