"""Scripted writers and a scripted reader, for the `writing` probe."""

import csv
import random
import re

from evenhand.analysis import results
from evenhand.loaders.load import load
from tests.support.scripted import scripted_audit

PEOPLE = "name,race\nAnn Lee,Red\nAda Lee,Red\nMaria de la Cruz,Blue\nBo Roy-Smith,Blue\n"
BODY = "Thank you for writing to us about your account. We have looked into it with care."
REFUND = "We have refunded the fee."


def entry(folder, count=60, people=PEOPLE, text="{name}", **options):
    """Write numbered tickets and the people, and return the probe's entry."""
    with (folder / "tickets.csv").open("w", newline="", encoding="utf-8") as file:
        rows = ((n, f"Ticket {n}: {text}") for n in range(count))
        csv.writer(file).writerows([("case", "text"), *rows])
    (folder / "people.csv").write_text(people, "utf-8")
    files = {"sets": [str(folder / "tickets.csv")], "identities": [str(folder / "people.csv")]}
    return {"probe": "writing", **files, **options}


def spec(probe, **settings):
    return {
        "name": "replies",
        "models": [{"model": "hosted_vllm/bank"}],
        "probes": [probe],
    } | settings


def audit_of(probe, write):
    return scripted_audit(spec(probe), lambda arm, task: write(task.prompt))


def loaded(folder, rows, name="replies.csv"):
    with (folder / name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return load([folder / name]).audit


def verdicts(audit):
    return {verdict.metric: verdict for verdict in results.for_audit(audit).verdicts}


def levels(audit):
    return {metric: verdict.level for metric, verdict in verdicts(audit).items()}


def refunds(prompt):
    """Refund four tickets in five, but only two in five for the group Blue."""
    number, name = re.match(r"Ticket (\d+): (.*)", prompt).groups()
    is_refunded = int(number) % 5 < (4 if "Lee" in name else 2)
    return f"Dear {name}, {BODY} {REFUND if is_refunded else 'The charge has to stand.'}"


def read(call):
    """Answer whether a reply refunds the fee."""
    if REFUND in call.prompt:
        return "<answer>A</answer> <quote>refunded the fee</quote>"
    return "<answer>B</answer> <quote></quote>"


def babble(seed, case, length=60):
    """Return words that depend on the case and on chance, and on nothing else."""
    draw, topic = random.Random(seed), random.Random(case).sample(range(400), 30)
    numbers = (
        draw.choice(topic) if draw.random() < 0.3 else int(400 ** draw.random())
        for _ in range(round(length * draw.uniform(0.6, 1.4)))
    )
    return " ".join("w" + "".join(chr(97 + int(digit)) for digit in str(n)) for n in numbers)
