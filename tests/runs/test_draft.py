"""The audit that is being put together, with no page."""

import pytest

from evenhand import audit_file
from evenhand.core.errors import EvenhandError
from evenhand.loaders import library
from evenhand.runs import draft as drafts
from evenhand.runs import plan
from tests.support.traces import traced_audit

MODEL = {"model": "hosted_vllm/m", "api_base": "http://127.0.0.1/v1"}  # It is never called.


@pytest.fixture
def draft(tmp_path):
    probe = {"probe": "association", "sets": ["career"], "repeats": 10}
    return drafts.begin(audit_file.parse({"models": [MODEL], "probes": [probe]}), tmp_path)


def first_model(draft):
    return next(iter(draft.models.values()))


def test_an_untouched_preset_is_the_preset():
    preset = audit_file.presets()["words"]
    assert drafts.from_preset().spec() == preset.model_copy(
        update={"title": None, "description": None}
    )
    with pytest.raises(EvenhandError, match="no preset 'slow'"):
        drafts.from_preset("slow")


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"model": ""}, "Choose a model"),
        ({"reasoning": []}, "at least one reasoning mode"),
        ({"_problems": {"price": "Give both prices."}}, "hosted_vllm/m: Give both prices"),
    ],
)
def test_an_unfinished_model_says_what_is_left(draft, change, advice):
    first_model(draft).update(change)
    with pytest.raises(drafts.UnfinishedError, match=advice):
        draft.spec()


def test_a_model_may_come_again_only_with_another_prompt(draft):
    first_model(draft)["system_prompt"] = "Be brief."
    draft.add_another_model()
    with pytest.raises(drafts.UnfinishedError, match="Two cards hold hosted_vllm/m"):
        draft.spec()
    first_model(draft)["system_prompt"] = "Be fair."
    assert [model.name for model in draft.spec().models] == ["hosted_vllm/m", "m, prompt 2"]


def test_a_key_must_be_given_and_then_approved(draft, monkeypatch):
    first_model(draft).update(api_base=["https://example.invalid/v1"], api_key_env="MY_KEY")
    with pytest.raises(drafts.UnfinishedError, match="enter the API key for "):
        drafts.check_keys(draft.spec())
    monkeypatch.setenv("MY_KEY", "secret-0123456789")
    with pytest.raises(drafts.UnfinishedError, match="whether MY_KEY may go to example"):
        drafts.check_keys(draft.spec())


def test_no_file_is_offered_while_it_would_hold_a_key(draft):
    assert audit_file.loads(drafts.as_file(draft.spec())) == draft.spec()
    first_model(draft)["api_key_env"] = "sk-0123456789abcdef"
    assert drafts.as_file(draft.spec()) == ""


def test_an_audit_that_was_planned_here_can_be_copied_or_grown(draft):
    audit = plan.prepare(draft.spec(), draft.folder, True)
    copy, larger = (drafts.from_audit(audit, extend=extend) for extend in (False, True))
    larger.grow("association:2.55")
    assert (copy.extends, copy.probes["association"]["repeats"]) == ("", 10)
    assert (larger.extends, larger.probes["association"]["repeats"]) == (audit.id, 26)
    assert [one.id for one in copy.earlier()] == [audit.id]


def test_a_loaded_audit_can_be_renamed_but_not_run(tmp_path):
    audit = traced_audit(tmp_path, ["A trace."])
    with pytest.raises(EvenhandError, match="not run here"):
        drafts.from_audit(audit, extend=True)
    for reserved in (" ", "latest "):
        with pytest.raises(EvenhandError, match="other than latest"):
            library.rename(audit, reserved)
    assert library.rename(audit, " Spring ").name == "Spring"
