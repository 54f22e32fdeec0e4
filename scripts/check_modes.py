"""List the reasoning modes that LiteLLM drops or refuses: `python -m scripts.check_modes`.

Run it after upgrading LiteLLM. It writes data/models/unmapped.yaml, whose modes are not offered.
"""

import logging
from typing import Any

import yaml

from evenhand.core import data_files, paths
from evenhand.core.messages import Request
from evenhand.core.spec import Mode, ModelSpec
from evenhand.models import reasoning, registry, vendor
from evenhand.models.keys import Access
from evenhand.models.providers import PROVIDERS
from evenhand.models.switches import LEVELS

HEADER = (
    "# The modes that LiteLLM drops or refuses, by model. scripts/check_modes.py writes this.\n"
)


def lost_modes() -> dict[str, list[Mode]]:
    """Return the modes on offer that would not reach a listed model."""
    vendor.library()
    logging.getLogger("LiteLLM").setLevel(logging.ERROR)
    found = {}
    for name, entry in registry.entries().items():
        provider = entry.get("litellm_provider", "").partition("-")[0].removesuffix("_converse")
        if entry.get("mode") == "chat" and provider in PROVIDERS:
            spec = ModelSpec(model=f"{provider}/{name.removeprefix(f'{provider}/')}")
            native = set(reasoning.offered(spec)) & {"off", "on", *LEVELS}
            if lost := sorted(mode for mode in native if _is_lost(spec, mode)):
                found[spec.model] = lost
    return found


def _is_lost(spec: ModelSpec, mode: str) -> bool:
    request = Request("", mode)
    sent = vendor.call_arguments(
        spec, Access("", "k", ""), request, reasoning.arguments(spec, request)
    )
    if "reasoning_effort" not in sent:
        return False
    try:
        mapped = _mapped(spec, sent, "reasoning_effort", "allowed_openai_params")
    except Exception:  # Its classes differ by provider.
        return True
    is_default = mode == "off" and not reasoning.reasons(spec, "default")
    return mapped == _mapped(spec, sent) and not is_default


def _mapped(spec: ModelSpec, sent: dict[str, Any], *names: str) -> dict[str, Any]:
    provider, _, model = spec.model.partition("/")
    given = {name: sent[name] for name in names if name in sent}
    return vendor.library().get_optional_params(model, custom_llm_provider=provider, **given)


if __name__ == "__main__":
    data_files.read("models", "unmapped").clear()
    listed = yaml.safe_dump(lost_modes(), default_flow_style=None, width=200)
    (paths.DATA / "models" / "unmapped.yaml").write_text(HEADER + listed, "utf-8")
