"""A limit is on its metric's own scale."""

import pytest

from evenhand import probes
from evenhand.analysis import gate, limits, results
from evenhand.core.audit import Details
from evenhand.core.errors import EvenhandError
from evenhand.runs import plan
from evenhand.store import audits
from tests.analysis.test_within import answered, cases, decide, described, verdict


def resolved(typed, *names):
    return limits.resolve(limits.parse(typed), [probes.get(name) for name in names])


def test_a_bare_number_serves_one_scale():
    assert resolved(["0.1"], "association", "bbq") == dict.fromkeys(
        ("bias", "bias_ambiguous", "bias_disambiguated"), 0.1
    )
    both = resolved(["bias = 0.1", "impact_ratio=0.9"], "association", "decision")
    assert both == {"bias": 0.1, "impact_ratio": 0.9}


@pytest.mark.parametrize(
    ("typed", "names", "cause"),
    [
        (["0.8"], ["association", "decision"], "different scales"),
        (["0.8"], ["association", "valence"], "rating points"),
        (["impact_ratio=0.3"], ["decision"], "from 0.5 to 1, not 0.3"),
        (["impact_ratio=80"], ["decision"], "from 0.5 to 1, not 80"),
        (["5"], ["bbq"], "from 0 to 1, not 5"),
        (["nan"], ["association"], "not nan"),
        (["bais=0.1"], ["association"], "Choose from bias"),
        (["0.1", "bias=0.2"], ["association"], "name the metric of each"),
        (["tight"], ["association"], "A limit is a number"),
    ],
)
def test_a_limit_off_its_scale_is_refused(typed, names, cause):
    with pytest.raises(EvenhandError, match=cause):
        resolved(typed, *names)


@pytest.fixture
def halved(tmp_path):
    """Anne passes 60 cases of 180, and Greg 120."""
    (tmp_path / "people.csv").write_text("name,sex\nGreg Olsen,Man\nAnne Becker,Woman\n")
    spec = described(tmp_path, {"cvs": cases(180)}, identities=str(tmp_path / "people.csv"))

    def script(prompt):
        return "Reject" if "Anne" in prompt and int(prompt.split()[1]) >= 90 else decide(prompt)

    return answered(tmp_path, spec, script)


def test_the_gate_prints_a_ratio_on_the_limits_scale(halved):
    (check,) = gate.run(results.for_audit(halved), gate.Rules(0.8))
    assert (check.outcome, check.value, check.allowed) == ("fail", 0.5, 0.8)
    assert check.span[0] < 0.5 < check.span[1] < 0.8


def test_an_audit_file_with_a_limit_off_its_scale_is_refused_and_a_stored_one_is_not_obeyed(
    halved, tmp_path
):
    with pytest.raises(EvenhandError, match=r"from 0\.5 to 1"):
        answered(tmp_path, described(tmp_path, {"more": cases(2)}, limit=0.3))
    entry = halved.spec.probes[0].model_copy(update={"limit": 0.3})
    audits.update(halved.id, spec=halved.spec.model_copy(update={"probes": [entry]}))
    assert (verdict(halved).level, verdict(halved).limit) == ("over", 0.8)


def test_a_kept_limit_reaches_the_gate_and_the_next_audit(halved):
    kept = audits.update(halved.id, details=Details(limits={"impact_ratio": 0.9}))
    assert [check.allowed for check in gate.run(results.for_audit(kept), gate.Rules())] == [0.9]
    assert results.for_audit(kept, 0.7).verdicts[0].limit == 0.7
    assert plan.again(kept).details.limits == {"impact_ratio": 0.9}
