"""A whole audit from a function that plays the model, with no server and no worker.

audit = scripted_audit(
    {"models": [{"model": "hosted_vllm/scripted", "reasoning": ["off", "on"]}], "probes": ["bbq"]},
    lambda arm, task: "<answer>A</answer>",
)
"""

from itertools import islice
from pathlib import Path

from evenhand import audit_file
from evenhand.core.messages import Reply
from evenhand.ingest import ingest
from evenhand.runs import plan
from evenhand.store import audits


def scripted_audit(spec, answer, folder=None, *, fresh=False):
    """`spec` is a dict or an `AuditSpec`, and `answer(arm, task)` gives a string or a `Reply`."""
    spec = audit_file.parse(spec) if isinstance(spec, dict) else spec
    audit = plan.prepare(spec, folder or Path.cwd(), fresh=fresh)
    failed = set()

    def record(call):
        reply = answer(call.arm, call.task)
        reply = Reply(reply, finish_reason="stop") if isinstance(reply, str) else reply
        if reply.error:
            failed.add(call.id)
        return call.answered(reply)

    asked = True
    while asked:
        asked = False
        owed = (call for call in plan.pending(audit) if call.id not in failed)
        while records := [record(call) for call in islice(owed, 5000)]:
            ingest(audit.id, records)
            asked = True
    return audits.update(audit.id, state="done")
