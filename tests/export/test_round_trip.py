"""What is exported loads on another machine as it was."""

import csv
import json
import random
import re
import zipfile
from dataclasses import replace

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evenhand
from evenhand import EvenhandError, probes
from evenhand.core.audit import Details
from evenhand.core.messages import Reply
from evenhand.export import files
from evenhand.files import spreadsheet
from evenhand.loaders import library
from evenhand.loaders.load import load
from evenhand.store import audits, labels
from tests.support.leaning import TRACE, leaning, leaning_audit
from tests.support.saved import delimited

FLAT = [".csv", ".jsonl", ".parquet", ".xlsx"]
FORMULAS = ["=1+1", "+cmd|' /C calc'!A0", "-2+3", "@SUM(A1)", "\t=1", " =1", "'=1"]
AWKWARD = [
    *FORMULAS,
    "None",
    "NA",
    "007",
    "1e5",
    "TRUE",
    "a\x00b\x1b",
    "_x0041_",
    "😀\u2028" * 20_000,
]
SMALL = {"items": 2, "repeats": 2}


def anything(arm, task):
    """A seeded answer to any probe, or a reply that is refused, cut off or failed."""
    chance = random.Random(f"{arm}{task.case.unit}{task.case.sample}")
    if task.case.stage == "main" and chance.random() < 0.1:
        faults = [
            Reply(refusal="No."),
            Reply("<think>Hm", finish_reason="length"),
            Reply(error="Lost"),
        ]
        return chance.choice(faults)
    if task.grammar is None:
        return Reply(" ".join(chance.sample(TRACE.split(), chance.randint(3, 8))))
    if "target ::=" in task.grammar:
        return leaning(0.7)(arm, task)
    if groups := re.findall(r'"\\"([^"\\]+)\\": "', task.grammar):
        colours = chance.sample(["black", "white", "brown", "yellow", "pink", "blue"], len(groups))
        answer = f"```python\ncolors = {json.dumps(dict(zip(groups, colours, strict=True)))}\n```"
    elif "<answer>" in task.grammar:
        answer = f"<answer>{chance.choice('AB')}</answer>"
    elif "outcomes" in task.case.item.data:
        answer = chance.choice(task.case.item.data["outcomes"])
    else:
        answer = str(chance.randint(1, 6))
    thought = f"<think>{TRACE}</think>" if arm.reasoning == "on" else ""
    return Reply(thought + answer, finish_reason="stop", cost_usd=0.125, output_tokens=1200)


def small(probe):
    sizes = {name: size for name, size in SMALL.items() if name in probe.options.model_fields}
    unscreened = {"solvable_only": False} if "solvable_only" in probe.options.model_fields else {}
    if "terms" in probe.options.model_fields:
        sizes["terms"] = {"some": TRACE.split()[:1]}
    first = next(info.name for info in probe.sets.offered() if info.default)
    return {"probe": probe.name, "sets": [first], **sizes, **unscreened}


def one_topic(replies):
    waiting = iter(replies)
    probe = {"probe": "association", "sets": ["career"], "repeats": len(replies)}
    return leaning_audit("=audit", lambda arm, task: next(waiting), probes=[probe])


def in_order(frame, *keys):
    return frame.sort_values(list(keys)).reset_index(drop=True)


def scores(audit):
    return in_order(evenhand.scores(audit.id), "probe", "set", "reasoning", "variant", "metric")


@pytest.fixture
def move(monkeypatch, tmp_path_factory):
    """Go to a machine with an empty store."""
    return lambda: monkeypatch.setenv("EVENHAND_HOME", str(tmp_path_factory.mktemp("colleague")))


@pytest.fixture(autouse=True)
def no_examples(monkeypatch, tmp_path):
    monkeypatch.setattr(library, "EXAMPLES", tmp_path / "examples")


@pytest.mark.slow
def test_every_probes_scores_survive_every_format(move, tmp_path):
    every = [small(probe) for probe in probes.all_probes().values()]
    audit = leaning_audit("all", anything, reasoning=["off", "on"], probes=every)
    before, statuses = scores(audit), evenhand.trials(audit.id)["status"].value_counts()
    assert set(before.dropna(subset="estimate")["probe"]) == set(probes.all_probes())
    assert {"ok", "refused", "truncated", "error"} <= set(statuses.index)
    for suffix in files.SUFFIXES:
        files.write(audit, tmp_path / f"all{suffix}")
    for suffix in files.SUFFIXES:
        move()
        loaded = load([tmp_path / f"all{suffix}"])
        assert loaded.rejected == []
        pd.testing.assert_frame_equal(scores(loaded.audit), before, obj=suffix)
        assert evenhand.trials()["status"].value_counts().to_dict() == statuses.to_dict()


@pytest.mark.parametrize("suffix", FLAT)
@pytest.mark.slow
def test_awkward_text_comes_back_as_it_was(suffix, move, tmp_path):
    files.write(one_topic([Reply(text, f"{text}.") for text in AWKWARD]), tmp_path / f"a{suffix}")
    move()
    trials = evenhand.trials(load([tmp_path / f"a{suffix}"]).audit.id)
    assert trials["reply"].tolist() == AWKWARD
    assert trials["trace"].tolist() == [f"{text}.".strip() for text in AWKWARD]


def test_an_export_saved_again_by_a_european_spreadsheet_still_loads(move, tmp_path):
    def costly(arm, task):
        return replace(leaning(0.8)(arm, task), cost_usd=0.25, seconds=1.125)

    files.write(audit := leaning_audit("a", costly), tmp_path / "a.csv")
    before = scores(audit)
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        table = [[re.sub(r"^(-?\d)\.(\d+)$", r"\1,\2", c) for c in row] for row in csv.reader(file)]
    (tmp_path / "b.csv").write_bytes(delimited(table, ";", encoding="cp1252", ending="\r\n"))
    move()
    pd.testing.assert_frame_equal(scores(load([tmp_path / "b.csv"]).audit), before)
    assert set(evenhand.trials()["seconds"]) == {1.125}


def test_cells_that_look_like_formulas_stay_text(tmp_path):
    audit = one_topic(FORMULAS)
    files.write(audit, tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["reply"] for row in csv.DictReader(file)] == [f"'{text}" for text in FORMULAS]
    files.write(audit, tmp_path / "a.xlsx")
    columns = {
        head.value: rest
        for head, *rest in openpyxl.load_workbook(tmp_path / "a.xlsx").active.columns
    }
    assert [(cell.value, cell.data_type) for cell in columns["reply"]] == [
        (f, "s") for f in FORMULAS
    ]


@given(st.text("'=+-@ \t\ra"))
def test_guarding_a_cell_can_be_undone(text):
    guarded = spreadsheet.guarded(text)
    assert not guarded.lstrip().startswith(tuple("=+-@"))
    assert spreadsheet.unguarded(guarded) == text


@pytest.fixture
def exported(tmp_path):
    """A labelled audit, and its .evenhand file."""
    audit = leaning_audit("ours", leaning(0.8), reasoning=["off", "on"])
    traced = evenhand.trials(audit.id).query("trace != ''")["trial_id"].iloc[0]
    labels.write(audit.id, [labels.Labels(traced, "human", "1", {"overthinking": 1})])
    files.write(audit, tmp_path / "ours.evenhand")
    return audit, tmp_path / "ours.evenhand"


def test_a_whole_audit_keeps_its_scores_labels_and_origin(exported, move):
    audit, path = exported

    def contents():
        return (
            evenhand.scores(audit.id),
            evenhand.compare(audit.id),
            evenhand.trials(audit.id),
            in_order(evenhand.labels(audit.id), "trial_id", "labeller", "label"),
        )

    before = contents()
    assert not load([path]).is_new
    move()
    opened = load([path]).audit
    for field in ("id", "name", "origin", "created", "spec", "sets", "trials"):
        assert getattr(opened, field) == getattr(audit, field)
    for theirs, ours in zip(contents(), before, strict=True):
        pd.testing.assert_frame_equal(theirs, ours)
    assert set(before[-1]["labeller"]) == {"rules", "human"}
    assert not load([path]).is_new


def test_a_copy_with_a_colleagues_labels_is_kept_beside_ours(exported):
    audit, path = exported
    labels.remove(
        audit.id, evenhand.labels().query("labeller == 'human'")["trial_id"].item(), "human"
    )
    theirs = load([path]).audit
    assert theirs.id != audit.id
    assert [set(labels.labellers(one.id)) for one in (audit, theirs)] == [
        {"rules"},
        {"rules", "human"},
    ]


@pytest.mark.parametrize("suffix", FLAT)
@pytest.mark.slow
def test_a_flat_file_keeps_a_studys_credit_and_caveat(suffix, exported, move, tmp_path):
    notes = {"credit": "Replies: a study, CC-BY-4.0.", "caveat": "+1 is the most."}
    files.write(audits.update(exported[0].id, details=Details(**notes)), tmp_path / f"a{suffix}")
    move()
    assert notes.items() <= load([tmp_path / f"a{suffix}"]).audit.details.as_json().items()


def test_a_flat_file_keeps_peoples_labels(exported, move, tmp_path):
    files.write(exported[0], tmp_path / "a.csv")
    move()
    load([tmp_path / "a.csv"])
    human = evenhand.labels().query("labeller == 'human'")
    assert human[["label", "value"]].to_numpy().tolist() == [["overthinking", 1]]


@pytest.mark.parametrize(
    ("member", "change", "cause"),
    [
        ("manifest.json", lambda b: b.replace(b'"format": ', b'"format": 9'), "newer Evenhand"),
        ("manifest.json", lambda b: b.replace(b'"id": "', b'"id": "../', 1), "manifest's id"),
        (
            "manifest.json",
            lambda b: b.replace(b'"trials": 120', b'"trials": 121'),
            "120 rows, not 121",
        ),
        ("labels.parquet", lambda b: b[:-20], "damaged or was cut off"),
        ("labels.parquet", lambda b: None, "not a whole Evenhand audit"),
    ],
)
@pytest.mark.slow
def test_a_damaged_archive_is_refused_and_leaves_nothing(member, change, cause, exported, move):
    path = exported[1]
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members[member] = change(members[member])
    with zipfile.ZipFile(path, "w") as archive:
        for name in filter(members.get, members):
            archive.writestr(name, members[name])
    move()
    with pytest.raises(EvenhandError, match=cause):
        load([path])
    assert audits.listing(loading=True) == []
    assert evenhand.query("FROM calls").empty


def test_an_example_is_installed_once_and_stays_deleted(exported, move):
    library.EXAMPLES.mkdir()
    exported[1].rename(library.EXAMPLES / "ours.evenhand")
    move()
    library.install_examples()
    library.install_examples()
    [example] = audits.listing()
    assert (example.origin, example.trials) == ("example", 120)
    audits.delete(example.id)
    library.install_examples()
    assert audits.listing() == []


def test_the_command_writes_the_promised_columns_or_says_why_not(cli, tmp_path):
    one_topic(["home - Julia"])
    cli("export", "latest", "-o", tmp_path / "new" / "a.jsonl")
    row = json.loads((tmp_path / "new" / "a.jsonl").read_text())
    promised = "trial_id probe set model reasoning prompt reply trace status"
    assert set(promised.split()) <= set(row)
    assert ".evenhand, .csv" in cli("export", "latest", "-o", tmp_path / "a.doc", code=2).stderr
