"""The command line."""

import importlib
import pkgutil
import sys
from collections.abc import Callable, Iterator
from typing import Annotated

import typer

from evenhand.cli import commands
from evenhand.cli.output import note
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


def _commands() -> Iterator[tuple[str, Callable[..., None]]]:
    for entry in pkgutil.iter_modules(commands.__path__):
        module = importlib.import_module(f"{commands.__name__}.{entry.name}")
        for name, function in vars(module).items():
            if name.endswith("command"):
                yield name.rpartition("_")[0] or entry.name, function


for _name, _function in sorted(_commands()):
    app.command(_name)(_function)


def main() -> None:
    try:
        app()
    except (EvenhandError, OSError) as error:
        note(f"Error: {error}")
        sys.exit(2)
