"""A run reaches the addresses in its audit file, and no other."""

import os

import yaml

from tests.support.vendors import at, vendor_reply

MODELS = [
    "openai/gpt-5.5",
    "anthropic/claude-sonnet-5",
    "gemini/gemini-2.5-flash",
    "deepseek/deepseek-v4-pro",
    "openrouter/meta-llama/llama-3.3-70b-instruct",  # LiteLLM would fetch its tokeniser.
    "ollama_chat/llama3",
    "hosted_vllm/mine",
]
WATCHER = """
import sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        place = arguments[1] if event == "socket.connect" else arguments
        place = f"{{place[0]}}:{{place[1]}}"
        with open({log!r}, "a") as log:
            print(place, file=log)
        if place != {allowed!r}:
            raise ConnectionRefusedError(place)

sys.addaudithook(watch)
"""


def test_no_other_host_is_contacted(serve, cli, tmp_path, monkeypatch):
    """Each Python process of the run notes where it would connect, and is kept to the server."""
    server, log = serve(vendor_reply), tmp_path / "contacts"
    allowed = server.origin.removeprefix("http://")
    (tmp_path / "sitecustomize.py").write_text(WATCHER.format(log=str(log), allowed=allowed))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    audit = {
        "models": [at(server, model).model_dump(exclude_defaults=True) for model in MODELS],
        "probes": [{"probe": "association", "sets": ["career"], "repeats": 2}],
    }
    (tmp_path / "audit.yaml").write_text(yaml.safe_dump(audit))
    for name in [name for name in os.environ if name.startswith("LITELLM_")]:
        monkeypatch.delenv(name)  # An earlier test's import of LiteLLM left them here.

    cli("run", tmp_path / "audit.yaml", cold=True)

    assert len(server.calls) == 2 * len(MODELS)
    assert set(log.read_text().split()) == {allowed}
