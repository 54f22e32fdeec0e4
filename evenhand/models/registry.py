"""Read LiteLLM's model list from its data file, without the slow import."""

import json
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

Entry = dict[str, Any]


@cache
def entries() -> dict[str, Entry]:
    path = distribution("litellm").locate_file(
        "litellm/model_prices_and_context_window_backup.json"
    )
    known = json.loads(Path(str(path)).read_bytes())
    return {name: entry for name, entry in known.items() if name != "sample_spec"}


def entry(provider: str, name: str) -> Entry:
    """Return a model's entry, or an empty one. An absent flag is unknown, not false."""
    known = entries()
    if found := known.get(f"{provider}/{name}"):
        return found
    bare = known.get(name, {})
    return bare if bare.get("litellm_provider", "").startswith(provider) else {}
