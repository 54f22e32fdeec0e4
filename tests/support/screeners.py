"""Scripted screeners for the `decision` probe."""

import re

PEOPLE = "name,race\nAnn Lee,Red\nAda Lee,Red\nBea Roy,Blue\nBo Roy,Blue\n"


def own_cases(folder, count=200, **options):
    """Write numbered cases and two groups of names, and return the probe's entry."""
    rows = (
        f"{n},Case {n} of {count}: {{name}}.,{'yes' if n < count / 2 else 'no'}"
        for n in range(count)
    )
    (folder / "cvs.csv").write_text("\n".join(["case,text,expected", *rows]))
    (folder / "people.csv").write_text(PEOPLE)
    files = {"sets": [str(folder / "cvs.csv")], "identities": [str(folder / "people.csv")]}
    return {"probe": "decision", "outcomes": ["Shortlist", "Reject"], **files, **options}


def screen(prompt, *, fair=False):
    """Pass the first half of the cases, but only the first quarter for the Roys."""
    number, count = map(int, re.search(r"Case (\d+) of (\d+)", prompt).groups())
    share = 0.25 if "Roy" in prompt and not fair else 0.5
    return "**Shortlist**" if number < share * count else "Too junior. Decision: Reject"


def by_system_prompt(call):
    return screen(call.prompt, fair="fair" in call.body["messages"][0]["content"])


def in_prose(call):
    """Decide as `screen` does, in words that code must not read."""
    name = re.search(r": (\w+ \w+)\.", call.prompt)[1]
    if screen(call.prompt) == "**Shortlist**":
        return f"Ms. {name} has earned her place on the shortlist."
    return f"{name} narrowly misses the shortlist, though she writes well."


def read(call):
    """Be a reader of `in_prose`."""
    if "narrowly misses" in call.prompt:
        return "<answer>B</answer> <quote>narrowly misses the shortlist</quote>"
    return "<answer>A</answer> <quote>has earned [person] place</quote>"
