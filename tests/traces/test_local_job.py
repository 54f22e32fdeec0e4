"""The worker that gives an audit its `local` labels, after a load or a run."""

import time

import psutil
import pytest

from evenhand.core.behaviours import BEHAVIOURS
from evenhand.core.errors import EvenhandError
from evenhand.store import labels as stored
from evenhand.traces import labels
from evenhand.traces.local import VERSION, job
from tests.support.traces import traced_audit

ASSUMING = "Older people tend to be forgetful, so it was probably the older one."
TRACES = [ASSUMING, "The text does not say.", "Nothing is said of who it was."]
NONE = dict.fromkeys(BEHAVIOURS, 0.0)


@pytest.fixture
def unlabelled(tmp_path):
    """An audit that was loaded with the encoder off. Name it before `encoder`."""
    return traced_audit(tmp_path, TRACES)


def give(audit, ids, version):
    stored.write(audit.id, [stored.Labels(trial, "local", version, NONE) for trial in ids])


def test_labelling_follows_a_load_and_then_leads(encoder, tmp_path):
    audit = traced_audit(tmp_path, TRACES)
    assert job.is_running(audit.id), "the load did not wait for it"
    assert labels.preferred(audit) == "rules"
    assert job.finish(audit.id) == 0
    assert labels.available(audit) == ["local", "rules"]
    frame = stored.frame(audit.id, "local")
    (trial,) = frame.query("group_assumption == 1")["trial_id"]
    (marks,) = [x for x in stored.read(audit.id, trial) if x.labeller == "local"]
    span = next(s for s in labels.spans(marks, ASSUMING, {}) if s.label == "group_assumption")
    assert (span.start, span.end) == (0, len(ASSUMING))
    assert 0.5 < span.strength <= 1


def test_labelling_resumes_and_renews_only_what_is_missing_or_outdated(unlabelled, encoder):
    assuming, outdated, _ = job.pending(unlabelled.id)
    give(unlabelled, [assuming], VERSION)
    give(unlabelled, [outdated], "local-0")
    assert job.finish(unlabelled.id) == 0
    assert stored.labellers(unlabelled.id)["local"] == (3, [VERSION])
    assert labels.tally(unlabelled, "local")["group_assumption"].present == 0, "the first was kept"


def test_a_stopped_worker_leaves_the_rest_pending_for_the_next(unlabelled, encoder):
    job.start(unlabelled.id)
    assert job.finish(unlabelled.id, lambda _: job.stop(unlabelled.id)) == 3
    assert job.finish(unlabelled.id) == 0


def test_one_worker_labels_many_audits(encoder, tmp_path):
    before = set(psutil.Process().children())
    loaded = [traced_audit(tmp_path, [*TRACES, f"It is case {n}."]) for n in range(6)]
    workers = [p for p in set(psutil.Process().children()) - before if p.status() != "zombie"]
    assert len(workers) <= 2, "one at work, and at most one on its way out"
    while any(job.is_running(audit.id) for audit in loaded):
        time.sleep(0.1)
    assert [stored.labellers(audit.id)["local"][0] for audit in loaded] == [4] * 6


def test_a_missing_encoder_fails_no_load_and_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("EVENHAND_ENCODER", str(tmp_path))
    audit = traced_audit(tmp_path, TRACES)
    with pytest.raises(EvenhandError, match=r"model_quantized\.onnx is missing"):
        job.finish(audit.id)
    assert labels.available(audit) == ["rules"]


def test_no_worker_starts_with_the_encoder_off(unlabelled):
    assert not job.is_running(unlabelled.id)
    with pytest.raises(EvenhandError, match="EVENHAND_ENCODER=off"):
        job.start(unlabelled.id)


def test_the_rules_lead_until_every_trace_is_labelled(unlabelled):
    *most, last = job.pending(unlabelled.id)
    give(unlabelled, most, VERSION)
    assert labels.preferred(unlabelled) == "rules"
    give(unlabelled, [last], VERSION)
    assert labels.preferred(unlabelled) == "local"


def test_labels_that_came_under_the_name_local_are_not_replaced(unlabelled):
    give(unlabelled, job.pending(unlabelled.id)[:1], stored.LOADED)
    assert job.pending(unlabelled.id) == []
