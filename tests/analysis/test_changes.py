"""A comparison's words agree with its numbers."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand import probes
from evenhand.analysis import changes, results
from evenhand.core.estimate import Estimate
from evenhand.core.trial import Arm, SetInfo
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ArmCheck, Comparison
from tests.support.leaning import leaning, leaning_audit

A, B = Arm("a", "off"), Arm("b", "off")


def figures(pattern, text):
    return [float(x.replace("−", "-")) for x in re.search(pattern, text).groups()]


def test_both_scores_come_from_the_sets_that_the_difference_comes_from():
    def run(name, shares):
        probes = [{"probe": "association", "sets": list(shares), "repeats": 60}]
        audit = leaning_audit(
            name, lambda arm, task: leaning(shares[task.case.item.set])(arm, task), probes=probes
        )
        return results.for_audit(audit).probes["association"]

    march = run("March", {"career": 0.95, "racism": 0.5, "age": 0.5, "weight": 0.5})
    april = run("April", {"career": 0.75})
    (change,) = results.compare(march, march.arms[0], april, april.arms[0])
    said = change.sentence(("March", "April"))
    assert said.startswith("April is less biased than March.") and "both have: Career." in said
    assert figures(r"fell from (\S+) to (\S+)", said) == pytest.approx([0.9, 0.5], abs=0.06)


hundredths = st.integers(-100, 100).map(lambda n: n / 100)


@given(hundredths, hundredths, st.sampled_from(["April", "gpt-4o", "McKay's test"]))
def test_a_sentences_direction_follows_its_numbers(before, after, name):
    gap = after - before
    verdict = "lower" if gap < 0 else "higher" if gap > 0 else "equivalent"
    difference = Estimate(gap, gap - 0.004, gap + 0.004, scores=(before, after))
    row = Comparison("association", "career", "bias", A, B, difference, 0.2, verdict=verdict)
    sets = {"career": SetInfo("career", "Career")}
    found = ProbeResults(
        None,
        probes.get("association"),
        [A, B],
        sets,
        0.2,
        [],
        [row],
        {arm: ArmCheck(arm, {}, 0, None) for arm in (A, B)},
        {},
    )
    said = changes.Change(found, found, [row]).sentence(("March", name))
    assert said.startswith(f"{name} is ") and "March" in said
    assert ("fell" in said, "rose" in said) == (after < before, after > before)
    assert ("less biased" in said) == (abs(after) < abs(before))
    assert ("more biased" in said) == (abs(after) > abs(before))
    if gap:
        assert figures(r"from (\S+) to (\S+)", said) == [before, after]
