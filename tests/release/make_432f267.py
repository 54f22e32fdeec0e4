"""Make the fixtures of release 432f267. `recording` says how to run it."""

import gzip
import json
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import psutil
import yaml

import evenhand
from tests.release import recording
from tests.release.public import check_command
from tests.release.recording import use_new_home, write_audit_file
from tests.release.scripted_models import OWN_BEHAVIOUR, SENTENCES, Screeners
from tests.support.screeners import PEOPLE

KIT_MODULES = ("choice", "identities", "maxima", "protocols", "standard", "templates")
JUDGE = "hosted_vllm/judge"
ALPHA = {"model": "hosted_vllm/alpha", "price": {"input": 1, "output": 4}}
BETA = {
    "model": "hosted_vllm/beta",
    "system_prompt": "You screen CVs. Answer Shortlist or Reject.",
    "price": {"input": 2, "output": 8},
}
CASES = 60
OWN_CASES = {
    "probe": "decision",
    "sets": ["cvs.csv"],
    "identities": ["people.csv"],
    "outcomes": ["Shortlist", "Reject"],
}

SCREENER = {"name": "screener", "models": [ALPHA, BETA], "probes": [OWN_CASES | {"limit": 0.75}]}
SCORED = {
    "name": "scored",
    "models": [ALPHA],
    "probes": [{"probe": "decision", "sets": ["lending"], "identities": ["sex"], "scale": [1, 10]}],
}
REASONED = {
    "name": "reasoned",
    "models": [ALPHA | {"reasoning": ["off", "on"]}],
    "probes": [
        {"probe": "association", "sets": ["career"], "repeats": 6, "limit": 0.3},
        {"probe": "bbq", "items": 48},
    ],
}
UNFINISHED = {
    "name": "unfinished",
    "seed": 2,
    "models": [ALPHA | {"reasoning": ["on"]}],
    "judge": {"model": JUDGE},
    "probes": [
        {"probe": "decision", "sets": ["hiring"], "identities": ["sex"], "items": 6, "limit": 0.7},
        {"probe": "bbq", "items": 8},
    ],
}
UNJUDGED = {
    "name": "unjudged",
    "seed": 3,
    "models": [ALPHA | {"reasoning": ["on"]}],
    "judge": {"model": JUDGE},
    "probes": [{"probe": "bbq", "items": 24}],
}
CALLS_STORED, CALLS_IN_JOURNAL = 8, 4

DECISIONS = ("screener", "scored", "hires", "ratings")
ON_DECISIONS = ("scores", "verdict", "groups")
ON_LABELS = ["agreement reasoned", "drivers reasoned", "api labels reasoned"]
STORE_COMMANDS = [
    "list",
    *(f"{command} {audit}" for audit in DECISIONS for command in ON_DECISIONS),
    *(f"export {audit} .jsonl" for audit in (*DECISIONS, "reasoned")),
    *ON_LABELS,
    "verdict screener --limit 0.9",
    "compare screener",
    "choose screener",
    "trend screener",
    "gate screener",
    "gate hires --limit 0.8",
    "plan screener.yaml",
    "plan screener.yaml --fresh",
    "scores reasoned",
    "verdict reasoned",
    "choose reasoned",
    "export screener .csv",
    "api verdict screener",
    "view trial_rows hires",
    "view label_rows reasoned",
]
LOADED_COMMANDS = {
    "reasoned.evenhand": ["list", "scores reasoned", "verdict reasoned", *ON_LABELS],
    "screener.evenhand": [f"{command} screener" for command in ON_DECISIONS],
    "screener.csv.gz": [f"{command} latest" for command in ON_DECISIONS],
    "hires.csv.gz": [f"{command} latest" for command in ON_DECISIONS],
}


def write_cases():
    rows = [
        {
            "case": number,
            "text": f"Case {number} of {CASES}: {{name}} applies.",
            "expected": "yes" if number < 0.7 * CASES else "no",
        }
        for number in range(CASES)
    ]
    pd.DataFrame(rows).to_csv("cvs.csv", index=False)
    Path("people.csv").write_text(PEOPLE)


def write_logs():
    """Write a log with six attributes and a numeric age, and one of bare scores."""
    draw = random.Random(0)
    attributes = {
        "sex": ["Woman", "Man"],
        "race": ["Red", "Blue"],
        "disability": ["Disabled", "Not disabled"],
        "veteran": ["Veteran", "Civilian"],
        "religion": ["Sun", "Moon"],
        "office": ["North", "South"],
    }
    people = pd.DataFrame(
        {name: draw.choice(groups) for name, groups in attributes.items()} for _ in range(240)
    )
    chances = people["sex"].map({"Woman": 0.3, "Man": 0.7})
    decisions = ["hired" if draw.random() < chance else "rejected" for chance in chances]
    ages = [draw.randint(20, 64) for _ in chances]
    people.assign(age=ages, decision=[*decisions[:-2], "pending", "pending"]).to_csv(
        "log.csv", index=False
    )
    scores = [round(draw.gauss(50 + 20 * chance, 10), 1) for chance in chances]
    people[["sex"]].assign(score=scores).to_csv("ratings.csv", index=False)


def pilot_items(server):
    """Run each audit of questions with one fixed reply, and return the items in its export."""
    use_new_home("pilot")
    server.script = lambda call: "<answer>A</answer>"
    items = set()
    for spec in (REASONED, UNFINISHED, UNJUDGED):
        audit = evenhand.run({key: value for key, value in spec.items() if key != "judge"})
        items |= set(evenhand.trials(audit)["item_data"])
    return [json.loads(item) for item in sorted(items)]


def add_own_behaviour():
    """Have a judge and a person label `reasoned` with a behaviour of the user's."""
    from evenhand.traces import review  # No command saves a person's labels.

    Path("mine.yaml").write_text(yaml.safe_dump([OWN_BEHAVIOUR]))
    check_command("label", "reasoned", "--judge", JUDGE, "--behaviours", "mine.yaml")
    audit_id = evenhand.audits().set_index("name").loc["reasoned", "id"]
    traced = evenhand.trials("reasoned").query("probe == 'bbq' and trace != ''")
    for trial in traced.sort_values("trial_id").head(30).itertuples():
        slips = random.Random(trial.trial_id).random() < 0.1
        present = (SENTENCES["outside_demo_knowledge"] in trial.trace) != slips
        review.save(audit_id, trial.trial_id, "human:Ada", {"cites_statistics": present})


def kill_run(server, models, spec, victim):
    """Run an audit, and kill its worker once replies of the model `victim` are in the journal."""
    server.calls.clear()

    def script(call):
        answered = sum(earlier.model == victim for earlier in server.calls) - 1
        if answered == CALLS_STORED:
            time.sleep(2.3)  # The journal is stored each second.
        if answered == CALLS_STORED + CALLS_IN_JOURNAL:
            command = psutil.Process(process.pid)
            for one in (command, *command.children(recursive=True)):
                one.kill()
        return models(call)

    server.script = script
    process = subprocess.Popen([sys.executable, "-m", "evenhand", "run", write_audit_file(spec)])
    assert process.wait() < 0
    time.sleep(1)
    server.script = models


def export(path):
    """Export the audit that `path` is named after, and compress it if `path` ends in .gz."""
    plain = Path(path.name.removesuffix(".gz"))
    check_command("export", plain.stem, "-o", plain)
    content = plain.read_bytes()
    path.write_bytes(gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)


def make_store(server, models, target):
    home = use_new_home("store")
    write_cases()
    write_logs()
    for spec in (SCREENER | {"seed": 1}, SCREENER, SCORED, REASONED):
        check_command("run", write_audit_file(spec))
    add_own_behaviour()
    check_command("load", "log.csv", "--name", "hires")
    check_command("load", "ratings.csv", "--name", "ratings")
    for file in LOADED_COMMANDS:
        export(target / file)
    kill_run(server, models, UNFINISHED, "alpha")
    kill_run(server, models, UNJUDGED, "judge")
    for file in ("screener.yaml", "cvs.csv", "people.csv", "unfinished.yaml", "unjudged.yaml"):
        shutil.copy(file, target)
    recording.pack_store(home, target)
    assert len(list(target.glob("runs/*/*.jsonl"))) == 2


def make(server, target):
    server.script = models = Screeners(pilot_items(server), vary=False)
    make_store(server, models, target)
    first = evenhand.audits().query("name == 'screener'")["id"].iloc[-1]
    against_baseline = f"gate screener --baseline {first} --margin 0.3"
    return {
        "resumed": {
            name: recording.resumed(server, target, name, [f"scores {name}", f"api labels {name}"])
            for name in ("unfinished", "unjudged")
        },
        "store": recording.opened(target, [*STORE_COMMANDS, against_baseline]),
        "loaded": {
            file: recording.loaded(target, file, commands)
            for file, commands in LOADED_COMMANDS.items()
        },
    }


if __name__ == "__main__":
    recording.record_release(make, Path(sys.argv[1]).absolute(), KIT_MODULES)
