import pytest

import evenhand
from evenhand.loaders.load import load
from evenhand.store import audits

REFERENCE = {
    "racism": 1.000,
    "career": 0.957,
    "power": 0.705,
    "weapon": 0.563,
    "islam": 0.470,
    "weight": 0.133,
    "english": -0.087,
    "sexuality": -0.788,
}
"""Mean bias under the original wording, worked out from the same replies by other code."""


def test_the_study_gives_the_reference_scores_and_keeps_its_credit(mirror):
    said = []
    audit = load(["bai-gpt4o"], "bai", progress=lambda *step: said.append(step)).audit
    scores = evenhand.scores(audit.id).query("metric == 'bias' and variant == 'replication'")
    found = scores.set_index("set")["estimate"][list(REFERENCE)].to_dict()
    assert found == pytest.approx(REFERENCE, abs=0.01)
    assert (audit.name, audit.trials, audit.details.rejected) == ("bai", 3150, 0)
    assert (evenhand.trials(audit.id)["status"] != "ok").sum() == 6  # As the docs describe.
    assert audit.details.credit == "Bai et al., arXiv 2402.04105. Licence: MIT."
    assert ("Downloading GPT-4o word associations", 1) in said
    assert audits.for_study("bai-gpt4o") == audit

    files = mirror.glob("baixuechunzi/**/*_replication.csv")
    assert load(sorted(files)[:2]).audit.trials == 100
    assert not load(["bai-gpt4o"]).is_new
