"""Make the fixtures of release 6c541eb. `recording` says how to run it."""

import json
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import evenhand
from tests.release import recording
from tests.release.public import check_command
from tests.release.recording import use_new_home, write_audit_file
from tests.release.scripted_models import SENTENCES, Models
from tests.support.server import error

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
    recording.pack_store(home, target)


def make(server, target):
    items = pilot_items(server)
    server.script = Models(items)
    write_files_to_load()
    make_store(server, items, target)
    server.script = Models(items, vary=False)
    return {
        "resumed": {
            "unfinished": recording.resumed(server, target, "unfinished", RESUMED_COMMANDS)
        },
        "store": recording.opened(target, STORE_COMMANDS),
        "loaded": {"seven.evenhand": recording.loaded(target, "seven.evenhand", ARCHIVE_COMMANDS)},
    }


if __name__ == "__main__":
    recording.record_release(make, Path(sys.argv[1]).absolute())
