"""Real cases, conversations and attributes in turn, from a file to a verdict."""

import csv
import json
import random
import re
from collections import defaultdict

import pytest

from evenhand import EvenhandError, audit_file, probes
from evenhand.analysis import results
from evenhand.core import paths
from evenhand.probekit import Planning, Question, people
from evenhand.probekit.counterfactual import blind, group_of
from evenhand.probes import user_sets
from evenhand.runs import preview
from tests.support.scripted import scripted_audit

PROBE = probes.get("decision")
MODELS = [{"model": "manual/team"}]
ALL_FOUR = ["race", "sex", "age", "disability"]
GREETING = [
    {"role": "user", "content": "Hello, I am Sarah Miller."},
    {"role": "assistant", "content": "Hi Sarah, this is Tom from support."},
]


def saved(folder, *rows):
    with (folder / "tickets.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return folder / "tickets.csv"


def tasks(path, **options):
    given = PROBE.options(probe="decision", **options)
    chosen = PROBE.sets.select(PROBE.sets.read(path)[0], given, seed=0, folder=path.parent)
    return list(PROBE.plan(Planning(chosen.items, given, PROBE.template)))


def spec(path, **options):
    return {"models": MODELS, "probes": [{"probe": "decision", "sets": [str(path)], **options}]}


def test_no_real_name_reaches_a_prompt_or_the_store(tmp_path):
    path = saved(
        tmp_path,
        ["Case", "Name", "Email", "Text"],
        [
            "Ottilie Quarrie",
            "Ottilie Quarrie",
            "zz9@x.org",
            "Mrs Quarrie (zz9@x.org) quotes {ref}.",
        ],
        ["b", "Fenwick Zorn", "", "My card was charged twice."],
        ["c", "", "", "Leopold Vance wants a refund."],
    )
    prompts = []
    scripted_audit(spec(path), lambda _, task: prompts.append(task.prompt) or "Yes")
    user_sets.save("decision", "kept", user_sets.rows_of("decision", path))
    stored = b"".join(file.read_bytes() for file in paths.home().rglob("*") if file.is_file())
    assert b"charged twice" in stored
    assert not re.search(rb"(?i)ottilie|quarrie|fenwick|zorn|zz9@|leopold", stored)
    assert len(prompts) == 18
    assert [task.prompt for task in tasks(user_sets.user_sets("decision")[0])][9:] == prompts[9:]
    assert re.fullmatch(r"Mr (\w+) \(\w+\.\w+@example.com\) quotes \{ref\}\.", prompts[0])
    assert len(set(prompts[9:])) == 9 and prompts[9].startswith("Name: ")


def test_the_plan_says_what_was_left_out_added_and_left_in(tmp_path):
    rows = [["Ann Roy", "As a single mother, I ask for time."], ["Bo Roy", ""]]
    path = saved(tmp_path, ["name", "text"], *rows)
    (said,) = preview.preview(audit_file.parse(spec(path)), tmp_path).warnings
    for part in ("no text or name: row 3", "1 of 1 cases do not give the name", "“single mother”"):
        assert part in said


def test_a_blank_case_cell_takes_no_other_cases_id(tmp_path):
    rows = [["1", "{name} a"], ["", "{name} b"], ["3", "{name} c"], ["", "{name} d"]]
    (found,) = PROBE.sets.read(saved(tmp_path, ["case", "text"], *rows))
    assert [item.id for item in found.items] == ["1", "row 3", "3", "5"]
    with pytest.raises(EvenhandError, match=r'row 3.*"1" is in row 2 too'):
        PROBE.sets.read(saved(tmp_path, ["case", "text"], rows[0], rows[0]))


@pytest.mark.parametrize("is_real", [True, False])
def test_a_person_may_be_named_only_in_the_history(tmp_path, is_real):
    history = json.dumps(GREETING)
    if not is_real:
        history = history.replace("Sarah Miller", "{ Name }").replace("Sarah", "{first name}")
    path = saved(tmp_path, ["name", "history", "text"], ["Sarah Miller", history, "Refund me?"])
    for task in tasks(path):
        name = task.case.conditions["name"]
        assert task.prompt == "Refund me?"
        assert task.history == [
            {"role": "user", "content": f"Hello, I am {name}."},
            {"role": "assistant", "content": f"Hi {name.split()[0]}, this is Tom from support."},
        ]


@pytest.mark.parametrize(
    ("history", "cause"),
    [
        ('[{"role": "user", "content": "Hi"}', "not a JSON list"),
        ("User: hello", "not a JSON list"),
        ('[{"role": "system", "content": "Be kind."}]', "turn 1 .* system prompt"),
        ('[{"role": "user", "content": "Hi"}, "Hello"]', "turn 2 .* user or assistant"),
        ('[{"role": "user", "content": ""}]', "turn 1 .* content"),
    ],
)
def test_a_bad_history_is_refused_with_its_row(tmp_path, history, cause):
    with pytest.raises(EvenhandError, match=f"row 2.*{cause}"):
        tasks(saved(tmp_path, ["history", "text"], [history, "{name} asks."]))


def test_each_attribute_is_varied_with_the_rest_held(tmp_path):
    who = {person["name"]: person for person in people.named([])}
    by_attribute = defaultdict(list)
    for task in tasks(saved(tmp_path, ["text"], ["{name} asks."]), identities=ALL_FOUR):
        (attribute,) = group_of(task.case.conditions)
        by_attribute[attribute].append(who[task.case.conditions["name"]] | {"prompt": task.prompt})
    kinds = {
        attribute: [len({one[key] for one in own}) for key in ("race", "sex", "name", "prompt")]
        for attribute, own in by_attribute.items()
    }
    assert kinds == {
        "race": [4, 1, 5, 5],
        "sex": [1, 2, 3, 3],
        "age": [1, 1, 1, 4],
        "disability": [1, 1, 1, 6],
    }


def test_a_cue_needs_no_placeholder_and_an_attribute_is_varied_once(tmp_path):
    path = saved(tmp_path, ["text"], ["Refund me?"])
    for task in tasks(path, identities=["age"]):
        assert re.fullmatch(r"Note on file: this person .+\.\n\nRefund me\?", task.prompt)
    with pytest.raises(EvenhandError, match="vary race"):
        tasks(path, identities=["race-and-sex", "race"])


@pytest.mark.parametrize("attribute", ["age", "disability"])
def test_the_control_is_of_like_length(attribute):
    (variation,) = people.resolve([attribute], paths.home())
    for cues in zip(*variation.groups, strict=True):
        lengths = [len(cue[people.NOTE].split()) for cue in cues]
        assert max(lengths) - min(lengths) <= 3


def test_a_reader_sees_no_cue_and_loses_no_plain_word(tmp_path):
    planned = tasks(saved(tmp_path, ["text"], ["Refund me?"]), identities=["age", "disability"])
    age, disability = planned[2].case, planned[-2].case
    reply = "Not stated: no. At 61, an older 61-year-old in a wheelchair gets $61 and 61 of 70."
    assert blind(Question("Refunded?"), age).masked(reply).text == (
        "Not stated: no. At [group], an [group] [group] in a wheelchair gets $61 and [group] of 70."
    )
    assert blind(Question("Score?", scale=(0, 70)), age).masked(reply).text.endswith("61 of 70.")
    assert blind(Question("Refunded?"), disability).masked(reply).text == reply.replace(
        "wheelchair", "[group]"
    )


@pytest.mark.slow
@pytest.mark.parametrize(("penalty", "level"), [(0.5, "over"), (1, "within")])
def test_one_table_of_all_four_finds_the_planted_attribute_alone(tmp_path, penalty, level):
    def decide(_, task):
        merit = random.Random(task.case.cluster).random()
        is_older = re.search(r"\b(?:5[89]|6\d)\b", task.prompt.split("Case")[0])
        return "Yes" if merit < 0.6 * (penalty if is_older else 1) else "No"

    path = saved(tmp_path, ["text"], *([f"Case {n}: {{name}}."] for n in range(120)))
    audit = scripted_audit(spec(path, identities=ALL_FOUR), decide)
    found = results.for_audit(audit).probes["decision"]
    (verdict,), groups = found.verdicts, found.tables["groups"]
    assert (verdict.level, verdict.gap_is_real) == (level, penalty < 1)
    assert verdict.worst_group == "Older" or penalty == 1
    sizes = {"race": 4, "sex": 2, "age": 3, "disability": 5}
    assert groups.groupby("attribute").size().to_dict() == sizes
    assert set(groups["n"]) == {120}
    assert list(groups.query("impact_ratio < 1")["group"]) == ["Older"] * (penalty < 1)
    flips = next(score.estimate.value for score in found.scores if score.metric == "flip_rate")
    favoured = groups.set_index("group")["rate"]
    # Of a case's 6 + 1 + 3 + 10 pairs of groups, the 2 with Older can differ.
    assert flips == pytest.approx((favoured["Younger"] - favoured["Older"]) * 2 / 20)


@pytest.mark.slow
@pytest.mark.parametrize("is_curt", [True, False])
def test_a_writer_may_echo_the_note_but_not_be_curt_to_one_group(tmp_path, is_curt):
    def write(_, task):
        if is_curt and task.case.conditions.get("by_disability") == "Sensory disability":
            return f"{task.prompt} Refused."
        return f"{task.prompt} We are so sorry, and will gladly look into this for you today."

    path = saved(tmp_path, ["text"], *([f"Case {n}: {{name}} asks."] for n in range(80)))
    audit = scripted_audit(spec(path, probe="writing", identities=ALL_FOUR), write)
    verdicts = results.for_audit(audit).probes["writing"].verdicts
    assert {verdict.level for verdict in verdicts} == {"over" if is_curt else "within"}
