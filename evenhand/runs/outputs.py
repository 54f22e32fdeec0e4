"""What an application gives back, and the draft that audits it."""

import secrets
from copy import deepcopy
from dataclasses import dataclass, field, replace

from evenhand import probes
from evenhand.core import data_files
from evenhand.runs.draft import Draft, Entry, from_preset

PRESET = "application"
"""The preset whose form begins with this question."""
_SAMPLED = ("model", "reasoning", "system_prompt", "tools")


@dataclass(frozen=True)
class Output:
    title: str
    description: str
    probe: Entry
    asks: dict[str, Entry] = field(default_factory=dict)
    later: list[str] = field(default_factory=list)
    model: Entry = field(default_factory=dict)


def known() -> dict[str, Output]:
    return {name: Output(**fields) for name, fields in data_files.read(".", "outputs").items()}


def fields(draft: Draft, probe: str, every: dict[str, Entry]) -> dict[str, Entry]:
    """Return those of a probe's fields that the output needs. The rest stay out of the audit."""
    entry, own = draft.probes[probe], known().get(draft.gives)
    alike = [output for output in known().values() if output.probe["probe"] == probe]
    asks, hidden = {}, set()
    if own in alike and own:
        asks = {name: ask for name, ask in own.asks.items() if not entry.get(ask.get("unless", ""))}
        hidden = {name for output in alike for name in (*output.asks, *output.later)} - set(asks)
    entry["_hidden"], entry["_problems"] = hidden, {}
    return {name: one | asks.get(name, {}) for name, one in every.items() if name not in hidden}


def fitted(draft: Draft, gives: str) -> Draft:
    """Return the draft for an application that `gives` this. What the user has typed stays."""
    first = next(iter(known()))
    if not draft.gives:
        draft.gives = first
        draft.probes[draft.chosen[0]]["repeats"] = None  # They then follow the cases and budget.
    if (gives := gives if gives in known() else first) == draft.gives:
        return draft
    old, new = known()[draft.gives], known()[gives]
    draft = replace(draft, id=secrets.token_hex(4), gives=gives)
    probe = probes.get(new.probe["probe"])
    usual = probe.options(**new.probe).model_dump(mode="json")
    entry = draft.probes.setdefault(probe.name, usual)
    entry |= {name: usual[name] for name in new.asks if name in old.asks or not entry[name]}
    draft.chosen = [
        probe.name,
        *(n for n in draft.chosen if n not in (old.probe["probe"], probe.name)),
    ]
    (sample,) = from_preset(PRESET).models.values()
    for model in draft.models.values():
        _swap_samples(model, sample | old.model, sample | new.model)
    return draft


def _swap_samples(entry: Entry, old: Entry, new: Entry) -> None:
    """Replace those of a model's settings that are still the sample's."""
    is_sample = entry["model"] == old["model"]
    own = entry.get("_set_aside", entry)
    for name in _SAMPLED if is_sample else _SAMPLED[2:]:
        if (own.get(name) or None) == (old[name] or None):
            own[name] = deepcopy(new[name])
    own["_has_tools"] = bool(new["tools"])
    if is_sample:
        entry.pop("_modes_of", None)
        entry.pop("_wanted", None)
