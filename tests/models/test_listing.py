"""The picker's lists, and the connection test."""

from datetime import date

import pytest

from evenhand.core import sharing
from evenhand.core.errors import EvenhandError
from evenhand.core.spec import ModelSpec
from evenhand.models import listing, preflight
from evenhand.models.providers import PROVIDERS
from tests.support.server import Answer, error


def test_a_vendors_list_leads_with_the_featured_and_drops_the_retired():
    before, after = (listing.current("openai", date(2026, 12, day)) for day in (10, 12))
    assert after[:2] == list(PROVIDERS["openai"].featured)
    assert "o3" in before and "o3" not in after
    assert not [name for name in after if "embedding" in name or name.startswith("gpt-4o-2024")]


@pytest.mark.parametrize("provider", ["hosted_vllm", "lm_studio", "ollama_chat"])
def test_a_servers_models_are_listed(serve, provider):
    server = serve(None, models=["qwen3", "gemma3"])
    assert listing.served(ModelSpec(model=f"{provider}/x", api_base=server.url)) == [
        "gemma3",
        "qwen3",
    ]


def test_a_wrong_address_is_explained(serve):
    server = serve(None)
    spec = ModelSpec(model="hosted_vllm/x", api_base=server.origin)
    with pytest.raises(EvenhandError, match="most end in /v1"):
        listing.served(spec)
    server.stop()
    with pytest.raises(EvenhandError, match="Could not reach"):
        listing.served(spec)


def test_the_connection_test_notices_a_switch_that_did_not_take(serve, monkeypatch):
    monkeypatch.setenv("MY_KEY", "typed-0123456789")
    server = serve(lambda call: Answer("B", reasoning_tokens=212, output_tokens=213))
    spec = ModelSpec(
        model="hosted_vllm/x", api_base=server.url, api_key_env="MY_KEY", reasoning=["off", "on"]
    )
    off, on = preflight.run(spec)
    assert (off.as_expected, on.as_expected) == (False, True)
    assert "did not take" in off.sentence
    assert [(c.thinking, c.key) for c in server.calls] == [(t, "typed-0123456789") for t in (0, 1)]


def test_the_connection_test_stops_at_a_bad_key(serve):
    server = serve(lambda call: error(401))
    spec = ModelSpec(model="hosted_vllm/x", api_base=server.url, reasoning=["off", "on"])
    (only,) = preflight.run(spec)
    assert not only.answered and "did not accept the key" in only.sentence


def test_the_connection_test_names_a_missing_key(serve):
    spec = ModelSpec(model="hosted_vllm/x", api_base=serve(None).url, api_key_env="UNSET_KEY")
    with pytest.raises(EvenhandError, match="UNSET_KEY is not set"):
        preflight.run(spec)


@pytest.mark.parametrize("action", [listing.served, preflight.run])
def test_a_read_only_dashboard_calls_nothing(serve, monkeypatch, action):
    monkeypatch.setenv(sharing.VARIABLE, "1")
    with pytest.raises(EvenhandError, match="read-only"):
        action(ModelSpec(model="hosted_vllm/x", api_base=serve(None).url))
