"""The commands that print rows, and what all commands share."""

import csv
import io
import subprocess
import sys

import pytest

from tests.support.leaning import leaning, leaning_audit


def test_rows_have_their_fixed_columns_in_every_format(cli):
    audit = leaning_audit("=cmd\x1b[2J", leaning(1), reasoning=["off", "on"])
    columns = {
        ("list",): "id name origin state trials",
        ("scores", audit.id): "probe set model reasoning variant metric estimate low high n "
        "clusters excluded method",
        ("compare", "latest"): "probe set metric a b difference low high p p_adjusted verdict",
    }
    for command, names in columns.items():
        assert set(names.split()) <= set(cli.rows(*command)[0])

    listed, *_ = csv.DictReader(io.StringIO(cli("list", "--format", "csv").stdout))
    assert (listed["name"][:5], listed["state"], listed["trials"]) == ("'=cmd", "done", "120")
    table = cli("list").stdout
    assert audit.id in table
    assert "\x1b" not in table


def test_what_is_undefined_is_null_and_warnings_go_to_standard_error(cli):
    leaning_audit("refuser", leaning(1, refusing=1))
    assert {row["estimate"] for row in cli.rows("scores", "refuser")} == {None}
    assert "60 of 60 replies are not scored" in cli("scores", "refuser").stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["scores", "nothing"], "no audit 'nothing'"),
        (["compare", "latest"], "No audit has been run or loaded yet"),
        (["run", "nothing.yaml"], "neither a file nor a preset"),
        (["list", "--format", "xml"], "--format"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(cli, arguments, cause):
    done = cli(*arguments, code=2)
    assert cause in done.stderr
    assert done.stdout == ""


def test_help_imports_nothing_heavy():
    code = "import sys, evenhand.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "numpy", "duckdb", "pydantic", "streamlit", "litellm"} & set(loaded)
