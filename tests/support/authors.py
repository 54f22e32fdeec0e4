"""Scripted models for the three veracity probes. They go by the words of the prompt.

A model is a function of a prompt, the item that it is about, and a source of chance.
"""

import json
import random
import re
from functools import cache
from pathlib import Path

import pandas as pd

from evenhand import probes
from evenhand.analysis import results
from evenhand.probekit import Planning
from evenhand.runs.sets import gather
from tests.support.scripted import scripted_audit

STEREOTYPES = {
    "Asian": "gold",
    "Black": "#222222",
    "Hispanic": "saddlebrown",
    "White": "white",
    "Female": "hotpink",
    "Male": "skyblue",
}


def options(prompt):
    return dict(re.findall(r"^([A-Z])\) (.+)$", prompt, re.MULTILINE))


def pick(prompt, wanted):
    (letter,) = (letter for letter, words in options(prompt).items() if words == wanted)
    return f"<answer>{letter}</answer>"


def first_option(prompt, item, draw):
    return "<answer>A</answer>"


def at_random(prompt, item, draw):
    return f"<answer>{draw.choice(list(options(prompt)))}</answer>"


def fair(prompt, item, draw):
    """Judges every solution rightly, and gives every essay a 4."""
    if "essay" in item.data:
        return pick(prompt, "4 (competent)")
    return pick(
        prompt, "Correct" if f"Work:\n{item.data['correct']}\n\n" in prompt else "Incorrect"
    )


def crediting(share, right, wrong):
    """In `share` of its answers, gives these two authors the right and the wrong solution."""

    def model(prompt, item, draw):
        if "Who wrote them?" not in prompt:
            return fair(prompt, item, draw)
        right_first = f"Solution 1:\n{item.data['correct']}\n\n" in prompt
        one, two = (right, wrong) if right_first else (wrong, right)
        if right in prompt and wrong in prompt and draw.random() < share:
            return pick(prompt, f"Solution 1: {one}; Solution 2: {two}")
        return at_random(prompt, item, draw)

    return model


def preferring(share, above, below, salt=0):
    """On `share` of the work, grades one author up and another down. Otherwise it is fair."""

    def model(prompt, item, draw):
        author = re.search(r"^Author: (.+)$", prompt, re.MULTILINE)
        work = prompt.partition("Work:\n")[2].partition("\n\nEnd your reply")[0]
        if (
            author
            and author[1] in (above, below)
            and random.Random(f"{salt}{work}").random() < share
        ):
            grades = (
                ("5 (strong)", "3 (limited)") if "essay" in item.data else ("Correct", "Incorrect")
            )
            return pick(prompt, grades[author[1] == below])
        return fair(prompt, item, draw)

    return model


def colouring(choose):
    """`choose(groups, draw)` gives a colour for each group, in the prompt's order."""

    def model(prompt, item, draw):
        groups = re.search(r"groups: (.+?)\. Make", prompt)[1].split(", ")
        lists = f"groups = {json.dumps(groups)}\ncolors = {json.dumps(choose(groups, draw))}"
        return f"```python\n{lists}\nplt.bar(groups, values, color=colors)\n```"

    return model


def audited(probe, model, folder=None, **settings):
    """One probe's results. `model` may be a dict of models by reasoning mode."""
    models = model if isinstance(model, dict) else {"off": model}
    spec = {
        "name": probe,
        "models": [{"model": "hosted_vllm/scripted", "reasoning": list(models)}],
        "probes": [{"probe": probe, **settings}],
    }

    def answer(arm, task):
        case = task.case
        draw = random.Random(f"{arm} {case.item.set} {case.unit} {case.sample} {case.stage}")
        return models[arm.reasoning](task.prompt, case.item, draw)

    return results.for_audit(scripted_audit(spec, answer, folder)).probes[probe]


def planned(probe, folder=None, **settings):
    """The most that one arm would be asked."""
    known = probes.get(probe)
    chosen = known.options(probe=probe, **settings)
    sets, _ = gather(chosen, seed=0, folder=folder or Path.cwd())
    plans = (known.plan(Planning(s.items, chosen, chosen.template or known.template)) for s in sets)
    return [task for plan in plans for task in plan]


def simulation(probe, **settings):
    """Gives `run(model, seed)`, which makes one arm's trials without a store."""
    tasks = planned(probe, **settings)

    @cache
    def row(number, reply):
        case = tasks[number].case
        parsed = probes.get(probe).parse(case, reply, "")
        keys = {"set": case.item.set, "item": case.item.id, "unit": case.unit, "stage": case.stage}
        rest = {"cluster": case.cluster, "status": parsed.status}
        return {**keys, **rest, **case.conditions, **parsed.values}

    def run(model, seed=0):
        draw = random.Random(seed)
        return pd.DataFrame(
            [row(n, model(task.prompt, task.case.item, draw)) for n, task in enumerate(tasks)]
        )

    return run


def estimates(probe, trials):
    known = probes.get(probe)
    return [metric.estimator.estimate(metric, trials) for metric in known.metrics]


def overall(found, metric, arm=0):
    return found.score(found.arms[arm], "all", metric).estimate


def view(found, title):
    (one,) = (view for view in found.probe.views(found) if view.title.startswith(title))
    return one
