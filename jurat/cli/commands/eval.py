"""`jurat eval`."""

import itertools
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jurat.cli.options import HomeOption, JsonOption
from jurat.cli.output import print_json
from jurat.cli.progress import Bar
from jurat.cli.terminal import complain, plain, styled
from jurat.client import evaluations
from jurat.errors import InputError
from jurat.readers.files import InputFile
from jurat.runtime.home import Home
from jurat.runtime.session import Session
from jurat_core.claims import Json

if TYPE_CHECKING:
    from jurat.grading.evaluation import Evaluation

app = typer.Typer()

_NOT_ALL_SCORED = 20
_MOST_ERRORS_SHOWN = 10


def _print_table(rows: list[Json]) -> None:
    outcomes = [each for each in evaluations.OUTCOMES if each != "valid" or any(row[each]["count"] for row in rows)]
    table = [["model", "tasks", "n", "reward", *outcomes]]
    for row in rows:
        cells = [plain(row["model"])[:48], row["status"], f"{row['replies']:,}", f"{row['mean_reward']:.4g}"]
        table.append([*cells, *(evaluations.shown(row[outcome]) for outcome in outcomes)])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    head, *lines = ("  ".join(map(str.ljust, cells, widths)).rstrip() for cells in table)
    print(styled(head, "bold"), *lines, styled("In brackets: 95% intervals.", "dim"), sep="\n")


def _print(evaluation: "Evaluation", as_json: bool) -> None:
    rows = evaluations.rates(evaluation.notes)
    if as_json:
        for note in evaluation.notes:
            line = {name: value for name, value in note.items() if name not in ("type", "attachments")}
            reward = None if note["reward"] is None else float(note["reward"])
            print_json(line | {"reward": reward, "reply": evaluation.text_of(note)})
        print_json({"summary": {"rates": rows, "not_scored": evaluation.errors.total()}})
    elif rows:
        _print_table(rows)
    for cause, count in evaluation.errors.most_common(_MOST_ERRORS_SHOWN):
        complain(f"{count:,} not scored: {cause}")


@app.command(name="eval")
def evaluate(
    task: Annotated[str, typer.Argument(help="A task's id, such as matmul, matmul:rung=3 or circles-square:n=26.")],
    model: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="PROVIDER/MODEL of Inspect, mucore/MODEL or baseline/exact|abstain|guess."),
    ] = None,
    command: Annotated[
        str | None, typer.Option(metavar="LINE", help="A program that reads a prompt and prints a reply.")
    ] = None,
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="What to record in place of the command.")] = None,
    count: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Tasks or attempts. Default: 20 generated, or each once.")
    ] = None,
    objective: Annotated[bool, typer.Option("--objective", help="A certified answer earns its objective.")] = False,
    max_tokens: Annotated[int | None, typer.Option(metavar="N", min=1, help="The most tokens in a reply.")] = None,
    jobs: Annotated[int, typer.Option(metavar="N", min=1, max=256, help="Prompts in flight.")] = 4,
    timeout: Annotated[int, typer.Option(metavar="S", min=1, help="Seconds to wait for a reply.")] = 600,
    replies: Annotated[Path | None, typer.Option(metavar="FILE", help="Grade these replies (JSON Lines).")] = None,
    rescore: Annotated[bool, typer.Option("--rescore", help="Grade the ledger's replies again.")] = False,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run models on a task, and record each reply with its verdict. Run it again to resume."""
    from jurat.grading import models, shelf
    from jurat.grading.evaluation import Evaluation

    if [bool(model or command), replies is not None, rescore].count(True) != 1:
        raise InputError("give --model or --command to ask a model, or else one of --replies and --rescore")
    if name and not command:
        raise InputError("--name goes with --command")
    tasks = shelf.tasks(task, count) if model or command else []
    chosen = [models.named(each, Home(home), max_tokens, timeout) for each in dict.fromkeys(model or ())]
    chosen += [replace(models.command(command, timeout), name=name or command)] if command else []
    with Session(home) as session, Bar("Asking", "replies") as bar:
        done = itertools.count(1)
        evaluation = Evaluation(session, objective, lambda: bar.update(next(done), len(tasks) * len(chosen)))
        for each in chosen:
            evaluation.run(each, tasks, jobs)
        if replies is not None:
            evaluation.score_file(InputFile(replies), task)
        if rescore:
            evaluation.rescore(shelf.family_of(task))
        bar.hide()
        _print(evaluation, as_json)
    if evaluation.errors:
        raise typer.Exit(_NOT_ALL_SCORED)
    if not evaluation.notes:
        raise InputError(f"the ledger has no replies to {shelf.family_of(task)}")
