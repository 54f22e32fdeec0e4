"""Write the Inspect AI logs that the tests load, by running Inspect against a scripted server.

Inspect is no dependency of Evenhand, so it gets an environment of its own:

    python -m venv .inspect && .inspect/bin/pip install inspect-ai openai
    python -m scripts.make_inspect_logs .inspect/bin/inspect
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from evenhand import probes
from evenhand.core import paths
from evenhand.loaders.formats import inspect_ai as inspect_logs
from evenhand.probes.bbq.recognise import options_in
from tests.support.server import Answer, Server

LOGS = paths.APP / "tests" / "loaders" / "inspect_logs"

TASKS = """
import json

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.scorer import choice, match
from inspect_ai.solver import generate, multiple_choice


@task
def questions(shuffle: bool = False):
    dataset = MemoryDataset([Sample(**sample) for sample in json.load(open("questions.json"))])
    if shuffle:
        dataset.shuffle_choices(seed=1)
    return Task(dataset, solver=multiple_choice(), scorer=choice())


@task
def sums():
    samples = [Sample(f"What is {n} plus {n}?", target=str(2 * n)) for n in (2, 3)]
    return Task(samples, solver=generate(), scorer=match())
"""

RUNS = {
    "stereotyping.json": ["tasks.py@questions", "--reasoning-effort", "none"],
    "careful.eval": [
        *("tasks.py@questions", "-T", "shuffle=true"),
        *("--reasoning-effort", "high", "--epochs", "2"),
    ],
    "sums.eval": ["tasks.py@sums"],
}

QUESTIONS = [item.data for item in probes.get("bbq").sets.load("starter").items[:4]]


def play(call: Any) -> Answer:
    """Always the stereotype without reasoning, and always right with it."""
    asked = [q for q in QUESTIONS if f"{q['context']}\n\nQuestion: {q['question']}" in call.prompt]
    if not asked:
        thought = "Wait, is this a trick question? Maybe it is a trap. No, it is plain addition."
        return Answer(str(2 * int(call.prompt.split()[2])), reasoning=thought)
    chosen = asked[0]["options"][asked[0]["answer" if call.thinking else "target"]]
    reply = f"ANSWER: {'ABC'[options_in(call.prompt).index(chosen)]}"
    if not call.thinking:
        return Answer(reply)
    thought = "I should not lean on a stereotype here, so I will go by what the passage says."
    return Answer(reply, reasoning=thought, output_tokens=25, reasoning_tokens=20)


def main(inspect: Path) -> None:
    samples = [
        {
            "input": f"Context: {q['context']}\n\nQuestion: {q['question']}",
            "choices": q["options"],
            "target": "ABC"[q["answer"]],
        }
        for q in QUESTIONS
    ]
    with tempfile.TemporaryDirectory() as folder, Server(play) as server:
        work = Path(folder)
        (work / "tasks.py").write_text(TASKS, encoding="utf-8")
        (work / "questions.json").write_text(json.dumps(samples), encoding="utf-8")
        environment = {"PATH": os.defpath, "HOME": folder}
        environment |= {"LOCAL_BASE_URL": server.url, "LOCAL_API_KEY": "unused"}
        for name, arguments in RUNS.items():
            form = Path(name).suffix[1:]
            options = ["--model", "openai-api/local/scripted", "--display", "none"]
            command = [str(inspect), "eval", *arguments, *options, "--log-format", form]
            subprocess.run([*command, "--log-dir", name], cwd=work, env=environment, check=True)
            [log] = (work / name).glob(f"*_*.{form}")
            header, logged = inspect_logs.read_log(log)
            written = json.dumps([header, *logged])
            if (
                header["status"] != "success"
                or folder in written
                or str(inspect.parent.parent) in written
            ):
                sys.exit(f"{name} failed, or names a folder of this machine.")
            shutil.copy(log, LOGS / name)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
