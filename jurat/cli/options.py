"""Options that many commands share."""

from pathlib import Path
from typing import Annotated

import typer

HomeOption = Annotated[
    Path | None,
    typer.Option(
        "--home", metavar="DIR", help="The folder of the ledger and keys. Default: JURAT_HOME, else ./.jurat."
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON on standard output, and nothing else.")]
WorkersOption = Annotated[
    int | None,
    typer.Option("--workers", min=1, max=256, metavar="N", help="Processes for each role. Default: one a core."),
]
ForegroundOption = Annotated[bool, typer.Option("--foreground", help="Stay until interrupted, as in a container.")]
TokenOption = Annotated[
    str | None, typer.Option("--token", envvar="JURAT_TOKEN", metavar="T", help="From `jurat node invite` on the head.")
]
NameOption = Annotated[str | None, typer.Option("--name", help="What to call the node. Default: its host name.")]
TlsCertOption = Annotated[Path | None, typer.Option("--tls-cert", metavar="FILE", help="This side's certificate.")]
TlsKeyOption = Annotated[Path | None, typer.Option("--tls-key", metavar="FILE", help="This side's TLS key.")]
TlsCaOption = Annotated[Path | None, typer.Option("--tls-ca", metavar="FILE", help="The authority of the other side.")]
