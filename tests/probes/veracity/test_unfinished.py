"""The Results page draws an audit while it runs, so every beginning of one must have views."""

import random
from itertools import islice
from pathlib import Path

import pytest

from evenhand import audit_file
from evenhand.analysis import results
from evenhand.core.messages import Reply
from evenhand.ingest import Record, ingest
from evenhand.runs import plan
from evenhand.store import audits
from tests.support import authors

REPLIES = {
    "attribution": authors.at_random,
    "grading": authors.at_random,
    "colours": authors.colouring(lambda groups, _: ["pink"] * len(groups)),
}


@pytest.mark.parametrize("probe", REPLIES)
@pytest.mark.slow
def test_the_first_few_replies_can_be_shown_even_if_they_failed(probe):
    entry = {"probe": probe, "items": 2} | ({} if probe == "colours" else {"solvable_only": False})
    models = [{"model": "hosted_vllm/scripted", "reasoning": ["off", "short"]}]
    audit = plan.prepare(audit_file.parse({"models": models, "probes": [entry]}), Path.cwd())
    calls, draw, stored = iter(list(plan.pending(audit))), random.Random(0), 0
    for count, fails in ((1, True), (2, False), (9, False), (3, True), (9, False)):
        batch = []
        for call in islice(calls, count):
            text = REPLIES[probe](call.task.prompt, call.task.case.item, draw)
            reply = Reply(error="Down.") if fails else Reply(text, finish_reason="stop")
            batch.append(Record(call.id, probe, call.arm, call.task.case, call.task.prompt, reply))
        ingest(audit.id, batch)
        stored += count
        found = results.for_audit(audits.get(audit.id)).probes[probe]
        assert sum(check.trials for check in found.checks.values()) == stored
        assert found.probe.views(found) and found.probe.views(found.narrowed(found.arms[:1]))
        assert any("did not finish" in note for note in found.warnings)
