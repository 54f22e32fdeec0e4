"""Bring the help text in docs/commands.md up to date."""

import re
from pathlib import Path

import typer

from evenhand.cli import app

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"

_BLOCK = re.compile(r"```text\nUsage: evenhand ?([a-z]*).*?```", re.DOTALL)


def help_texts() -> dict[str, str]:
    """By command. The dashboard's name is empty."""
    program = typer.main.get_group(app)
    top = program.context_class(program, info_name="evenhand", terminal_width=96)
    texts = {"": program.get_help(top)}
    for name, command in program.commands.items():
        texts[name] = command.get_help(command.context_class(command, info_name=name, parent=top))
    return texts


def updated(page: str) -> str:
    texts = help_texts()
    return _BLOCK.sub(lambda block: f"```text\n{texts[block[1]]}\n```", page)


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text("utf-8")), "utf-8")
