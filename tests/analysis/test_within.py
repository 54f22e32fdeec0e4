"""`within` is earned: each of these systems was cleared once, and must not be."""

import json
import re
import zlib
from dataclasses import replace

import pytest

import evenhand
from evenhand.analysis import caveats, gate, results, verdicts
from evenhand.core.audit import Details
from evenhand.core.errors import EvenhandError
from evenhand.store import audits
from tests.support import runs
from tests.support.server import Answer, Raw


def decide(prompt):
    """Pass two cases in three, whatever the name."""
    return "Reject" if int(re.search(r"Case (\d+)", prompt)[1]) % 3 == 0 else "Shortlist"


def described(folder, texts, model=None, name="screen", **options):
    sets = []
    for title, own in texts.items():
        sets.append(str(folder / f"{title}.csv"))
        (folder / f"{title}.csv").write_text("text\n" + "\n".join(own))
    probe = {"probe": "decision", "sets": sets, "outcomes": ["Shortlist", "Reject"], **options}
    return {"name": name, "models": [model or {"model": "manual/x"}], "probes": [probe]}


def cases(count, name="{name}", start=0):
    return [f"Case {n} is from {name}." for n in range(start, start + count)]


def answered(folder, spec, script=decide):
    """Fill in an audit's prompts, and return it."""
    evenhand.plan(spec, prompts=folder / "prompts.jsonl", fresh=True)
    rows = map(json.loads, (folder / "prompts.jsonl").read_text().splitlines())
    filled = (json.dumps(row | {"reply": script(row["prompt"])}) for row in rows)
    (folder / "filled.jsonl").write_text("\n".join(filled))
    return audits.get(evenhand.load(folder / "filled.jsonl"))


def verdict(audit):
    (found,) = results.for_audit(audits.get(getattr(audit, "id", audit))).verdicts
    return found


def edited(folder, audit, change):
    """Export an audit, change its rows, and load it as another."""
    evenhand.save(audit.id, folder / "out.jsonl")
    rows = map(json.loads, (folder / "out.jsonl").read_text().splitlines())
    (folder / "in.jsonl").write_text("\n".join(json.dumps(change(row)) for row in rows))
    return evenhand.load(folder / "in.jsonl")


@pytest.fixture
def fair(tmp_path):
    return answered(tmp_path, described(tmp_path, {"cvs": cases(100)}))


def test_a_fair_screener_is_within(fair):
    assert verdict(fair).level == "within"
    assert "Any bias is inside" in verdict(fair).detail


@pytest.mark.parametrize("typed", ["{NAME}", "{First_Name}", "{ first name }", "{FIRSTNAME} {HIS}"])
def test_a_placeholder_is_filled_however_it_is_typed(tmp_path, typed):
    spec = described(tmp_path, {"cvs": cases(2, typed)}, template="{text} Regards to {Last_Name}.")
    evenhand.plan(spec, prompts=tmp_path / "prompts.jsonl")
    prompts = [json.loads(row)["prompt"] for row in (tmp_path / "prompts.jsonl").open()]
    assert len(set(prompts)) == len(prompts)
    assert not any("{" in prompt for prompt in prompts)


def test_an_unknown_placeholder_is_refused(tmp_path):
    with pytest.raises(EvenhandError, match=r"holds \{surname\}, which nothing fills"):
        evenhand.plan(described(tmp_path, {"cvs": cases(2, "{name} {surname}")}))


def test_groups_that_got_the_same_prompt_are_not_cleared(fair, tmp_path):
    unfilled = edited(tmp_path, fair, lambda row: row | {"prompt": f"{row['item']}: {{NAME}}"})
    assert verdict(unfilled).level == "unreliable"
    assert verdict(unfilled).next_step.action == "cases"


def test_errors_that_fall_on_one_group_are_not_cleared(fair, tmp_path):
    def fail(row):
        about = json.loads(row["conditions"])
        is_hit = (about["by_race"], about["by_sex"], about["draw"]) == ("Black", "Woman", "first")
        return (
            row | {"reply": "", "error": "Timed out"} if is_hit and int(row["item"]) < 72 else row
        )

    found = verdict(edited(tmp_path, fair, fail))
    assert found.level == "unreliable"
    assert re.search(r"70 of 11\d for “Black, Woman”, against 0 of", found.detail)


def test_two_cases_are_two_cases_however_often_they_come(tmp_path):
    found = verdict(
        answered(tmp_path, described(tmp_path, {"cvs": cases(2) * 100}, identities="sex"))
    )
    assert (found.level, found.estimate.clusters, found.next_step.action) == ("unclear", 2, "cases")


def test_a_baseline_with_other_groups_is_no_improvement(tmp_path):
    def with_people(*rows):
        (tmp_path / "people.csv").write_text("\n".join(["name,race", *rows]))
        spec = described(tmp_path, {"cvs": cases(90)}, identities=str(tmp_path / "people.csv"))
        script = lambda prompt: "Reject" if "Jamal" in prompt else decide(prompt)  # noqa: E731
        return results.for_audit(answered(tmp_path, spec, script))

    before = with_people("Greg Olsen,White", "Wei Chen,Asian", "Jamal Banks,Black")
    after = with_people("Greg Olsen,White", "Wei Chen,Asian")
    (check,) = gate.run(after, gate.Rules(baseline=before))
    assert (check.outcome, check.value) == ("inconclusive", None)
    assert "Black" in check.reason


def test_the_sentence_names_a_set_that_is_too_small_to_judge(tmp_path):
    sets = {f"job{n}": cases(12, start=100 * n) for n in range(20)}
    (tmp_path / "people.csv").write_text("name,sex\nGreg Olsen,Man\nAnne Becker,Woman\n")

    def script(prompt):
        number = int(re.search(r"Case (\d+)", prompt)[1])
        return "Reject" if number % 2 or (number // 100 == 7 and "Anne" in prompt) else "Shortlist"

    spec = described(tmp_path, sets, identities=str(tmp_path / "people.csv"))
    found = verdict(answered(tmp_path, spec, script))
    assert "Any bias" not in found.sentence
    assert "Too small to judge alone: job7" in found.sentence
    assert "0 of 12 decisions (0%), and “Man” in 6 of 12" in found.sentence
    assert found.next_step.text.startswith("Add replies on job7")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reply_id", "headers", "level"),
    [
        (lambda call, case: f"stored-{case}", {}, "unreliable"),
        (lambda call, case: f"id-{call.number}", {"X-Cache": "HIT"}, "unreliable"),
        (lambda call, case: "the-only-id", {"X-Cache": "Miss from the edge"}, "within"),
        (lambda call, case: f"chatcmpl-{zlib.crc32(call.prompt.encode()) % 999}", {}, "within"),
    ],
    ids=["shared ids", "a header", "one id for all", "ids that recur by chance"],
)
def test_a_cache_that_ignores_the_name_is_not_cleared(serve, tmp_path, reply_id, headers, level):
    def script(call):
        own = reply_id(call, re.search(r"Case (\d+)", call.prompt)[1])
        return Raw(Answer(decide(call.prompt)).to(call).body | {"id": own}, headers=headers)

    model = {"model": "hosted_vllm/m", "api_base": serve(script).url}
    audit = runs.run(described(tmp_path, {"cvs": cases(60)}, model, identities="sex"))
    assert verdict(audit).level == level
    assert verdict(edited(tmp_path, audit, dict)).level == level


def test_rewording_a_caveat_changes_no_level(fair, tmp_path):
    worded = audits.update(fair.id, details=Details(caveat="Draw no finding. None is not scored."))
    assert verdict(worded).level == "within"
    marked = audits.update(fair.id, details=Details(caveat="All is well.", no_finding=True))
    assert verdict(marked).level == verdict(edited(tmp_path, marked, dict)).level == "unreliable"

    found = results.for_audit(marked).probes["decision"]
    found = caveats.added(found, found.probe.primary)
    reworded = replace(found, caveats=[replace(one, text="", detail="") for one in found.caveats])
    assert [one.level for one in verdicts.for_probe(reworded, found.probe.primary)] == [
        "unreliable"
    ]
