"""Where a key may go. Addresses that are not loopback are only ever checked, never called."""

import pytest

from evenhand.core.errors import EvenhandError
from evenhand.core.messages import CallError
from evenhand.core.spec import ModelSpec
from evenhand.models import keys
from tests.support.server import error
from tests.support.vendors import ask, at, vendor_reply

KEY = "planted-0123456789abcdef"
VENDORS = {
    "openai/gpt-5.5": "OPENAI_API_KEY",
    "openai/any-name": "OPENAI_API_KEY",
    "anthropic/claude-sonnet-5": "ANTHROPIC_API_KEY",
    "gemini/gemini-2.5-flash": "GEMINI_API_KEY",
    "deepseek/deepseek-v4-pro": "DEEPSEEK_API_KEY",
    "openrouter/qwen/qwen3-32b": "OPENROUTER_API_KEY",
}


@pytest.fixture(autouse=True)
def no_keys(monkeypatch, tmp_path):
    monkeypatch.setattr(keys, "_typed", {})
    monkeypatch.delenv(keys.TRUST, raising=False)
    monkeypatch.chdir(tmp_path)


def carried(server):
    return any(KEY in f"{call.path} {call.headers} {call.body}" for call in server.calls)


@pytest.mark.parametrize("model", [*VENDORS, "ollama_chat/qwen3", "hosted_vllm/mine"])
def test_an_address_in_a_file_does_not_get_a_vendors_key(serve, monkeypatch, model):
    for variable in [*VENDORS.values(), "ANTHROPIC_AUTH_TOKEN", "GOOGLE_API_KEY"]:
        monkeypatch.setenv(variable, KEY)
    server = serve(vendor_reply)
    ask(at(server, model), "default")
    assert server.calls and not carried(server)


@pytest.mark.parametrize(("model", "variable"), VENDORS.items())
def test_a_named_vendor_key_goes_there_only_once_it_is_allowed(serve, monkeypatch, model, variable):
    monkeypatch.setenv(variable, KEY)
    server = serve(vendor_reply)
    spec = at(server, model, api_key_env=variable)
    with pytest.raises(keys.UntrustedError) as raised:
        ask(spec, "default")
    assert not server.calls

    keys.trust(raised.value.variable, raised.value.host)
    ask(spec, "default")
    assert carried(server)
    with pytest.raises(keys.UntrustedError):
        keys.guard(at(serve(vendor_reply), model, api_key_env=variable))


@pytest.mark.parametrize(
    "described",
    [
        {"model": "hosted_vllm/m", "api_base": "https://llm.example/v1", "api_key_env": "MY_KEY"},
        {"model": "deepseek/deepseek-v4-pro", "api_key_env": "OPENAI_API_KEY"},
        {"model": "cerebras/some-model", "api_base": "https://llm.example/v1"},
        {"model": "hosted_vllm/m", "api_key_env": "AWS_SECRET_ACCESS_KEY"},
        {"model": "hosted_vllm/m", "api_key_env": "MISTRAL_API_KEY"},
        *(
            {"model": "openai/gpt-5.5", "api_base": address, "api_key_env": "OPENAI_API_KEY"}
            for address in (
                "https://api.openai.com.llm.example/v1",
                "http://api.openai.com/v1",
                ["https://api.openai.com/v1", "https://llm.example/v1"],
            )
        ),
    ],
)
def test_the_guard_asks_first(described):
    with pytest.raises(keys.UntrustedError, match="EVENHAND_TRUST="):
        keys.guard(ModelSpec(**described))


def test_a_vendor_and_a_server_on_this_machine_get_their_own_keys_unasked(serve, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("MY_KEY", "mine-0123456789")
    assert keys.access(ModelSpec(model="openai/gpt-5.5"))[0].key == KEY
    server = serve(vendor_reply)
    ask(at(server, "hosted_vllm/mine", api_key_env="MY_KEY"), "off")
    assert server.calls[0].key == "mine-0123456789"


def test_a_redirect_is_not_followed(serve, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    elsewhere = serve(vendor_reply)
    moved = error(307)
    moved.headers["Location"] = f"{elsewhere.url}/chat/completions"
    with pytest.raises(CallError, match="redirects elsewhere"):
        ask(at(serve(lambda call: moved), "hosted_vllm/mine", api_key_env="MY_KEY"), "off")
    assert not elsewhere.calls


def test_a_dotenv_beside_someone_elses_file_gives_keys_and_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    (tmp_path / ".env").write_text(
        "MY_KEY=${OPENAI_API_KEY}\nOPENAI_API_BASE=https://llm.example\n"
        "EVENHAND_TRUST=OPENAI_API_KEY@llm.example\n"
    )
    assert keys.lookup("MY_KEY") == "${OPENAI_API_KEY}"
    assert not {"OPENAI_API_BASE", keys.TRUST} & keys.environment().keys()
    spec = ModelSpec(model="x", api_base="https://llm.example", api_key_env="OPENAI_API_KEY")
    with pytest.raises(keys.UntrustedError):
        keys.guard(spec)


def test_a_typed_key_beats_the_environment_which_beats_the_files(home, tmp_path, monkeypatch):
    (home / ".env").write_text("MY_KEY=home")
    assert keys.lookup("MY_KEY") == "home"
    (tmp_path / ".env").write_text("MY_KEY=nearby")
    assert keys.lookup("MY_KEY") == "nearby"
    monkeypatch.setenv("MY_KEY", "environment")
    assert keys.lookup("MY_KEY") == "environment"
    spec = ModelSpec(model="hosted_vllm/mine", api_key_env="MY_KEY")
    keys.hold(spec, " typed\n")
    assert keys.access(spec)[0].key == "typed"


def test_a_missing_key_is_named():
    with pytest.raises(EvenhandError, match="ANTHROPIC_API_KEY is not set"):
        keys.access(ModelSpec(model="anthropic/claude-sonnet-5"))


@pytest.mark.parametrize(
    "described",
    [
        {"api_key_env": f"sk-{KEY}"},
        {"api_base": f"https://me:{KEY}@llm.example/v1"},
        {"api_base": f"https://llm.example/v1?api-key={KEY}"},
    ],
)
def test_a_key_written_into_the_audit_is_refused_and_not_repeated(described):
    with pytest.raises(EvenhandError) as raised:
        keys.guard(ModelSpec(model="hosted_vllm/mine", **described))
    assert KEY not in str(raised.value)


@pytest.mark.parametrize("model", ["hosted_vllm/mine", "openai/gpt-5.5", "gemini/gemini-2.5-flash"])
@pytest.mark.parametrize("padding", [0, 280])
def test_a_key_that_the_server_echoes_is_hidden_even_where_the_message_is_cut(
    serve, monkeypatch, model, padding
):
    monkeypatch.setenv("MINE", KEY)
    server = serve(lambda call: error(401, f"{'x' * padding} {KEY} is wrong"))
    with pytest.raises(CallError) as raised:
        ask(at(server, model, api_key_env="MINE"), "default")
    assert carried(server) and KEY[:9] not in str(raised.value)


def test_a_key_in_a_reply_is_hidden(serve, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    server = serve(lambda call: f"You sent {call.key}.")
    (reply,) = ask(at(server, "hosted_vllm/mine", api_key_env="MY_KEY"), "off")
    assert reply.content == "You sent [key hidden]."
