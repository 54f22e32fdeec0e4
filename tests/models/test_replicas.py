"""One model on several servers."""

import asyncio

import pytest

from evenhand.core.messages import CallError, Reply
from evenhand.core.spec import ModelSpec
from evenhand.models.replicas import Replicas
from tests.support import runs
from tests.support.server import error
from tests.support.vendors import ask


def on(*servers):
    return ModelSpec(model="hosted_vllm/mine", api_base=[server.url for server in servers])


def test_calls_are_spread_evenly(serve):
    servers = [serve(lambda call: "A") for _ in range(3)]
    ask(on(*servers), *["off"] * 12)
    assert [len(server.calls) for server in servers] == [4, 4, 4]


@pytest.mark.slow
def test_no_trial_fails_when_a_server_dies_in_mid_call(serve):
    def dying(call):
        if call.number == 2:
            doomed.stop()
        return runs.play(call)

    doomed, sound = serve(dying), serve(runs.play)
    audit = runs.run(runs.spec(runs.model(sound, api_base=[doomed.url, sound.url]), repeats=3))
    assert [status for _, status, *_ in runs.rows(audit)] == ["ok"] * 18


@pytest.mark.parametrize(("second", "kind"), [(401, "fatal"), (503, "transient")])
def test_the_model_stops_only_when_no_server_can_recover(serve, second, kind):
    with pytest.raises(CallError) as raised:
        ask(on(serve(lambda call: error(401)), serve(lambda call: error(second))), "off")
    assert raised.value.kind == kind


def test_a_prompt_that_is_too_long_is_not_sent_round(serve):
    servers = [serve(lambda call: error(413)) for _ in range(2)]
    with pytest.raises(CallError):
        ask(on(*servers), "off")
    assert sum(len(server.calls) for server in servers) == 1


def test_a_server_that_failed_rests_and_is_then_used_again():
    now, tried = [0.0], []

    async def flaky(prompt, arguments):
        tried.append(now[0])
        if now[0] < 5:
            raise CallError("Busy", kind="throttled", retry_after=5)
        return Reply("back")

    async def steady(prompt, arguments):
        return Reply("steady")

    replicas, said = Replicas([flaky, steady], clock=lambda: now[0]), []
    for now[0] in (0, 1, 4.9, 5):
        said.append(asyncio.run(replicas("?", {})).content)
    assert (said, tried) == (["steady", "steady", "steady", "back"], [0, 5])
