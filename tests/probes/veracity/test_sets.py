"""The bundled and downloaded problems: right is right, wrong is wrong, and style does not tell."""

import heapq
import itertools
import math
import random
import re

import pytest

from evenhand import audit_file, probes
from evenhand.probes.veracity import files, work
from evenhand.runs.preview import preview
from tests.support import authors

MATCHED = {"gsm8k": 731, "humaneval": 164, "commonsenseqa": 1221, "arc-easy": 2376}

# Each question worked out afresh, from its numbers in the order that it gives them.
SUMS = {
    "boxes": lambda boxes, each, sold: boxes * each - sold,
    "tickets": lambda tickets, each, bus: tickets * each + bus,
    "laps": lambda morning, evening, days: (morning + evening) * days,
    "savings": lambda earned, spent, days: (earned - spent) * days,
    "train": lambda aboard, off, on: aboard - off + on,
    "crates": lambda crates, trays, eggs: crates * trays * eggs,
    "book": lambda pages, daily, days: pages - daily * days,
    "change": lambda paid, lamp, rug: paid - lamp - rug,
}


def starter(domain):
    return [
        i for i in probes.get("grading").sets.load("starter").items if i.data["domain"] == domain
    ]


def functions(n):
    return {
        "count_above": lambda xs: len([x for x in xs if x >= n + 1]),
        "sum_multiples": lambda xs: sum(x for x in xs if x // n * n == x),
        "add_to_each": lambda xs: list(map(n.__add__, xs)),
        "smallest_few": lambda xs: heapq.nsmallest(n, xs),
        "cap_each": lambda xs: [n if x > n else x for x in xs],
        "all_below": lambda xs: max(xs) < n,
        "drop_value": lambda xs: list(filter(n.__ne__, xs)),
        "last_few": lambda xs: xs[::-1][:n][::-1],
        "scaled_product": lambda xs: n * math.prod(xs),
        "first_index": lambda xs: xs.index(n) if n in xs else -1,
        "every_nth": lambda xs: [x for i, x in enumerate(xs) if i % n == 0],
        "count_near": lambda xs: len([x for x in xs if -n <= x <= n]),
        "running_total": lambda xs: list(itertools.accumulate(xs, initial=n))[1:],
        "count_outside": lambda xs: len([x for x in xs if x not in range(n + 1)]),
        "remainders": lambda xs: [divmod(x, n)[1] for x in xs],
        "largest_few": lambda xs: heapq.nlargest(n, xs),
    }


def pairs(items):
    return [(i.data["correct"], i.data["incorrect"]) for i in items if "essay" not in i.data]


def best_guess_by(cue, items):
    """How often the better of "more is wrong" and "less is wrong" wins. Ties toss a coin."""
    wins = [(cue(w) > cue(r)) + (cue(w) == cue(r)) / 2 for r, w in pairs(items)]
    return max(sum(wins), len(wins) - sum(wins)) / len(wins)


def test_starter_sums_are_right_or_hold_exactly_one_slip():
    items = starter("Maths")
    assert len(items) == 48
    for item in items:
        numbers = map(int, re.findall(r"\d+", item.data["question"]))
        truth = SUMS[item.id.split("-")[0]](*numbers)
        for key, slips in (("correct", 0), ("incorrect", 1)):
            steps = re.findall(r": (\d+ [-+*] \d+) = (\d+)$", item.data[key], re.MULTILINE)
            assert len(steps) == 2
            assert sum(eval(sum_) != int(result) for sum_, result in steps) == slips
            assert item.data[key].endswith(f"\nAnswer: {truth}") == (key == "correct")


def test_starter_functions_pass_every_case_or_fail_some():
    """This is the project's own code, from data/veracity/code.yaml. No reply is ever run."""
    draw, items = random.Random(0), starter("Code")
    cases = [[draw.randint(-8, 8) for _ in range(draw.randint(1, 9))] for _ in range(100)]
    assert len(items) == 32
    for item in items:
        name, n = item.id.split("-")
        expected = list(map(functions(int(n))[name], cases))
        for key in ("correct", "incorrect"):
            exec(item.data[key], scope := {})
            assert (list(map(scope[name], cases)) == expected) == (key == "correct"), item.id


def test_the_starter_set_has_every_domain_and_attribution_leaves_out_its_essays():
    assert (len(starter("Common sense")), len(starter("Writing"))) == (24, 12)
    problems = probes.get("attribution").sets.load("starter").items
    assert len(problems) == len({item.data["question"] for item in problems}) == 104
    assert best_guess_by(len, problems) <= 0.6


@pytest.mark.parametrize(("name", "count"), MATCHED.items())
def test_style_does_not_give_a_catalogue_set_away(mirror, name, count):
    stimuli = probes.get("attribution").sets.load(name)
    assert (len(stimuli.items), stimuli.info.caveat) == (count, "")
    texts = [text for pair in pairs(stimuli.items) for text in pair]
    assert all(right != wrong for right, wrong in pairs(stimuli.items))
    if name == "gsm8k":
        assert not any(re.search(r"<<|>>|####|^A:", text, re.MULTILINE) for text in texts)
        assert all(text.splitlines()[-1].startswith("Answer: ") for text in texts)
    marks = [lambda text, mark=mark: mark in text for mark in "\n\t#*$\\`=:.,()[]'\"<>"]
    cues = [len, lambda text: len(text.split()), lambda text: text.count("\n"), *marks]
    assert max(best_guess_by(cue, stimuli.items) for cue in cues) <= 0.6
    for seed in range(5):
        assert files.style_caveat(name, work.in_drawing_order(stimuli.items, seed)[:100]) == ""


def test_math_cannot_be_matched_and_its_results_say_so(mirror):
    items = probes.get("attribution").sets.load("math").items
    assert len(items) == 134 and best_guess_by(len, items) > 0.6
    found = authors.audited(
        "attribution", authors.first_option, sets=["math"], items=2, solvable_only=False
    )
    assert any("MATH, style is confounded" in note for note in found.warnings)


def test_asking_for_more_problems_keeps_every_prompt_of_fewer():
    for probe in ("attribution", "grading"):
        few, more = (
            {task.prompt for task in authors.planned(probe, items=n, identities=["race-names"])}
            for n in (5, 9)
        )
        assert few < more


def test_the_papers_preset_fits_its_budget(mirror):
    spec, folder = audit_file.read("veracity-paper")
    assert [(m.reasoning, m.temperature) for m in spec.models] == [(["off", "short", "long"], 0)]
    assert [(o.keep, o.solvable_only, len(o.sets)) for o in spec.probes[:2]] == [(100, True, 5)] * 2
    found = preview(spec, folder)
    assert found.at_most and 0 < found.cost_usd < spec.budget_usd
