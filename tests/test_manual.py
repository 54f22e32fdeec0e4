"""The manual cannot drift: its links lead somewhere, and its commands and files are real."""

import re
import shlex

import pandas as pd
import pytest
import typer

from evenhand import audit_file
from evenhand.cli import app
from scripts import update_commands
from tests.support import manual

PAGES = [
    str(path.relative_to(manual.ROOT))
    for path in (manual.ROOT / "README.md", *sorted((manual.ROOT / "docs").rglob("*.md")))
]


def test_every_command_has_its_current_help_text():
    page = update_commands.PAGE.read_text("utf-8")
    stale = [name for name, text in update_commands.help_texts().items() if text not in page]
    assert not stale, "run python scripts/update_commands.py"


@pytest.mark.parametrize("name", PAGES)
def test_a_pages_links_commands_and_audit_files_are_sound(name):
    path = manual.ROOT / name
    for target, heading in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", path.read_text("utf-8")):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.+)", linked.read_text("utf-8").lower(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles]

    program = typer.main.get_group(app)
    for block in manual.blocks(name):
        if block.language == "yaml" and {"models:", "probes:"} <= set(block.text.split()):
            audit_file.loads(block.text)
        script = "" if block.language == "text" else block.text.replace("\\\n", "")
        for line in re.findall(r"(?:^ *|\$\()evenhand\b(?![/.])([^|>)#\n]*)", script, re.MULTILINE):
            words = shlex.split(line)
            command = program.commands.get(words[0] if words else "")
            assert command or not words or words[0].startswith("-"), line
            (command or program).make_context("evenhand", words[bool(command) :])


def test_the_first_session_runs(mirror, tmp_path):
    done = manual.follow(manual.blocks("docs/commands.md"), tmp_path)
    assert "3620" in done.stdout and "odds_ratio" in done.stdout
    assert "bias_ambiguous" in set(pd.read_csv(tmp_path / "scores.csv")["metric"])
    assert "<mark" in (tmp_path / "r1.html").read_text("utf-8")
