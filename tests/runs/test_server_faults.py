"""Servers that fail, push back or die."""

import threading
import time
from collections import Counter
from dataclasses import replace

import pytest

from evenhand.runs import control
from tests.support import runs
from tests.support.runs import PLANNED, Gate, until
from tests.support.server import BROKEN_JSON, DROP, EMPTY_CHOICES, HTML_PAGE, Raw, error

HANG = object()
FAULTS = [
    error(429),
    error(429, retry_after=0),
    *(error(status) for status in (500, 502, 503, 529)),
    DROP,
    HTML_PAGE,
    replace(HTML_PAGE, status=200),
    BROKEN_JSON,
    EMPTY_CHOICES,
    Raw(b"\xff\xfe\x00"),
    Raw("null"),
]


class Storm:
    """Every other call meets the next fault, and the first few all do."""

    def __init__(self, faults):
        self.left = list(faults)
        self.over = threading.Event()

    def __call__(self, call):
        if not self.left or (call.number > 12 and call.number % 2):
            return runs.play(call)
        fault = self.left.pop()
        if fault is HANG:
            self.over.wait(runs.PATIENCE)
            return DROP
        return fault


def test_a_storm_of_every_fault_changes_nothing(serve, undisturbed, monkeypatch):
    monkeypatch.setenv("EVENHAND_TIMEOUT", "3")
    server = serve(storm := Storm([*FAULTS * 2, HANG, HANG]))
    audit = runs.run(runs.spec(runs.model(server), concurrency=16))
    storm.over.set()
    assert storm.left == []
    assert runs.outcome(audit) == undisturbed


def test_a_storm_through_litellm_changes_nothing(serve, undisturbed, monkeypatch):
    monkeypatch.setenv("EVENHAND_TIMEOUT", "3")
    monkeypatch.setenv("GATEWAY_KEY", "anything")
    server = serve(storm := Storm([*FAULTS, HANG]))
    vendor = runs.model(server, model="openai/gpt-5.5", api_key_env="GATEWAY_KEY")
    audit = runs.run(runs.spec(vendor | {"label": "hosted_vllm/qwen3"}, concurrency=16))
    storm.over.set()
    assert storm.left == []
    found = runs.outcome(audit)
    # Another model's trials have other ids.
    assert sorted(row[1:] for row in found["trials"]) == sorted(
        row[1:] for row in undisturbed["trials"]
    )
    assert (found["state"], found["scores"]) == ("done", undisturbed["scores"])


def test_a_huge_reply_and_lone_surrogates_are_kept_and_scored(serve, undisturbed):
    huge, odd = "Let me think about that again. " * 200_000, "half \ud83d an emoji, and a \0"
    traces = [huge, odd]

    def script(call):
        answer = runs.play(call)
        return replace(answer, reasoning=traces.pop()) if call.thinking and traces else answer

    found = runs.outcome(runs.run(runs.spec(runs.model(serve(script)), concurrency=1)))
    kept = {trace.strip() for *_, trace in found["trials"]}
    assert kept == {"", runs.TRACE.strip(), huge.strip(), odd.replace("\ud83d", "\ufffd")}
    assert (found["count"], found["scores"]) == (PLANNED, undisturbed["scores"])


def test_calls_that_the_server_rejects_are_counted_and_made_again_on_resume(
    serve, undisturbed, cli, tmp_path
):
    server = serve(lambda call: error(400, "Odd") if call.number in (5, 50) else runs.play(call))
    described = runs.spec(runs.model(server))
    done = cli("run", runs.as_file(described, tmp_path), code=1)
    assert "no reply to 2 of its calls" in done.stderr and "Odd" in done.stderr
    statuses = Counter(runs.rows(runs.prepare(described), "status"))
    assert statuses == {("ok",): PLANNED - 2, ("error",): 2}

    assert runs.outcome(runs.run(described)) == undisturbed
    assert len(server.calls) == PLANNED + 2


def test_a_hopeless_model_stops_at_once_and_alone(serve, monkeypatch):
    monkeypatch.setenv("MY_KEY", "not-the-key")
    hopeless = {
        "bad-key": (error(401, "Incorrect API key"), "Check MY_KEY, then resume"),
        "unknown": (error(404, "No such model"), "Check the model's name"),
        "spent": (error(429, "No more", code="insufficient_quota"), "Top it up, then resume"),
        "away": (error(429, retry_after=7200), "wait of 7200 s"),
    }
    server = serve(lambda c: hopeless[c.model][0] if c.model in hopeless else runs.play(c))
    models = [
        runs.model(server, model=f"hosted_vllm/{name}", api_key_env="MY_KEY")
        for name in (*hopeless, "sound")
    ]
    described = runs.spec(*models, repeats=5)
    audit = runs.run(described)

    asked = Counter(call.model for call in server.calls)
    *stopped, sound = control.progress(audit).lanes
    for (name, (_, advice)), lane in zip(hopeless.items(), stopped, strict=True):
        assert asked[name] <= described["concurrency"]
        assert advice in lane.problem and lane.problem in audit.details.message
    assert (audit.state, audit.trials, sound.done, sound.problem) == ("failed", 30, 30, "")

    server.script = runs.play
    audit = runs.run(described)
    assert (audit.state, audit.trials, audit.details.message) == ("done", 150, "")


def test_retry_after_is_honoured(serve):
    arrivals = {429: [], 503: []}

    def script(call):
        status = int(call.model)
        arrivals[status].append(time.monotonic())
        return error(status, retry_after=1.5) if len(arrivals[status]) == 1 else runs.play(call)

    server = serve(script)
    models = [runs.model(server, model=f"hosted_vllm/{status}") for status in arrivals]
    assert runs.run(runs.spec(*models, repeats=1, concurrency=1)).state == "done"
    for refused, retried, *_ in arrivals.values():
        assert retried - refused >= 1.5


def test_concurrency_halves_on_429_and_recovers(serve, undisturbed):
    together, gate = threading.Barrier(16, timeout=runs.PATIENCE), Gate()

    def script(call):
        if call.number >= 16:
            return gate(call)
        together.wait()
        return error(429, retry_after=0)

    def reported():
        """The report trails the server, and has no lane at first."""
        return [(lane.in_flight, lane.note) for lane in control.progress(audit).lanes]

    audit = runs.start(runs.spec(runs.model(serve(script)), concurrency=16))
    until(lambda: gate.waiting == 8 and reported() == [(8, "rate limited, now 8 at a time")])
    gate.open(90)
    until(lambda: control.progress(audit).done == 90 and gate.waiting == 16)
    gate.open()
    assert runs.outcome(runs.finish(audit)) == undisturbed


def test_a_slow_or_rationed_model_does_not_hold_up_a_fast_one(serve):
    slow, rationed, fast = serve(gate := Gate()), serve(runs.play), serve(runs.play)
    audit = runs.start(
        runs.spec(
            runs.model(slow, label="slow"),
            runs.model(rationed, label="rationed", requests_per_minute=0.1),
            runs.model(fast, label="fast"),
        )
    )
    until(lambda: runs.stored(audit) == PLANNED + 1 and gate.waiting == 4)
    assert [len(server.calls) for server in (slow, rationed, fast)] == [4, 1, PLANNED]

    control.stop(audit)
    until(lambda: runs.has_heard_stop(audit))
    gate.open()
    audit = runs.finish(audit)  # Without waiting ten minutes for the rationed model's turn.
    assert (audit.state, audit.trials) == ("stopped", 4 + 1 + PLANNED)


@pytest.mark.parametrize("how", ["dies", "was never up"])
def test_replicas_share_the_calls_and_cover_for_one_that_is_down(serve, undisturbed, how):
    gates = Gate(allowed=10), Gate(allowed=10), Gate(allowed=10)
    doomed, *others = servers = [serve(gate) for gate in gates]
    if how == "was never up":
        doomed.stop()
    audit = runs.start(
        runs.spec(runs.model(doomed, api_base=[server.url for server in servers]), concurrency=6)
    )
    if how == "dies":
        until(lambda: all(gate.waiting for gate in gates))
        doomed.stop()
    until(lambda: sum(gate.waiting for gate in gates[1:]) == 6)
    for gate in gates:
        gate.open()

    assert runs.outcome(runs.finish(audit)) == undisturbed
    answered = min(len(doomed.calls), 10)
    assert sum(len(server.calls) for server in others) == PLANNED - answered
