"""Read Evenhand's results the way a user's script does: by commands, the API and the SQL views.

The tests and `recording.py` share this module, so that a release and the current code are
asked in the same way. It must import nothing from inside the engine.
"""

import importlib
import inspect
import io
import json
import lzma
import re
import runpy
import shutil
import sys
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pandas as pd

import evenhand

STORE = "evenhand.duckdb"
PACKED_STORE = "store.xz"
SERVER_VARIABLE = "HOSTED_VLLM_API_BASE"
"""An audit resumes only on the `api_base` that it began on, so the port is kept out of its file."""

_TABLE_READERS = {
    ".csv": lambda path: pd.read_csv(path, dtype={"trial_id": str}),
    ".xlsx": lambda path: pd.read_excel(path, dtype={"trial_id": str}),
    ".parquet": pd.read_parquet,
}


class Finished(NamedTuple):
    code: int
    stdout: str
    stderr: str


def run_command(*arguments):
    """Run `python -m evenhand` inside this process, and return its exit code and output."""
    out, err, code = io.StringIO(), io.StringIO(), 0
    argv = ["evenhand", *map(str, arguments)]
    with patch.object(sys, "argv", argv), redirect_stdout(out), redirect_stderr(err):
        try:
            runpy.run_module("evenhand", run_name="__main__")
        except SystemExit as stop:
            code = stop.code or 0
    return Finished(code, out.getvalue(), err.getvalue())


def check_command(*arguments):
    """Run a command that must succeed, and return its standard output."""
    done = run_command(*arguments)
    assert done.code == 0, done.stdout + done.stderr
    return done.stdout


def read_result(command):
    """Return the exit code and the rows of one command, without the bundled examples.

    `command` is a command line without `--format`, or `export AUDIT .SUFFIX`,
    `api FUNCTION AUDIT` or `view NAME AUDIT`.
    """
    match command.split():
        case ["export", audit, suffix]:
            return {"code": 0, "rows": _exported_rows(audit, suffix)}
        case ["api", function, audit]:
            return {"code": 0, "rows": _records(getattr(evenhand, function)(audit))}
        case ["view", name, audit]:
            audit_id = evenhand.audits().set_index("name").loc[audit, "id"]
            frame = evenhand.query(f"SELECT * FROM {name} WHERE audit = ?", [audit_id])
            return {"code": 0, "rows": _records(frame)}
    done = run_command(*command.split(), "--format", "json")
    assert done.stdout, f"evenhand {command} printed no rows: {done.stderr}"
    rows = [row for row in json.loads(done.stdout) if row.get("origin") != "example"]
    return {"code": done.code, "rows": rows}


def _exported_rows(audit, suffix):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"trials{suffix}")
        check_command("export", audit, "-o", path)
        if suffix == ".jsonl":
            return [json.loads(line) for line in path.read_bytes().splitlines()]
        return _records(_TABLE_READERS[suffix](path))


def _records(frame):
    return json.loads(frame.to_json(orient="records", date_format="iso", double_precision=15))


def view_columns(view):
    """Return the type of each column of an SQL view."""
    described = evenhand.query(f"SELECT column_name, column_type FROM (DESCRIBE {view})")
    return dict(described.to_numpy().tolist())


def kit_member(name):
    """Return a member of `evenhand.probekit`, named as in `Metric` or `standard.by_set`."""
    module, _, member = f"evenhand.probekit.{name}".rpartition(".")
    return getattr(importlib.import_module(module), member)


def attributes(cls):
    """Return the public methods and fields that a class has from Evenhand."""
    own = [base for base in cls.__mro__ if base.__module__.startswith("evenhand")]
    names = {name for base in own for name in (*vars(base), *inspect.get_annotations(base))}
    return sorted(name for name in names if not name.startswith(("_", "model_")))


def parameters(member):
    """Return the parameters of a public function or class, in order. An exception has none."""
    if inspect.isclass(member) and issubclass(member, Exception):
        return []
    return [
        {
            "name": parameter.name,
            "kind": parameter.kind.name,
            "default": None if parameter.default is parameter.empty else repr(parameter.default),
        }
        for parameter in inspect.signature(member).parameters.values()
    ]


def command_flags(command):
    """Return the flags that a command's help lists. The dashboard's command is the empty one."""
    text = check_command(*command.split(), "--help")
    listed = re.findall(r"^  (-[\w-]+(?:(?:,| /) -[\w-]+)*)", text, re.MULTILINE)
    return sorted(flag for line in listed for flag in re.findall(r"-[\w-]+", line))


def request_key(call):
    """Return all that a model was sent, as one comparable string."""
    body = dict(call.body)
    if switch := body.get("chat_template_kwargs"):  # Some templates need it under a second name.
        assert switch.get("thinking", switch["enable_thinking"]) == switch["enable_thinking"]
        body["chat_template_kwargs"] = {"enable_thinking": switch["enable_thinking"]}
    return json.dumps(body, sort_keys=True)


def unpack_store(fixtures, home):
    """Put a copy of a release's store in the folder `home`, with its workers' journals."""
    if (fixtures / "runs").exists():
        shutil.copytree(fixtures / "runs", home / "runs", dirs_exist_ok=True)
    (home / STORE).write_bytes(lzma.decompress((fixtures / PACKED_STORE).read_bytes()))
