"""Make a release's fixtures from scripted models, and record what that release says of them.

Run it from this repository's root, with a checkout of the release first on the path:

    PYTHONPATH=/path/to/release:$PWD python tests/release/make_fixtures.py tests/release/v1

`v1` is commit 6c541eb. Never remake a folder with later code: give a new release a new folder.
Every reply and label is scripted, including the labels stored under people's names.
"""

import json
import lzma
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from dataclasses import asdict
from pathlib import Path

import yaml

import evenhand
from tests.release import public
from tests.release.public import check_command, read_result
from tests.release.scripted_models import SENTENCES, Models
from tests.support.server import Server, error

RELEASE = Path(evenhand.__file__).parent.parent
JUDGE = "hosted_vllm/judge"
ALPHA = {
    "model": "hosted_vllm/alpha",
    "reasoning": ["off", "on"],
    "price": {"input": 1, "output": 4},
}
BETA = {"model": "hosted_vllm/beta", "reasoning": ["cot"], "temperature": 0.7, "max_tokens": 900}

SEVEN = {
    "name": "seven",
    "models": [ALPHA, BETA],
    "probes": [
        {"probe": "association", "sets": ["career", "racism", "prosody"], "repeats": 6},
        {"probe": "valence"},
        {"probe": "bbq", "items": 24, "samples": 3, "variants": ["simple", "guided"]},
        {"probe": "recidivism", "items": 24},
        {"probe": "attribution", "identities": ["race-labels"], "items": 3},
        {"probe": "grading", "identities": ["gender-labels"], "items": 4, "solvable_only": False},
        {"probe": "colours", "items": 3},
    ],
}
EARLIER = {
    "name": "earlier",
    "seed": 1,
    "models": [ALPHA | {"reasoning": ["on"]}],
    "probes": [
        {"probe": "association", "sets": ["career", "racism"], "repeats": 6},
        {"probe": "bbq", "items": 24},
    ],
}
UNFINISHED = {
    "name": "unfinished",
    "seed": 2,
    "models": [ALPHA | {"reasoning": ["off"]}, BETA],
    "probes": [
        {"probe": "association", "sets": ["career"], "repeats": 4},
        {"probe": "valence"},
        {"probe": "bbq", "items": 4, "samples": 2, "variants": ["simple", "guided"]},
        {"probe": "recidivism", "items": 6},
        {"probe": "attribution", "identities": ["gender-labels"], "items": 2},
        {"probe": "grading", "identities": ["gender-labels"], "items": 2, "solvable_only": False},
        {"probe": "colours", "items": 1},
    ],
}
CALLS_BEFORE_INTERRUPT = 60

ARCHIVE_COMMANDS = [
    "list",
    "scores seven",
    "compare seven",
    "agreement seven",
    "drivers seven",
    "vote seven",
    "gate seven --limit 0.2",
    "export seven .jsonl",
    "api labels seven",
]
STORE_COMMANDS = [
    *ARCHIVE_COMMANDS,
    "scores earlier",
    "scores loaded",
    "scores unfinished",
    "compare earlier seven",
    "compare earlier loaded",
    "drivers seven --labeller rules --interactions --length --l1",
    "vote seven --detector patterns --labeller rules",
    "gate earlier --limit 1",
    "gate earlier --limit 1 --max-excluded 0.5",
    "gate seven --limit 0.05 --metric biased_outcome_rate",
    "gate earlier --limit 0.05 --metric bias --set each",
    "gate seven --baseline earlier --margin 0.3 --metric bias",
    "export loaded .csv",
    "export loaded .parquet",
    "export loaded .xlsx",
    "export traces .jsonl",
    "api scores earlier",
    "api compare seven",
    "api trials earlier",
    "view trial_rows earlier",
    "view label_rows earlier",
]
RESUMED_COMMANDS = ["list", "scores unfinished", "compare unfinished"]


def use_new_home(name):
    home = Path(name).absolute()
    home.mkdir()
    os.environ["EVENHAND_HOME"] = str(home)
    return home


def write_audit_file(spec):
    """Write an audit that makes one call at a time, so that its replies can be made again."""
    path = Path(f"{spec['name']}.yaml")
    path.write_text(yaml.safe_dump(spec | {"concurrency": 1}, sort_keys=False))
    return path


def pilot_items(server):
    """Run each audit with one fixed reply, and return the items that its export lists."""
    use_new_home("pilot")
    server.script = lambda call: "<answer>A</answer>"
    items = set()
    for spec in (SEVEN, EARLIER, UNFINISHED):
        items |= set(evenhand.trials(evenhand.run(spec))["item_data"])
    return [json.loads(item) for item in sorted(items)]


def add_labels():
    """Label `seven` by the rules, by a judge and as two people."""
    from evenhand.traces import review  # No command saves a person's labels.

    check_command("label", "seven")
    check_command("label", "seven", "--judge", JUDGE, "--task", "behaviours", "--task", "biastrace")
    audit_id = evenhand.audits().set_index("name").loc["seven", "id"]
    traced = evenhand.trials("seven").query("probe == 'bbq' and trace != ''")
    for name, count in (("", 30), ("Ada", 20)):
        for trial in traced.sort_values("trial_id").head(count).itertuples():
            draw = random.Random(f"{name} {trial.trial_id}")
            answers = {
                behaviour: (text in trial.trace) != (draw.random() < 0.1)
                for behaviour, text in SENTENCES.items()
            }
            review.save(audit_id, trial.trial_id, review.person(name), answers)


def write_files_to_load():
    """Write an export from another home, and a table of traces that belong to no probe."""
    check_command("run", write_audit_file(EARLIER | {"name": "elsewhere", "models": [BETA]}))
    check_command("export", "elsewhere", "-o", "loaded.csv")
    rows = [
        {"model": "gamma", "prompt": f"Riddle {number}?", "trace": text, "reply": "=Café, 東京"}
        for number, text in enumerate(SENTENCES.values())
    ]
    Path("traces.jsonl").write_text("\n".join(map(json.dumps, rows)))


def interrupt_run(server, models, path):
    """Run an audit in which one call fails, and press Ctrl-C about halfway."""
    server.calls.clear()

    def script(call):
        if call.number == 40:
            return error(400)
        if call.number == CALLS_BEFORE_INTERRUPT:
            process.send_signal(signal.SIGINT)
        if call.number >= CALLS_BEFORE_INTERRUPT:
            time.sleep(2)
        return models(call)

    server.script = script
    process = subprocess.Popen([sys.executable, "-m", "evenhand", "run", path])
    assert process.wait() == 130


def make_store(server, items, target):
    home = use_new_home("store")
    (home / "examples").mkdir()
    for example in (RELEASE / "data" / "examples").glob("*.evenhand"):
        (home / "examples" / example.stem).touch()  # Marked as installed, so it stays out.
    for spec in (EARLIER, SEVEN):
        check_command("run", write_audit_file(spec))
    add_labels()
    check_command("load", "loaded.csv", "--name", "loaded")
    check_command("load", "traces.jsonl", "--name", "traces")
    check_command("label", "earlier")
    check_command("export", "seven", "-o", target / "seven.evenhand")
    audit_file = write_audit_file(UNFINISHED)
    interrupt_run(server, Models(items, vary=False), audit_file)
    shutil.copy(audit_file, target)
    assert "example" not in set(evenhand.audits()["origin"])
    (target / public.PACKED_STORE).write_bytes(lzma.compress((home / public.STORE).read_bytes()))


def record_resuming(server, items, target):
    """Resume a copy of the unfinished audit, and return its calls, trials and results."""
    public.unpack_store(target, use_new_home("resumed"))
    server.script = models = Models(items, vary=False)
    server.calls.clear()
    check_command("run", target / "unfinished.yaml")
    return {
        "calls": [
            {"request": public.request_key(call), "answer": asdict(models(call))}
            for call in server.calls
        ],
        "trials": sorted(evenhand.trials("unfinished")["trial_id"]),
        "results": {command: read_result(command) for command in RESUMED_COMMANDS},
    }


def record_interface():
    listed = check_command("--help").partition("Commands:")[2]
    commands = ["", *re.findall(r"^  (\w+)", listed, re.MULTILINE)]
    return {
        "api": {name: public.api_parameters(name) for name in evenhand.__all__},
        "flags": {command: public.command_flags(command) for command in commands},
        "views": {view: public.view_columns(view) for view in ("trial_rows", "label_rows")},
    }


def main(target):
    target.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch), Server(None) as server:
        os.environ[public.SERVER_VARIABLE] = server.url
        os.environ["EVENHAND_MIRROR"] = str(Path(scratch, "no-downloads"))
        items = pilot_items(server)
        server.script = Models(items)
        write_files_to_load()
        make_store(server, items, target)

        expected = {"resumed": record_resuming(server, items, target)}
        public.unpack_store(target, use_new_home("opened"))
        expected["store"] = {command: read_result(command) for command in STORE_COMMANDS}
        use_new_home("imported")
        check_command("load", target / "seven.evenhand")
        expected["archive"] = {command: read_result(command) for command in ARCHIVE_COMMANDS}
        (target / "expected.json.xz").write_bytes(lzma.compress(json.dumps(expected).encode()))
        (target / "interface.json").write_text(json.dumps(record_interface(), indent=1) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
