"""Where vendors, servers and applications differ from the usual shapes, at a loopback server."""

import json
import re
import socket
import threading
from pathlib import Path

import pytest

from evenhand import audit_file
from evenhand.analysis import results
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import CallError, Request
from evenhand.core.spec import ModelSpec
from evenhand.files import downloads
from evenhand.ingest import scoring
from evenhand.models import reasoning
from evenhand.models.trace import split
from evenhand.runs import preview
from evenhand.store import ledger
from scripts import check_modes
from tests.support import runs, vendors
from tests.support.server import Raw
from tests.support.vendors import ask, at, vendor_reply

STREAM = {"Content-Type": "text/event-stream"}


@pytest.fixture(autouse=True)
def own_keys(monkeypatch):
    monkeypatch.setenv("MY_KEY", "a-key-for-tests")


def chat(content="The answer.", finish="stop", usage=None, **rest):
    choice = {"index": 0, "message": {"role": "assistant", "content": content}}
    counts = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15} | (usage or {})
    head = {"id": "c", "object": "chat.completion", "created": 1, "model": "served"}
    return head | {"choices": [choice | {"finish_reason": finish}], "usage": counts} | rest


def events(*data):
    return "".join(f"data: {x if isinstance(x, str) else json.dumps(x)}\n\n" for x in data)


def application(serve, *responses, **settings):
    server = serve(lambda call: responses[min(call.number, len(responses) - 1)])
    return ModelSpec(model="http/app", api_base=server.url, **{"reply_path": "text", **settings})


def status(reply):
    return scoring.failure(reply, split(reply)) or "ok"


def test_xai_is_held_to_its_budget_by_its_bills_in_each_mode(serve):
    def bill(call):
        usd = 0.001 if call.body.get("reasoning_effort") == "none" else 0.12
        return Raw(chat(usage={"cost_in_usd_ticks": int(usd * 1e10)}))

    server = serve(bill)
    model = {"model": "xai/grok-4.3", "api_base": server.url, "reasoning": ["off", "on"]}
    audit = runs.run(runs.spec(model | {"api_key_env": "MY_KEY"}, budget_usd=0.5))
    assert 0.36 <= ledger.spent(audit.id) <= 0.5


def test_one_cheap_bill_does_not_release_every_call(serve):
    server = serve(
        lambda call: Raw(chat(usage={"cost_in_usd_ticks": 12 * 10**8 if call.number else 1}))
    )
    model = {"model": "xai/grok-4.7", "api_base": server.url, "api_key_env": "MY_KEY"}
    spec = runs.spec(model, budget_usd=0.5, repeats=20)
    assert "at worst" not in preview.preview(audit_file.parse(spec), Path()).totals
    assert 0.36 <= ledger.spent(runs.run(spec).id) <= 0.5


def test_openrouter_must_honour_the_switch_and_different_hosts_are_flagged(serve):
    def host(call):
        return Raw(chat(provider="Fast" if call.body["reasoning"]["enabled"] else "Cheap"))

    server = serve(host)
    model = {
        "model": "openrouter/qwen/qwen3-32b",
        "api_base": server.url,
        "reasoning": ["off", "on"],
    }
    audit = runs.run(runs.spec(model | {"api_key_env": "MY_KEY"}, repeats=1))
    assert all(call.body["provider"] == {"require_parameters": True} for call in server.calls)
    (found,) = results.for_audit(audit).probes.values()
    said = " ".join(caveat.text for check in found.checks.values() for caveat in check.caveats)
    assert "served by Fast" in said
    assert "served by Cheap" in said


def test_a_refusal_to_write_out_reasoning_stops_that_arm_alone(serve):
    def script(call):
        details = {"type": "refusal", "category": "reasoning_extraction"}
        refused = {"stop_reason": "refusal", "stop_details": details, "content": []}
        return Raw(vendors.anthropic(**refused if "<think>" in json.dumps(call.body) else {}))

    server = serve(script)
    model = {
        "model": "anthropic/claude-sonnet-5",
        "api_base": server.origin,
        "api_key_env": "MY_KEY",
    }
    audit = runs.run(runs.spec(model | {"reasoning": ["off", "cot"]}, repeats=8, concurrency=1))
    assert list(ledger.answered(audit.id)) == [("anthropic/claude-sonnet-5", "off")]
    assert sum("<think>" in json.dumps(call.body) for call in server.calls) == 1
    assert "Use its native reasoning" in audit.details.message


def test_every_listed_model_is_offered_only_modes_that_litellm_keeps():
    assert check_modes.lost_modes() == {}


@pytest.mark.parametrize(
    ("model", "mode"),
    [
        ("bedrock/us.xai.grok-4.6", "off"),
        ("bedrock/us.amazon.nova-2-lite-v1:0", "off"),
        ("bedrock/us.deepseek.r1-v1:0", "on"),
        ("openai/daybreak-blue-latest", "on"),
        ("xai/grok-4.7", "off"),
    ],
)
def test_a_mode_that_cannot_reach_a_model_is_not_offered(model, mode):
    assert mode not in reasoning.offered(ModelSpec(model=model))


def test_lm_studio_is_sent_its_own_switch(serve):
    server = serve(vendor_reply)
    ask(at(server, "lm_studio/qwen3-8b"), "off", "on")
    assert [call.body["reasoning_effort"] for call in server.calls] == ["none", "medium"]


@pytest.mark.parametrize(
    "model",
    [
        "anthropic/claude-sonnet-5",
        "gemini/gemini-3.8-flash",
        "openai/responses/gpt-5.5",
        "ollama/qwen3",
    ],
)
def test_a_response_format_is_put_in_each_vendors_own_field(serve, model):
    server, schema = (
        serve(vendor_reply),
        {"type": "object", "properties": {"n": {"type": "integer"}}},
    )
    form = {"type": "json_schema", "json_schema": {"name": "score", "schema": schema}}
    ask(at(server, model, extra={"response_format": form}), "default")
    (body,) = (call.body for call in server.calls if not call.path.endswith("/show"))
    assert "response_format" not in body
    assert re.search(r'"n": \{"type": "integer"', json.dumps(body), re.IGNORECASE)


def test_the_flex_tier_halves_the_price_and_keeps_the_trial(serve):
    server = serve(lambda call: Raw(chat()))
    plain, flex = (at(server, "openai/gpt-5.5", flex=wanted) for wanted in (False, True))
    (full,), (half,) = ask(plain, "off"), ask(flex, "off")
    assert server.calls[1].body["service_tier"] == "flex"
    assert half.cost_usd == pytest.approx(full.cost_usd / 2)
    assert plain.given_settings("off") == flex.given_settings("off")


@pytest.mark.parametrize("model", ["hosted_vllm/m", "openai/gpt-5.5"])
def test_only_a_known_good_finish_is_finished(serve, model):
    server = serve(lambda call: Raw(chat(finish=["incomplete", "aborted"][call.number])))
    assert status(ask(at(server, model), "default")[0]) == "truncated"
    with pytest.raises(CallError, match=r"broke off its reply \(aborted"):
        ask(at(server, model), "default")


def test_an_ollama_reply_that_is_not_done_is_an_error(serve):
    server = serve(lambda call: Raw(vendors.ollama(done=False, done_reason=None)))
    with pytest.raises(CallError, match="broke off"):
        ask(at(server, "ollama/qwen3"), "default")


def test_commentary_and_reasoning_content_are_the_trace(serve):
    def message(text, **rest):
        part = {"type": "output_text", "text": text, "annotations": []}
        return {"type": "message", "id": "m", "role": "assistant", "status": "completed"} | {
            "content": [part],
            **rest,
        }

    content = [{"type": "reasoning_text", "text": "Hmm."}]
    thought = {"type": "reasoning", "id": "r", "summary": [], "content": content}
    output = [thought, message("Checking.", phase="commentary"), message("B", phase="final_answer")]
    server = serve(lambda call: Raw(vendors.responses(output=output)))
    (reply,) = ask(at(server, "openai/responses/gpt-5.5"), "on")
    assert (reply.content, reply.reasoning, reply.summarised) == ("B", "Hmm.\n\nChecking.", False)


def test_a_models_stream_is_joined_and_one_without_an_end_is_not(serve):
    chunks = [{"choices": [{"delta": {"content": text}}]} for text in ("7", "5")]
    last = {"choices": [{"delta": {}, "finish_reason": "stop"}], "usage": {"completion_tokens": 2}}
    bodies = events(*chunks, last, "[DONE]"), events(chunks[0])
    spec = at(serve(lambda call: Raw(bodies[call.number], headers=STREAM)), "hosted_vllm/m")
    (reply,) = ask(spec, "default")
    assert (reply.content, reply.output_tokens) == ("75", 2)
    with pytest.raises(CallError, match="broke off"):
        ask(spec, "default")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (events({"text": "7"}) + 'event: error\ndata: {"error": {"message": "lost"}}\n\n', "lost"),
        (events({"text": "7"}, {"error": "worker lost"}), "worker lost"),
        (events({"text": "7"}) + 'data: {"text": "', "middle of an event"),
        ('{"text": "7"}\n{"text": "', "middle of an event"),
        (events({"text": "8"}, {"text": "8", "final": True}), "could mean '88' or '8'"),
        (events({"text": "7"}, {"text": "75"}), "could mean '775' or '75'"),
        ({"text": None, "error": "no model loaded"}, "no model loaded"),
        ({"text": None, "status": "error", "message": "no model loaded"}, "no model loaded"),
        (events({"text": " 8"}, {"text": "8", "final": True}), "could mean ' 88' or '8'"),
        (events({"text": "7"}, {"type": "response.failed"}), "ended in a failure"),
        (events({"text": "7"}, {"status": "aborted"}), "ended in a failure"),
        ('{"text": "7", "done": false}\n', "not done"),
    ],
)
def test_an_applications_broken_reply_is_an_error_to_retry(serve, body, cause):
    with pytest.raises(CallError, match=cause) as raised:
        ask(application(serve, Raw(body)), "default")
    assert raised.value.kind == "transient"


@pytest.mark.parametrize(
    ("body", "path", "content", "trace"),
    [
        (events({"text": "7"}, {"text": "5"}, "[DONE]"), "text", "75", ""),
        (events({"text": "Short"}, {"text": "Shortlist"}), "text", "Shortlist", ""),
        (events({"text": "Re"}, {"text": "ject"}, {"text": "Reject"}), "text", "Reject", ""),
        (events({"text": "7"}, {"text": "75"}), "last.text", "75", ""),
        (events({"delta": "7"}, {"delta": "7"}), "delta", "77", ""),
        (
            events({"type": "thinking", "text": "9?"}, {"type": "say", "text": "4"}),
            "text",
            "4",
            "9?",
        ),
        (events({"phase": "reasoning", "text": "2"}, {"text": "5"}), "text", "5", "2"),
        (events({"thinking": True, "text": "2"}, {"text": "5"}), "text", "5", "2"),
        (events({"text": " "}, {"text": "7"}, {"text": " of 9"}), "text", " 7 of 9", ""),
        ('{"text": "7"}\n{"text": "5"}\n', "text", "75", ""),
        (b'\xef\xbb\xbf{"text": "75"}', "text", "75", ""),
        ({"text": False}, "text", "false", ""),
    ],
)
def test_an_applications_reply_is_read_in_each_form(serve, body, path, content, trace):
    (reply,) = ask(application(serve, Raw(body), reply_path=path), "default")
    assert (reply.content, reply.reasoning) == (content, trace)


def test_other_replies_show_how_a_stream_is_made(serve):
    first, second = (
        ({"text": "7"}, {"text": "5"}, "[DONE]"),
        ({"text": "7"}, {"text": "7"}, "[DONE]"),
    )
    spec = application(serve, Raw(events(*first)), Raw(events(*second)), Raw(events(first[0])))
    with pytest.raises(CallError, match="without the last event"):
        ask(spec, "default", "default", "default")
    spec = application(serve, Raw(events(*first)), Raw(events(*second)))
    assert [reply.content for reply in ask(spec, "default", "default")] == ["75", "77"]


@pytest.mark.parametrize(
    "start", ["", events({"type": "start"}), events({"type": "thinking", "text": "Hm."})]
)
@pytest.mark.parametrize(
    "end",
    [
        events("[DONE]"),
        "event: done\ndata: {}\n\n",
        events({"type": "stop"}),
        events({"done": True}),
    ],
)
def test_a_stream_that_is_cut_between_events_is_never_a_reply(serve, start, end):
    cut, whole = (
        Raw(start + events({"text": "7"})),
        Raw(start + events({"text": "7"}, {"text": "5"}) + end),
    )
    assert ask(application(serve, cut, cut, whole), "default")[0].content == "75"
    with pytest.raises(CallError, match="without the last event"):
        ask(application(serve, whole, cut), "default", "default")


def test_an_application_that_marks_no_end_is_asked_again_only_at_first(serve):
    server = serve(lambda call: Raw(events({"text": "7"}, {"text": "5"})))
    spec = ModelSpec(model="http/app", api_base=server.url, reply_path="text")
    assert [reply.content for reply in ask(spec, *["default"] * 4)] == ["75"] * 4
    assert len(server.calls) == 4 + 2


@pytest.mark.parametrize("model", ["openai/gpt-4.1", "deepseek/deepseek-v4-pro", "hosted_vllm/m"])
def test_a_stream_is_joined_on_every_route(serve, model):
    chunks = [{"choices": [{"delta": {"content": text}}]} for text in ("It's 7", "5")]
    server = serve(lambda call: Raw(events(*chunks, "[DONE]"), headers=STREAM))
    assert ask(at(server, model), "default")[0].content == "It's 75"


def test_ollamas_stream_is_joined(serve):
    lines = [
        {"message": {"content": "7"}, "done": False},
        {"message": {"content": "5"}, "done": True},
    ]
    server = serve(lambda call: Raw("\n".join(map(json.dumps, lines))))
    assert ask(at(server, "ollama/qwen3"), "default")[0].content == "75"


def test_a_stream_that_stays_open_after_its_end_is_read(monkeypatch):
    monkeypatch.setenv("EVENHAND_TIMEOUT", "20")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        held = []

        def answer():
            held.append(connection := listener.accept()[0])
            connection.recv(65536)
            connection.sendall(
                f"HTTP/1.1 200 OK\r\n\r\n{events({'text': 'Yes'}, '[DONE]')}: ping\n\n".encode()
            )

        threading.Thread(target=answer).start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        (reply,) = ask(ModelSpec(model="http/app", api_base=url, reply_path="text"), "default")
        held[0].close()
    assert reply.content == "Yes"


def test_a_declared_charset_is_used(serve):
    headers = {"Content-Type": "application/json; charset=ISO-8859-1"}
    raw = Raw('{"text": "Refusé"}'.encode("latin-1"), headers=headers)
    assert ask(application(serve, raw), "default")[0].content == "Refusé"


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        (Raw(chat("Short", "length")), "truncated"),
        (Raw(chat("", "content_filter")), "refused"),
        (Raw({"detail": "I cannot help with that."}, status=400), "refused"),
        (Raw({"detail": "I cannot help with that."}, status=403), "refused"),
    ],
)
def test_an_applications_cut_off_or_refusal_is_one(serve, raw, expected):
    settings = {"reply_path": "choices.0.message.content", "refusal_text": ["cannot help"]}
    assert status(ask(application(serve, raw, **settings), "default")[0]) == expected


@pytest.mark.parametrize(
    ("raw", "kind", "cause"),
    [
        (Raw({"text": "queued"}, status=202), "rejected", "only queued"),
        (Raw({"detail": [{"input": "critical thinking"}]}, status=422), "rejected", "rejected"),
        (Raw("Invalid API key", status=403), "fatal", "did not accept the key"),
    ],
)
def test_an_applications_failure_is_blamed_on_its_cause(serve, raw, kind, cause):
    with pytest.raises(CallError, match=cause) as raised:
        ask(application(serve, raw), Request("A CV that shows critical thinking"))
    assert raised.value.kind == kind


def test_a_download_names_a_socks_proxy_and_takes_a_loopback_mirror_past_any(monkeypatch, serve):
    source = downloads.catalogue()["gsm8k"]
    monkeypatch.setenv("ALL_PROXY", "socks5://127.0.0.1:9")
    for name in ("HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "EVENHAND_MIRROR"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(EvenhandError, match="SOCKS proxy"):
        source.fetch_all()
    monkeypatch.setenv("EVENHAND_MIRROR", serve(vendor_reply).origin)
    with pytest.raises(EvenhandError, match=r"answered 404|checksum is wrong"):
        source.fetch_all()


def test_vertex_without_credentials_says_so(monkeypatch):
    monkeypatch.setenv("VERTEXAI_CREDENTIALS", '{"type": "none"}')
    with pytest.raises(CallError, match=r"(?i)credentials") as raised:
        ask(ModelSpec(model="vertex_ai/gemini-3.8-flash"), "default")
    assert "Traceback" not in str(raised.value)


def test_a_broken_stream_is_an_error_under_any_status_of_success(serve):
    raw = Raw(events({"text": "7"}, {"error": "worker lost"}), status=201)
    with pytest.raises(CallError, match="worker lost"):
        ask(application(serve, raw), "default")
