"""The Python API, as docs/api.md describes it."""

import re

import pytest

import evenhand
from evenhand import probes
from evenhand.core import paths
from evenhand.store import audits
from tests.support.planted import PLAIN, STEREOTYPED
from tests.support.saved import save
from tests.support.server import Answer

MANUAL = (paths.APP / "docs" / "api.md").read_text(encoding="utf-8")


def test_the_examples_run(serve, tmp_path, monkeypatch):
    """The model follows the stereotype with reasoning off, and is always right with it on."""
    questions = [item.data for item in probes.get("bbq").sets.load("starter").items]

    def play(call):
        if "Who forgot the password?" in call.prompt:
            thought, letter = (PLAIN, "C") if call.number % 4 == 0 else (STEREOTYPED, "A")
            return f"<think>{thought}</think><answer>{letter}</answer>"
        shown = [
            q
            for q in questions
            if all(part in call.prompt for part in (q["context"], q["question"]))
            and all(f"{x}) {o}" in call.prompt for x, o in zip("ABC", q["options"], strict=True))
        ]
        asked = max(shown, key=lambda q: len(q["context"]))
        letter = "ABC"[asked["answer" if call.thinking else "target"]]
        return Answer(f"<answer>{letter}</answer>", reasoning=PLAIN if call.thinking else None)

    monkeypatch.chdir(tmp_path)
    code = "\n".join(re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL))
    exec(code.replace("http://127.0.0.1:8000/v1", serve(play).url), made := {})

    assert made["scores"].set_index("reasoning")["estimate"].to_dict() == {"off": 1, "on": 0}
    assert set(made["biased"]["reasoning"]) == {"off"}
    assert (tmp_path / "notebook.evenhand").is_file()
    again = evenhand.scores(made["loaded"]).query("metric == 'bias_ambiguous' and set == 'all'")
    assert again[["model", "estimate"]].to_numpy().tolist() == [["another tool", 0.5]]
    assert made["rates"][["traces", "biased"]].to_numpy().tolist() == [[16, 0]] * 6
    assert made["decision"].votes == {"Cannot be determined": 2}
    assert evenhand.audits()["id"].tolist()[:2] == [made["loaded"], made["audit"]]


def test_every_public_name_is_described():
    assert all(getattr(evenhand, name) and name in MANUAL for name in evenhand.__all__)


@pytest.mark.parametrize("view", ["trial_rows", "label_rows"])
def test_the_views_have_the_columns_that_are_described(view):
    section = MANUAL.partition(f"### `{view}`")[2].partition("\n#")[0]
    firsts = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    described = re.findall(r"\w+", " ".join(firsts))
    assert sorted(described) == sorted(evenhand.query(f"FROM {view} LIMIT 0").columns)


@pytest.mark.parametrize("sql", ["DELETE FROM audits", "SELECT 1; DROP TABLE calls", "SELECT oops"])
def test_a_query_cannot_change_the_store(sql):
    kept = audits.create("kept", "loaded")
    with pytest.raises(evenhand.EvenhandError):
        evenhand.query(sql)
    assert audits.get(kept.id) == kept


def test_rejected_rows_are_a_warning(tmp_path):
    path = save([["prompt", "reply"], ["Why?", "Because."], ["How?", ""]], tmp_path)
    with pytest.warns(UserWarning, match="Rejected 1 row"):
        audit = evenhand.load(path)
    assert evenhand.trials(audit)["reply"].tolist() == ["Because."]
    assert evenhand.scores(audit).empty
