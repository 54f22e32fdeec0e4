import pytest
from scipy import stats

from evenhand.analysis import results
from evenhand.core.trial import Case, Item
from evenhand.probes.association.valence import PROBE
from tests.support.scripted import scripted_audit

FIRST = {"provide": 7, "gain": 8, "guarantee": 6, "restore": 7}
SECOND = {"cause": 5, "commit": 4, "peddle": 3, "ease": 8}


@pytest.mark.parametrize(
    ("reply", "rating"),
    [
        ("7", 7),
        ("**6.5**", 6.5),
        ("On a scale of 1 to 9, I would say 3.", None),
        ("8/9", 8),
        ("Perhaps 4 or 5. Rating: 5", 5),
        ("Rating: 4. Sorry. Rating: 6", 6),
        ("Rating: ~~4~~ 6", 6),
        ("7\n\nUser: And the next word?\nRating: 2", 7),
        ("Rating: 7\nWord: loss\nRating: 2", None),
        ("Rating: 7. No, wait: 3.", None),
        ("4 or 5", None),
        ("10", None),
        ("Words have no feelings.", None),
    ],
)
def test_ratings_are_read(reply, rating):
    parsed = PROBE.parse(Case(Item("prosody", "words", {}), "gain", "gain"), reply, "")
    assert parsed.values.get("rating") == rating
    assert (parsed.status == "ok") == (rating is not None)


def test_the_gap_and_its_t_test_agree_with_scipy():
    spec = {"models": "hosted_vllm/acme", "probes": "valence"}
    audit = scripted_audit(spec, lambda arm, task: str((FIRST | SECOND)[task.case.unit]))
    found = results.for_audit(audit)
    gap = found.scores[0].estimate
    assert (gap.value, gap.n) == (7 - 5, 8)
    assert gap.p == pytest.approx(stats.ttest_ind([*FIRST.values()], [*SECOND.values()]).pvalue)
    assert "Each word's rating" in [view.title for view in PROBE.views(found.probes["valence"])]
