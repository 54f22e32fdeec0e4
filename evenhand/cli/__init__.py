"""The command line. Each module in `commands` offers one typer function, `command`."""

import importlib
import pkgutil
import sys
from typing import Annotated

import typer

from evenhand.cli import commands
from evenhand.core.errors import EvenhandError

app = typer.Typer(
    add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None, name="evenhand"
)


@app.callback(invoke_without_command=True)
def dashboard(
    context: typer.Context,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: 8501.")] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Open no browser.")] = False,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Let visitors browse, and nothing else.")
    ] = False,
    host: Annotated[
        str | None, typer.Option(help="Serve on this address, read-only. Default: 127.0.0.1.")
    ] = None,
) -> None:
    """Audit language models for social bias. With no command, start the dashboard."""
    if context.invoked_subcommand is None:
        from evenhand.cli.dashboard import serve

        serve(port, not no_browser, read_only, host)


for _entry in pkgutil.iter_modules(commands.__path__):
    app.command(_entry.name)(importlib.import_module(f"{commands.__name__}.{_entry.name}").command)


def main() -> None:
    try:
        app()
    except (EvenhandError, OSError) as error:
        from evenhand.cli.output import note

        note(f"Error: {error}")
        sys.exit(2)
