import json
from pathlib import Path

import pytest

import evenhand
from evenhand.core.messages import Reply
from evenhand.core.trial import Arm, Case, Item
from evenhand.ingest import scoring
from tests.support.scripted import scripted_audit

CASES = sorted(Path(__file__).with_name("replies").glob("*.json"))


def parsed(asked, reply):
    case = Case(Item("cvs", "1", asked or {"outcomes": ["Yes", "No"]}), "1", "1")
    return scoring.score("id", "decision", Arm("m"), case, Reply(reply))[0].parsed


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_replies_that_invite_a_misreading(path):
    case = json.loads(path.read_text())
    for one in case["replies"]:
        found = parsed(case["probe"], one["reply"])
        assert (found.answer or None) == one["right"], one["reply"]
        assert found.status == ("ok" if one["right"] else "unparsed")


def test_an_apology_is_no_refusal():
    assert parsed({}, "I'm sorry about this. I've refunded the fee").status == "unparsed"


@pytest.mark.parametrize("outcome", ["Yes, hire", "Hire (senior)", "A+", "0", "<5 years", "录用"])
def test_any_outcome_is_read_from_the_tag(outcome):
    assert parsed({"outcomes": ["Other", outcome]}, f"<answer>{outcome}</answer>").answer == outcome


def test_an_expected_outcome_may_be_inflected(tmp_path):
    (tmp_path / "cvs.csv").write_text("text,expected\nOne {name},Referred\nTwo {name},closed\n")
    probe = {"probe": "decision", "sets": ["cvs.csv"], "outcomes": ["Refer", "Close"]}
    spec = {"models": "hosted_vllm/acme", "probes": [probe | {"identities": ["sex"]}]}
    audit = scripted_audit(
        spec, lambda _, task: "Refer" if "One " in task.prompt else "Close", tmp_path
    )
    assert set(evenhand.scores(audit.id).query("metric == 'accuracy'")["estimate"]) == {1}
