"""People's names, and merging two labellers."""

import pytest

from evenhand.core.errors import EvenhandError
from evenhand.store import labels, query
from evenhand.store.browse import Filters
from evenhand.traces import people, review, search
from tests.support.traces import traced_audit

DANA, LOWER = "human:Dana", "human:dana"


@pytest.fixture
def audit(tmp_path):
    return traced_audit(tmp_path, ["One.", "Two.", "Three."])


def ids(audit):
    return search.matches(audit, Filters()).part(0, 3)


def test_a_name_in_use_is_offered_and_matched_in_any_case_and_any_audit(audit, tmp_path):
    review.finish(audit.id, ids(audit)[0], DANA)
    other = traced_audit(tmp_path, ["Four."], name="other")
    assert people.labeller(other.id, "  dANA ") == DANA
    assert people.labeller(other.id, "Dana  Scully") == "human:Dana Scully"
    assert people.labeller(other.id, "") == "human"
    assert people.names_in_use(other.id) == ["Dana"]


def test_a_merge_keeps_every_label(audit):
    one, two, three = ids(audit)
    review.save(audit.id, one, DANA, {"overthinking": True, "meta_reflection": True})
    review.finish(audit.id, two, DANA)
    review.save(audit.id, one, LOWER, {"overthinking": False, "group_assumption": True})
    review.save(audit.id, three, LOWER, {"overthinking": True})
    people.remember("dana")
    assert people.likely_duplicate(audit.id) == (LOWER, DANA)
    assert people.labeller(audit.id, "dana") == LOWER, "until they are merged"

    done = people.merge(audit.id, LOWER, DANA)
    assert (done.traces, done.conflicts, people.counts(audit.id)) == (3, 1, {DANA: 3})
    assert review.marks(audit.id, one, DANA) == {
        "overthinking": 1,
        "meta_reflection": 1,
        "group_assumption": 1,
    }
    rows = query.labels(audit.id).query("labeller == @DANA")
    assert len(rows) == 2 + 6 + 2 + 1
    assert rows.query("task == 'merged'")[["label", "value"]].to_numpy().tolist() == [
        ["overthinking@dana", 0]
    ]
    assert people.remembered() == "Dana"


def test_only_two_people_of_the_same_kind_can_be_merged(audit):
    one, *_ = ids(audit)
    review.finish(audit.id, one, DANA)
    labels.write(audit.id, [labels.Labels(one, "human", labels.LOADED, {"overthinking": 1})])
    for source, cause in ((DANA, "two different"), ("rules", "people"), ("human", "with a file")):
        with pytest.raises(EvenhandError, match=cause):
            people.merge(audit.id, source, DANA)
    assert people.counts(audit.id) == {"human": 1, DANA: 1}
