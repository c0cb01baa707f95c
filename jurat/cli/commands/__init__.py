"""One module for each command, with a `typer.Typer` named `app`. Only the one that is called is imported."""
