"""`jurat sweep`. A sweep's own flags are known only once it is found, so they are parsed in a second step."""

import inspect
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer

from jurat import sweeps
from jurat.cli.options import HomeOption, JsonOption
from jurat.cli.output import print_results
from jurat.cli.progress import Bar
from jurat.cli.terminal import plain
from jurat.result import Result
from jurat.runtime.campaign import Campaign
from jurat.runtime.session import Session

app = typer.Typer()

_RAY_HELP = (
    "HOST:PORT or auto for a running Ray cluster, local for a private one, off for none. "
    "Default: JURAT_RAY, else the cluster of `jurat up`, else local."
)
_EPILOG = "Every sweep also takes --home DIR, --ray WHERE and --json; see `jurat sweep --help`."


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True}, add_help_option=False)
def sweep(
    context: typer.Context,
    family: Annotated[
        str | None, typer.Argument(metavar="FAMILY|FILE.py", help="What to sweep. Its own options follow it.")
    ] = None,
    ray: Annotated[str | None, typer.Option(metavar="WHERE", help=_RAY_HELP)] = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
    wants_help: Annotated[bool, typer.Option("--help", help="Show this message, or a family's options.")] = False,
) -> None:
    """Search a family of objects on Ray, and have both verifiers decide what it finds."""
    if family is None:
        typer.echo(context.get_help())
        typer.echo(plain(f"Families: {', '.join(sweeps.available())}"))
        raise typer.Exit(0 if wants_help else 2)

    found = sweeps.find(family)

    def run(**options: Any) -> None:
        raise typer.Exit(_run(found, options, ray, home, as_json))

    run.__signature__ = inspect.Signature([_parameter(option) for option in found.options])  # type: ignore[attr-defined]
    run.__annotations__ = {option.name: _parameter(option).annotation for option in found.options}
    command = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode="markdown")
    command.command(help=found.help, epilog=_EPILOG)(run)
    command(["--help"] if wants_help else context.args, prog_name=f"jurat sweep {family}")


def _parameter(option: sweeps.Option) -> inspect.Parameter:
    flag = "--" + option.name.strip("_").replace("_", "-")
    if option.positional:
        declaration = typer.Argument(help=option.help)
    elif option.default is True:
        declaration = typer.Option(f"{flag}/--no-{flag[2:]}", help=option.help)
    else:
        declaration = typer.Option(flag, help=option.help)
    annotation = Annotated[option.type, declaration]  # type: ignore[name-defined]
    return inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=option.default, annotation=annotation)


class _Bars:
    """The bar of a campaign's present stage."""

    def __init__(self) -> None:
        self._stage: tuple[str, int | None] = ("", None)
        self._bar = Bar("", "")

    def update(self, label: str, unit: str, done: int, total: int | None) -> None:
        if (label, total) != self._stage:
            self.close()
            self._stage, self._bar = (label, total), Bar(label.capitalize(), unit)
        self._bar.update(done, total)

    def close(self) -> None:
        self._bar.hide()

    def between(self, results: Iterator[Result]) -> Iterator[Result]:
        for result in results:
            if sys.stdout.isatty():
                self.close()
            yield result
        self.close()


def _run(found: sweeps.Sweep, options: dict[str, Any], ray: str | None, home: Path | None, as_json: bool) -> int:
    with Session(home) as session, closing(_Bars()) as bars:
        campaign, results = sweeps.start(session, found, options, ray, bars.update)
        with closing(results):
            status = print_results(bars.between(results), as_json=as_json, summary=campaign.summary, progress=False)
    if not as_json:
        _print_ending(campaign)
    return status


def _print_ending(campaign: Campaign) -> None:
    generated, *fates = (f"{count:,} {name}" for name, count in campaign.funnel.items())
    print()
    for line in (*campaign.shown, *campaign.remarks, f"{generated} = {' + '.join(fates)}"):
        print(plain(line))
    if digest := campaign.tally.digest():
        print(f"Campaign {campaign.id[:16]}, digest {digest}")
