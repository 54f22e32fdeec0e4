"""Record what a release says of its fixtures, for the `make_RELEASE.py` scripts.

Copy this folder and `tests/support` into a checkout of the release, and run its script there:

    PYTHONPATH=$PWD python tests/release/make_432f267.py /path/to/tests/release/432f267

Never remake a folder with later code: give a new release a new script and a new folder.
Every reply and label is scripted, including the labels stored under people's names.
"""

import ast
import importlib
import inspect
import json
import lzma
import os
import re
import shutil
import tempfile
from contextlib import chdir
from dataclasses import asdict
from pathlib import Path

import yaml

import evenhand
from tests.release import public
from tests.release.comparison import PROSE
from tests.release.public import check_command, read_result
from tests.support.server import Server

RELEASE = Path(evenhand.__file__).parent.parent


def use_new_home(name):
    """Switch to an empty home, which the bundled examples stay out of."""
    home = Path(name).absolute()
    (home / "examples").mkdir(parents=True)
    for example in (RELEASE / "data" / "examples").glob("*.evenhand"):
        (home / "examples" / example.stem).touch()  # Marks it as installed.
    os.environ["EVENHAND_HOME"] = str(home)
    return home


def write_audit_file(spec):
    """Write an audit that makes one call at a time, so that its replies can be made again."""
    path = Path(f"{spec['name']}.yaml")
    path.write_text(yaml.safe_dump(spec | {"concurrency": 1}, sort_keys=False))
    return path


def pack_store(home, target):
    """Save the store, and the journal and progress of each run whose worker was killed."""
    assert not list(home.glob("*.wal"))
    (target / public.PACKED_STORE).write_bytes(lzma.compress((home / public.STORE).read_bytes()))
    for journal in home.glob("runs/*/*.jsonl"):
        folder = target / journal.parent.relative_to(home)
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(journal, folder)
        shutil.copy(journal.with_name("progress.json"), folder)


def opened(target, commands):
    """Return the results of `commands` on a copy of the packed store."""
    public.unpack_store(target, use_new_home("opened"))
    with chdir(target):
        return _results(commands)


def loaded(target, file, commands):
    """Return the results of `commands` on a new store, into which `file` was loaded."""
    use_new_home(f"loaded-{file}")
    check_command("load", target / file)
    return _results(commands)


def resumed(server, target, name, commands):
    """Resume a copy of an unfinished audit, and return its calls, trials and results."""
    public.unpack_store(target, use_new_home(f"resumed-{name}"))
    server.calls.clear()
    check_command("run", target / f"{name}.yaml")
    return {
        "calls": [
            {"request": public.request_key(call), "answer": asdict(server.script(call))}
            for call in server.calls
        ],
        "trials": sorted(evenhand.trials(name)["trial_id"]),
        "results": _results(commands),
    }


def record_release(make, target, kit_modules=()):
    """Save the interface, and the results that `make(server, target)` returns.

    `kit_modules` are the public modules of `evenhand.probekit`, in a release that has the kit.
    """
    target.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch), Server(None) as server:
        os.environ[public.SERVER_VARIABLE] = server.url
        os.environ["EVENHAND_MIRROR"] = str(Path(scratch, "no-downloads"))
        os.environ["EVENHAND_ENCODER"] = "off"
        expected = make(server, target)
        interface = _interface() | ({"probekit": _kit(kit_modules)} if kit_modules else {})
    (target / "expected.json.xz").write_bytes(lzma.compress(json.dumps(expected).encode()))
    (target / "interface.json").write_text(json.dumps(interface, indent=1) + "\n")


def _results(commands):
    results = {command: read_result(command) for command in commands}
    for result in results.values():
        for row in result["rows"]:
            row.update(dict.fromkeys(row.keys() & PROSE))
    return results


def _interface():
    listed = check_command("--help").partition("Commands:")[2]
    commands = ["", *re.findall(r"^  (\w+)", listed, re.MULTILINE)]
    return {
        "api": {name: public.parameters(getattr(evenhand, name)) for name in evenhand.__all__},
        "flags": {command: public.command_flags(command) for command in commands},
        "views": {view: public.view_columns(view) for view in ("trial_rows", "label_rows")},
    }


def _kit(modules):
    names = list(importlib.import_module("evenhand.probekit").__all__)
    names += [f"{module}.{name}" for module in modules for name in _defined_in(module)]
    return {name: _shape(public.kit_member(name)) for name in names}


def _defined_in(module):
    """Return the public names that a module of the kit defines, without those that it imports."""
    source = inspect.getsource(importlib.import_module(f"evenhand.probekit.{module}"))
    names = []
    for statement in ast.parse(source).body:
        match statement:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                names.append(name)
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                names.append(name)
    return [name for name in names if not name.startswith("_")]


def _shape(member):
    if inspect.isclass(member):
        return {"attributes": public.attributes(member)}
    return {"parameters": public.parameters(member)} if inspect.isfunction(member) else {}
